"""One web server for both endpoints. The port that a request came to decides which one it meets."""

import ssl
import sys
from collections.abc import Mapping
from pathlib import Path

import uvicorn
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from export.endpoint.replies import Endpoint, plain
from resources.files import typed_path
from rules.errors import InputError

Tls = tuple[Path, Path]


def checked_tls(certificate: str, key: str) -> Tls | None:
    """The certificate's file and the key's, once they are known to load. One file may hold both."""
    if not certificate and not key:
        return None
    files = typed_path(certificate or key), typed_path(key or certificate)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(*files, password="")
    except OSError as error:
        mismatch = "they are not a PEM certificate and its key, with no passphrase"
        cause = mismatch if isinstance(error, ssl.SSLError) else error.strerror
        raise InputError(
            f"TLS can't use {files[0]} and {files[1]}: {cause}. Nothing was started.\n"
            "Correct phone.tls_certificate and phone.tls_key with: cos config set",
            "tls_unusable",
        ) from None
    return files


def web_server(endpoints: Mapping[int, Endpoint], tls: Tls | None = None) -> uvicorn.Server:
    """Run it on sockets that are bound to the ports in `endpoints`."""

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await endpoints[scope["server"][1]](Request(scope, receive))
        except Exception as error:
            # Its text may quote mail or a token, so only its type is shown.
            print(f"A request failed on an unexpected {type(error).__name__}.", file=sys.stderr)
            response = plain(500, "The server could not answer. On it, run: cos doctor")
        await response(scope, receive, send)

    certificate, key = tls or (None, None)
    config = uvicorn.Config(
        application,
        # Unlike httptools, h11 puts a limit on the size of a request's head.
        http="h11",
        ws="none",
        lifespan="off",
        # The feed's address holds a token.
        access_log=False,
        log_level="critical",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
        ssl_certfile=certificate,
        ssl_keyfile=key,
    )
    return uvicorn.Server(config)
