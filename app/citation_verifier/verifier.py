"""Re-exported from citeproof."""

from citeproof import verify_claim

__all__ = ["verify_claim"]
