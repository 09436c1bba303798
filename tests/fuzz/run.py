"""Fuzz the parsers: nice python -m tests.fuzz.run [--seconds 20] [TARGET ...]

Each target gets a process, and first atheris for crashes and hangs, then repeated stretches of its seeds
for time that grows faster than the input. Findings are saved, and make the exit status 1.
"""

import argparse
import contextlib
import gzip
import hashlib
import importlib
import io
import multiprocessing
import os
import pkgutil
import random
import re
import resource
import signal
import sys
import tempfile
import time
import tomllib
import traceback
from pathlib import Path

_SEEDS = tomllib.loads(Path(__file__).with_name("seeds.toml").read_text("utf-8"))
_HANG = 3  # CPU-seconds, for an input of 4 KB at most
_MEMORY = 3 * 2**30
_SMALL, _TIMES, _WORST = 8_000, 6, 15  # six times the bytes may take fifteen times as long
_NUMBERS = (b"0", b"-1", b"00", b"13", b"32", b"60", b"99", b"0001", b"9999", b"99991231", b"00010101")
_ODD_NUMBERS = (b"9" * 10, b"9" * 30, b"9" * 4400, b"1e999", b"NaN", *(each.encode() for each in "²٣½①"))
_ODD = (
    *(b"null", b"[]", b"{}", b"true", b"\\ud800", b"\\u0000", b"\0", b"\r", b"\xff\xfe", b"\xed\xa0\x80"),
    *(each.encode() for each in "İıſßK\u2028\u0085\u00a0\u0301"),
)
_TOKEN = re.compile(rb"\w+|\s+|[^\w\s]")


class _Hang(BaseException):
    """Not an Exception, or a parser could catch it."""


def seeds_of(name):
    if name != "tar":
        return [seed.encode() for seed in _SEEDS[name]]
    from tests.support.backups import forged

    return [gzip.decompress(forged([("home/ledger/a.jsonl", b"{}\n"), (f"home/{'long' * 30}", b"")]))]


class _Trial:
    def __init__(self, name, folder):
        from tests.fuzz.targets import TARGETS

        self._name, self._target, self._folder, self._seen = name, TARGETS[name], folder, set()
        signal.signal(signal.SIGVTALRM, self._hung)

    def _hung(self, *_):
        raise _Hang

    def __call__(self, data):
        """The CPU-seconds that it took."""
        from rules.errors import CosError

        began = time.process_time()
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, _HANG)
            try:
                self._target(data)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except CosError:
            pass
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # as is a panic in a library that is written in Rust
            frames = traceback.extract_tb(error.__traceback__)
            ours = [each for each in frames if re.search(r"/(rules|resources)/", each.filename)] or frames
            self.report(
                f"{type(error).__name__} at {os.path.relpath(ours[-1].filename)}:{ours[-1].lineno}", data
            )
        return time.process_time() - began

    def report(self, what, data):
        if what not in self._seen:
            self._seen.add(what)
            path = self._folder / f"{self._name}-{hashlib.sha256(data).hexdigest()[:8]}"
            path.write_bytes(data)
            print(f"{what}: {path}", flush=True)


def _crashes(name, folder, seconds):
    import atheris

    trial = _Trial(name, folder)
    seeds, runs = seeds_of(name), 0
    for seed in seeds:
        trial(seed)
    stop = time.process_time() + seconds

    def mutate(data, room, seed):
        chance = random.Random(seed)
        data = data if data and chance.random() < 0.8 else chance.choice(seeds)
        roll = chance.random()
        spans = [each.span() for each in re.finditer(rb"\d+" if roll < 0.3 else _TOKEN, data)]
        if roll > 0.6 or not spans:
            data = atheris.Mutate(data, room)
        else:
            start, end = chance.choice(spans)
            others = (
                _NUMBERS + _ODD_NUMBERS if roll < 0.3 else _ODD + tuple(_TOKEN.findall(chance.choice(seeds)))
            )
            data = data[:start] + chance.choice(others) + data[end:]
        return (_with_checksums(data) if name == "tar" else data)[:room]

    def one(data):
        nonlocal runs
        runs += 1
        trial(data)
        if time.process_time() > stop:
            print(f"{name}: {runs:,} inputs", flush=True)
            os._exit(0)

    corpus = Path(tempfile.mkdtemp())
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    options = [name, str(corpus), "-max_len=12000", "-rss_limit_mb=0", f"-artifact_prefix={folder}/{name}-"]
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # libFuzzer's progress
    atheris.Setup(options, one, custom_mutator=mutate)
    atheris.Fuzz()


def _with_checksums(data):
    """Or no changed tar header would be read."""
    blocks = (data[at : at + 512] for at in range(0, len(data), 512))
    return b"".join(
        block[:148] + b"%06o\0 " % (sum(block[:148] + block[156:]) + 256) + block[156:]
        if block[257:262] == b"ustar"
        else block
        for block in blocks
    )


def _growth(name, folder, seconds):
    trial, seeds, chance, runs = _Trial(name, folder), seeds_of(name), random.Random(), 0
    for seed in seeds:
        trial(seed)
    stop = time.process_time() + seconds
    while time.process_time() < stop:
        tokens = _TOKEN.findall(chance.choice(seeds))
        start = chance.randrange(len(tokens))
        end = start + chance.choice((1, 1, 1, 2, 2, 3, 5, 10, 30))
        before, unit = b"".join(tokens[:start]), b"".join(tokens[start:end])
        after = chance.choice((b"".join(tokens[end:]), b"".join(tokens[end + 1 :]), b"!"))
        small, large = (before + unit * (_SMALL * n // len(unit)) + after for n in (1, _TIMES))
        runs += 1
        if trial(small) > 0.002 and all(trial(large) > max(0.1, _WORST * trial(small)) for _ in range(2)):
            trial.report(f"Super-linear in {unit[:40]!r} after {before[-20:]!r}", large)
    print(f"{name}: {runs:,} repetitions", flush=True)


def _in_a_process(work, *arguments):
    """Whether it ended well. libFuzzer runs only once in a process."""
    process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
    process.start()
    process.join()
    return process.exitcode == 0


def _each_target(way, names, folder, seconds):
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    if way is _crashes:
        import atheris

        with (
            contextlib.redirect_stderr(io.StringIO()),
            atheris.instrument_imports(include=["rules", "resources"]),
        ):
            importlib.import_module("tests.fuzz.targets")
            for module in pkgutil.iter_modules(["resources/statements"], "resources.statements."):
                importlib.import_module(module.name)  # or only when first used, and unwatched
    died = [name for name in names if not _in_a_process(way, name, folder, seconds)]
    sys.exit(f"Died: {', '.join(died)}" if died else 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=[*_SEEDS, "tar"])
    parser.add_argument("--seconds", type=float, default=20, help="of CPU for each target")
    parser.add_argument("--findings", type=Path, help="the folder for inputs that found something")
    options = parser.parse_args()
    folder = options.findings or Path(tempfile.mkdtemp(prefix="cos-findings-"))
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        ended_well = [
            _in_a_process(_each_target, way, options.targets, folder, options.seconds * share)
            for way, share in ((_crashes, 0.6), (_growth, 0.4))
        ]
    return int(not all(ended_well) or any(folder.iterdir()))


if __name__ == "__main__":
    sys.exit(main())
