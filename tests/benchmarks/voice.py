"""Transcribes an hour of synthesized speech, and counts what the splitter finds in it.

    nice python -m tests.benchmarks.voice MODEL_FOLDER [MINUTES]

It needs the voice extra and piper-tts. Each minute holds one task, among talk that asks for nothing.
"""

import resource
import subprocess
import sys
import tempfile
import time
import wave
from datetime import date
from itertools import cycle
from pathlib import Path

from rules.records.settings import Voice, Work
from rules.voice.memo import Transcript
from tests.support.speech import encode

TODAY = date(2026, 7, 29)
TASKS = {
    "I need to pay the electricity bill by Friday.": date(2026, 7, 31),
    "Remind me to call the dentist tomorrow.": date(2026, 7, 30),
    "I promised my sister I would send the photos by Monday.": date(2026, 8, 3),
    "I have to return the library books on Thursday, no, Saturday.": date(2026, 8, 1),
    "Don't forget to renew the car insurance by the tenth of August.": date(2026, 8, 10),
}
TALK = (
    "The river is very high this morning and the path is covered in leaves.",
    "I don't need to call the plumber after all.",
    "I already paid the water bill last week.",
    "If it rains on Sunday I will have to cancel the picnic.",
    "My neighbour said you should really paint that fence.",
    "I feel much calmer when I walk before breakfast.",
    "There are two dogs chasing each other around the old oak tree.",
)
RATE = 22_050


def synthesize(target, minutes):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    name = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    weights, config = (hf_hub_download("rhasspy/piper-voices", name + end) for end in ("", ".json"))
    voice = PiperVoice.load(weights, config)
    sounds = {
        text: b"".join(chunk.audio_int16_bytes for chunk in voice.synthesize(text)) + bytes(RATE)
        for text in (*TASKS, *TALK)
    }
    talk = cycle(TALK)
    with wave.open(str(target.with_suffix(".wav")), "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        for task, _ in zip(cycle(TASKS), range(minutes)):
            minute = sounds[task]
            while len(longer := minute + sounds[next(talk)]) < 120 * RATE:
                minute = longer
            out.writeframes(minute.ljust(120 * RATE, b"\0"))
    encode(target.with_suffix(".wav"), target)


def main(model, minutes="60"):
    from resources.voice.hearing import hear

    with tempfile.TemporaryDirectory() as scratch:
        memo = Path(scratch, "walk.m4a")
        subprocess.run([sys.executable, "-m", __spec__.name, "--synthesize", memo, minutes], check=True)
        began, used = time.monotonic(), time.process_time()
        transcript = hear(memo, Path(model), Voice(threads=1), Work())
    print(f"{transcript.seconds:.0f} s of audio: {time.monotonic() - began:.0f} s elapsed, ", end="")
    print(f"{time.process_time() - used:.0f} CPU-seconds, ", end="")
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB at most", flush=True)
    score(transcript, int(minutes))


def score(transcript: Transcript, minutes):
    from resources.language_packs import date_reader
    from rules.voice.splitter import Splitter

    statements = Splitter(date_reader(), TODAY, "dmy").split(transcript.passages)
    raised = [each for each in statements if each.sort.raises]
    planted = {(minute * 60, due) for minute, due in zip(range(minutes), cycle(TASKS.values()))}
    timely = [each for each in raised if (each.passage.second + 3) % 60 <= 6]
    right = planted & {(round(each.passage.second / 60) * 60, each.details.day) for each in timely}
    print(f"{len(timely)} of {minutes} tasks cited within 3 s, {len(right)} with the right day")
    print(f"{len(raised) - len(timely)} other items")


if __name__ == "__main__":
    if sys.argv[1] == "--synthesize":
        synthesize(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        main(*sys.argv[1:])
