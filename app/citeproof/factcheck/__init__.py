"""Checks uncited claims against the open web. Search only supplies sources; the one pipeline judges them."""
