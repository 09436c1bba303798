"""One audio file through faster-whisper. Only the transcriber's process imports this."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import av

from rules.errors import CosError
from rules.records.settings import Voice, Work
from rules.voice.memo import Transcript
from rules.voice.screening import Word, from_speech

MOST_HOURS = 3
# Named, since FFmpeg would otherwise follow a playlist to any other file.
_FORMATS = {"format_whitelist": "mov,mp3,ogg,wav,flac,aac,matroska,amr,caf,aiff"}
_RATE = 16_000
_DAMAGED = "it is not audio, or is damaged or cut short. Copy it again, or take it out of the folder"


def hear(path: Path, model: Path, voice: Voice, work: Work, longest: float | None = None) -> Transcript:
    """A fault of the file is returned. Audio of more than `longest` seconds is left for later."""
    try:
        with av.open(str(path), options=_FORMATS, metadata_errors="ignore") as container:
            if longest is not None and (container.duration or 0) / av.time_base > longest:
                raise CosError("it is too long for now", "timed_out")
            recorded_at, samples = _recorded_at(container.metadata), _samples(container)
    except (av.FFmpegError, IndexError, ValueError):
        return Transcript(fault=_DAMAGED)
    if samples is None:
        return Transcript(fault=f"it is longer than {MOST_HOURS} hours. Split it up")
    heard = from_speech(_words(samples, model, voice), work)
    facts = {"seconds": round(len(samples) / _RATE, 1), "model": model.name, "recorded_at": recorded_at}
    return heard.model_copy(update=facts)


def _samples(container: Any) -> Any:
    import numpy as np

    resampler, sound = av.AudioResampler(format="s16", layout="mono", rate=_RATE), bytearray()
    for frame in container.decode(container.streams.audio[0]):
        for part in resampler.resample(frame):
            sound += part.to_ndarray().tobytes()
        if len(sound) > MOST_HOURS * 3600 * _RATE * 2:
            return None
    samples = np.frombuffer(sound, np.int16).astype(np.float32)
    samples /= 2**15
    return samples


def _words(samples: Any, folder: Path, voice: Voice) -> list[Word]:
    from faster_whisper import WhisperModel

    try:
        model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=voice.threads)
    except Exception:  # CTranslate2's errors have no other base
        text = f"the speech model in {folder} is damaged. Run: cos voice fetch-model"
        raise CosError(text, "speech_model_damaged") from None
    if voice.language and voice.language not in model.supported_languages:
        raise CosError(f'the model has no language "{voice.language}". Correct voice.language', "no_language")
    # Unconditioned, so that one misheard window can't send the rest of an hour into a loop.
    segments, _ = model.transcribe(
        samples,
        language=voice.language or None,
        vad_filter=True,
        word_timestamps=True,
        condition_on_previous_text=False,
    )
    return [Word(each.word, each.start, each.probability) for segment in segments for each in segment.words]


def _recorded_at(metadata: dict[str, str]) -> datetime | None:
    with suppress(ValueError):
        moment = datetime.fromisoformat(metadata.get("creation_time", ""))
        if moment.year >= 2000:  # a recorder with no clock writes 1904 or 1970
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
