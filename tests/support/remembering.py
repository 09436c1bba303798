"""Driving the memory commands, and reading what they print as JSON."""

import json

from tests.support.installation import NOW

PASSPORT = "passport expires 3 March 2027, kept in the home safe"


def reported(installation, *arguments):
    result = installation.cos(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def told(installation, *arguments, at=NOW):
    return reported(installation, *arguments, "--at", at.isoformat())


def remember(installation, text, *more, at=NOW):
    return told(installation, "remember", text, *more, at=at)


def found(installation, query):
    return reported(installation, "search", query)
