"""Serves the demo's article, and plays the sites that it cites."""

import io
import tomllib
from pathlib import Path
from typing import Any

import jinja2
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate

from citeproof.config import gadget_files

_HERE = Path(__file__).parent


def demo_routes() -> APIRouter:
    router = APIRouter(prefix="/demo", include_in_schema=False)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE), autoescape=True, undefined=jinja2.StrictUndefined
    )
    sources = tomllib.loads((_HERE / "sources.toml").read_text(encoding="utf-8"))

    @router.get("")
    def article(request: Request) -> HTMLResponse:
        return HTMLResponse(
            templates.get_template("article.html.j2").render(sources=sources, site=f"{request.base_url}demo")
        )

    @router.get(f"/{gadget_files.LOADER}")
    def loader(request: Request) -> Response:
        return Response(
            gadget_files.loader(proxy=str(request.base_url).rstrip("/"), bundle_page=None), media_type="text/javascript"
        )

    @router.get("/sources/{name}")
    def source(name: str) -> Response:
        found = sources.get(name.removesuffix(".pdf"), {})
        if "pages" in found:
            return Response(_pdf(found), media_type="application/pdf")
        if "body" not in found:
            return HTMLResponse("<h1>Not found</h1>", 404)
        return HTMLResponse(templates.get_template("source.html.j2").render(found))

    return router


def _pdf(source: dict[str, Any]) -> bytes:
    def number(canvas: Any, document: Any) -> None:
        canvas.drawCentredString(300, 40, str(source["first_page"] + document.page - 1))

    styles = getSampleStyleSheet()
    story: list[Flowable] = [Paragraph(source["title"], styles["Title"])]
    for page in source["pages"]:
        story += [*(Paragraph(text, styles["BodyText"]) for text in page.strip().split("\n")), PageBreak()]
    file = io.BytesIO()
    SimpleDocTemplate(file, title=source["title"]).build(story, onFirstPage=number, onLaterPages=number)
    return file.getvalue()
