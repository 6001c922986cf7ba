"""A finding as the log of checks has it."""

from citeproof_core.values import Finding


def logged_fields(finding: Finding) -> dict[str, object]:
    """The fields that the sidebar and the command line log alike."""
    provider, _, model = (finding.judge or "").partition("/")
    return {
        "kind": "group" if finding.together else "source",
        "citation_number": ", ".join(finding.together) or finding.claim.label,
        "source_url": "\n".join(source.url for source in finding.sources if source.url),
        "provider": provider,
        "model": model,
        "verdict": finding.verdict,
        "reason_type": finding.reason,
        "claim_text": finding.claim.claim,
    }
