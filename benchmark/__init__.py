"""Measures citeproof's accuracy and speed. Run `python -m benchmark --help` in a checkout."""

import warnings

warnings.filterwarnings("ignore", "SOCKS support")  # importing trafilatura says that it has none
