"""Reads a MediaWiki article's HTML, legacy or Parsoid, into one claim per citation marker."""
