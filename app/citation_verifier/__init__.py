"""Citation Verifier's imports, kept working by citeproof."""

from citeproof import __version__, verify_claim, verify_document

__all__ = ["__version__", "verify_claim", "verify_document"]
