"""A typed or dictated memo, from its bytes."""

import re

from resources.mail.charsets import decode_text
from rules.errors import InputError
from rules.plain_text import megabytes
from rules.records.settings import Work
from rules.voice.memo import Transcript
from rules.voice.screening import from_text

MOST_BYTES = 500_000  # some nine hours of talk


def read_text(data: bytes, work: Work) -> Transcript:
    if len(data) > MOST_BYTES:
        raise InputError(f"it is over {megabytes(MOST_BYTES)} of text. Split it up", "memo_too_long")
    text = decode_text(data)
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text)) * 50 > len(text) or text.startswith(("{\\rtf", "%PDF")):
        raise InputError("it is not plain text. Save it as plain text", "memo_not_text")
    return from_text(text, work)
