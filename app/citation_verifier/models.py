"""Re-exported from citeproof."""

from citeproof import ClaimCitation, SourceContent, Verdict, VerificationResult

__all__ = ["ClaimCitation", "SourceContent", "Verdict", "VerificationResult"]
