"""Small Word files."""

import io
import re
import zipfile
from html import escape

_SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
)


def docx(*paragraphs, footnotes=(), endnotes=(), raw=""):
    """In a text, {f1} and {e1} are markers, {URL|words} is a link, and {^1} is raised."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:

        def part(name, root, pieces):
            links = []
            inner = "".join(f"{before}<w:p>{_runs(text, links)}</w:p>{after}" for before, text, after in pieces)
            inner = f"<w:body>{inner}{raw}</w:body>" if name == "document" else inner
            archive.writestr(f"word/{name}.xml", f"<w:{root} {_SPACES}>{inner}</w:{root}>")
            targets = "".join(f'<Relationship Id="r{at}" Target="{escape(url)}"/>' for at, url in enumerate(links))
            archive.writestr(f"word/_rels/{name}.xml.rels", f"<Relationships>{targets}</Relationships>")

        part("document", "document", [("", text, "") for text in paragraphs])
        for kind, notes in ("footnote", footnotes), ("endnote", endnotes):
            part(
                f"{kind}s",
                f"{kind}s",
                [(f'<w:{kind} w:id="{at}">', text, f"</w:{kind}>") for at, text in enumerate(notes, 1)],
            )
    return file.getvalue()


def _runs(text, links):
    runs = []
    for at, piece in enumerate(re.split(r"[{}]", text)):
        if at % 2 == 0:
            runs.append(f'<w:r><w:t xml:space="preserve">{escape(piece)}</w:t></w:r>')
        elif piece[0] == "^":
            runs.append(f'<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>{piece[1:]}</w:t></w:r>')
        elif "|" in piece:
            url, words = piece.split("|")
            runs.append(f'<w:hyperlink r:id="r{len(links)}"><w:r><w:t>{words}</w:t></w:r></w:hyperlink>')
            links.append(url)
        else:
            runs.append(f'<w:r><w:{"foot" if piece[0] == "f" else "end"}noteReference w:id="{piece[1:]}"/></w:r>')
    return "".join(runs)
