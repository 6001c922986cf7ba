"""`citeproof judge`: stage 3 alone."""

import asyncio
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from citeproof.cli import options
from citeproof.cli.output import emit_each, say
from citeproof_core.text.plain import encodable

if TYPE_CHECKING:
    from citeproof_core.pipeline.verifier import Verifier
    from citeproof_core.values import Finding

_TEXTS = ("claim", "source_text", "text", "title", "context", "citation", "source_url", "published", "language")


def judge(
    file: Annotated[
        Path, typer.Argument(help="JSON lines with id, claim and source_text; optionally title, context, citation.")
    ] = Path("-"),
    provider: options.Provider = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
) -> None:
    """Judge claims against given texts: JSON lines in (a file, or stdin), JSON lines out."""
    from citeproof.checks.recipe import Recipe
    from citeproof.checks.wiring import Wiring
    from citeproof.config.files import read_text
    from citeproof.config.settings import Settings
    from citeproof.judges.choice import Embedded, configured
    from citeproof_core.judges.action import action_of

    wiring = Wiring(Settings.load(provider=provider, model=model, base_url=base_url))
    choice = configured(wiring.settings)
    # Not splitlines: JSON may hold U+2028 and its kin unescaped.
    lines = [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", read_text(file)), 1) if line.strip()]
    bad_lines: list[int] = []
    told: set[str] = set()

    async def run() -> None:
        verifier = wiring.verifier(Recipe(choice))

        async def answer(numbered: tuple[int, str]) -> dict[str, object]:
            identifier, finding = await _check(verifier, *numbered)
            if finding.reason == "bad_input":
                bad_lines.append(numbered[0])
            for notice in {*finding.notices, *([finding.explanation] if finding.verdict == "error" else [])} - told:
                told.add(notice)
                say(notice)
            fields = ("verdict", "reason", "p_supported", "parts", "evidence", "explanation", "judge", "notices")
            return {"id": identifier, "action": action_of(finding)} | {name: getattr(finding, name) for name in fields}

        async with wiring:
            if lines and isinstance(choice, Embedded):
                await wiring.embedded_judge(choice.model).ready()
            await emit_each(lines, answer, "Judging")

    asyncio.run(run())
    if bad_lines:
        raise typer.Exit(1)


async def _check(verifier: "Verifier", number: int, line: str) -> tuple[Any, "Finding"]:
    """A line that cannot be read gets an error of its own, and costs no other line."""
    from citeproof_core.evidence.as_given import as_given
    from citeproof_core.values import Claim, Finding, Source, Verdict
    from citeproof_proxy.extract.walls import screen_given

    row: dict[str, Any] = {}
    try:
        row = _row(line)
        texts = _texts(row)
    except ValueError as error:
        return row.get("id"), Finding(Claim("", ""), Verdict.ERROR, "bad_input", f"Line {number}: {error}.")
    details = {name: texts[name] for name in ("title", "context", "citation", "language")}
    claim = Claim(texts["claim"], texts["text"] or texts["claim"], **details)  # type: ignore[arg-type]
    source = Source(texts["source_url"] or None, texts["source_text"], published=texts["published"] or None)
    finding = await verifier.check_against(claim, [screen_given(source)])
    return row.get("id", number), as_given(finding, source.text)


def _row(line: str) -> dict[str, Any]:
    try:
        row = json.loads(line, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise ValueError("not a JSON object; the input needs one whole object on each line")
    return {name.strip().lower(): value for name, value in row.items()}


def _texts(row: dict[str, Any]) -> dict[str, str]:
    if wrong := [name for name in _TEXTS if not isinstance(row.get(name), str | None)]:
        raise ValueError(f'"{wrong[0]}" must be a string')
    if not (row.get("claim") or "").strip() or "source_text" not in row:
        raise ValueError(f'"{"source_text" if (row.get("claim") or "").strip() else "claim"}" is missing')
    return {name: encodable(row.get(name) or "") for name in _TEXTS}
