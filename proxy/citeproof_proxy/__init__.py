"""What a browser cannot do for itself: fetch a source and read its text, and relay calls to a model.

Private: every name in this package may change in any release. docs/architecture.md lists what is stable.
"""

__all__: list[str] = []
