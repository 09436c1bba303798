"""One audio file through faster-whisper. Only the transcriber's process imports this."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import av
import numpy as np

from rules.errors import CosError
from rules.records.settings import Voice, Work
from rules.voice.memo import Transcript
from rules.voice.screening import Word, from_speech

MOST_HOURS = 3
# Named, since FFmpeg would otherwise follow a playlist to any other file.
_FORMATS = {"format_whitelist": "mov,mp3,ogg,wav,flac,aac,matroska,amr,caf,aiff"}
# A title in an old charset must not cost the memo. PyAV sees to that itself from 19, and refuses the option.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
_MOST_SECONDS = MOST_HOURS * 3600
_RATE, _SAMPLE_BYTES = 16_000, 4
_PIECE, _SEARCHED, _PAUSE = 180 * _RATE, 20 * _RATE, _RATE // 2  # in samples
_DAMAGED = "it is not audio, or is damaged or cut short. Copy it again, or take it out of the folder"


def hear(path: Path, model: Path, voice: Voice, work: Work, longest: float | None = None) -> Transcript:
    """A fault of the file is returned. Audio of more than `longest` seconds is left for later."""
    words: list[Word] = []
    start, whisper = 0.0, None
    try:
        with av.open(str(path), options=_FORMATS, **_ANY_TAGS) as container:
            stated = (container.duration or 0) / av.time_base
            if longest is not None and longest < stated <= _MOST_SECONDS:
                raise CosError("it is too long for now", "timed_out")
            recorded_at = _recorded_at(container.metadata)
            for piece in _pieces(container):
                if max(stated, start) > _MOST_SECONDS:
                    return Transcript(fault=f"it is longer than {MOST_HOURS} hours. Split it up")
                whisper = whisper or _loaded(model, voice)
                words += _words(whisper, piece, start, voice)
                start += len(piece) / _RATE
    except (av.FFmpegError, _NoSound):
        return Transcript(fault=_DAMAGED)
    facts = {"seconds": round(start, 1), "model": model.name, "recorded_at": recorded_at}
    return from_speech(words, work).model_copy(update=facts)


class _NoSound(Exception):
    """The file opened, and holds no audio."""


def _pieces(container: Any) -> Iterator[Any]:
    """Each ends in a pause. Given an hour at once, faster-whisper takes nearly 4 GB."""
    if not container.streams.audio:
        raise _NoSound
    resampler, sound = av.AudioResampler(format="flt", layout="mono", rate=_RATE), bytearray()
    for frame in container.decode(audio=0):
        for part in resampler.resample(frame):
            sound += part.to_ndarray().tobytes()
        if len(sound) >= _PIECE * _SAMPLE_BYTES:
            samples = np.frombuffer(bytes(sound), np.float32)
            loudness = np.abs(samples[_PIECE - _SEARCHED : _PIECE]).reshape(-1, _PAUSE).sum(axis=1)
            cut = _PIECE - _SEARCHED + int(loudness.argmin()) * _PAUSE + _PAUSE // 2
            del sound[: cut * _SAMPLE_BYTES]
            yield samples[:cut]
    yield np.frombuffer(bytes(sound), np.float32)


def _loaded(folder: Path, voice: Voice) -> Any:
    from faster_whisper import WhisperModel

    try:
        model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=voice.threads)
    except Exception:  # CTranslate2's errors have no other base
        text = f"the speech model in {folder} is damaged. Run: cos voice fetch-model"
        raise CosError(text, "speech_model_damaged") from None
    if voice.language and voice.language not in model.supported_languages:
        raise CosError(f'the model has no language "{voice.language}". Correct voice.language', "no_language")
    return model


def _words(model: Any, samples: Any, start: float, voice: Voice) -> Iterator[Word]:
    if len(samples) < _PAUSE:
        return
    # Unconditioned, so that one misheard window can't send the rest into a loop.
    segments, _ = model.transcribe(
        samples,
        language=voice.language or None,
        vad_filter=True,
        word_timestamps=True,
        condition_on_previous_text=False,
    )
    for segment in segments:
        yield from (Word(each.word, start + each.start, each.probability) for each in segment.words)


def _recorded_at(metadata: dict[str, str]) -> datetime | None:
    with suppress(ValueError):
        moment = datetime.fromisoformat(metadata.get("creation_time", ""))
        if moment.year >= 2000:  # a recorder with no clock writes 1904 or 1970
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
