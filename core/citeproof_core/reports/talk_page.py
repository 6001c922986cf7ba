"""An article's report for a talk page, in wikitext or plain text."""

from collections.abc import Callable
from dataclasses import dataclass

from citeproof_core.pipeline.ledger import WORST_FIRST, Ledger, Totals, totals
from citeproof_core.reports.wikitext import escape, external_link, internal_link
from citeproof_core.text.plain import one_line, shortened
from citeproof_core.values import Finding, Verdict

FAILED = frozenset({Verdict.NOT_SUPPORTED, Verdict.PARTIAL})
SIGNS = dict(zip(WORST_FIRST, "✗◐?∅!✓", strict=True))
_TEMPLATES = {Verdict.SUPPORTED: "{{tick}}", Verdict.PARTIAL: "{{bang}}", Verdict.NOT_SUPPORTED: "{{cross}}"}
_LONGEST_TEXT = 400
Say = Callable[..., str]  # a message's key and its parameters


def verdict_name(finding: Finding, say: Say) -> str:
    return say(f"verdict-{finding.reason if finding.verdict is Verdict.NOT_SUPPORTED else finding.verdict}")


def comment_on(finding: Finding, say: Say) -> str:
    """The judge's own words, or else ours in the reader's language."""
    if finding.verdict is Verdict.SOURCE_UNAVAILABLE:
        return say(f"cause-{finding.reason}") or finding.explanation
    return say(f"reason-{finding.reason}") or finding.explanation


def labels_of(finding: Finding) -> str:
    return "".join(f"[{label}]" for label in finding.together or [finding.claim.label])


def counted(figures: Totals, say: Say) -> str:
    """Each verdict that occurs, with its count."""
    counts = [f"{say(f'verdict-{verdict}')}: {count}" for verdict, count in figures.verdicts.items()]
    if figures.waiting:
        counts.append(f"{say('unchecked')}: {figures.waiting}")
    return "; ".join(counts)


@dataclass(frozen=True)
class TalkPageReport:
    ledger: Ledger
    say: Say
    title: str
    revision: int | None = None
    permalink: str | None = None
    everything: bool = False  # or only the failed citations
    templates: bool = False  # whether the wiki has English Wikipedia's {{tick}} and its kin

    def wikitext(self) -> str:
        say = self.say
        lines = [f"== {escape(say('report-title'))} ==", escape(say("report-caution")), ""]
        if self.revision:
            link = internal_link(f"Special:PermanentLink/{self.revision}", None, str(self.revision))
            lines += [f"{escape(say('report-revision'))} {link}", ""]
        if self._listed():
            columns = [escape(say(f"report-{name}")) for name in ("verdict", "source", "quote", "comments")]
            lines += ['{| class="wikitable sortable"', f"! # !! {' !! '.join(columns)}"]
            for finding in self._listed():
                lines += ["|-", *(f"| {cell or '—'}" for cell in self._cells(finding))]
            lines += ["|}", ""]
        return "\n".join([*lines, f"'''{escape(say('report-summary'))}''' {escape(self._summary())} ~~~~~"])

    def plain_text(self) -> str:
        say = self.say
        blocks = [[f"{say('report-title')}: {self.title}", say("report-caution")]]
        blocks[0] += [f"{say('report-revision')} {self.permalink}"] if self.permalink else []
        for finding in self._listed():
            fields = {
                "heading-claim": finding.claim.claim,
                "report-source": " ".join(_addresses(finding)),
                "report-quote" if finding.quoted else "heading-closest": _quote(finding),
                "report-comments": self._comments(finding),
            }
            lines = [f"{say(key)}: {value}" for key, value in fields.items() if value]
            blocks.append([f"{labels_of(finding)} {verdict_name(finding, say)}", *lines])
        blocks.append([f"{say('report-summary')} {self._summary()}"])
        return "\n\n".join("\n".join(map(one_line, block)) for block in blocks)

    def _listed(self) -> list[Finding]:
        return [finding for finding in self.ledger.standings() if self.everything or finding.verdict in FAILED]

    def _cells(self, finding: Finding) -> list[str]:
        say, labels = self.say, labels_of(finding)
        page = f"Special:PermanentLink/{self.revision}"
        number = internal_link(page, finding.claim.marker, labels) if self.revision else escape(labels)
        sign = _TEMPLATES.get(finding.verdict, "{{hmmm}}") if self.templates else SIGNS[finding.verdict]
        urls = _addresses(finding)
        names = [f"{say('report-link')} {at + 1}" for at in range(len(urls))] if len(urls) > 1 else [say("report-link")]
        quote = f"''{escape(_quote(finding))}''" if finding.evidence else ""
        closest = f"<small>{escape(say('heading-closest'))}:</small> " if quote and not finding.quoted else ""
        claim = (
            f"<small>{escape(say('heading-claim'))}: {escape(shortened(finding.claim.claim, _LONGEST_TEXT))}</small>"
        )
        return [
            f"{number} <small>({escape(say('report-combined'))})</small>" if finding.together else number,
            f"{sign} {escape(verdict_name(finding, say))}",
            " ".join(map(external_link, urls, names)),
            closest + quote,
            f"{escape(self._comments(finding))}<br>{claim}",
        ]

    def _comments(self, finding: Finding) -> str:
        notes = [self.say(f"notice-{notice}") for source in finding.sources for notice in source.notices]
        notes += [self.say(f"cause-{source.cause}") for source in finding.sources if source.cause]
        notes += [self.say("read-given") for source in finding.sources if source.complete and not source.url]
        return " ".join(dict.fromkeys(filter(None, [comment_on(finding, self.say), *notes])))

    def _summary(self) -> str:
        sentences = [f"{counted(totals(self.ledger), self.say)}."]
        if not self.everything:
            sentences.append(self.say("report-only-failed"))
        judges = dict.fromkeys(finding.judge for finding in self.ledger.standings() if finding.judge)
        return " ".join([*sentences, self.say("report-credit", ", ".join(judges) or "—")])


def _addresses(finding: Finding) -> list[str]:
    return list(dict.fromkeys(url for source in finding.sources if (url := source.read_url or source.url)))


def _quote(finding: Finding) -> str:
    return " … ".join(shortened(each.text, _LONGEST_TEXT) for each in finding.evidence[: 3 if finding.quoted else 1])
