"""The models that the tests use. `python -m tests.support.models` downloads and converts them ahead of time."""

import os

from citeproof.judges.embedded.checkpoint import DEFAULT_MODEL, prepare
from citeproof.judges.embedded.embeddings import Embedder
from citeproof.judges.embedded.models import MULTILINGUAL, MULTILINGUAL_EMBEDDER


def english():
    return prepare(os.environ.get("CITEPROOF_LOCAL_MODEL") or DEFAULT_MODEL, print)


def multilingual():
    prepare(None, print, MULTILINGUAL)
    Embedder(MULTILINGUAL_EMBEDDER, print)


if __name__ == "__main__":
    english()
    multilingual()
