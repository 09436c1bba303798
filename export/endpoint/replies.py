"""What every reply of either endpoint carries."""

from collections.abc import Awaitable, Callable
from datetime import datetime

from starlette.requests import Request
from starlette.responses import Response

from export.endpoint.layout import STYLE_HASH
from rules.records.base import sha256

Clock = Callable[[], datetime]
Endpoint = Callable[[Request], Awaitable[Response]]

_HEADERS = {
    "Cache-Control": "private, no-cache",
    "Content-Security-Policy": (
        f"default-src 'none'; style-src '{STYLE_HASH}'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def plain(status: int, text: str, headers: dict[str, str] | None = None) -> Response:
    return Response(text + "\n", status, _HEADERS | (headers or {}), "text/plain")


def content(
    request: Request, body: bytes, media_type: str, headers: dict[str, str] | None = None
) -> Response:
    """The body, or 304 if the client holds it already."""
    tag = f'"{sha256(body)}"'
    held = {each.strip().removeprefix("W/") for each in request.headers.get("if-none-match", "").split(",")}
    headers = _HEADERS | {"ETag": tag} | (headers or {})
    if held & {tag, "*"}:
        return Response(status_code=304, headers=headers)
    return Response(body, 200, headers, media_type)
