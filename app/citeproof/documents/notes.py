"""Follows a note that only points back: "Ibid.", "See note 4", "Pollan, op. cit." and Chicago's short form."""

import re
from collections.abc import Sequence
from itertools import chain, islice

from citeproof.documents.entries import YEAR, Entry
from citeproof_core.text.words import terms

_SAME = re.compile(r"\W*(?:ibid|id\.|idem)|\W*(?:see|as|supra) (?:foot)?note (?:no\.? )?(\d+)\W*(?:above\W*)?$", re.I)
_SHORT = re.compile(
    r"(?:See )?([^\W\d][\w'’-]+)(?: (?:and|&) [\w'’-]+| et al\.)?,? (?:(?:op|loc)\. cit\."
    r"|([^\d]{3,80}?))?[,.”\" ]*(?:pp?\. ?)?[\d, –-]*\.?"
)
_NEAREST = 500  # earlier notes, and entries, that are searched


class Notes:
    """For one document, whose notes must be given in order."""

    def __init__(self, bibliography: Sequence[Entry]) -> None:
        self._bibliography = bibliography
        self._by_label: dict[str, Entry] = {}
        self._earlier: list[Entry] = []

    def followed(self, label: str, entry: Entry) -> Entry:
        meant = entry if any(work.urls for work in entry.works) else self._meant(entry.text) or entry
        self._by_label[label] = meant
        self._earlier.append(meant)
        return meant

    def _meant(self, text: str) -> Entry | None:
        if same := _SAME.match(text):
            return self._by_label.get(same[1]) if same[1] else next(reversed(self._earlier), None)
        short = _SHORT.fullmatch(text) if len(text) < 160 and not YEAR.search(text) else None
        if not short or not short[1][0].isupper() or not re.search(r",|cit\.", text):
            return None
        wanted = set(terms(short[2] or ""))
        known = chain(islice(reversed(self._earlier), _NEAREST), self._bibliography[:_NEAREST])
        return next(
            (each for each in known if each.works and short[1] in each.text[:80] and wanted <= set(terms(each.text))),
            None,
        )
