"""Turns the page's messages into changes of state, and the state into what the page draws."""

import asyncio
import re
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import islice
from typing import Any

from citeproof_core import serial
from citeproof_core.article.claims import extract_claims
from citeproof_core.messages import Messages
from citeproof_core.passages import passage_at
from citeproof_core.ports import Failure
from citeproof_core.report import Report, comment_on, labels_of, verdict_name
from citeproof_core.values import Source, Verdict
from citeproof_core.wikitext import failed_verification
from citeproof_gadget.worker.browser import Article, Browser
from citeproof_gadget.worker.checks import Checks
from citeproof_gadget.worker.preferences import STORAGE_KEY, Preferences, proxy_address
from citeproof_gadget.worker.proxy import UNREACHABLE, Proxy
from citeproof_gadget.worker.results import Card, Results
from citeproof_gadget.worker.state import PAGE_LENGTH, State
from citeproof_gadget.worker.views import draw
from citeproof_gadget.worker.views.overview import tally

_REDRAW_EVERY = 0.25  # seconds, while results stream in
_PATIENCE = 1.5  # seconds of judging before the proxy is asked what takes so long
_MOST_MATCHES = 8
_LARGEST_UPLOAD = 30_000_000


class Sidebar:
    """A message of type "x-y" is handled by `_on_x_y`, which gets the message's `value` and the form's `fields`."""

    def __init__(self, browser: Browser, setup: dict[str, Any]) -> None:
        self._browser = browser
        self._setup = setup
        say = Messages(setup["messages"], setup["language"])
        self._state = State(say, say, setup["proxy"])
        self._checks = self._new_checks()
        self._unmarked: set[Card] = set()
        self._redraw: asyncio.TimerHandle | None = None
        self._chores: dict[str, asyncio.Task[None]] = {}

    def receive(self, message: dict[str, Any]) -> None:
        getattr(self, f"_on_{message['type'].replace('-', '_')}")(message.get("value"), message.get("fields") or {})
        self._draw()

    # The article and the settings

    def _on_storage(self, storage: dict[str, str], _: Any) -> None:
        """At the start, and when another tab has saved settings."""
        self._use(Preferences.read(storage or {}))

    def _on_article(self, page: dict[str, Any], _: Any) -> None:
        self._state.article = article = serial.from_json(Article, page)
        self._state.write = Messages(self._setup["messages"], article.language)
        self._do("read", self._read_article())

    def _on_settings(self, *_: Any) -> None:
        self._open(self._state.card, self._state.preferences)

    def _on_draft(self, _: Any, fields: dict[str, Any]) -> None:
        self._state.draft = (self._state.draft or self._state.preferences).edited(fields)

    def _on_forget_key(self, _: Any, fields: dict[str, Any]) -> None:
        draft = (self._state.draft or self._state.preferences).edited(fields)
        self._state.draft = replace(
            draft, keys={name: key for name, key in draft.keys.items() if name != draft.provider}
        )

    def _on_save(self, _: Any, fields: dict[str, Any]) -> None:
        state = self._state
        state.draft = draft = (state.draft or state.preferences).edited(fields)
        if (address := proxy_address(draft.proxy) if draft.proxy else "") is None:
            state.remark = state.say("settings-bad-proxy")
            return
        # The form has said that this provider's key will pass through this proxy.
        chosen = replace(
            draft, proxy=address, relayed=draft.relayed | {draft.provider: address or state.installed_proxy}
        )
        self._browser.send(type="store", key=STORAGE_KEY, text=chosen.stored())
        self._use(chosen)
        self._announce(state.say("settings-saved"))
        self._on_cancel()

    def _on_cancel(self, *_: Any) -> None:
        self._open(self._state.card)
        self._check_current()

    # One citation

    def _on_choose(self, marker: str, fields: dict[str, Any]) -> None:
        state = self._state
        self._open(state.results.cards.get(marker), focus=fields["focus"])
        state.section = fields["section"] or None
        if state.card is None:
            state.remark = state.say("unknown-marker")
            return
        self._check_current()
        if finding := state.card.finding:
            self._announce(f"{labels_of(finding)} {verdict_name(finding, state.say)}")
        # After the card is drawn.
        highlight = partial(self._browser.send, type="highlight", marker=marker, text=state.card.claim.text)
        asyncio.get_running_loop().call_soon(highlight)

    def _on_open(self, marker: str, _: Any) -> None:
        self._browser.send(type="choose", marker=marker)

    def _on_back(self, *_: Any) -> None:
        if self._state.draft:
            return self._on_cancel()
        card = self._state.card
        self._open(None, focus=False)
        self._draw()
        self._browser.send(type="leave", had_card=bool(card))
        return None

    def _on_step(self, direction: str, _: Any) -> None:
        """To the next or previous problem, in the list's order."""
        state = self._state
        problems, current = state.problems(), state.card and state.results.entry_of.get(state.card)
        if state.draft or not problems:
            return self._announce(state.say("no-problems"))
        is_forward = direction == "next"
        if current in problems:
            entry = problems[(problems.index(current) + (1 if is_forward else -1)) % len(problems)]
        else:
            entry = problems[0 if is_forward else -1]
        return self._browser.send(type="choose", marker=entry.finding and entry.finding.claim.marker)

    def _on_again(self, *_: Any) -> None:
        self._check_current(afresh=True)

    def _on_paste(self, _: Any, fields: dict[str, Any]) -> None:
        async def pasted() -> Source:
            return Source(text=fields["pasted"])

        if self._state.card and fields["pasted"].strip():
            self._checks.start(self._state.card, pasted)

    def _on_upload(self, size: int, _: Any) -> None:
        if (size or 0) > _LARGEST_UPLOAD:
            self._remark(self._state.say("upload-too-large", _LARGEST_UPLOAD // 1_000_000))
        elif self._state.card:
            self._checks.start(self._state.card, self._proxy().read_upload)

    def _on_find(self, _: Any, fields: dict[str, Any]) -> None:
        if self._state.card:
            self._do("card", self._find(self._state.card, fields["sought"]))

    def _on_rate(self, rating: str, _: Any) -> None:
        async def rate(card: Card) -> None:
            await self._checks.rate(card, rating)
            self._announce(self._state.say("rating-thanks"))

        if self._state.card:
            self._do("rating", rate(self._state.card))

    def _on_copy_tag(self, *_: Any) -> None:
        if self._state.card and (finding := self._state.card.finding):
            self._copy(failed_verification(comment_on(finding, self._state.write), date.today()))

    # All citations

    def _on_verify_all(self, *_: Any) -> None:
        self._open(None, focus=False)
        self._checks.start_all()
        self._watch_model()

    def _on_stop(self, *_: Any) -> None:
        self._checks.stop_all()

    def _on_filter(self, verdict: str, _: Any) -> None:
        self._state.hidden ^= {Verdict(verdict)}

    def _on_options(self, _: Any, fields: dict[str, Any]) -> None:
        self._state.worst_first, self._state.report_all = fields["order"] == "worst", fields["report_all"]

    def _on_more(self, *_: Any) -> None:
        self._state.shown += PAGE_LENGTH

    def _on_copy_report(self, form: str, _: Any) -> None:
        state, article = self._state, self._state.article
        findings = [finding for entry in state.results.entries if (finding := entry.finding)]
        report = Report(
            findings,
            state.write,
            article.name,
            article.revision,
            article.permalink,
            unchecked=len(state.results.entries) - len(findings),
            everything=state.report_all,
            templates=article.wiki == "enwiki",
        )
        self._copy(report.wikitext() if form == "wikitext" else report.plain_text())

    def _on_copied(self, worked: bool, _: Any) -> None:
        self._remark(self._state.say("copied" if worked else "copy-by-hand"))

    # What the handlers share

    def _use(self, preferences: Preferences) -> None:
        rescoped = preferences.scope != self._state.preferences.scope
        self._state.preferences = preferences
        self._checks.close()
        self._checks = self._new_checks()
        self._do("version", self._compare_versions())
        if rescoped and self._state.article.html:
            self._do("read", self._read_article())

    async def _read_article(self) -> None:
        state, article = self._state, self._state.article
        self._checks.close()
        scope: Any = state.preferences.scope
        claims = extract_claims(article.html, scope=scope, title=article.title, language=article.language)
        state.results = Results(claims, await self._browser.load(article.name))
        self._checks = self._new_checks()
        self._unmarked = set(state.results.citations())
        self._open(None, focus=False)
        self._draw()
        self._browser.send(type="ready")

    async def _compare_versions(self) -> None:
        state = self._state
        with suppress(Failure):
            theirs = await self._proxy().call("/gadget/config")
            new, own = ([int(part) for part in re.findall(r"\d+", each["version"])] for each in (theirs, self._setup))
            differs = new == own and theirs["build"] != self._setup["build"]
            state.update = state.say("update-newer" if new > own else "update-other" * differs, theirs["version"])

    async def _find(self, card: Card, sought: str) -> None:
        """A finding from before a reload has no text, so its sources are read again."""
        await asyncio.sleep(0.15)  # more letters may be coming
        if not card.finding or not sought.strip():
            self._state.found = None
            return
        if not any(source.readable for source in card.finding.sources):
            sources = await asyncio.gather(*map(self._proxy().read, card.claim.works))
            searched = [source for source in sources if source.readable]
            if not searched:
                raise Failure("no_text", self._state.say("find-no-text"))
        else:
            searched = list(card.finding.sources)
        pattern = re.compile(r"\s+".join(map(re.escape, sought.split())), re.I)
        places = [(source, found.span()) for source in searched for found in islice(pattern.finditer(source.text), 999)]
        first = tuple(passage_at(source, *span, surrounded=True) for source, span in places[:_MOST_MATCHES])
        self._state.found = len(places), first
        self._announce(self._state.say("find-count", len(places)))

    def _check_current(self, *, afresh: bool = False) -> None:
        card = self._state.card
        if card and card.claim.kind == "citation" and (afresh or not self._state.results.entry_of[card].is_settled):
            self._checks.start(card, afresh=afresh)
            self._watch_model()

    def _watch_model(self) -> None:
        """The embedded judge's first answer waits for its model; say so."""

        async def watch() -> None:
            with suppress(Failure):
                stage = ""
                while stage != "ready":
                    await asyncio.sleep(_PATIENCE)
                    if not (self._checks.run or (state.card and state.card.waiting)):
                        break
                    stage = (await self._proxy().call("/gadget/config"))["local"]
                    state.model_stage = state.say(f"model-{stage}")
                    self._draw()
            state.model_stage = ""

        state = self._state
        if state.preferences.provider in ("", "local", "liftwing"):
            self._do("model", watch())

    def _on_change(self, card: Card | None) -> None:
        state, checks = self._state, self._checks
        finding = card.finding if card else checks.halted
        if finding and (finding.reason == UNREACHABLE or any(source.url for source in finding.sources)):
            self._browser.send(type="proxy", answers=finding.reason != UNREACHABLE)
        if card is None:
            self._announce(comment_on(finding, state.say) if finding else f"{state.say('run-done')} {tally(state)}")
        else:
            self._unmarked.update(state.results.entry_of[card].cards)
        if card and card is state.card and finding and not card.waiting:
            self._announce(f"{labels_of(finding)} {verdict_name(finding, state.say)}")
        if not checks.run or card is state.card:
            self._draw()
        elif self._redraw is None:
            self._redraw = asyncio.get_running_loop().call_later(_REDRAW_EVERY, self._draw)

    def _open(self, card: Card | None, draft: Preferences | None = None, *, focus: bool = True) -> None:
        state = self._state
        state.card, state.draft, state.found, state.copied, state.remark = card, draft, None, "", ""
        if "card" in self._chores:
            self._chores["card"].cancel()
        self._browser.send(type="turn", focus=focus)

    def _draw(self) -> None:
        if self._redraw:
            self._redraw.cancel()
        self._redraw = None
        if not self._state.article.html:
            return
        marks = [self._mark(card) for card in self._unmarked if card in self._state.results.entry_of]
        self._unmarked.clear()
        self._browser.send(type="view", html=draw(self._state, self._checks), marks=marks)

    def _mark(self, card: Card) -> list[object]:
        """A marker's id, its verdict in code and in words, and whether its neighbours make up for it."""
        whole, own = self._state.results.entry_of[card].finding, card.finding
        is_covered = bool(whole and own and whole.verdict is Verdict.SUPPORTED and own.verdict is not Verdict.SUPPORTED)
        return [
            card.claim.marker,
            *([own.verdict, verdict_name(own, self._state.say)] if own else ["", ""]),
            is_covered,
        ]

    def _copy(self, text: str) -> None:
        self._state.copied = text
        self._browser.send(type="copy", text=text)

    def _remark(self, text: str) -> None:
        self._state.remark = text
        self._announce(text)

    def _announce(self, text: str) -> None:
        self._browser.send(type="announce", text=text)

    def _do(self, kind: str, chore: Coroutine[Any, Any, None]) -> None:
        """Run a chore in place of the last one of its kind, and draw what comes of it."""

        def finish(task: "asyncio.Task[None]") -> None:
            if not task.cancelled():
                if (error := task.exception()) and kind == "read":
                    self._browser.send(type="failed", text=repr(error))
                elif error:
                    self._remark(str(error))
                self._draw()

        if kind in self._chores:
            self._chores[kind].cancel()
        self._chores[kind] = asyncio.ensure_future(chore)
        self._chores[kind].add_done_callback(finish)

    def _proxy(self) -> Proxy:
        return Proxy(self._state.proxy, self._browser)

    def _new_checks(self) -> Checks:
        state = self._state
        return Checks(state.article, state.results, state.preferences, self._proxy(), self._browser, self._on_change)
