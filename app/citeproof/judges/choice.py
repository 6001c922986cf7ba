"""Decides which judge answers: by the settings, or by the provider or model that a caller asks for."""

import re
from dataclasses import dataclass, replace

from citeproof.config.settings import Settings
from citeproof_core.judges.providers.catalogue import LOCAL, PROVIDERS, Endpoint, Provider, endpoint, find_provider
from citeproof_core.ports import Failure
from citeproof_core.text.links import is_url

_FAMILIES = {
    "claude": re.compile(r"claude-"),
    "gemini": re.compile(r"gemini-"),
    "openai": re.compile(r"gpt-\d|o\d"),
    "groq": re.compile(r"meta-llama/llama-4-|llama-3\.\d-\d+b-(?:versatile|instant)|openai/gpt-oss-"),
}


@dataclass(frozen=True)
class Choice:
    endpoint: Endpoint | None  # None for the embedded judge
    notice: str | None = None

    @property
    def name(self) -> str:
        return self.endpoint.name if self.endpoint else LOCAL

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(filter(None, [self.notice, self.endpoint.notice if self.endpoint else None]))


def configured(settings: Settings, default_provider: str = LOCAL) -> Endpoint | None:
    base_url = settings.get("CITEPROOF_BASE_URL")
    name = settings.get("CITEPROOF_PROVIDER") or ("openai" if base_url else default_provider)
    if name.lower() == LOCAL:
        return None
    provider = find_provider(name)
    key = settings.get("CITEPROOF_API_KEY", *provider.key_variables)
    return _endpoint(settings, provider, settings.get("CITEPROOF_MODEL"), base_url, key)


def offered(settings: Settings) -> dict[str, Choice]:
    """The judges for documents, the default first. A public server spends no key but that of its own judge."""
    own = configured(settings)
    found = {own.provider.id: Choice(own)} if own else {}
    found[LOCAL] = Choice(None)
    for provider in PROVIDERS.values():
        key = settings.get(*provider.key_variables)
        is_set_up = key or provider.id == "liftwing" or (not provider.needs_key and settings.get(provider.url_variable))
        if is_set_up and provider.id not in found and not settings.is_public:
            found[provider.id] = Choice(_endpoint(settings, provider, None, None, key))
    return found


def for_model(settings: Settings, model: str | None) -> Choice:
    """The predecessors name a model and no provider. One that has no key gives way to the configured judge."""
    choices = offered(settings)
    default = next(iter(choices.values()))
    model = (model or "").strip()
    if not model or model == LOCAL:
        return choices[LOCAL] if model else default
    family = next((name for name, pattern in _FAMILIES.items() if pattern.match(model)), None)
    target = default.endpoint
    if family and not (target and target.model == model):
        target = choices[family].endpoint if family in choices else None
    is_allowed = not settings.is_public or model.lower() in settings.names("CITEPROOF_MODELS")
    if target and (is_allowed or target.model == model):
        return Choice(endpoint(target.provider, model, target.base_url, target.key))
    problem = "may not be used on this server" if target else "has no key"
    return replace(default, notice=f"{model[:80]} {problem}, so the judge is {default.name}.")


def is_known(settings: Settings, model: str) -> bool:
    named = [
        LOCAL,
        settings.get("CITEPROOF_MODEL"),
        *settings.names("CITEPROOF_MODELS"),
        *(p.model for p in PROVIDERS.values()),
    ]
    return model in named or any(pattern.match(model) for pattern in _FAMILIES.values())


def chosen(
    provider: str | None, model: str | None, base_url: str | None, preferred: str = LOCAL
) -> tuple[Settings, Choice]:
    """For callers that may name a model alone. If nothing names a judge, `preferred` is used when it has a key."""
    is_named = bool(provider or base_url)
    settings = Settings.load(provider=provider, base_url=base_url, model=model if is_named else None)
    if not settings.get("CITEPROOF_PROVIDER", "CITEPROOF_BASE_URL") and preferred in offered(settings):
        settings = Settings.load(provider=preferred)
    return settings, Choice(configured(settings)) if is_named else for_model(settings, model)


def _endpoint(
    settings: Settings, provider: Provider, model: str | None, base_url: str | None, key: str | None
) -> Endpoint:
    base_url = base_url or settings.get(provider.url_variable)
    if base_url and "://" not in base_url:  # OLLAMA_HOST is usually written so
        base_url = f"http://{base_url}{':11434' * (provider.id == 'ollama' and ':' not in base_url)}"
    if base_url and not is_url(base_url):
        raise Failure("bad_input", "The base URL must start with http:// or https://.")
    return endpoint(provider, model, base_url, key)
