"""Re-exported from citeproof."""

from citeproof.compat.citation_verifier import fetch_source

__all__ = ["fetch_source"]
