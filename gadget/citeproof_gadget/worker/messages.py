"""Interface messages, in MediaWiki's JSON form."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Messages:
    texts: Mapping[str, str]

    def __call__(self, key: str, parameter: object = "") -> str:
        return self.texts[key].replace("$1", str(parameter))

    def __contains__(self, key: str) -> bool:
        return key in self.texts
