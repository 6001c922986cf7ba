"""Measures the chat prompt with no service at hand: its requests are written to files, and the answers read back.

The answers to the shipped prompt are kept, with offsets in place of the rows' words, which are not ours to publish.
The explanations restate those words and decide nothing, so they are left out.
"""

import asyncio
import json
import random
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmark import catalogue
from benchmark.datasets import Row
from benchmark.report import Runs
from benchmark.run import result_of
from citeproof.checks.recipe import Recipe, Retrieval, SecondOpinion
from citeproof.checks.wiring import Wiring
from citeproof.config.files import read_text, write_whole
from citeproof.config.settings import Settings
from citeproof.evaluation.labelled import Record, read_rows
from citeproof.judges.choice import configured
from citeproof_core.evidence.quotes import locate
from citeproof_core.judges.prompt import PROMPT_VERSION
from citeproof_core.judges.reply import parse_reply
from citeproof_core.ports import Failure, Request, Response
from citeproof_proxy.extract.walls import screen_given

KEPT = Path(__file__).with_name("answers.jsonl")
_WICE_ROWS = 100
_INVENTED = "These words are not in the source."
Answers = Callable[[Row, int, Request], str | None]  # the answer to a row's first, second or later request


def score_sets(data: Path, answers: Answers, model: str, second_opinion: SecondOpinion, seed: int = 0) -> Runs:
    """Source Verifier's rows, a sample of WiCE dev, and the two together."""
    sets = {
        "source-verifier": catalogue.load("source-verifier", data),
        "wice": random.Random(seed).sample(catalogue.load("wice", data), _WICE_ROWS),
    }
    runs = {name: asyncio.run(score(rows, answers, model, second_opinion)) for name, rows in sets.items()}
    return runs | {"both": [record for records in runs.values() for record in records]}


class _Service:
    """The `Transport` port, as a chat service that is asked about one row at a time."""

    def __init__(self, answers: Answers) -> None:
        self._answers = answers

    def start(self, row: Row) -> None:
        self._row, self._turn = row, 0

    async def post(self, request: Request) -> Response:
        self._turn += 1
        if (answer := self._answers(self._row, self._turn, request)) is None:
            raise Failure("unanswered", "This request has no answer yet.")
        return Response(200, json.dumps({"choices": [{"message": {"content": answer}}]}))


async def score(rows: Sequence[Row], answers: Answers, model: str, second_opinion: SecondOpinion) -> list[Record]:
    """Through the real pipeline, with Lift Wing's limits on passages."""
    settings = Settings.load(provider="liftwing", second_opinion="on")
    recipe = Recipe(configured(settings), Retrieval.WORDS, second_opinion=second_opinion)
    records = []
    async with Wiring(settings) as wiring:
        wiring.transport = service = _Service(answers)
        for row in rows:
            service.start(row)
            finding = await wiring.verifier(recipe).check_against(row.claim, [screen_given(row.source)])
            records.append(result_of(row, finding, "replay", model, None))
    return records


class Folder:
    """`system.txt`, and for each request `NAME.request.txt`. Its answer is to be written to `NAME.answer.txt`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.waiting = 0
        self.answered: list[Record] = []  # in the form that is kept

    def __call__(self, row: Row, turn: int, request: Request) -> str | None:
        if (answer := self.path / f"{row.id}-{turn}.answer.txt").exists():
            self.answered.append({"id": row.id, "turn": turn, **_packed(row, read_text(answer))})
            return read_text(answer)
        system, user = (message["content"] for message in json.loads(request.body)["messages"])
        write_whole(self.path / "system.txt", system.encode())
        write_whole(self.path / f"{row.id}-{turn}.request.txt", user.encode())
        self.waiting += 1
        return None

    def keep(self, model: str) -> None:
        records = [{"format": 1, "prompt_version": PROMPT_VERSION, "model": model}, *self.answered]
        write_whole(KEPT, "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records).encode())


class Kept:
    def __init__(self) -> None:
        head, *records = read_rows(KEPT)
        if head["prompt_version"] != PROMPT_VERSION:
            raise Failure("bad_input", f"The kept answers are to prompt {head['prompt_version']}. Record new ones.")
        self.model: str = head["model"]
        self._records = {(each["id"], each["turn"]): each for each in records}

    def __call__(self, row: Row, turn: int, request: Request) -> str | None:
        record = self._records.get((row.id, turn))
        return None if record is None else _unpacked(row, record)


def _packed(row: Row, answer: str) -> Record:
    """A quote becomes its spans in the source, or null if it is not there; a part's text, its spans in the claim."""
    try:
        reply = parse_reply(answer)
    except Failure:
        return {"parts": [], "sure": False}
    parts = []
    for part in reply.parts:
        found = [locate(quote, row.source.text) for quote in (part.quote, *part.other_quotes) if quote]
        quotes = [each.spans if each else None for each in found]
        parts.append(
            {
                "text": _spans(part.text, row.claim.claim),
                "quotes": quotes,
                "central": part.central,
                "trifle": part in reply.trifles,
                "status": part.status,
            }
        )
    return {"parts": parts, "sure": reply.sure}


def _spans(text: str, claim: str) -> list[list[int]]:
    """Where the text is in the claim; or, if the model did not copy it exactly, where its words are."""
    pieces = [text] if text in claim else [word for word in re.findall(r"\w+(?:[.,]\d+)*", text) if word in claim]
    return [[claim.index(piece), claim.index(piece) + len(piece)] for piece in pieces]


def _unpacked(row: Row, record: Record) -> str:
    def quote(spans: list[list[int]] | None) -> str:
        return " ... ".join(row.source.text[start:end] for start, end in spans) if spans else _INVENTED

    def text(spans: list[list[int]]) -> str:
        return " ".join(row.claim.claim[start:end] for start, end in spans)

    parts = [
        part | {"text": text(part["text"]), "quotes": list(map(quote, part["quotes"]))} for part in record["parts"]
    ]
    return json.dumps({"parts": parts, "explanation": "Replayed.", "sure": record["sure"]})
