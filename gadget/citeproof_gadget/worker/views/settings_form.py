"""The settings form."""

from collections.abc import Iterator

from citeproof_core.judges.providers.catalogue import LOCAL, PROVIDERS, Provider
from citeproof_core.text.links import proxy_address
from citeproof_gadget.worker.preferences import Preferences
from citeproof_gadget.worker.state import State
from citeproof_gadget.worker.views.widgets import (
    Html,
    button,
    checkbox,
    element,
    field,
    select,
    small,
    text_input,
    warning,
)


def settings_view(state: State, draft: Preferences) -> Html:
    say = state.say
    judges = {"": say("provider-proxy"), LOCAL: say("provider-local")} | {
        key: each.name for key, each in PROVIDERS.items()
    }
    scopes = {scope: say(f"scope-{scope}") for scope in ("paragraph", "sentence")}
    proxy = proxy_address(draft.proxy) or state.installed_proxy
    address = text_input("proxy", value=draft.proxy, placeholder=state.installed_proxy, dir="ltr", data_input="draft")
    return element(
        "form",
        element("h3", say("settings")),
        field(say("settings-provider"), select("provider", judges, draft.provider, data_change="draft")),
        element(
            "div",
            _service(state, draft, PROVIDERS[draft.provider], proxy) if draft.provider in PROVIDERS else None,
            id=f"citeproof-service-{draft.provider}",
        ),
        field(say("settings-proxy"), address, say("settings-proxy-hint"), id="citeproof-proxy"),
        field(say("settings-scope"), select("scope", scopes, draft.scope)),
        checkbox("logging", say("settings-logging"), draft.logging),
        small(say("settings-logging-hint", proxy)),
        checkbox("keep_open", say("settings-keep-open"), draft.keep_open),
        state.remark and warning(state.remark, role="alert"),
        element(
            "div.row", button(say("save"), None, weight="primary"), button(say("cancel"), "cancel"), id="citeproof-save"
        ),
        id="citeproof-settings",
        data_submit="save",
    )


def _service(state: State, draft: Preferences, provider: Provider, proxy: str) -> Iterator[Html]:
    """A saved key is never written into the page."""
    say = state.say
    model = text_input("model", value=draft.models.get(provider.id, ""), placeholder=provider.model, dir="ltr")
    yield field(say("settings-model"), model)
    if not provider.needs_key:
        yield small(say("route-keyless", provider.name, proxy))
        return
    hint = say("settings-key-saved") if draft.key else ""
    key = text_input(
        "key", type="password", autocomplete="off", placeholder=hint, id=f"citeproof-key-{bool(draft.key)}"
    )
    yield field(say("settings-key"), key)
    yield (
        small(say("route-direct", provider.name))
        if provider.direct
        else warning(say("route-relay", provider.name, proxy))
    )
    if draft.key:
        yield button(say("settings-forget-key"), "forget-key")
