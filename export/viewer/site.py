"""The viewer's routes, and who is let in."""

import secrets
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from export.viewer.shown import Row, Shown
from rules.errors import CosError

HOST = "127.0.0.1"
_COOKIE = "cos-model"
_SCRIPT = "text/javascript"
_FILES = {
    "": ("assets/index.html", "text/html"),
    "viewer.css": ("assets/viewer.css", "text/css"),
    "force-graph.js": ("vendor/force-graph.min.js", _SCRIPT),
    **{f"{name}.js": (f"assets/{name}.js", _SCRIPT) for name in ("main", "dom", "drawing", "marks", "panel")},
}
# The two style sheets that force-graph adds to the page, each of which is empty at first.
_LIBRARY_STYLES = (
    "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='",
    "'sha256-jtRRMYY2VbEXuBKbHvqM1/fPT8vazFrEooXdvwUK4y8='",
    "'sha256-9xjtvxMT1ApHlgn9ohbh2FNfvK5Tqtzy94BjfXBeMSY='",
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
        f"style-src 'self' {' '.join(_LIBRARY_STYLES)}; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_AGAIN = "For a new link, run: cos model open"


class Site:
    """A browser sends a cookie to every port of its host, so ours is tied to a path that nobody can guess."""

    def __init__(self, shown: Shown, port: int) -> None:
        self._shown = shown
        self._hosts = [name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost")]
        self._key, self._session, self._folder = (secrets.token_urlsafe(size) for size in (32, 32, 12))
        self._entered = False
        self.link = f"http://{self._hosts[0]}/enter?key={self._key}"

    async def __call__(self, request: Request) -> Response:
        try:
            response = self._refusal(request) or self._answer(request)
        except CosError as error:
            response = _plain(500, str(error))
        response.headers.update(_HEADERS)
        return response

    def _refusal(self, request: Request) -> Response | None:
        host = request.headers.get("host")
        if (
            host not in self._hosts
            or request.headers.get("origin", f"http://{host}") != f"http://{host}"
            or request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        ):
            return _plain(403, "Other sites can't open the viewer. Paste its link into the address bar.")
        if request.method != "GET":
            return Response("The viewer only reads.\n", 405, {"Allow": "GET"}, "text/plain")
        return None

    def _answer(self, request: Request) -> Response:
        path, query = request.scope["path"], request.query_params
        if path == "/enter":
            return self._enter(query.get("key", ""))
        folder, _, name = path[1:].partition("/")
        if not (_same(folder, self._folder) and _same(request.cookies.get(_COOKIE, ""), self._session)):
            return _plain(403, f"The viewer is entered by its one-time link. {_AGAIN}")
        if name in _FILES:
            file, media_type = _FILES[name]
            return Response((files(__package__) / file).read_bytes(), media_type=media_type)
        found: Row | None = None
        if name == "graph":
            found = self._shown.graph()
        elif name == "evidence":
            found = self._shown.evidence(query.get("id", ""), every_source="all" in query)
        elif name == "record":
            found = self._shown.record(query.get("id", ""))
        return JSONResponse(found) if found else _plain(404, "That is no longer stored, or never was.")

    def _enter(self, key: str) -> Response:
        if self._entered or not _same(key, self._key):
            return _plain(403, f"This link has been used, or is not this viewer's. {_AGAIN}")
        self._entered = True
        inside = f"/{self._folder}/"
        response = Response(status_code=303, headers={"Location": inside})
        response.set_cookie(_COOKIE, self._session, path=inside, httponly=True, samesite="strict")
        return response


def _same(given: str, secret: str) -> bool:
    return given.isascii() and secrets.compare_digest(given, secret)


def _plain(status: int, text: str) -> Response:
    return Response(text + "\n", status, media_type="text/plain")
