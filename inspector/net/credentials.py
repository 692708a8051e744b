"""The one place where a key from the environment joins a request.

It goes to its vendor's own hosts over TLS, or under the base URL that the user configured for that
vendor, and nowhere else.
"""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from msgspec import structs

from inspector.errors import InspectorError
from inspector.net import cloud
from inspector.net.providers import Environment, Provider, all_providers, provider_for
from inspector.recording.records import Request
from inspector.recording.redaction import is_secret

VARIABLE = re.compile(r"\$(?:\{(\w+)\}|([A-Za-z_]\w*))")
_CREDENTIAL_HEADERS = ("authorization", "x-api-key", "api-key", "x-goog-api-key")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def _place(url: str) -> tuple[tuple[str, str, int | None], str] | None:
    """A URL's origin and path; None for any that two parsers might read differently."""
    try:
        parts = urlsplit(url)
        origin = parts.scheme, parts.hostname or "", parts.port or _DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        return None
    if re.search(r"[\s\\]", url) or "@" in parts.netloc or ".." in unquote(parts.path).split("/"):
        return None
    return origin, parts.path.rstrip("/") + "/"


def is_vendor_host(provider: Provider, url: str) -> bool:
    place = _place(url)
    if place is None:
        return False
    scheme, host, port = place[0]
    return (scheme, port) == ("https", 443) and bool(re.fullmatch(provider.hosts, host))


def is_trusted(provider: Provider, url: str, environment: Environment) -> bool:
    place, base = _place(url), _place(provider.configured_base(environment))
    is_configured = bool(place and base and base[0] == place[0] and place[1].startswith(base[1]))
    return is_configured or is_vendor_host(provider, url)


def owner_of(url: str, environment: Environment, preferred: str = "") -> Provider | None:
    """The provider whose key may go to a URL. Several may share one base, as on a gateway."""
    providers = all_providers()
    like = provider_for(url)
    owners = [each for each in providers.values() if is_trusted(each, url, environment)]
    ranked = sorted(
        owners,
        key=lambda each: (
            each.name != preferred,
            bool(each.base_variables),
            each.name != like.name,
            each.dialect is not like.dialect,
        ),
    )
    return next(iter(ranked), None)


def authorize(request: Request, environment: Environment, preferred: str = "") -> Request:
    """The request with its key. Raises InspectorError if a vendor needs one that is unset."""
    request = _expand(request, environment)
    provider = owner_of(request.url, environment, preferred)
    if provider is None or _has_credentials(request):
        return request
    has_cloud = provider.cloud is not None and cloud.is_configured(provider.cloud, environment)
    # Google's SDK puts a project's credentials before a key.
    skips_keys = has_cloud and provider.cloud == "google" and "/projects/" in request.url
    for key in () if skips_keys else provider.keys:
        if value := environment.get(key.variable, "").strip():
            return structs.replace(request, headers=[*request.headers, key.header_for(value)])
    at_vendor = is_vendor_host(provider, request.url)
    if provider.cloud and (at_vendor or has_cloud):
        return cloud.authorize(provider, request, environment)
    if at_vendor or (provider.keys and not provider.base_variables):
        raise InspectorError(
            f"there is no key for {provider.title}: set {provider.keys[0].variable}, "
            "or try the demo provider, which needs none"
        )
    return request


def _has_credentials(request: Request) -> bool:
    in_query = any(is_secret(name) for name, _ in parse_qsl(request.url.partition("?")[2]))
    return in_query or any(name.lower() in _CREDENTIAL_HEADERS for name, _ in request.headers)


def _expand(request: Request, environment: Environment) -> Request:
    """Fill in `$NAME` where a pasted command has it in place of a key."""
    address, mark, query = request.url.partition("?")

    def value_of(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        holders = [p for p in all_providers().values() if name in (k.variable for k in p.keys)]
        if not any(is_trusted(provider, address, environment) for provider in holders):
            raise InspectorError(
                f"${name} is not sent to {urlsplit(address).hostname}: a key from the environment "
                "goes only to its own vendor or to the base URL set for it. Set that base URL, "
                "name the endpoint in the settings file, or put the key in the header yourself"
            )
        if not environment.get(name):
            raise InspectorError(f"the request takes its key from {name}, which is not set")
        return environment[name].strip()

    def filled(name: str, value: str) -> str:
        # A dollar sign further in may be part of a literal key.
        is_reference = is_secret(name) and VARIABLE.fullmatch(value.rpartition(" ")[2])
        return VARIABLE.sub(value_of, value) if is_reference else value

    query = re.sub(r"([^=&]+)=([^&]*)", lambda m: f"{m[1]}={filled(m[1], m[2])}", query)
    headers = [(name, filled(name, value)) for name, value in request.headers]
    return structs.replace(request, url=address + mark + query, headers=headers)
