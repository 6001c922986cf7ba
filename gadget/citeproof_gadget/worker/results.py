"""What is known of each citation on the page, and the form in which it outlasts a reload."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import date

from citeproof_core.causes import PASSING
from citeproof_core.pipeline.ledger import standing
from citeproof_core.pipeline.verifier import joined
from citeproof_core.text import serial
from citeproof_core.values import Claim, Finding, Leads, Passage, Verdict

_MOST_RECORDS = 4000  # of one article, over all its revisions
_NO_CLAIM = Claim("", "")


@dataclass(eq=False)
class Card:
    """One marker, or adjacent ones judged together."""

    claim: Claim
    finding: Finding | None = None
    checked: str = ""  # the day
    check_id: str = ""
    rating: str = ""  # right, wrong, or the verdict that the reader gave instead
    waiting: str | None = None  # the message for what is being waited for
    passages: tuple[Passage, ...] = ()  # the closest ones, known before the verdict
    leads: Leads | None = None  # what "Find a source" found
    is_seeking: bool = False

    @property
    def is_settled(self) -> bool:
        return bool(self.finding and self.finding.verdict is not Verdict.ERROR and self.finding.reason not in PASSING)

    @property
    def key(self) -> str:
        """Changes with the claim or its sources; not with the footnote's number, wording or access date."""
        works = [(work.urls, work.pages, work.isbn) for work in self.claim.works]
        unlinked = "" if self.claim.urls else self.claim.citation
        return hashlib.sha256(json.dumps([self.claim.claim, self.claim.text, works, unlinked]).encode()).hexdigest()[
            :20
        ]


@dataclass(eq=False)
class Entry:
    """A line of the list: a lone citation, or a group."""

    cards: list[Card] = field(default_factory=list)
    together: Card | None = None

    @property
    def finding(self) -> Finding | None:
        return standing([card.finding for card in self.cards], self.together.finding if self.together else None)

    @property
    def is_settled(self) -> bool:
        return all(card.is_settled for card in (*self.cards, self.together) if card)


class Results:
    def __init__(self, claims: Sequence[Claim], saved: str | None) -> None:
        self.cards = {claim.marker: Card(claim) for claim in claims}
        entries: dict[object, Entry] = {}
        for card in (each for each in self.cards.values() if each.claim.kind == "citation"):
            entries.setdefault(card if card.claim.group is None else card.claim.group, Entry()).cards.append(card)
        self.entries = list(entries.values())
        self.entry_of = {card: entry for entry in self.entries for card in entry.cards}
        for entry in (each for each in self.entries if len(each.cards) > 1):
            entry.together = Card(joined([card.claim for card in entry.cards]))
            self.entry_of[entry.together] = entry
        # A line per finding: its key, a space, and JSON.
        self._records = dict(line.partition(" ")[::2] for line in (saved or "").split("\n") if line)
        for card in self.entry_of:
            self._restore(card)

    def citations(self) -> Iterator[Card]:
        return (card for entry in self.entries for card in entry.cards)

    def card_for(self, finding: Finding) -> Card:
        """Its marker's card, or its group's."""
        card = self.cards[finding.claim.marker]
        return (self.entry_of[card].together if finding.together else None) or card

    def settle(self, card: Card, finding: Finding) -> None:
        card.finding, card.waiting, card.rating = finding, None, ""
        card.checked, card.check_id = date.today().isoformat(), os.urandom(8).hex()
        self.remember(card)

    def remember(self, card: Card) -> None:
        """The source's text is left out: the proxy has it."""
        self._records.pop(self._key(card), None)
        if card.finding and card.is_settled:
            sources = tuple(replace(source, text="", pages=()) for source in card.finding.sources)
            finding = asdict(replace(card.finding, claim=_NO_CLAIM, sources=sources))
            record = {"finding": finding, "checked": card.checked, "check_id": card.check_id, "rating": card.rating}
            self._records[self._key(card)] = json.dumps(record)

    def forget(self, card: Card) -> None:
        card.finding, card.passages = None, ()
        self.remember(card)

    def saved(self) -> str:
        return "\n".join(f"{key} {record}" for key, record in list(self._records.items())[-_MOST_RECORDS:])

    def _key(self, card: Card) -> str:
        return card.key + "+" * (card is self.entry_of[card].together)

    def _restore(self, card: Card) -> None:
        with suppress(LookupError, ValueError, TypeError):
            record = json.loads(self._records[self._key(card)])
            finding = serial.from_json(Finding, record["finding"])
            labels = tuple(each.claim.label for each in self.entry_of[card].cards) if finding.together else ()
            card.checked, card.check_id, card.rating = record["checked"], record["check_id"], record["rating"]
            card.finding = replace(finding, claim=card.claim, together=labels)
