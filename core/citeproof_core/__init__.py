"""citeproof's pipeline: standard library only, no I/O of its own, the same on CPython and in Pyodide.

Private: every name in this package may change in any release. docs/architecture.md lists what is stable.
"""

__all__: list[str] = []
