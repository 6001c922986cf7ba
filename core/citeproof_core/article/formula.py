"""Writes a formula as a line of plain text, from its MathML. TeX source is never shown."""

from citeproof_core.article.dom import Node

_UNKNOWN = "(formula)"
_SCRIPTS = {"msup": "^", "msub": "_", "msubsup": "_^", "munder": "_", "munderover": "_^"}
_SPACED = frozenset("=<>≤≥≠≈∈→⟺⟹")


def formula_text(node: Node) -> str:
    math = node if node.tag == "math" else node.find(lambda each: each.tag == "math")
    return (_text(math).strip() if math else "") or _UNKNOWN


def _text(node: Node) -> str:
    if node.tag.startswith("annotation") or node.tag == "mphantom":
        return ""
    parts = [_text(child) for child in node.elements()]
    if not parts:
        text = node.raw_text().strip().strip("\u2061\u2062")
        return (
            f" {text} "
            if text in _SPACED or node.tag in ("mtext", "mspace") or (len(text) > 2 and text.isalpha())
            else text
        )
    if node.tag in _SCRIPTS:
        scripts = zip(_SCRIPTS[node.tag], parts[1:], strict=False)
        return parts[0] + "".join(sign + _grouped(part) for sign, part in scripts)
    if node.tag == "mfrac":
        return "/".join(map(_grouped, parts))
    if node.tag == "msqrt":
        return "√" + _grouped("".join(parts))
    return {"mtable": "; ", "mtr": " "}.get(node.tag, "").join(parts)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if len(text) == 1 or text.isalnum() else f"({text})"
