"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class Scopes(StrEnum):
    PARAGRAPH = "paragraph"
    SENTENCE = "sentence"


Scope = Annotated[
    Scopes, typer.Option(case_sensitive=False, help="All the words since the last citation, or their last sentence.")
]
Provider = Annotated[
    str | None,
    typer.Option(
        help="The judge: local, liftwing, huggingface, publicai, claude, gemini, openai, groq or ollama. "
        "[env: CITEPROOF_PROVIDER]"
    ),
]
Model = Annotated[
    str | None,
    typer.Option(help="The provider's model; for local, a folder that holds its model. [env: CITEPROOF_MODEL]"),
]
BaseUrl = Annotated[
    str | None,
    typer.Option(help="The provider's address, such as an OpenAI-compatible server. [env: CITEPROOF_BASE_URL]"),
]
