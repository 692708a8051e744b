"""Cloud credentials, through the vendors' own libraries, which are optional extras."""

import re

from msgspec import structs

from inspector.errors import InspectorError
from inspector.net.providers import Environment, Provider, setting
from inspector.recording.records import Request

_POINTERS = {
    "aws": ("AWS_ACCESS_KEY_ID", "AWS_PROFILE"),
    "google": ("GOOGLE_APPLICATION_CREDENTIALS",),
}


def is_configured(cloud: str, environment: Environment) -> bool:
    """Whether the user has pointed at credentials. A local mock needs no search for them."""
    return any(map(environment.get, _POINTERS[cloud]))


def authorize(provider: Provider, request: Request, environment: Environment) -> Request:
    try:
        return _sign(request, environment) if provider.cloud == "aws" else _add_token(request)
    except ImportError:
        extra = "bedrock" if provider.cloud == "aws" else "vertex"
        way = f"set {provider.keys[0].variable}" if provider.keys else "pass a bearer token with -H"
        raise InspectorError(
            f"there is no key for {provider.title}: {way}, or install inspector with its "
            f"[{extra}] extra to use your cloud credentials"
        ) from None


def _sign(request: Request, environment: Environment) -> Request:
    from botocore.auth import SigV4Auth
    from botocore.awsrequest import AWSRequest
    from botocore.exceptions import BotoCoreError, ClientError
    from botocore.session import Session

    in_host = re.search(r"\.([a-z0-9-]+)\.amazonaws\.com/", request.url)
    region = in_host[1] if in_host else setting("region", environment)
    signed = AWSRequest(request.method, request.url, dict(request.headers), request.body)
    try:
        SigV4Auth(Session().get_credentials(), "bedrock", region).add_auth(signed)
    except (BotoCoreError, ClientError) as error:
        raise InspectorError(
            f"there are no AWS credentials ({error}): set AWS_BEARER_TOKEN_BEDROCK, or sign in"
        ) from None
    return structs.replace(request, headers=list(signed.headers.items()))


def _add_token(request: Request) -> Request:
    import google.auth
    from google.auth.exceptions import GoogleAuthError
    from google.auth.transport.requests import Request as Transport

    headers: dict[str, str] = {}
    try:
        credentials, _ = google.auth.default(["https://www.googleapis.com/auth/cloud-platform"])
        credentials.refresh(Transport())
        credentials.apply(headers)
    except GoogleAuthError as error:
        raise InspectorError(
            f"there are no Google credentials ({error}): "
            "run `gcloud auth application-default login`"
        ) from None
    return structs.replace(request, headers=[*request.headers, *headers.items()])
