"""Who can be asked: each vendor's address, and the variables that its SDK reads."""

import re
from collections.abc import Mapping
from typing import Literal
from urllib.parse import quote

from msgspec import Struct, structs

from inspector import dialects
from inspector.config import load_config
from inspector.dialects import DIALECTS, Dialect
from inspector.dialects.anthropic.requests import VERSION
from inspector.errors import InspectorError

Environment = Mapping[str, str]

# No such host exists. The capture process answers for it from the bundled recordings.
DEMO_BASE = "http://demo.invalid"
DEMO_QUESTION = "What is the weather in Lisbon?"

_SETTINGS = {
    "region": (("AWS_REGION", "AWS_DEFAULT_REGION"), "us-east-1"),
    "project": (("GOOGLE_CLOUD_PROJECT",), ""),
    "location": (("GOOGLE_CLOUD_LOCATION",), "global"),
    "claude_project": (("ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT"), ""),
    "claude_region": (("CLOUD_ML_REGION",), "global"),
    "gemini_version": (("GOOGLE_GENAI_API_VERSION",), "v1"),
    "vertex_version": (("GOOGLE_GENAI_API_VERSION",), "v1beta1"),
    "azure_version": (("OPENAI_API_VERSION",), "2024-10-21"),
}
_REGION = r"[a-z]{2}(-gov)?-[a-z]+-\d"
_VERTEX_HOSTS = r"([a-z0-9-]+-)?aiplatform(\.(us|eu)\.rep)?\.googleapis\.com"
_BEDROCK_HOSTS = rf"bedrock-runtime(-fips)?\.{_REGION}\.amazonaws\.com"


class Key(Struct, frozen=True):
    variable: str
    header: str = "authorization"

    def header_for(self, value: str) -> tuple[str, str]:
        return self.header, f"Bearer {value}" if self.header == "authorization" else value


class Provider(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    dialect: Dialect
    model: str
    # The vendor's own base URL, and the variables that replace it. Settings go in braces.
    base: str
    base_variables: tuple[str, ...] = ()
    path: str
    # The hosts that are the vendor's own, as a pattern.
    hosts: str = "(?!)"
    keys: tuple[Key, ...] = ()
    # Credentials to fall back on where no key is set.
    cloud: Literal["aws", "google"] | None = None
    headers: tuple[tuple[str, str], ...] = ()
    # Body fields that this host takes from the URL, and ones that it needs in addition.
    omitted: tuple[str, ...] = ()
    added: tuple[tuple[str, str], ...] = ()

    def configured_base(self, environment: Environment) -> str:
        values = (environment.get(name, "").strip() for name in self.base_variables)
        return next(filter(None, values), "" if self.base_variables else self.base).rstrip("/")

    def url(self, model: str, environment: Environment) -> str:
        base = self.configured_base(environment) or self.base
        if not base:
            raise InspectorError(f"set {self.base_variables[0]} to your resource's URL")
        name = quote(model, safe="" if self.dialect.is_binary else "@")
        return re.sub(r"{(\w+)}", lambda m: _fill(m[1], name, environment), base + self.path)


def setting(name: str, environment: Environment) -> str:
    variables, default = _SETTINGS[name]
    value = next(filter(None, map(environment.get, variables)), default)
    if not re.fullmatch(r"[\w.:-]+", value):
        raise InspectorError(f"set {variables[0]}" + (f"; {value!r} is not valid" if value else ""))
    return value


def _fill(name: str, model: str, environment: Environment) -> str:
    if name == "model":
        return model
    if name == "place":
        # Vertex's express mode takes a key in place of a project.
        if environment.get("GOOGLE_API_KEY") and not environment.get("GOOGLE_CLOUD_PROJECT"):
            return ""
        project, location = (setting(each, environment) for each in ("project", "location"))
        return f"/projects/{project}/locations/{location}"
    if not name.endswith("_host"):
        return setting(name, environment)
    place = setting(name.removesuffix("_host"), environment)
    if place in ("us", "eu"):
        return f"aiplatform.{place}.rep.googleapis.com"
    return (
        "aiplatform.googleapis.com" if place == "global" else f"{place}-aiplatform.googleapis.com"
    )


_ANTHROPIC = Provider(
    name="anthropic",
    title="Anthropic",
    dialect=DIALECTS["anthropic"],
    model="claude-opus-5-6",
    base="https://api.anthropic.com",
    base_variables=("ANTHROPIC_BASE_URL",),
    path="/v1/messages",
    hosts=r"api\.anthropic\.com",
    keys=(Key("ANTHROPIC_API_KEY"), Key("ANTHROPIC_AUTH_TOKEN")),
    headers=(("anthropic-version", VERSION),),
)
_OPENAI = Provider(
    name="openai",
    title="OpenAI Chat, or compatible",
    dialect=DIALECTS["openai-chat"],
    model="gpt-5-mini",
    base="https://api.openai.com/v1",
    base_variables=("OPENAI_BASE_URL",),
    path="/chat/completions",
    hosts=r"api\.openai\.com",
    keys=(Key("OPENAI_API_KEY"),),
)
_BEDROCK = Provider(
    name="bedrock",
    title="Bedrock Converse",
    dialect=DIALECTS["bedrock-converse"],
    model="us.amazon.nova-micro-v1:0",
    base="https://bedrock-runtime.{region}.amazonaws.com",
    base_variables=("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL"),
    path="/model/{model}/converse-stream",
    hosts=_BEDROCK_HOSTS,
    keys=(Key("AWS_BEARER_TOKEN_BEDROCK"),),
    cloud="aws",
)
_BUILT_IN = (
    _ANTHROPIC,
    _OPENAI,
    structs.replace(
        _OPENAI,
        name="openai-responses",
        title="OpenAI Responses",
        dialect=DIALECTS["openai-responses"],
        path="/responses",
    ),
    structs.replace(
        _OPENAI,
        name="azure",
        title="Azure OpenAI",
        base="",
        base_variables=("AZURE_OPENAI_ENDPOINT",),
        path="/openai/deployments/{model}/chat/completions?api-version={azure_version}",
        # Each Azure host is some customer's own, so only the configured one may have the key.
        hosts="(?!)",
        keys=(Key("AZURE_OPENAI_API_KEY", "api-key"), Key("AZURE_OPENAI_AD_TOKEN")),
    ),
    Provider(
        name="gemini",
        title="Gemini",
        dialect=DIALECTS["gemini"],
        model="gemini-3-flash-preview",
        base="https://generativelanguage.googleapis.com",
        base_variables=("GOOGLE_GEMINI_BASE_URL",),
        path="/{gemini_version}/models/{model}:streamGenerateContent?alt=sse",
        hosts=r"generativelanguage\.googleapis\.com",
        keys=(Key("GOOGLE_API_KEY", "x-goog-api-key"), Key("GEMINI_API_KEY", "x-goog-api-key")),
    ),
    Provider(
        name="vertex",
        title="Gemini on Vertex",
        dialect=DIALECTS["gemini"],
        model="gemini-3-flash-preview",
        base="https://{location_host}",
        base_variables=("GOOGLE_VERTEX_BASE_URL",),
        path="/{vertex_version}{place}/publishers/google/models/{model}"
        ":streamGenerateContent?alt=sse",
        hosts=_VERTEX_HOSTS,
        keys=(Key("GOOGLE_API_KEY", "x-goog-api-key"),),
        cloud="google",
    ),
    Provider(
        name="vertex-claude",
        title="Claude on Vertex",
        dialect=DIALECTS["anthropic"],
        model=_ANTHROPIC.model,
        base="https://{claude_region_host}/v1",
        base_variables=("ANTHROPIC_VERTEX_BASE_URL",),
        path="/projects/{claude_project}/locations/{claude_region}/publishers/anthropic/models/"
        "{model}:streamRawPredict",
        hosts=_VERTEX_HOSTS,
        cloud="google",
        omitted=("model",),
        added=(("anthropic_version", VERSION),),
    ),
    _BEDROCK,
    structs.replace(
        _BEDROCK,
        name="bedrock-claude",
        title="Claude on Bedrock",
        dialect=DIALECTS["bedrock-invoke"],
        model=f"global.anthropic.{_ANTHROPIC.model}",
        base_variables=("ANTHROPIC_BEDROCK_BASE_URL", *_BEDROCK.base_variables),
        path="/model/{model}/invoke-with-response-stream",
        omitted=("model", "stream"),
        added=(("anthropic_version", VERSION),),
    ),
    structs.replace(
        _ANTHROPIC,
        name="demo",
        title="Demo (scripted, no key)",
        model="tool-loop",
        base=DEMO_BASE,
        base_variables=(),
        hosts="(?!)",
        keys=(),
    ),
)
_ALIASES = {
    "openai-chat": "openai",
    "bedrock-converse": "bedrock",
    "bedrock-invoke": "bedrock-claude",
}


def all_providers() -> dict[str, Provider]:
    """The built-in providers, and the user's named endpoints."""
    providers = {provider.name: provider for provider in _BUILT_IN}
    for name, endpoint in load_config().endpoints.items():
        like = _pick(providers, endpoint.provider)
        header = like.keys[0].header if like.keys else "authorization"
        providers[name] = structs.replace(
            like,
            name=name,
            title=name,
            model=endpoint.model or like.model,
            base=endpoint.base_url,
            base_variables=(),
            hosts="(?!)",
            keys=(Key(endpoint.key_env, header),) if endpoint.key_env else (),
            cloud=None,
        )
    return providers


def provider_named(name: str) -> Provider:
    return _pick(all_providers(), name)


def provider_for(url: str) -> Provider:
    """The provider whose requests look like the ones that an endpoint takes."""
    for mark, name in (
        (":streamRawPredict", "vertex-claude"),
        ("/publishers/google/", "vertex"),
        ("/openai/deployments/", "azure"),
    ):
        if mark in url:
            return provider_named(name)
    dialect = dialects.for_url(url)
    return next((each for each in _BUILT_IN if each.dialect is dialect), _ANTHROPIC)


def _pick(providers: dict[str, Provider], name: str) -> Provider:
    provider = providers.get(name) or providers.get(_ALIASES.get(name, ""))
    if provider is None:
        raise InspectorError(f"there is no provider {name!r}; use one of {', '.join(providers)}")
    return provider
