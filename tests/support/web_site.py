"""A web server on loopback, and a fetcher whose policy admits that one address."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from resources.watches.fetch import Fetcher


class WebSite:
    """`pages` maps a path to (status, headers, body), or to a function of the request handler."""

    def __init__(self, tls=None):
        self.pages, self.requests = {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append((self.command, self.path, dict(self.headers)))
                page = site.pages.get(self.path, (404, {}, b""))
                with suppress(OSError):
                    page(self) if callable(page) else self.answer(*page)

            do_POST = do_GET

            def answer(self, status, headers, body):
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://site.test:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def show(self, html, path="/", media_type="text/html; charset=utf-8"):
        self.pages[path] = (200, {"Content-Type": media_type}, html.encode())

    def fetcher(self, **changes):
        return loopback_fetcher(self.port, **changes)


def loopback_fetcher(port, **changes):
    """Every name leads to this one port, and it can open no other."""

    def connect(address, asked, seconds):
        if (address, asked) != ("127.0.0.1", port):
            raise ConnectionRefusedError
        return Fetcher().connect(address, port, seconds)

    parts = {"resolve": lambda *_: ["127.0.0.1"], "allows": lambda address: str(address) == "127.0.0.1"}
    return Fetcher(**parts | {"connect": connect} | changes)
