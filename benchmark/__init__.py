"""Measures citeproof's accuracy and speed. Run `python -m benchmark --help` in a checkout."""
