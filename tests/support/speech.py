"""Synthesized speech in the formats that phones record."""

from pathlib import Path

# piper's en_US-ljspeech-medium voice (LJ Speech, public domain), reading SAID.
SAMPLE = Path(__file__).with_name("speech.ogg")
SAID = (
    "I need to pay the electricity bill, 84 dollars, by Friday. My password is purple elephant. "
    "I have decided to sell the car."
)
_CODECS = {".m4a": "aac", ".mp3": "libmp3lame", ".ogg": "libopus", ".wav": "pcm_s16le"}


def encode(source, target, **metadata):
    import av

    with av.open(str(source)) as heard, av.open(str(target), "w") as written:
        written.metadata.update(metadata)
        stream = written.add_stream(_CODECS[target.suffix], rate=16_000, layout="mono")
        stream.bit_rate = 32_000
        for frame in heard.decode(audio=0):
            frame.pts = None
            written.mux(stream.encode(frame))
        written.mux(stream.encode(None))
    return target
