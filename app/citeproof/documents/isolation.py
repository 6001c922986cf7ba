"""Reads a document in a worker process, which a hang or a crash takes down alone."""

from citeproof.documents.values import Document, File
from citeproof_core.article.claims import Scope
from citeproof_core.ports import Failure
from citeproof_proxy.extract.parser_pool import Crashed, run_in_worker

READING_SECONDS = 180


async def read_document(file: File, scope: Scope | None = None) -> Document:
    try:
        document = await run_in_worker(READING_SECONDS, _parse, file, scope)
    except TimeoutError:
        document = Failure("too_large", f"it is too large or too complex: reading it took over {READING_SECONDS} s")
    except Crashed:
        document = Failure("corrupt", "it is corrupt, or too large for the memory allowed")
    if isinstance(document, Failure):
        raise Failure(document.cause, f"Cannot read {file.name}: {document.message}.")
    return document


def _parse(file: File, scope: Scope | None) -> Document | Failure:
    from citeproof.documents.claims import parse  # only the worker pays for importing the parsers

    return parse(file, scope)
