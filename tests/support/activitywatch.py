"""ActivityWatch on loopback: a stand-in, and its makers' own server where `aw-server` is on the PATH."""

import json
import os
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support.served_home import request
from tests.support.waiting import wait_for


class StandIn(HTTPServer):
    """It answers GET alone, and keeps what it was asked."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port, self.buckets, self.asked, self.miscount = self.server_port, {}, [], 0

    def add(self, buckets):
        for name, bucket in buckets.items():
            self.buckets.setdefault(name, bucket | {"events": []})["events"] += bucket["events"]

    def answer(self, path):
        address = urlsplit(path)
        steps = address.path.strip("/").split("/")[3:]
        if not steps:
            return {name: bucket | {"events": None} for name, bucket in self.buckets.items()}
        span = {key: datetime.fromisoformat(value) for key, value in parse_qsl(address.query)}
        events = [
            each
            for each in self.buckets[steps[0]]["events"]
            if span["start"] - timedelta(seconds=each["duration"])
            <= datetime.fromisoformat(each["timestamp"])
            <= span["end"]
        ]
        return len(events) + self.miscount if steps[-1] == "count" else events


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.answer(self.path)).encode())

    def log_request(self, *_):
        self.server.asked.append(self.command)


@contextmanager
def stand_in():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


class Real:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def add(self, buckets):
        for name, bucket in buckets.items():
            for route, body in (
                ("", {key: bucket[key] for key in ("type", "hostname", "client")}),
                ("/events", bucket["events"]),
            ):
                headers = {"Content-Type": "application/json"}
                assert (
                    request(
                        self.port, "POST", f"/api/0/buckets/{name}{route}", headers, json.dumps(body)
                    ).status
                    < 400
                )

    def export(self):
        return request(self.port, "GET", "/api/0/export").body


@contextmanager
def real(folder):
    program = shutil.which("aw-server") or pytest.skip("aw-server is not on the PATH")
    server = Real()
    command = [program, "--host", "127.0.0.1", "--port", str(server.port)]
    with subprocess.Popen(
        command, env={"HOME": str(folder), "PATH": os.defpath}, stderr=subprocess.DEVNULL
    ) as process:
        try:
            wait_for(server.is_up)
            yield server
        finally:
            process.kill()
