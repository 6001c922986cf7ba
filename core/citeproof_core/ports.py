"""What the pipeline needs from its surroundings. The browser and CPython each supply these three."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from citeproof_core.values import Claim, Excerpt, Judgement, Source, Work


class Failure(Exception):
    """Our side or a provider failed. `cause` is for programs, the message for people. Never a verdict."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(cause, message)
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Request:
    """A POST of JSON."""

    url: str
    body: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # may hold a key


@dataclass(frozen=True)
class Response:
    status: int
    body: str
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case


class Transport(Protocol):
    async def post(self, request: Request) -> Response:
        """Return any HTTP reply; raise Failure when none comes."""


class Sources(Protocol):
    async def read(self, work: Work) -> Source:
        """An unreadable work is a Source with a cause. Failure means that the reader itself is out of order."""


class Judge(Protocol):
    @property
    def budget(self) -> int:
        """Characters of passages for a first look."""

    @property
    def capacity(self) -> int:
        """The most characters of passages that it can take."""

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        """Raise Failure when there is no answer."""
