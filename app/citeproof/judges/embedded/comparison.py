"""Compares one sentence of a claim with the passages, word by word, and picks what the entailment model should read."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from citeproof.judges.embedded.reading import Fact, Reading
from citeproof_core.text.dates import Date, find_dates
from citeproof_core.text.quantities import Quantity, quantities_outside
from citeproof_core.text.sentences import sentence_spans
from citeproof_core.text.words import WORD, fold, stem, terms
from citeproof_core.values import Claim, Excerpt

_PREMISE = 800  # characters; the model's cost grows with them
_REFERS_BACK = re.compile(r"\W*(?:He|She|It|They|His|Her|Its|Their|This|That|These)\b")
_NAME = r"(?:[Tt]he )?[A-Z][\w.&'’-]*(?: (?:of |the )?[A-Z][\w.&'’-]*){0,5}"
_ATTRIBUTION = re.compile(
    rf"(?:[Aa]ccording to|[Ww]riting (?:for|in)|[Rr]eview (?:for|in)) ({_NAME})"
    rf"|({_NAME}(?: (?:of|from|at|for) {_NAME})?) (?:also )?"
    r"(?:reported|reports|wrote|writes|described|called|praised|noted|stated|gave|ranked|rated|listed|named)\b"
)
# They join or frame facts, and sources put that in endless other ways. The entailment model still reads them.
_FRAMING = frozenset(
    terms(
        """since instead later during after before following including although though despite according among between
        around over under up out off down until eventually subsequently currently originally initially previously
        additionally meanwhile now still again well one per via due result become include able many several various time
        year new say state describe report note announce know call name use make take place part"""
    )
)
_COUNTRIES = {"United States": r"U\.?S\b|America", "United Kingdom": r"U\.?K\b|Britain|British"}


@dataclass(frozen=True)
class Item:
    """A word, amount or date of the claim, and the sentences of the source that have it."""

    start: int
    end: int
    kind: str  # word, name, number or date
    units: frozenset[int]
    is_given: bool = False  # known without the source: the subject, or the source's own publisher


class Comparison:
    """`sentence` is a sentence of `claim.claim`; only its words from `required` on need backing."""

    def __init__(self, claim: Claim, sentence: str, required: int, reading: Reading) -> None:
        self.sentence = re.sub(r"\s", " ", sentence)
        self.required = required
        self.reading = reading
        self._claim = claim
        self._spelled: dict[int, dict[tuple[int, int], str]] = {}  # per sentence of the source: its facts in our words
        self._speaker = self._own_voice()
        facts = self._fact_items()
        self.items = sorted([*facts, *self._word_items(facts)], key=lambda item: item.start)
        self.needed = [item for item in self.items if not item.is_given]
        self.matching, spare = self._choose()
        self.units = [*self.matching, *spare]

    def text_of(self, item: Item) -> str:
        return self.sentence[item.start : item.end]

    def best_unit(self, items: Sequence[Item]) -> int:
        return max(self.units, key=lambda unit: sum(unit in item.units for item in items))

    @cached_property
    def premise(self) -> str:
        """The chosen sentences, with amounts and dates that match the claim's respelled as the claim has them.

        The model cannot convert units or work out dates, and takes the article's subject for one more thing to prove.
        """
        given = [self.text_of(item) for item in self.items if item.is_given and item.units.isdisjoint(self.units)]
        names = self._claim.title if set(given) & set(self._claim.title.split()) else ""
        # A column's or an infobox row's label is no subject: the model is to check that the value fits it.
        label = re.search(r"(?<=, )[^,:]*: $", self.sentence[: self.required])
        given = [word for word in given if word not in self._speaker and not (label and word in label[0])]
        about = " ".join(dict.fromkeys([*names.split(), *given]))
        lines = [f"About {about}." if about else "", f"{self._speaker} writes:" if self._speaker else ""]
        return " ".join(filter(None, [*lines, *map(self._respelled, sorted(self.units))]))

    def _respelled(self, unit: int) -> str:
        index = self.reading.index
        text, limit = index.sentence(unit), len(index.sentence(unit))
        for (start, end), words in sorted(self._spelled.get(unit, {}).items(), reverse=True):
            if end <= limit:
                text, limit = text[:start] + words + text[end:], start
        if (header := index.header_row(unit)) is not None:
            names, cells = index.sentence(header).split(" | "), text.split(" | ")
            if len(names) == len(cells) > 2 or (
                len(names) == len(cells) and not re.search(r"\d", index.sentence(header))
            ):
                text = "; ".join(f"{name}: {cell}" for name, cell in zip(names, cells, strict=True))
        text = html.unescape(text)
        return text if text[-1] in '.!?"”' else f"{text}."

    def _choose(self) -> tuple[list[int], list[int]]:
        """The best sentence and each that adds a word of the claim; then those that are only worth a look."""
        index = self.reading.index
        query = replace(self._claim, claim=self.sentence, text=self.sentence[self.required :])
        candidates = list(islice(index.ranked(query), 14))
        chosen = candidates[:1] or [0]
        # A converted amount or a worked-out date shares no word with the claim.
        for item in self.needed:
            if item.units and item.kind in ("number", "date") and item.units.isdisjoint(candidates):
                candidates.insert(
                    1, max(sorted(item.units), key=lambda unit: sum(unit in each.units for each in self.items))
                )
        size = len(index.sentence(chosen[0]))
        for unit in candidates[1:]:
            adds = any(unit in item.units and item.units.isdisjoint(chosen) for item in self.items)
            if adds and size + len(index.sentence(unit)) <= _PREMISE:
                chosen.append(unit)
                size += len(index.sentence(unit))
        # With room to spare: what a pronoun refers to, and sentences that may say the rest in other words.
        spare = [chosen[0] - 1] * bool(_REFERS_BACK.match(index.sentence(chosen[0])))
        if any(item.units.isdisjoint(chosen) for item in self.needed):
            if len(index.source.text) <= _PREMISE:  # all of it, but for page numbers
                others = [unit for unit in range(len(index.spans)) if unit not in chosen]
                return chosen, [unit for unit in others if not index.sentence(unit).isdigit()]
            spare += [*candidates[1:3], chosen[0] + 1, chosen[0] - 1]
        matching = len(chosen)
        for unit in spare:
            if (
                0 <= unit < len(index.spans)
                and unit not in chosen
                and size + len(index.sentence(unit)) <= _PREMISE * 0.6
            ):
                chosen.append(unit)
                size += len(index.sentence(unit))
        return chosen[:matching], chosen[matching:]

    def _own_voice(self) -> str:
        """The publisher or author that the claim names as its speaker, if the source is theirs."""
        known = set(terms(f"{self.reading.origin} {self._claim.citation}"))
        for found in _ATTRIBUTION.finditer(self.sentence):
            speaker = found[1] or found[2]
            words = [word for word in WORD.findall(speaker) if stem(word)]
            in_host = len("".join(words)) > 2 and "".join(map(fold, words)) in self.reading.hosts
            if words and (in_host or all(stem(word) in known for word in words)):
                return speaker
        return ""

    def _fact_items(self) -> list[Item]:
        dates = list({date.start: date for date in find_dates(self.sentence)}.values())
        amounts = [_full_year(each, self.sentence) for each in quantities_outside(self.sentence, dates)]
        # "One of the" and a leading "First," count nothing.
        amounts = [
            each
            for each in amounts
            if not re.match(r"(?i)one\b(?! ?(?:hundred|thousand|million))|first\b", self.sentence[each.start :])
        ]
        items: list[Item] = []
        facts: list[Fact] = [*dates, *amounts]
        earlier: dict[int, Fact] = {}
        for fact in facts:
            found = self._matches(fact)
            # "8 km (5.0 mi)": the conversion is the article's own.
            previous = items[-1] if items and self.sentence[items[-1].end : fact.start].strip() == "(" else None
            if previous and isinstance(fact, Quantity) and fact.kind not in ("", "year"):
                end = fact.end + self.sentence.startswith(")", fact.end)
                found |= earlier
                items[-1] = Item(previous.start, end, "number", frozenset(found), previous.is_given)
                for unit, other in found.items():
                    self._spelled.setdefault(unit, {})[other.start, other.end] = self.text_of(items[-1])
                continue
            earlier, units = found, frozenset(found)
            for unit, other in found.items():
                self._respell(fact, unit, other)
            is_date = isinstance(fact, Date) or fact.kind == "year"
            if fact.start >= self.required or units:
                items.append(
                    Item(fact.start, fact.end, "date" if is_date else "number", units, fact.start < self.required)
                )
        return items

    def _matches(self, fact: Fact) -> dict[int, Fact]:
        """What backs the fact, in each sentence that does. A bare number counts only if none has the right unit."""

        def is_match(other: Fact) -> bool:
            if isinstance(fact, Date):
                return isinstance(other, Date) and fact.is_backed_by(other) and self._has_year(fact, other)
            if isinstance(other, Date):
                return fact.kind == "year" and fact.number == other.year
            return fact.is_backed_by(other)

        found = [(unit, other) for unit, each in enumerate(self.reading.facts) for other in each if is_match(other)]
        if isinstance(fact, Quantity) and fact.kind not in ("", "year", "ordinal"):
            found = [pair for pair in found if isinstance(pair[1], Quantity) and pair[1].kind == fact.kind] or found
        return dict(reversed(found))

    def _respell(self, fact: Fact, unit: int, other: Fact) -> None:
        ours, theirs = self.sentence[fact.start : fact.end], self.reading.index.sentence(unit)[other.start : other.end]
        is_same_number = isinstance(fact, Quantity) and isinstance(other, Quantity) and fact.number == other.number
        if ours not in theirs and not (is_same_number and fact.qualifier in ("", other.qualifier)):  # type: ignore[union-attr]
            self._spelled.setdefault(unit, {})[other.start, other.end] = ours

    def _has_year(self, ours: Date, theirs: Date) -> bool:
        """A year that a sentence leaves out must be found elsewhere in the source."""
        if not ours.year or theirs.year or str(ours.year) in self.reading.index.source.text:
            return True
        month = ours.year * 12 + (ours.month or 6)
        return any(
            day.year == ours.year or abs(day.year * 12 + day.month - month) <= 6 for day in self.reading.published
        )

    def _word_items(self, facts: Sequence[Item]) -> list[Item]:
        index = self.reading.index
        subject = set(terms(self._claim.title))
        items = []
        for found in WORD.finditer(self.sentence):
            word, term = found[0], stem(found[0])
            if not term or word[0].isdigit() or any(fact.start <= found.start() < fact.end for fact in facts):
                continue
            is_name = word[0].isupper() and len(word) > 1 and (found.start() > 0 or self._opens_with_name(found))
            if term in _FRAMING and not is_name:
                continue
            units = index.holders(term) or self._kin(term) or (self._aliases(found) if is_name else frozenset())
            is_given = found.start() < self.required or (is_name and (term in subject or word in self._speaker))
            items.append(Item(*found.span(), "name" if is_name else "word", units, is_given))
        return items

    def _opens_with_name(self, first: re.Match[str]) -> bool:
        elsewhere = f"{self._claim.title} {self._claim.context} {self.reading.index.source.text}"
        if stem(first[0]) in _FRAMING or re.search(rf"\b{first[0].lower()}\b", elsewhere):
            return False
        return first[0] in elsewhere or self.sentence[first.end() + 1 : first.end() + 2].isupper()

    def _kin(self, term: str) -> frozenset[int]:
        """Sentences with a word that differs only by a short ending: Libya, Libyan."""
        kin = [
            other
            for other in self.reading.index.vocabulary()
            if min(len(other), len(term)) >= 4
            and abs(len(other) - len(term)) <= 3
            and (other.startswith(term) or term.startswith(other))
        ]
        return frozenset().union(*map(self.reading.index.holders, kin))

    def _aliases(self, found: re.Match[str]) -> frozenset[int]:
        """Sentences that have the name's initials for the name, or the name for its initials."""
        index = self.reading.index
        if found[0].isupper():
            return frozenset(unit for unit, initials in enumerate(self.reading.initials) if found[0] in initials)
        name = next(
            (each[0] for each in re.finditer(_NAME, self.sentence) if each.start() <= found.start() < each.end()), ""
        )
        letters = re.findall(r"\b[A-Z]", name.removeprefix("The "))
        forms = [r"\b" + r"\.?".join(letters) + r"\b"] if len(letters) > 1 else []
        # A transliterated name keeps its consonants: Zoubaidi, Zubaydi.
        if (
            len(found[0]) >= 7
            and len(consonants := re.findall("[^aeiouy]", found[0])) >= 3
            and found[0][0] not in "AEIOUY"
        ):
            forms.append(r"\b" + "[aeiouy]*".join(f"{re.escape(char)}+" for char in consonants) + r"[aeiouy]*\b")
        forms += [short for country, short in _COUNTRIES.items() if country in name and found[0] in country]
        return frozenset(
            unit for unit in range(len(index.spans)) if forms and re.search("|".join(forms), index.sentence(unit))
        )


def statements(claim: Claim, evidence: Sequence[Excerpt]) -> list[Comparison]:
    """A comparison for each sentence that has words to check."""
    required, reading = _first_required(claim), Reading(evidence)
    spans = [(start, end) for start, end in sentence_spans(claim.claim) if end > required]
    found = [Comparison(claim, claim.claim[start:end], max(0, required - start), reading) for start, end in spans]
    return [each for each in found if each.needed] or found[:1]


def _full_year(amount: Quantity, sentence: str) -> Quantity:
    """The 19 of "2018–19" is 2019."""
    found = re.fullmatch(r"([12]\d)\d\d[-–/]\d\d", sentence[max(0, amount.start - 5) : amount.end])
    return replace(amount, number=int(found[1]) * 100 + amount.number, kind="year") if found else amount


def _first_required(claim: Claim) -> int:
    """Where `claim.text` begins in `claim.claim`, give or take a pronoun or conjunction that was replaced."""
    words = claim.text.split("; ")[0].split(" ")
    for dropped in range(min(len(words), 5)):
        start = claim.claim.lower().rfind(" ".join(words[dropped:]).lower())
        if start >= 0:
            return start if dropped < 2 else 0
    return 0
