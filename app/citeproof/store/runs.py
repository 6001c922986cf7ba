"""The web page's runs, in the store. An owner is the hash of a browser's cookie."""

import json
import secrets
import sqlite3
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from citeproof.store.database import Store
from citeproof_core.ports import Failure
from citeproof_core.text.plain import encodable

MOST_RUNS = 200  # of one owner
_COLUMNS = "id, mode, name, created, state, problem, options"


@dataclass
class Run:
    id: str
    mode: str
    name: str
    created: str
    state: str  # running, done, cancelled or failed
    problem: str | None
    saved_options: str
    saved_document: str = ""  # JSON
    results: dict[str, str] = field(default_factory=dict)  # JSON, by key
    seen: int = 0  # the number of the last result

    @cached_property
    def options(self) -> dict[str, Any]:
        return dict(json.loads(self.saved_options))


class Runs:
    """Its methods block: call them in a thread."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def create(self, owner: str, mode: str, name: str, document: str, options: dict[str, Any]) -> str:
        run_id = secrets.token_urlsafe(12)
        with self._store.database() as database:
            if database.execute("SELECT COUNT(*) FROM runs WHERE owner = ?", [owner]).fetchone()[0] >= MOST_RUNS:
                raise Failure("too_many", f"You have {MOST_RUNS} runs, which is the limit. Delete one first.")
            query = (
                "INSERT INTO runs (id, owner, mode, options, name, document, state) VALUES "
                "(?, ?, ?, ?, ?, ?, 'running')"
            )
            database.execute(query, [run_id, owner, mode, json.dumps(options), encodable(name), encodable(document)])
        return run_id

    def owned_by(self, owner: str) -> list[Run]:
        with self._store.database() as database:
            query = f"SELECT {_COLUMNS} FROM runs WHERE owner = ? ORDER BY rowid DESC"
            return [Run(*row) for row in database.execute(query, [owner])]

    def head(self, run_id: str, owner: str | None = None) -> Run | None:
        """Without its document and results."""
        with self._store.database() as database:
            query = f"SELECT {_COLUMNS} FROM runs WHERE id = ? AND owner = IFNULL(?, owner)"
            return next((Run(*row) for row in database.execute(query, [run_id, owner])), None)

    def whole(self, run_id: str) -> Run | None:
        with self._store.database() as database:
            row = database.execute(f"SELECT {_COLUMNS}, document FROM runs WHERE id = ?", [run_id]).fetchone()
            results = database.execute("SELECT number, key, value FROM results WHERE run = ?", [run_id]).fetchall()
        run = Run(*row) if row else None
        if run:
            run.results, run.seen = (
                {key: value for _, key, value in results},
                max((each[0] for each in results), default=0),
            )
        return run

    def changed(self, run_id: str, after: int) -> dict[str, int]:
        """The keys of later results, with their numbers."""
        with self._store.database() as database:
            return dict(
                database.execute("SELECT key, number FROM results WHERE run = ? AND number > ?", [run_id, after])
            )

    def unfinished(self) -> list[str]:
        if not self._store.path.exists():
            return []
        with self._store.database() as database:
            return [row[0] for row in database.execute("SELECT id FROM runs WHERE state = 'running' ORDER BY rowid")]

    def save(self, run_id: str, key: str, value: str) -> None:
        with self._store.database() as database:
            query = "INSERT OR REPLACE INTO results (run, key, value) SELECT id, ?, ? FROM runs WHERE id = ?"
            database.execute(query, [key, encodable(value), run_id])

    def move(self, run_id: str, before: tuple[str, ...], state: str, problem: str | None = None) -> None:
        """Change the state, if it is one of `before`."""
        with self._store.database() as database:
            query = "UPDATE runs SET state = ?, problem = ? WHERE id = ? AND state IN (SELECT value FROM json_each(?))"
            database.execute(query, [state, problem, run_id, json.dumps(before)])

    def delete(self, run_id: str) -> None:
        with self._store.database() as database:
            _erase(database, "id = ?", run_id)

    def expire(self, days: int) -> None:
        with self._store.database() as database:
            _erase(database, "created < datetime('now', ?)", f"-{days} days")


def _erase(database: sqlite3.Connection, condition: str, value: str) -> None:
    database.execute(f"DELETE FROM results WHERE run IN (SELECT id FROM runs WHERE {condition})", [value])
    database.execute(f"DELETE FROM runs WHERE {condition}", [value])
