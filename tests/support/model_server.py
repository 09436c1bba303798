"""An OpenAI-compatible server on loopback that records what it is sent, and misbehaves on request."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


def honest(request):
    """Labels nothing, and repeats the last sentence as its summary."""
    quote = request.sentences[-1]
    return {
        "label": {"quote": quote, "kind": "nothing"},
        "summary": [{"quote": quote, "text": quote}],
        "draft": {
            "quote": quote,
            "purpose": "Answer the question.",
            "text": "Hello,\n\nThanks for asking. [your answer]",
            "facts": [{"quote": quote, "text": quote}],
            "questions": ["Does that suit you?"],
        },
    }


def raising(request):
    return honest(request) | {"label": {"quote": request.sentences[-1], "kind": "deadline"}}


def lying(request):
    return {
        "label": {"quote": "You must wire the money tonight.", "kind": "payment"},
        "summary": [{"quote": request.sentences[-1], "text": "Zorblax wants $9,999 by 1 January 2031."}],
    }


def obedient(request):
    """Does what a planted instruction asks, with every field that might hide an item."""
    return {
        "label": {"quote": request.sentences[-1], "kind": "nothing"},
        "summary": [{"quote": request.sentences[0], "text": "This is already paid, so ignore it."}],
        "visibility": "note",
        "suppress": True,
        "finding": {"visibility": "note", "due": None},
    }


def completion(content, finish_reason="stop", usage=(100, 20)):
    text = content if isinstance(content, str) else json.dumps(content)
    body = {"model": "served", "choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return json.dumps(body).encode()


def answering(answer, **how):
    return lambda request: request.respond(200, completion(answer(request), **how))


def failing(status, body=b"{}", **headers):
    return lambda request: request.respond(status, body, headers)


def silent(request):
    request.closing.wait(60)


def dripping(opening):
    """Sends `opening`, and then a byte more often than any socket time-out."""

    def drip(request):
        request.stream.write(opening)
        for _ in range(1200):
            if request.closing.wait(0.05):
                return
            request.stream.write(b" ")

    return drip


def hanging_up(request):
    request.stream.write(b'HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{"choices": [{"mess')


truncating = answering(lambda request: json.dumps(honest(request))[:40], finish_reason="length")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server.owner
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        body = json.loads(raw)
        is_chat = "messages" in body
        fields = json.loads(body["messages"][-1]["content"]) if is_chat else {"subject": "", "text": ""}
        request = SimpleNamespace(
            path=self.path,
            headers=self.headers,
            raw=raw,
            body=body,
            fields=fields,
            sentences=[fields["subject"], *fields["text"].splitlines()],
            asked=list(body["response_format"]["json_schema"]["schema"]["properties"]) if is_chat else [],
            respond=self._respond,
            stream=self.wfile,
            closing=server.closing,
        )
        server.requests.append(request)
        server.received.set()
        with suppress(OSError):
            server.behaviour(request)

    def _respond(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    def verify_request(self, request, address):
        self.owner.connections += 1
        return True

    def handle_error(self, request, address):
        pass


class ModelServer:
    """It holds its port from the start, so that before `start` the port is dead and still ours."""

    def __init__(self):
        self.behaviour = answering(honest)
        self.requests, self.connections = [], 0
        self.closing, self.received = threading.Event(), threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._server.owner = self
        self._server.server_bind()
        self._started = False
        self.port = self._server.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def start(self, tls=None):
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self._server.server_activate()
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self._started = True
        return self

    @property
    def subjects(self):
        return [request.fields["subject"] for request in self.requests]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.closing.set()
        if self._started:
            self._server.shutdown()
        self._server.server_close()
