"""A TLS proxy on loopback that makes a real Dovecot misbehave.

    with Dovecot() as server, FaultyImap(server, hide_from_search(uid=2)) as proxy:
        ...  # connect to proxy.host and proxy.port, trusting server.ca_file
        proxy.faults.clear()  # honest from now on

The faults are in `imap_faults.py`. Dovecot numbers a folder's messages from 1, in the order of delivery.
"""

import re
import socket
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

_LITERAL = re.compile(rb"\{(\d+)\}\r\n$")


@dataclass(frozen=True)
class Command:
    text: bytes  # without its tag or line end
    folder: str  # the last one examined, as named on the wire


@dataclass
class Reply:
    responses: list[bytes] = field(default_factory=list)  # each whole, with its literals and line end
    verdict: bytes = b"OK Done"
    ending: str = "verdict"  # or "drop", or "stall"


class FaultyImap:
    """A fault is called with a `Command` and a function that passes one on, and returns the `Reply`."""

    host = "localhost"

    def __init__(self, server, *faults):
        self.faults = list(faults)
        self.commands = []  # all that clients sent, logins included
        self.connections = 0
        self._server = server
        self._inward = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._inward.load_cert_chain(server.ca_file, server.key_file)
        self._outward = ssl.create_default_context(cafile=server.ca_file)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._closing = False
        self._acceptor = threading.Thread(target=self._accept, daemon=True)

    def __enter__(self):
        self._acceptor.start()
        return self

    def __exit__(self, *_):
        self._closing = True
        socket.create_connection(("127.0.0.1", self.port)).close()
        self._acceptor.join()
        self._listener.close()

    def source(self, **changes):
        return self._server.source(port=self.port, **changes)

    def _accept(self):
        while True:
            plain, _ = self._listener.accept()
            if self._closing:
                plain.close()
                return
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.connections += 1
            threading.Thread(target=self._serve, args=(plain,), daemon=True).start()

    def _serve(self, plain):
        with (
            suppress(OSError, EOFError),
            self._inward.wrap_socket(plain, server_side=True) as client,
            socket.create_connection(("127.0.0.1", self._server.port)) as outward,
            self._outward.wrap_socket(outward, server_hostname=self._server.host) as upstream,
            client.makefile("rb") as from_client,
            upstream.makefile("rb") as from_server,
        ):

            def forward(command):
                upstream.sendall(b"P1 " + command.text + b"\r\n")
                responses = []
                while not (response := _response(from_server)).startswith(b"P1 "):
                    if response.startswith(b"+"):
                        client.sendall(response)
                        upstream.sendall(from_client.readline())
                    else:
                        responses.append(response)
                return Reply(responses, response[3:].rstrip())

            # Newer imaplibs take the capabilities from a greeting, where no fault could change them.
            client.sendall(re.sub(rb"\[CAPABILITY .*?\] ", b"", _response(from_server)))
            self._relay(client, from_client, forward)

    def _relay(self, client, from_client, forward):
        folder = ""
        while line := from_client.readline():
            tag, _, text = line.rstrip(b"\r\n").partition(b" ")
            self.commands.append(text.decode(errors="replace"))
            if text.startswith(b"EXAMINE "):
                folder = text[8:].decode().strip('"')
            answer = forward
            for fault in self.faults:
                answer = partial(fault, forward=answer)
            reply = answer(Command(text, folder))
            ending = tag + b" " + reply.verdict + b"\r\n" if reply.ending == "verdict" else b""
            client.sendall(b"".join(reply.responses) + ending)
            if reply.ending == "stall":
                from_client.read()
            if reply.ending != "verdict":
                return


def _response(stream):
    response = line = stream.readline()
    while literal := _LITERAL.search(line):
        response += stream.read(int(literal[1]))
        line = stream.readline()
        response += line
    if not line:
        raise EOFError
    return response
