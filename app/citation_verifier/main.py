"""Re-exported from citeproof."""

from citeproof import verify_document

__all__ = ["verify_document"]
