"""Writes and reads findings CSVs, a row at a time. What is read may have been killed, or saved by a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from citeproof.config.files import explained
from citeproof.reports.rows import Row
from citeproof_core.ports import Failure
from citeproof_proxy.extract.decoding import encoding_of

_FORMULA = re.compile(r"'*\s*[=+@-]|'*[\t\r]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TRUE = re.compile(r"\s*(?:1(?:[.,]0+)?(?:e\+?0+)?|true|yes)\s*", re.I)
_HEAD = 1 << 20
csv.field_size_limit(1 << 24)


def line(cells: Iterable[str]) -> str:
    """One record. A cell that a spreadsheet would run gets an apostrophe, which `Table` takes off again."""
    file = io.StringIO()
    plain = (_CONTROL.sub(" ", cell) for cell in cells)
    csv.writer(file, lineterminator="\n").writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in plain)
    return file.getvalue()


def is_true(cell: str) -> bool:
    return bool(_TRUE.fullmatch(cell))


class Table:
    """Iterating gives each record's number and row. A row has every column of the header, and no other."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.malformed: list[int] = []  # records with the wrong number of fields; they are skipped
        self.is_cut_off = False
        with explained("read", path), path.open("rb") as file:
            self._encoding = encoding_of(file.read(_HEAD))
        self._separator, self._skipped, self.columns = self._find_header()

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        self.malformed, self.is_cut_off = [], False
        width, number, short = len(self.columns), 0, None
        with explained("read", self.path), self._open() as file:
            for _ in range(self._skipped):
                file.readline()
            try:
                for cells in csv.reader(file, delimiter=self._separator, strict=True, skipinitialspace=True):
                    if not any(map(str.strip, cells)):
                        continue
                    number += 1
                    self.malformed += [short] if short else []
                    short = number if len(cells) < width else None
                    if any(cells[width:]):
                        self.malformed.append(number)
                    elif not short:
                        plain = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
                        yield number, dict(zip(self.columns, plain, strict=False))
            except csv.Error as error:
                if file.read(1):
                    raise Failure("bad_input", f"{self.path}, record {number + 1}, is not CSV: {error}.") from None
                short = number + 1
        self.is_cut_off = bool(short)

    def _open(self) -> TextIO:
        return self.path.open(encoding=self._encoding, errors="replace", newline="")

    def _find_header(self) -> tuple[str, int, list[str]]:
        with explained("read", self.path), self._open() as file:
            for count in range(1, 21):
                text = file.readline(10_000).lstrip("\ufeff").rstrip("\r\n")
                for separator in ",;\t|":
                    names = [
                        "_".join(cell.lower().split()) for cell in next(csv.reader([text], delimiter=separator), [])
                    ]
                    if {"page_title", "verdict"} <= set(names):
                        while not names[-1]:
                            names.pop()
                        return separator, count, names
        raise Failure("bad_input", f"{self.path} is no findings CSV: it has no header with page_title and verdict.")


def beside(path: Path, ending: str) -> Path:
    return path.with_name(f"{path.stem}-{ending}")
