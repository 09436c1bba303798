"""What confinement adds to a child, and what the no-send scan costs. Processor time, median of nine.

Run: python -m tests.benchmarks.confinement
"""

import os
import resource
import statistics
import struct
import tempfile
from functools import partial
from pathlib import Path

from resources import no_send
from resources.confinement import Confinement, confine
from resources.home import Home


def _spent():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def _in_a_fork(work):
    heard, said = os.pipe()
    if (child := os.fork()) == 0:
        before = _spent()
        work()
        os.write(said, struct.pack("d", _spent() - before))
        os._exit(0)
    os.waitpid(child, 0)
    return struct.unpack("d", os.read(heard, 8))[0]


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder) / "home")
        home.secrets.mkdir(parents=True)
        beside, within = Path(folder) / "key", home.secrets / "key"
        beside.touch()
        within.touch()
        cases = {
            "no network": Confinement(),
            "one port": Confinement(ports=(993,)),
            "password beside the home": Confinement(hidden=(beside,), written=home.written_by_stages),
            "password under state/": Confinement(hidden=(within,), written=home.written_by_stages),
        }
        works = {name: partial(confine, terms) for name, terms in cases.items()}
        works |= {"comparing versions": no_send.installed_versions, "no-send scan": no_send.scan}
        print(f"{sum(len(list(each.iterdir())) for each in beside.parents)} entries in the folders above")
        for name, work in works.items():
            print(f"{name}: {statistics.median(_in_a_fork(work) for _ in range(9)) * 1000:.1f} ms")


if __name__ == "__main__":
    main()
