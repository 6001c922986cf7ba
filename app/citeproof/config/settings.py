"""Every setting that comes from the environment or from `.env` in the current folder. The environment wins."""

import io
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs
from dotenv import dotenv_values

from citeproof import __version__
from citeproof.config.files import read_text
from citeproof_core.ports import Failure


@dataclass(frozen=True)
class Settings:
    values: Mapping[str, str] = field(repr=False)  # holds keys

    @classmethod
    def load(cls, **overrides: str | None) -> "Settings":
        """`overrides` are a command's options, named as their variables without CITEPROOF_."""
        saved = dotenv_values(stream=io.StringIO(read_text(Path(".env")))) if Path(".env").is_file() else {}
        options = {f"CITEPROOF_{name.upper()}": value for name, value in overrides.items()}
        layers: list[Mapping[str, str | None]] = [saved, os.environ, options]
        return cls(
            {name: value.strip() for layer in layers for name, value in layer.items() if value and value.strip()}
        )

    def get(self, *names: str | None) -> str | None:
        return next((self.values[name] for name in names if name and name in self.values), None)

    def names(self, variable: str) -> tuple[str, ...]:
        return tuple(re.findall(r"[^\s,;]+", self.values.get(variable, "").lower()))

    def number(self, variable: str, default: int) -> int:
        value = self.values.get(variable, str(default)).replace("_", "").replace(",", "")
        if not (value.isdecimal() and len(value) < 16):
            raise Failure("usage", f"{variable} must be a whole number.")
        return int(value)

    def plus(self, variable: str, *names: str) -> "Settings":
        return Settings({**self.values, variable: ",".join([*self.names(variable), *names])})

    def without(self, *variables: str) -> "Settings":
        return Settings({name: value for name, value in self.values.items() if name not in variables})

    @property
    def cache_folder(self) -> Path:
        home = self.get("CITEPROOF_HOME")
        return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("citeproof")

    @property
    def data_folder(self) -> Path:
        home = self.get("CITEPROOF_HOME")
        return Path(home).expanduser() if home else platformdirs.user_data_path("citeproof")

    @property
    def is_public(self) -> bool:
        """Whether the server answers to a name that other machines can use."""
        return bool(set(self.names("CITEPROOF_SERVER_NAMES")) - {"localhost", "127.0.0.1", "::1"})

    @property
    def email(self) -> str | None:
        found = re.search(r"[\w.+-]+@[\w.-]+\w", self.get("CITEPROOF_CONTACT") or "")
        return found[0] if found else None

    @property
    def user_agent(self) -> str:
        contact = " ".join((self.get("CITEPROOF_CONTACT") or "").split()).encode("ascii", "backslashreplace").decode()
        return f"citeproof/{__version__} (citation checker{'; ' + contact if contact else ''})"
