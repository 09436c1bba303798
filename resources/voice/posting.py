"""What is kept of a memo that the phone posts. Its kind is told from its bytes, as phones mislabel it."""

import re

from resources.config import load_config
from resources.home import Home
from rules.errors import InputError

_SIGNATURES = {
    "m4a": rb"....ftyp",
    "wav": rb"RIFF....WAVE",
    "ogg": rb"OggS\0",
    "mp3": rb"ID3[\x02-\x04]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    "aac": rb"\xff[\xf1\xf9]",
    "flac": rb"fLaC",
    "webm": rb"\x1a\x45\xdf\xa3",
    "amr": rb"#!AMR",
    "caf": rb"caff\0",
}


def audio_suffix(body: bytes) -> str | None:
    return next((suffix for suffix, start in _SIGNATURES.items() if re.match(start, body, re.DOTALL)), None)


def cleaned_memo(home: Home, body: bytes) -> bytes:
    """Audio is kept whole, and text without its work talk and secrets."""
    if audio_suffix(body):
        return body
    if not body.strip():
        raise InputError("The body is empty. Post the audio file or the text itself.", "drop_invalid")
    if re.match(rb"--[^\r\n]+\r\nContent-", body, re.IGNORECASE):
        raise InputError(
            "That is a form. Post the file itself as the body. Nothing was stored.", "drop_invalid"
        )
    from resources.voice.text import read_text

    try:
        transcript = read_text(body, load_config(home).settings.work)
    except InputError as error:
        raise InputError(
            f"That is no known audio, and {error}. Nothing was stored.", "drop_invalid"
        ) from None
    return "".join(f"{passage.text}\n" for passage in transcript.passages).encode()
