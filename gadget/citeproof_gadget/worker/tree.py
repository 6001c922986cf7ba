"""The view tree that the page draws."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Element:
    tag: str
    attributes: tuple[tuple[str, str], ...]
    children: "tuple[Element | str, ...]"


def element(tag: str, *children: Element | str | None, **attributes: str) -> Element:
    """`tag` may end in ".name", for the class "citeproof-name". Empty children are left out."""
    tag, _, name = tag.partition(".")
    attributes |= {"class": f"citeproof-{name}"} if name else {}
    named = tuple((key.replace("_", "-"), value) for key, value in attributes.items())
    return Element(tag, named, tuple(child for child in children if child))


def link(url: str, text: str) -> Element | str:
    """Only web addresses become links."""
    is_web = url.lower().startswith(("http://", "https://"))
    return element("a", text, href=url, target="_blank", rel="noopener noreferrer") if is_web else text
