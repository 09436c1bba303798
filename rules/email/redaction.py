"""Takes links, codes, secrets and numbers out of mail before it is stored.

Each finder reports spans, and this module replaces them until none is left. So redacting twice changes
nothing, and the verifier's guard can ask the same finders whether anything remains.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from rules.email.redaction_codes import codes_in, repeats_of
from rules.email.redaction_links import links_in
from rules.email.redaction_numbers import accounts_in, identity_details_in, ids_in
from rules.email.redaction_secrets import secrets_in
from rules.email.redaction_spans import Kind, Span, Text

_PLACEHOLDERS = {
    Kind.LINK: "[link]",
    Kind.CODE: "[code]",
    Kind.SECRET: "[secret]",
    Kind.ID: "[id]",
    Kind.BIRTH_DATE: "[date]",
}
_MAX_PASSES = 8
_READ_AHEAD = 5  # tracking links can be four fifths of a text, and they shrink to a word


@dataclass(frozen=True)
class Redacted:
    text: str
    accounts: tuple[str, ...] = ()  # in full, to be hashed and never stored
    codes: tuple[str, ...] = ()  # likewise never stored: the subject may repeat one
    cut: bool = False


def redact(
    text: str,
    *,
    limit: int | None = None,
    beside: str = "",
    codes: Iterable[str] = (),
    keep_ids: bool = False,
) -> Redacted:
    """`beside` is the subject, which may announce a code. `codes` were found elsewhere in the message.

    The text is cut to `limit` after redaction, so that a cut can't leave half a secret unrecognised.
    """
    cut = False
    if limit is not None and len(text) > limit * _READ_AHEAD:
        text, cut = _shortened(text, limit * _READ_AHEAD), True
    accounts: list[str] = []
    known = dict.fromkeys(codes)
    for _ in range(_MAX_PASSES):
        spans = list(_spans(Text(text), beside, known, keep_ids))
        if spans:
            text, taken = _replaced(text, spans)
            accounts += [value for kind, value in taken if kind is Kind.ACCOUNT]
            known |= dict.fromkeys(value for kind, value in taken if kind is Kind.CODE)
        if limit is not None and len(text) > limit:
            text, cut = _shortened(text, limit), True
        elif not spans:
            return Redacted(text, tuple(accounts), tuple(known), cut)
    # Only a text built so that each redaction uncovers another gets here.
    return Redacted(_PLACEHOLDERS[Kind.SECRET], cut=True)


def redact_identity_line(line: str, sent_on: date) -> str:
    """For the subject and file names of identity mail: unlabelled numbers and birth dates go as well."""
    spans = list(identity_details_in(Text(line), sent_on))
    return redact(_replaced(line, spans)[0]).text


def first_secret(text: str) -> str | None:
    """What kind of thing `redact` would still take out, in words such as "a link"."""
    return next((span.kind.value for span in _spans(Text(text), "", (), False)), None)


def first_secret_among(texts: Iterable[str]) -> str | None:
    """Each is read apart, since the end of one may look like the label of a code that starts the next."""
    return next(filter(None, map(first_secret, texts)), None)


def _spans(text: Text, beside: str, codes: Iterable[str], keep_ids: bool) -> Iterator[Span]:
    yield from links_in(text)
    yield from codes_in(text, beside)
    yield from secrets_in(text)
    if text.has_digits:
        yield from repeats_of(codes, text)
        yield from accounts_in(text)
    if not keep_ids:
        yield from ids_in(text)


def _replaced(text: str, spans: list[Span]) -> tuple[str, list[tuple[Kind, str]]]:
    pieces, taken, position = [], [], 0
    for start, end, kind in sorted(spans, key=lambda span: (span.start, -span.end)):
        if start >= position:
            value = text[start:end]
            if kind is Kind.ACCOUNT:
                value = re.sub(r"[\W_]", "", value).upper()
            pieces += [text[position:start], _PLACEHOLDERS.get(kind, f"••{value[-4:]}")]
            taken.append((kind, value))
        position = max(position, end)
    return "".join([*pieces, text[position:]]), taken


def _shortened(text: str, limit: int) -> str:
    """Ends between words where it can: half a date or half an amount would be read as another."""
    floor = max(limit - 200, 0)
    end = max(text.rfind("\n", floor, limit + 1), 0) or max(text.rfind(" ", floor, limit + 1), 0)
    return text[: end or limit].rstrip()
