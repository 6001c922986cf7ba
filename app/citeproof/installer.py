"""Works out, and saves, the wiki pages that install the gadget for one user."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import mwclient
import mwclient.errors

from citeproof.settings import Settings
from citeproof_core.ports import Failure
from citeproof_gadget import scripts
from citeproof_proxy.guard import HostPolicy

_SUMMARY = "Install citeproof, a citation checker"
_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//[^\n]*|/\*.*?\*/""", re.DOTALL)


@dataclass(frozen=True)
class Edit:
    title: str
    text: str
    append: bool = False


def copy_edits(user: str, proxy: str) -> list[Edit]:
    """The user's own copy of the gadget, in the order to save it: nothing is loaded before it exists."""
    bundle = user_page(user, scripts.BUNDLE)
    loader = scripts.loader(proxy=proxy, bundle_page=bundle)
    return [Edit(bundle, scripts.bundle()), Edit(user_page(user, scripts.LOADER), loader)]


def import_edit(user: str, maintainer: str) -> Edit:
    """The line by which the user loads the maintainer's copy."""
    title = json.dumps(user_page(maintainer, scripts.LOADER), ensure_ascii=False)[1:-1].replace("'", "\\'")
    return Edit(user_page(user, "common.js"), f"importScript('{title}');", append=True)


def user_page(user: str, page: str) -> str:
    name = re.sub(r"(?i)^user:|@.*", "", user).replace("_", " ").strip()  # a bot password logs in as Name@bot
    return f"User:{name[:1].upper()}{name[1:]}/{page}"


class Wiki:
    def __init__(self, address: str, user: str, password: str, settings: Settings) -> None:
        self._site = _connect(address, settings)
        with _explained("log in"):
            self._site.login(user, password)
        self.user: str = self._site.username

    def has(self, title: str) -> bool:
        with _explained(f"read {title}"):
            return bool(self._site.pages[title].exists)

    def is_needed(self, edit: Edit) -> bool:
        with _explained(f"read {edit.title}"):
            current: str = self._site.pages[edit.title].text()
        if not edit.append:
            return current.strip() != edit.text.strip()
        code = _COMMENT.sub(lambda found: found[1] or "", current)
        return _plain(edit.text.removeprefix("importScript(").removesuffix(");")) not in _plain(code)

    def save(self, edit: Edit) -> None:
        """common.js is only ever appended to, and by the wiki itself, so that no other edit to it can be lost."""
        with _explained(f"save {edit.title}"):
            page = self._site.pages[edit.title]
            if edit.append:
                page.append("\n" * page.exists + edit.text, _SUMMARY, bot=False)
            else:
                page.edit(edit.text, _SUMMARY, bot=False)


def _connect(address: str, settings: Settings) -> Any:
    """Any address on the wiki will do: its host, an article, or api.php."""
    try:
        url = urlsplit(address if "://" in address else f"https://{address}")
        host, port = url.hostname or "", url.port
    except ValueError as error:
        raise Failure("bad_input", f"{address} is not a wiki's address.") from error
    if not HostPolicy(only=settings.names("CITEPROOF_ONLY_HOSTS")).permits(host, port):
        raise Failure("host_not_allowed", f"{host} is not in CITEPROOF_ONLY_HOSTS.")
    if url.scheme != "https" and host not in ("localhost", "127.0.0.1", "::1"):
        raise Failure("bad_input", "A password is sent only over https. Give the wiki's https:// address.")
    given = re.sub(r"/(?:(?:api|index)\.php|wiki/).*|/$", "", url.path)
    problem: Exception | None = None
    for path in dict.fromkeys([f"{given}/w/", f"{given}/"]):
        try:
            return mwclient.Site(
                url.netloc,
                path,
                scheme=url.scheme,
                clients_useragent=settings.user_agent,
                max_retries=1,
                retry_timeout=2,
                do_init=True,
            )
        except mwclient.errors.APIError:  # a private wiki, which answers after login
            return mwclient.Site(
                url.netloc, path, scheme=url.scheme, clients_useragent=settings.user_agent, do_init=False
            )
        except (OSError, mwclient.errors.MwClientError) as error:
            problem = error
    raise Failure("unreachable", f"No MediaWiki answered at {url.netloc} ({type(problem).__name__}).")


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        yield
    except mwclient.errors.LoginError as error:
        raise Failure(
            "login_failed",
            f"The wiki refused the login: {error.info} On Wikipedia, make a password at Special:BotPasswords and "
            "log in as Name@bot; or use --print and paste the pages yourself.",
        ) from None
    except (OSError, mwclient.errors.MwClientError) as error:
        detail = getattr(error, "info", None) or type(error).__name__
        raise Failure(
            "wiki_failed",
            f"Could not {action}: {detail}. A bot password needs the grants “Edit your user CSS/JSON/JavaScript” and "
            "“Create, edit, and move pages”.",
        ) from None


def _plain(code: str) -> str:
    return code.replace("\\", "").replace('"', "'").replace("_", " ")
