"""The SQLite store: the checks that were logged, and their ratings. It holds no user name and no address."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from citeproof_core.ports import Failure

FORMAT = 1  # the database's user_version
COLUMNS: dict[str, dict[str, type]] = {
    "checks": {
        **dict.fromkeys(
            "check_id kind article_url article_title citation_number source_url provider model".split(), str
        ),
        **dict.fromkeys("verdict reason_type claim_text llm_comments source_quote quote_status".split(), str),
        **dict.fromkeys(("revision_id", "confidence"), int),
    },
    "feedback": {"check_id": str, "rating": int, "corrected_verdict": str, "wiki_section": str, "client_id": str},
}
_LONGEST = 2000  # characters of one value


class Store:
    """Its methods block: call them in a thread."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, table: str, record: Mapping[str, object]) -> None:
        """A value of the wrong type becomes null, and a check that is already there is left as it is."""
        values = {name: _value(record.get(name), kind) for name, kind in COLUMNS[table].items()}
        with self._database() as database:
            places = ", ".join(f":{name}" for name in values)
            database.execute(f"INSERT OR IGNORE INTO {table} ({', '.join(values)}) VALUES ({places})", values)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=10)) as database, database:
                version = database.execute("PRAGMA user_version").fetchone()[0]
                if version > FORMAT:
                    raise Failure("store", "The store was written by a newer citeproof. Upgrade, to use it.")
                if version < FORMAT:
                    database.executescript(_schema())
                yield database
        except (sqlite3.Error, OSError) as error:
            raise Failure(
                "store", f"The store cannot be written: {getattr(error, 'strerror', None) or error}."
            ) from None


def _schema() -> str:
    statements = ["BEGIN IMMEDIATE"]
    for table, columns in COLUMNS.items():
        typed = ", ".join(f"{name} {'INTEGER' if kind is int else 'TEXT'}" for name, kind in columns.items())
        statements.append(f"CREATE TABLE IF NOT EXISTS {table} (created TEXT DEFAULT CURRENT_TIMESTAMP, {typed})")
    statements.append("CREATE UNIQUE INDEX IF NOT EXISTS checks_by_id ON checks (check_id)")
    return ";".join([*statements, f"PRAGMA user_version = {FORMAT}", "COMMIT"])


def _value(value: object, kind: type) -> str | int | None:
    if kind is str and isinstance(value, str):
        return value[:_LONGEST].encode(errors="replace").decode()
    return value if kind is int and type(value) is int and abs(value) < 2**63 else None
