"""Says what is wrong with JSON that a user gave."""

from collections.abc import Sequence
from typing import Any, Protocol


class Invalid(Protocol):
    """pydantic's error, or FastAPI's."""

    def errors(self) -> Sequence[Any]: ...


def problems(error: Invalid) -> str:
    return "; ".join(f"{'.'.join(map(str, each['loc'])) or 'body'}: {each['msg']}" for each in error.errors()[:5])
