"""Batch runs over many articles, and what is done with their CSV afterwards. Private."""
