"""Words, sentences, quantities, dates and links, and values as JSON text."""
