"""Faults for `FaultyImap`. A `pattern` is a regular expression, searched for in the command."""

import itertools
import math
import re
from dataclasses import replace

from tests.support.faulty_imap import Reply

TEXT_FETCH = r"BODY\.PEEK\[\d"
HEADER_FETCH = r"HEADER\.FIELDS"


def when(pattern, fault, *, folder=None, times=math.inf, after=0):
    """`fault`, for matching commands only: `times` of them, once `after` have passed untouched."""
    met = itertools.count()

    def limited(command, forward):
        matches = re.search(pattern.encode(), command.text) and folder in (None, command.folder)
        if matches and after <= next(met) < after + times:
            return fault(command, forward)
        return forward(command)

    return limited


def rewrite(pattern, change, **limits):
    """`change` takes each untagged response, and returns what is sent in its place."""

    def fault(command, forward):
        reply = forward(command)
        return replace(reply, responses=[change(response) for response in reply.responses])

    return when(pattern, fault, **limits)


def is_about(response, uid):
    return bool(re.match(rb"\* \d+ FETCH \([^\r]*?\bUID %d\b" % uid, response))


def hide_from_search(uid, folder="INBOX"):
    def change(response):
        return re.sub(rb" %d\b" % uid, b"", response) if response.startswith(b"* SEARCH") else response

    return rewrite("SEARCH", change, folder=folder)


def hide_from_fetch(uid, folder="INBOX", pattern="FETCH"):
    """With the pattern "^FETCH", it is hidden only from the count by position."""
    return rewrite(pattern, lambda response: b"" if is_about(response, uid) else response, folder=folder)


def miscount(by, folder="INBOX"):
    def change(response):
        return re.sub(rb"^\* (\d+) EXISTS", lambda found: b"* %d EXISTS" % (int(found[1]) + by), response)

    return rewrite("^EXAMINE", change, folder=folder)


def no_body(uid, folder="INBOX", instead=b"NIL"):
    def change(response):
        if not is_about(response, uid):
            return response
        return b"* %s FETCH (UID %d BODY[1]<0> %s)\r\n" % (response.split()[1], uid, instead)

    return rewrite(TEXT_FETCH, change, folder=folder)


def refuse(pattern, verdict=b"NO Not now", **limits):
    return when(pattern, lambda command, forward: Reply([], verdict), **limits)


def throttle(pattern=TEXT_FETCH, **limits):
    return refuse(pattern, b"BAD Request is throttled. Suggested Backoff Time: 299961 milliseconds", **limits)


def drop(pattern=TEXT_FETCH, keep=0, ending="drop", **limits):
    """Send `keep` responses and half of the next, then hang up."""

    def fault(command, forward):
        responses = forward(command).responses
        torn = [response[: len(response) // 2] for response in responses[keep : keep + 1]]
        return Reply(responses[:keep] + torn, ending=ending)

    return when(pattern, fault, **limits)


def stall(pattern=TEXT_FETCH, keep=0, **limits):
    return drop(pattern, keep, "stall", **limits)


def damaged(uid, folder="INBOX", ending="drop"):
    """Any fetch of text stops on reaching this message: with a drop, or with the ending "verdict", a NO."""

    def fault(command, forward):
        reply = forward(command)
        good = list(itertools.takewhile(lambda response: not is_about(response, uid), reply.responses))
        return reply if good == reply.responses else Reply(good, b"NO [SERVERBUG] Cannot read it", ending)

    return when(TEXT_FETCH, fault, folder=folder)


def unsolicited(*responses, pattern="FETCH|SEARCH"):
    def fault(command, forward):
        reply = forward(command)
        extra = [response + b"\r\n" for response in responses]
        return replace(reply, responses=extra + reply.responses + extra)

    return when(pattern, fault)


def meanwhile(pattern, action, **limits):
    """Call `action` just before the server sees the command."""

    def fault(command, forward):
        action()
        return forward(command)

    return when(pattern, fault, **limits)


def capabilities(add=b"", remove=b""):
    def change(text):
        if b"CAPABILITY " not in text:
            return text
        return text.replace(b" IMAP4rev1", b" IMAP4rev1 " + add if add else b" IMAP4rev1").replace(
            remove, b""
        )

    def fault(command, forward):
        reply = forward(command)
        return Reply([change(response) for response in reply.responses], change(reply.verdict))

    return when("^(CAPABILITY|LOGIN|AUTHENTICATE)", fault)


def gmail(messages):
    """Gmail's extension. `messages` maps a folder and a UID to an X-GM-MSGID and the text of the labels."""
    offer = capabilities(add=b"X-GM-EXT-1")

    def fault(command, forward):
        if b" X-GM-MSGID X-GM-LABELS" not in command.text:
            return offer(command, forward)

        def label(found):
            return b"%s X-GM-MSGID %d X-GM-LABELS (%s)" % (found[0], *messages[command.folder, int(found[1])])

        reply = forward(replace(command, text=command.text.replace(b" X-GM-MSGID X-GM-LABELS", b"")))
        return replace(reply, responses=[re.sub(rb"UID (\d+)", label, r, count=1) for r in reply.responses])

    return fault
