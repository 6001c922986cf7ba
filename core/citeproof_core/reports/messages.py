"""Interface messages, in MediaWiki's JSON form."""

import re
from collections.abc import Mapping


class Messages:
    """One language's messages, with English where it has none. An unknown key gives nothing."""

    def __init__(self, languages: Mapping[str, Mapping[str, str]], code: str) -> None:
        self._texts = {**languages["en"], **languages.get(code.partition("-")[0], {})}

    def __call__(self, key: str, *parameters: object) -> str:
        text = self._texts.get(key, "")
        return re.sub(r"\$(\d)", lambda found: str(parameters[int(found[1]) - 1]), text) if parameters else text
