"""Passes the reader's clicks to the worker, and the worker's messages to the page."""

from browser import window

from citeproof_gadget.page.article import Article
from citeproof_gadget.page.drawing import draw

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Page:
    def __init__(self, host: "Any") -> None:
        self.host = host
        self.article = Article(host.markerSelector)
        self.view = window.document.getElementById("citeproof-view")
        self.view.addEventListener("click", self.on_button)

    def send(self, **message: object) -> None:
        self.host.send(window.JSON.stringify(message))

    def on_marker(self) -> None:
        if self.host.marker:
            self.article.point_at(self.host.marker)
            self.send(type="choose", marker=self.host.marker.id)

    def on_button(self, event: "Any") -> None:
        if event.target.hasAttribute("data-action"):
            fields = self.view.getElementsByTagName("textarea")
            self.send(type=event.target.getAttribute("data-action"), text=fields[0].value if fields.length else "")

    def on_message(self, text: str) -> None:
        message = window.JSON.parse(text)
        if message.type == "hello":
            self.send(type="article", proxy=self.host.setup.proxy, **self.article.describe())
        elif message.type == "ready":
            self.host.ready()
            self.on_marker()
        elif message.type == "view":
            self.view.replaceChildren(draw(message.tree))
        elif message.type == "mark":
            self.article.mark(message.marker, message.verdict)
        elif message.type == "highlight":
            self.article.highlight(message.marker, message.text)
        elif message.type == "proxy":
            self.host.proxyHelp(not message.answers)


def main() -> None:
    host = window.citeproofHost
    page = Page(host)
    host.onMarker = page.on_marker
    host.onMessage = page.on_message
    for text in host.inbox:
        page.on_message(text)
