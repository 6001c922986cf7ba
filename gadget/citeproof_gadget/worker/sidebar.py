"""The sidebar's state: which citation is chosen, and what is known of each."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from citeproof_core.article.claims import extract_claims
from citeproof_core.ports import Failure, Transport
from citeproof_core.values import Claim, Finding, Passage, Source, Verdict
from citeproof_core.verifier import Verifier
from citeproof_gadget.worker.card import Card, draw_card
from citeproof_gadget.worker.messages import Messages
from citeproof_gadget.worker.proxy import UNREACHABLE, Proxy
from citeproof_gadget.worker.tree import Element, element

_PATIENCE = 1.5  # seconds of judging before the proxy is asked what takes so long


class Sidebar:
    def __init__(self, transport: Transport, say: Messages, send: Callable[..., None]) -> None:
        self._transport = transport
        self._say = say
        self._send = send
        self._proxy = Proxy("", transport)
        self._verifier: Verifier | None = None
        self._cards: dict[str | None, Card] = {}
        self._running: dict[Card, asyncio.Task[None]] = {}
        self._current: Card | None = None

    def receive(self, message: dict[str, Any]) -> None:
        if message["type"] == "article":
            self._read_article(message)
        elif message["type"] == "choose":
            self._choose(message["marker"])
        elif self._current and message["type"] == "retry":
            self._start(self._current)
        elif self._current and message["type"] == "paste" and message["text"].strip():
            self._start(self._current, message["text"])

    def _read_article(self, page: dict[str, Any]) -> None:
        self._proxy = Proxy(page["proxy"], self._transport)
        claims = extract_claims(page["html"], title=page["title"], language=page["language"])
        self._cards = {claim.marker: Card(claim) for claim in claims}
        count = sum(claim.kind == "citation" for claim in claims)
        self._show(element("p", self._say("hint" if count else "hint-none", count)))
        self._send(type="ready")

    def _choose(self, marker: str) -> None:
        self._current = card = self._cards.get(marker)
        if card is None:
            self._show(element("p", self._say("unknown-marker")))
            return
        if card.claim.kind == "citation" and (card.finding is None or card.finding.verdict is Verdict.ERROR):
            self._start(card)
        self._refresh(card)
        self._send(type="highlight", marker=marker, text=card.claim.text)

    def _start(self, card: Card, pasted: str | None = None) -> None:
        if card in self._running:
            if pasted is None:
                return
            self._running[card].cancel()
        card.finding, card.together, card.passages, card.waiting = None, None, (), "checking-source"
        self._refresh(card)
        self._running[card] = task = asyncio.ensure_future(self._check(card, pasted))
        task.add_done_callback(lambda _: self._running.pop(card) if self._running.get(card) is task else None)

    async def _check(self, card: Card, pasted: str | None) -> None:
        def on_passages(passages: tuple[Passage, ...]) -> None:
            card.passages, card.waiting = passages, "checking-judge"
            self._refresh(card)

        watcher = asyncio.ensure_future(self._watch_model(card))
        try:
            if self._verifier is None:
                judge = await self._proxy.judge()
                self._verifier = self._verifier or Verifier(self._proxy, judge)
            if pasted is None:
                finding = await self._verifier.check(card.claim, on_passages)
            else:
                finding = await self._verifier.check_against(card.claim, [Source(text=pasted)], on_passages)
            group = self._group_of(card.claim)
            # One of several adjacent citations need not back all of the claim.
            needs_group = group and pasted is None and finding.verdict not in (Verdict.SUPPORTED, Verdict.ERROR)
            self._finish(card, finding, "checking-together" if needs_group else None)
            if needs_group:
                card.together, card.waiting = await self._verifier.check_together(group), None
                self._refresh(card)
        except Failure as failure:
            self._finish(card, Finding(card.claim, Verdict.ERROR, failure.cause, failure.message))
        except Exception as error:  # a fault of ours must not leave the card waiting for ever
            self._finish(card, Finding(card.claim, Verdict.ERROR, "internal", repr(error)))
            raise
        finally:
            watcher.cancel()

    async def _watch_model(self, card: Card) -> None:
        """The embedded judge's first answer waits for its model; say so."""
        with suppress(Failure):
            while True:
                await asyncio.sleep(_PATIENCE)
                if card.passages and not card.finding:
                    stage = f"model-{(await self._proxy.call('/gadget/config'))['local']}"
                    waiting = stage if stage in self._say else "checking-judge"
                    if waiting != card.waiting:
                        card.waiting = waiting
                        self._refresh(card)

    def _finish(self, card: Card, finding: Finding, waiting: str | None = None) -> None:
        card.finding, card.waiting = finding, waiting
        if finding.reason == UNREACHABLE:
            self._verifier = None  # the proxy may come back with another judge
        self._send(type="proxy", answers=finding.reason != UNREACHABLE)
        self._refresh(card)
        self._send(type="mark", marker=card.claim.marker, verdict=finding.verdict)

    def _group_of(self, claim: Claim) -> list[Claim]:
        return [
            each.claim for each in self._cards.values() if claim.group is not None and each.claim.group == claim.group
        ]

    def _refresh(self, card: Card) -> None:
        if card is self._current:
            self._show(draw_card(card, self._say))

    def _show(self, tree: Element) -> None:
        self._send(type="view", tree=tree)
