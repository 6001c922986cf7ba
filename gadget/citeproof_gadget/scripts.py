"""The two generated user scripts."""

import json
import re
from pathlib import Path

LOADER = "citeproof.js"
BUNDLE = "citeproof-bundle.js"
DEFAULT_PORT = 8765

_HERE = Path(__file__).parent
_DIST = _HERE / "dist" if (_HERE / "dist").is_dir() else _HERE.parent / "dist"  # in a wheel, or in a checkout


def bundle() -> str:
    return (_DIST / BUNDLE).read_text(encoding="utf-8")


def messages() -> dict[str, dict[str, str]]:
    """Each language's interface messages."""
    return {path.stem: json.loads(path.read_bytes()) for path in _HERE.glob("i18n/*.json") if path.stem != "qqq"}


def colours() -> str:
    return (_HERE / "colours.css").read_text(encoding="utf-8")


def build_id() -> str:
    """Changes with any change to the bundle."""
    return (_DIST / LOADER).read_text(encoding="utf-8").partition("const build = '")[2].partition("'")[0]


def loader(*, proxy: str, bundle_page: str | None) -> str:
    """The loader, set up for one user. With no `bundle_page`, the bundle comes from the proxy."""
    setup = json.dumps({"proxy": proxy, "bundlePage": bundle_page}).replace("<", "\\u003c")
    return re.sub(r"(?<=const setup = ).*(?=;)", lambda _: setup, (_DIST / LOADER).read_text(encoding="utf-8"), count=1)
