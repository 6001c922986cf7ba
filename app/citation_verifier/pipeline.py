"""Re-exported from citeproof."""

from citeproof.compat.citation_verifier import process_document

__all__ = ["process_document"]
