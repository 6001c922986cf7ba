"""Files in and out of the server. A document comes as an upload, a text, a URL, or a path in the operator's folder."""

import mimetypes
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

from fastapi import HTTPException, Request, Response
from pydantic import BaseModel, Field, ValidationError
from starlette.datastructures import UploadFile

from citeproof.checks.inputs import get_file
from citeproof.checks.wiring import Wiring
from citeproof.config.validation import problems
from citeproof.documents.isolation import read_document
from citeproof.documents.values import Document, File
from citeproof_core.causes import cause_named
from citeproof_core.ports import Failure
from citeproof_core.text.links import is_url
from citeproof_core.text.plain import one_line
from citeproof_proxy.http.access import LARGEST_UPLOAD

PASTED = "Pasted text"


class Submission(BaseModel):
    """Give `source` or `text`; or in a multipart form, `file`."""

    source: Annotated[str, Field(max_length=8000, description="A URL, or a path under CITEPROOF_DOCUMENTS.")] = ""
    text: Annotated[str, Field(description="Markdown, HTML or plain text.")] = ""


S = TypeVar("S", bound=Submission)


def described(kind: type[BaseModel]) -> dict[str, Any]:
    schema = kind.model_json_schema()
    form = schema | {"properties": schema["properties"] | {"file": {"type": "string", "format": "binary"}}}
    content = {"application/json": {"schema": schema}, "multipart/form-data": {"schema": form}}
    return {"requestBody": {"required": True, "content": content}}


async def submitted(request: Request, kind: type[S], wiring: Wiring) -> tuple[S, Document]:
    fields, file = await _parts(request, kind)
    try:
        return fields, await read_document(file or await _named(fields, wiring))
    except Failure as failure:
        raise HTTPException(cause_named(failure.cause).http_document, failure.message) from None


def attachment(name: str, content: bytes) -> Response:
    plain = "".join(char if char.isascii() and (char.isalnum() or char in "._-") else "_" for char in name)
    disposition = f'attachment; filename="{plain}"'
    if plain != name:
        disposition += f"; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(
        content,
        headers={"cache-control": "no-store", "content-disposition": disposition},
        media_type=mimetypes.guess_type(plain)[0] or "text/markdown",
    )


async def _parts(request: Request, kind: type[S]) -> tuple[S, File | None]:
    try:
        if "form" not in request.headers.get("content-type", ""):
            return kind.model_validate_json(await request.body()), None
        async with request.form(max_files=1, max_fields=20, max_part_size=LARGEST_UPLOAD) as form:
            fields = kind.model_validate(
                {name: value for name, value in form.items() if value and isinstance(value, str)}
            )
            upload = form.get("file")
            if not isinstance(upload, UploadFile) or not (upload.filename or upload.size):
                return fields, None
            name = one_line(upload.filename or "").replace("\\", "/").rpartition("/")[2][-200:] or "the upload"
            return fields, File(name, await upload.read(), media_type=upload.content_type or "")
    except ValidationError as error:
        raise HTTPException(422, problems(error)) from None


async def _named(fields: Submission, wiring: Wiring) -> File:
    source = fields.source.strip()
    if fields.text.strip():
        return File(PASTED, fields.text.encode(errors="replace"), charset="utf-8")
    if not source:
        raise HTTPException(422, "The request is empty. Give a file, a text or a URL.")
    if is_url(source):
        return await get_file(source, wiring.fetcher)
    try:
        file = await get_file(str(_inside(wiring.settings.documents, source)), wiring.fetcher)
    except Failure as failure:  # its message has the folder's own path
        raise HTTPException(cause_named(failure.cause).http_document, f"Cannot read {source}.") from None
    return File(source, file.data)


def _inside(folder: str | None, source: str) -> Path:
    if not folder:
        raise HTTPException(
            403, "Give an http or https URL. Server paths are off unless CITEPROOF_DOCUMENTS names a folder."
        )
    try:
        root = Path(folder).expanduser().resolve()
        path = (root / source).resolve()
    except (OSError, ValueError):
        raise HTTPException(422, "That is not a path.") from None
    if not path.is_relative_to(root):
        raise HTTPException(403, "That path is outside the server's folder of documents.")
    return path
