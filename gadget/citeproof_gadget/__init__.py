"""The Wikipedia gadget: a JavaScript loader, `page` (Brython) and `worker` (Pyodide).

Private: every name in this package may change in any release. docs/architecture.md lists what is stable.
"""

__all__: list[str] = []
