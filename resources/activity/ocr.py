"""Reading a screenshot with tesseract, in a process that has no network and can't open a secret."""

import base64
import binascii
import os
import subprocess
from pathlib import Path

from resources.backups.contents import secret_files
from resources.confinement import Confinement
from resources.home import Home
from resources.processes import Failure, ask_child, serve
from rules.errors import CosError, InputError
from rules.records.base import Record
from rules.records.settings import Settings

MOST_IMAGE_BYTES = 20_000_000
_SECONDS = 30
# Given anything else, tesseract takes each line of it for the name of a file to read.
_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF8")


class _Request(Record):
    image: str  # in base 64
    languages: str


class _Reply(Record):
    text: str


def screenshot_text(home: Home, settings: Settings, named: str, folder: Path | None) -> str | Failure:
    """`named` is a data: address, or a path in `folder`. The picture itself is never stored."""
    try:
        image = _image(named, folder)
    except (CosError, OSError, ValueError, RuntimeError) as error:
        return Failure.of(error)
    request = _Request(image=base64.b64encode(image).decode(), languages=settings.activity.ocr_languages)
    terms = Confinement(hidden=(home.secrets, *secret_files(settings).values()))
    reply = ask_child(__spec__.name, request, _Reply, _SECONDS + 10, confinement=terms)
    return reply if isinstance(reply, Failure) else reply.text


def _image(named: str, folder: Path | None) -> bytes:
    if named.startswith("data:"):
        try:
            image = base64.b64decode(named.partition(",")[2])
        except binascii.Error:
            raise InputError("it is not base 64") from None
    elif folder and (path := (folder / named).resolve()).is_relative_to(folder.resolve()) and path.is_file():
        with path.open("rb") as file:
            image = file.read(MOST_IMAGE_BYTES + 1)
    else:
        raise InputError("it is neither a data: address nor a file beside or below its frames")
    if len(image) > MOST_IMAGE_BYTES or not (
        image.startswith(_IMAGES) or image[:4] + image[8:12] == b"RIFFWEBP"
    ):
        raise InputError(f"it is not a PNG, JPEG, TIFF, GIF or WebP of up to {MOST_IMAGE_BYTES // 10**6} MB")
    return image


def _recognise(request: _Request) -> _Reply:
    try:
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "-l", request.languages],
            input=base64.b64decode(request.image),
            capture_output=True,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            timeout=_SECONDS,
        )
    except FileNotFoundError:
        raise CosError("tesseract is not installed", "no_tesseract") from None
    except subprocess.TimeoutExpired:
        raise CosError(f"tesseract was ended after {_SECONDS} seconds", "timed_out") from None
    if done.returncode:
        raise CosError("tesseract failed on it, or lacks a language of activity.ocr_languages", "crashed")
    return _Reply(text=done.stdout.decode(errors="replace"))


if __name__ == "__main__":
    serve(_Request, _recognise)
