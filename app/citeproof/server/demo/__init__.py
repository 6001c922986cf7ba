"""`citeproof demo`: an invented article and its invented sources. No verdict is stored here. Private."""
