"""A throwaway certificate, for clients that send a key only over TLS, as boto3 does."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

_TRUST_VARIABLES = ("AWS_CA_BUNDLE", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS")


class Certificate(Struct, frozen=True):
    # The file with the server's key and certificate, or None for plain HTTP.
    path: str | None = None
    # What makes clients trust it.
    variables: dict[str, str] = {}


@contextmanager
def certificate_for(host: str, *, wanted: bool) -> Iterator[Certificate]:
    """Its authority signs nothing else, and the authority's key is never written."""
    if not wanted:
        yield Certificate()
        return
    import certifi
    import trustme

    authority = trustme.CA(organization_name="inspector")
    with tempfile.TemporaryDirectory(prefix="inspector-tls-") as folder:
        server, bundle = Path(folder, "server.pem"), Path(folder, "bundle.pem")
        issued = authority.issue_cert(*{host, "localhost", "127.0.0.1", "::1"})
        server.write_bytes(issued.private_key_and_cert_chain_pem.bytes())
        # The variables replace a client's usual authorities, which it needs for its other calls.
        bundle.write_bytes(Path(certifi.where()).read_bytes() + authority.cert_pem.bytes())
        yield Certificate(str(server), dict.fromkeys(_TRUST_VARIABLES, str(bundle)))
