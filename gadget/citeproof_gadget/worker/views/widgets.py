"""HTML elements, and Codex's widgets in the markup that its style sheet expects. All text is escaped here."""

from collections.abc import Iterable, Mapping
from html import escape

from citeproof_core.text.links import is_url

_VOID = frozenset({"input"})


class Html(str):
    """Markup. Any other string is text."""


def element(tag: str, *children: str | Iterable[str | None] | None, **attributes: str | bool | None) -> Html:
    """`tag` may end in ".name", for the class "citeproof-name". `class_` adds other classes."""
    tag, _, name = tag.partition(".")
    own_class = f"citeproof-{name}" if name else ""
    attributes["class"] = f"{own_class} {attributes.pop('class_', '')}".strip() or None
    opening = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    pieces = [piece for child in children if child for piece in ([child] if isinstance(child, str) else child) if piece]
    content = "".join(piece if isinstance(piece, Html) else escape(piece) for piece in pieces)
    return Html(f"<{tag}{opening}>" if tag in _VOID else f"<{tag}{opening}>{content}</{tag}>")


def link(url: str, text: str, **attributes: str) -> str:
    """Only web addresses become links."""
    is_web = is_url(url)
    return element("a", text, href=url, target="_blank", rel="noopener noreferrer", **attributes) if is_web else text


def button(
    text: str, action: str | None, value: str | None = None, weight: str = "", **more: str | bool | None
) -> Html:
    """With no `action` it submits its form. `weight` is primary or quiet."""
    classes = f"cdx-button cdx-button--weight-{weight} cdx-button--action-progressive" if weight else "cdx-button"
    kind = "button" if action else "submit"
    return element("button", text, type=kind, class_=classes, data_action=action, data_value=value, **more)


def text_input(name: str, **attributes: str | bool | None) -> Html:
    field = element("input", name=name, class_="cdx-text-input__input", **{"dir": "auto", **attributes})
    return element("div", field, class_="cdx-text-input")


def text_area(text: str = "", **attributes: str | bool | None) -> Html:
    field = element("textarea", text, class_="cdx-text-area__textarea", dir="auto", **attributes)
    return element("div", field, class_="cdx-text-area")


def select(name: str, options: Mapping[str, str], chosen: str, **attributes: str) -> Html:
    choices = (element("option", text, value=value, selected=value == chosen) for value, text in options.items())
    return element("select", choices, name=name, class_="cdx-select", **attributes)


def checkbox(name: str, text: str, checked: bool, **attributes: str) -> Html:
    return element("label.check", element("input", type="checkbox", name=name, checked=checked, **attributes), text)


def field(text: str, control: Html, hint: str = "", **attributes: str) -> Html:
    return element("div.field", element("label", element("span", text), control), hint and small(hint), **attributes)


def small(*children: str | None, **attributes: str) -> Html:
    return element("p.small", *children, **attributes)


def warning(*children: str | None, **attributes: str) -> Html:
    return element("div.warning", *children, **attributes)


def copied(text: str, remark: str, label: str) -> Html | None:
    """What was last put on the clipboard, so that it can be seen, or copied by hand."""
    if not (text or remark):
        return None
    area = text and text_area(text, readonly=True, aria_label=label, id=f"citeproof-copy-{abs(hash(text))}")
    return element("div", remark and element("p", remark), area, id="citeproof-copied")
