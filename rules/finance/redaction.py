"""Takes account and card numbers out of a bank line, and leaves its payee and its invoice references."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rules.email.redaction import redact
from rules.plain_text import one_line

_LONGEST = 400
# A shop is often named by its site, which the mail's redaction would take for a link.
_SITE = re.compile(
    r"(?<![\w.@-])(?:https?://)?(?:www\.)?((?:[\w-]+\.)+[a-z]{2,})"
    r"(?:/(?:([\w-]{1,16})(?!\S)|\S*))?",  # one short word may be a reference; a longer path may be a secret
    re.I,
)
_NUMBERS = re.compile(
    r"(?<![\w*])[0-9]{4,6}[ -]?(?:[0-9]{0,2}[x*•]{2,}[ -]?)+[0-9]{4}(?![0-9])"  # a card, masked in the middle
    r"|(?<![\w-])(?:[0-9]{3}-[0-9]{3}|[0-9]{2}-[0-9]{2}-[0-9]{2})[ /][0-9]{6,10}(?![\w-])"  # and branch
    r"|(?<![\w-])[0-9]{2}-[0-9]{4}-[0-9]{7}-[0-9]{2,3}(?![\w-])",
    re.I,
)
_OTHER_PARTY = re.compile(
    r"(\b(?:to|from|transfer|tfr|xfer|chk|checking|savings?|sav)\b[ :#]{1,3})"
    r"((?:[0-9]{6}[ -])?[0-9]{7,18})(?![\w-]|[.,][0-9])",
    re.I,
)
_LONG_NUMBER = re.compile(r"[0-9](?:[ ./-]?[0-9]){4,}")


def account_label(account: str) -> str:
    """Such as "••4821" or "Savings"."""
    digits = re.sub("[^0-9]", "", account)
    return f"••{digits[-4:]}" if len(digits) >= 4 else redact(one_line(account, 40)).text


def safe_file_name(name: str) -> str:
    """Banks name a download after the account."""
    dated = re.compile(r"(?:19|20)[0-9]{2}([-.]?)[01][0-9](?:\1[0-3][0-9])?")
    text = _LONG_NUMBER.sub(lambda run: run[0] if dated.fullmatch(run[0]) else _last_four(run[0]), name)
    return redact(one_line(text, 80)).text


def own_numbers(accounts: Iterable[str]) -> tuple[str, ...]:
    """The numbers that a file gives for its own accounts, which need no label to be known in its lines."""
    numbers = {re.sub("[^0-9]", "", run) for account in accounts for run in _LONG_NUMBER.findall(account)}
    return tuple(sorted((number for number in numbers if len(number) >= 6), reverse=True))


@lru_cache(maxsize=4096)
def safe_description(description: str, own: tuple[str, ...] = ()) -> str:
    text = one_line(description, 4 * _LONGEST)
    if "." in text:
        text = _SITE.sub(lambda site: f"{site[1]} {site[2] or ''}".strip(), text)
    for number in own:
        text = re.sub(rf"(?<![0-9]){number}(?![0-9])", _last_four(number), text)
    text = _NUMBERS.sub(lambda number: _last_four(number[0]), redact(text).text)
    text = _OTHER_PARTY.sub(lambda party: party[1] + _last_four(party[2]), text)
    return redact(text, limit=_LONGEST).text


def _last_four(number: str) -> str:
    return "••" + re.sub("[^0-9]", "", number)[-4:]
