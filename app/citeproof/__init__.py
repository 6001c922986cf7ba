"""citeproof checks whether a cited source really says what an article claims.

The names in `__all__` are public. Every submodule is private and may change in any release.
"""

__all__ = ["__version__"]
__version__ = "0.1.0"
