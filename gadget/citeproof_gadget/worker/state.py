"""What the sidebar shows at this moment. The views draw it, and change nothing."""

from dataclasses import dataclass, field

from citeproof_core.pipeline.ledger import WORST_FIRST
from citeproof_core.reports.messages import Messages
from citeproof_core.values import Finding, Passage, Verdict
from citeproof_gadget.worker.browser import Article
from citeproof_gadget.worker.cards import Card, Cards
from citeproof_gadget.worker.preferences import Preferences

PAGE_LENGTH = 60  # lines of the list


@dataclass
class State:
    say: Messages  # in the reader's language
    write: Messages  # in the wiki's, for what will be pasted there
    installed_proxy: str
    preferences: Preferences = field(default_factory=Preferences)
    article: Article = field(default_factory=Article)
    cards: Cards = field(default_factory=Cards)
    card: Card | None = None  # with neither this nor a draft, the list is shown
    draft: Preferences | None = None  # the settings being edited
    section: str | None = None  # the card's, as the wiki numbers it
    hidden: set[Verdict] = field(default_factory=set)
    worst_first: bool = True
    shown: int = PAGE_LENGTH
    report_all: bool = False
    # These last until another view is opened.
    found: tuple[int, tuple[Passage, ...]] | None = None  # how often the sought words occur, and the first places
    copied: str = ""
    remark: str = ""
    model_stage: str = ""
    update: str = ""  # says that the proxy has another gadget

    @property
    def proxy(self) -> str:
        return self.preferences.proxy or self.installed_proxy

    def listed(self) -> list[Finding]:
        """What stands for each entry, in the list's order, without those that are filtered out."""
        findings = [finding for finding in self.cards.ledger.standings() if finding.verdict not in self.hidden]
        return sorted(findings, key=lambda each: WORST_FIRST.index(each.verdict)) if self.worst_first else findings

    def problems(self) -> list[Finding]:
        return [finding for finding in self.listed() if finding.verdict is not Verdict.SUPPORTED]
