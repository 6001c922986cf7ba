"""The findings CSV while a sweep writes it. It is the only state: its rows say what is pinned and what is done."""

import os
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from citeproof.config.files import explained, writing
from citeproof.reports.rows import COLUMNS, FORMAT_1, Row
from citeproof.reports.table import Table, line
from citeproof_core.ports import Failure

_HEADER, _HEADER_1 = line(COLUMNS).encode(), line(FORMAT_1).encode()


class Journal:
    def __init__(self, path: Path, *, resume: bool) -> None:
        self.path = path
        self.pinned: dict[str, int] = {}  # the revision of each title, as listed and as resolved, that has rows
        self.written: dict[int, set[str]] = {}  # the check_ids of each revision, from earlier runs
        self.kept_as: Path | None = None  # where an earlier file was moved
        self.count = 0
        self._resume = resume
        self._lock = FileLock(path.with_name(f"{path.name}.lock"), timeout=0)

    def __enter__(self) -> Self:
        with explained("write", self.path):
            try:
                self._lock.acquire()
            except Timeout:
                raise Failure("io", f"Another sweep is writing {self.path}.") from None
            if self.path.is_file() and self._resume:
                self._recover()
            elif self.path.is_file():
                free = (self.path.with_name(f"{self.path.name}.{number}.bak") for number in range(1, 10_000))
                self.kept_as = self.path.rename(next(each for each in free if not each.exists()))
            self._file = self.path.open("ab", buffering=0)
            if not self._file.tell():
                self._write(_HEADER)
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
        self._lock.release()
        Path(self._lock.lock_file).unlink(missing_ok=True)

    def append(self, row: Row) -> None:
        with explained("write", self.path):
            self._write(line(row.values()).encode(errors="replace"))
        self.count += 1

    def _write(self, data: bytes) -> None:
        while data:
            data = data[self._file.write(data) :]

    def _recover(self) -> None:
        """Cut off a record that a kill left unfinished. One ends at a line end that is outside quotes."""
        with self.path.open("rb") as file:
            header = file.readline()
            if header != _HEADER_1 and not _HEADER.startswith(header):
                raise Failure("bad_input", f"{self.path} cannot be resumed: it is not as a sweep wrote it.")
            file.seek(0)
            whole = length = quotes = 0
            for piece in file:
                length, quotes = length + len(piece), quotes + piece.count(b'"')
                whole = length if piece.endswith(b"\n") and quotes % 2 == 0 else whole
        os.truncate(self.path, whole)
        if not whole:
            return
        if header == _HEADER_1:
            self._add_actions()
        for _, row in Table(self.path):
            if row["revision_id"].isdigit():
                self.pinned |= dict.fromkeys((row["page_title"], row["redirected_from"]), int(row["revision_id"]))
                self.written.setdefault(int(row["revision_id"]), set()).add(row["check_id"])

    def _add_actions(self) -> None:
        """Brings format 1 up to date. Its rows get an empty action, since how sure their judge was is not known."""
        table = Table(self.path)
        with writing(self.path) as file:
            file.write(line(COLUMNS))
            file.writelines(line([*row.values(), ""]) for _, row in table)
            if table.malformed:  # it would be lost
                raise Failure("bad_input", f"{self.path}, record {table.malformed[0]}, has the wrong number of fields.")
