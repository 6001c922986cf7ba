"""The page's side, run by Brython without its standard library: clicks, highlights and drawing. It decides nothing."""
