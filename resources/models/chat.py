"""One request to an OpenAI-compatible server.

http.client reads no proxy variable and follows no redirect, so a request goes to its route or nowhere.
"""

import json
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from threading import Timer
from typing import Any

from resources.credentials import read_secret
from resources.files import typed_path
from resources.models.route import Route
from rules.errors import CosError
from rules.plain_text import one_line
from rules.records.settings import Model
from rules.records.usage import CallResult

_MOST_BYTES = 256 * 1024
_MOST_TOKENS = 10**12
_CONNECT_SECONDS = 5
_ABOUT_ONE_REQUEST = (
    HTTPStatus.BAD_REQUEST,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.UNPROCESSABLE_ENTITY,
)


@dataclass(frozen=True)
class Reply:
    result: CallResult
    status: int = 0
    content: str = ""
    answered_by: str = ""
    tokens: tuple[int, int] | None = None  # in and out, as the server counted them


class ChatServer:
    def __init__(self, route: Route, model: Model) -> None:
        self._route = route
        self._key = _api_key(model.api_key_file) if model.api_key_file else ""
        self._tls = _tls_context(model.ca_file) if route.tls else None

    def request(
        self, name: str, messages: list[dict[str, str]], schema: dict[str, Any], reply_tokens: int
    ) -> bytes:
        # OpenAI's newer models refuse the two settings that every other server expects.
        limits = (
            {"max_completion_tokens": reply_tokens}
            if self._route.host == "api.openai.com"
            else {"max_tokens": reply_tokens, "temperature": 0}
        )
        form = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        body = {"model": name, "messages": messages, "response_format": form, "stream": False, **limits}
        return json.dumps(body, ensure_ascii=False).encode()

    def post(self, body: bytes, deadline: float, before_sending: Callable[[], None]) -> Reply:
        """Raises only when nothing was sent. `deadline` is on the monotonic clock."""
        answer = self.send("chat/completions", body, deadline, before_sending, _MOST_BYTES)
        if isinstance(answer, Reply):
            return answer
        reply = self._completion(answer)
        cut_off = reply.result is CallResult.MALFORMED and time.monotonic() >= deadline
        return Reply(CallResult.TIMED_OUT) if cut_off else reply

    def send(
        self, endpoint: str, body: bytes, deadline: float, before_sending: Callable[[], None], most_bytes: int
    ) -> bytes | Reply:
        """The answer's body, or the failure."""
        route = self._route
        headers = {"Content-Type": "application/json", "Connection": "close", "User-Agent": "personal-cos"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        with self._connected(deadline) as connection:
            before_sending()
            try:
                connection.request("POST", f"{route.path}/{endpoint}", body, headers)
                with connection.getresponse() as response:
                    status = response.status
                    data = response.read(most_bytes) if status == HTTPStatus.OK else b""
            except (OSError, HTTPException, ValueError):
                return Reply(CallResult.TIMED_OUT if time.monotonic() >= deadline else CallResult.INTERRUPTED)
        return data if status == HTTPStatus.OK else Reply(_failure(status), status)

    @contextmanager
    def _connected(self, deadline: float) -> Iterator[HTTPConnection]:
        route = self._route
        with ExitStack() as stack:
            stream = stack.enter_context(self._dial(deadline))
            # A socket's time-out starts again with every byte, so a server that drips would never meet it.
            watchdog = Timer(deadline - time.monotonic(), _hang_up, [stack.enter_context(stream.dup())])
            watchdog.daemon = True
            watchdog.start()
            stack.callback(watchdog.cancel)
            stream.settimeout(None)
            connection = HTTPConnection(route.host, route.port)
            connection.auto_open = 0
            if self._tls:
                connection.default_port = 443
                stream = stack.enter_context(self._secured(stream, self._tls))
            connection.sock = stream
            yield connection

    def _dial(self, deadline: float) -> socket.socket:
        route = self._route
        for address in route.addresses:
            if (left := deadline - time.monotonic()) > 0:
                with suppress(OSError):
                    return socket.create_connection((address, route.port), min(left, _CONNECT_SECONDS))
        raise CosError(
            f"Nothing answers at {route.host}, port {route.port}. Start the server, or correct model.url.",
            "model_unavailable",
        )

    def _secured(self, stream: socket.socket, context: ssl.SSLContext) -> socket.socket:
        host = self._route.host
        try:
            return context.wrap_socket(stream, server_hostname=host)
        except ssl.SSLCertVerificationError:
            cause = f"The certificate of {host} is not trusted. If it is your own, set model.ca_file."
        except OSError:
            cause = f"No TLS connection could be made to {host}. Check model.url."
        raise CosError(cause, "model_unavailable")

    def _completion(self, data: bytes) -> Reply:
        try:
            # A server that echoes its request must not get the key into a stored answer.
            body = json.loads(data.replace(self._key.encode(), b"[secret]") if len(self._key) > 11 else data)
            choice, usage = body["choices"][0], body.get("usage") or {}
            content, cut = choice["message"].get("content") or "", choice.get("finish_reason") == "length"
            tokens = usage.get("prompt_tokens"), usage.get("completion_tokens")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return Reply(CallResult.MALFORMED)
        counted = all(type(count) is int and 0 < count < _MOST_TOKENS for count in tokens)
        return Reply(
            CallResult.TRUNCATED if cut else CallResult.ANSWERED,
            content=content if isinstance(content, str) else "",
            answered_by=one_line(str(body.get("model", "")), 100),
            tokens=tokens if counted else None,  # type: ignore[arg-type]
        )


def _failure(status: int) -> CallResult:
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return CallResult.RATE_LIMITED
    if status in _ABOUT_ONE_REQUEST:
        return CallResult.REJECTED
    return CallResult.SERVER_ERROR if status >= HTTPStatus.INTERNAL_SERVER_ERROR else CallResult.REFUSED


def _hang_up(stream: socket.socket) -> None:
    with suppress(OSError):
        stream.shutdown(socket.SHUT_RDWR)


def _api_key(file: str) -> str:
    path = typed_path(file)
    fix = "Save the key alone, on one line, in the file that model.api_key_file names."
    key = read_secret(path, "The model's key file", fix, "model_key_missing").strip()
    if not (key.isascii() and key.isprintable()):
        raise CosError(f"The model's key file has characters that no key has. {fix}", "model_key_missing")
    return key


def _tls_context(ca_file: str) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=typed_path(ca_file) if ca_file else None)
    except OSError:
        raise CosError(
            "model.ca_file does not name a readable PEM certificate.", "model_unavailable"
        ) from None
