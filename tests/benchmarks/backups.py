"""Time and peak memory of the backup commands: python -m tests.benchmarks.backups MEGABYTES"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.installation import Installation


def measure(label, installation, *arguments):
    began = time.monotonic()
    command = [Path(sys.executable).with_name("cos"), "backup", *arguments]
    environment = os.environ | {"COS_HOME": str(installation.home.root)}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    seconds, cpu = time.monotonic() - began, usage.ru_utime + usage.ru_stime
    print(f"{label}: {seconds:.1f} s, {cpu:.1f} s of CPU, {usage.ru_maxrss // 1024} MB")


def main(megabytes):
    chance = random.Random(1)
    words = [chance.randbytes(3).hex() for _ in range(2000)]
    text = " ".join(chance.choices(words, k=15_000))[:100_000]
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        source = Installation(root / "source")
        for number in range(megabytes * 10):
            folder = source.home.artefacts / str(number // 5)
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{number}.jsonl").write_text(text)
        (root / "key").write_text("a passphrase")
        for kind, options in (("plain", ()), ("encrypted", ("--passphrase-file", root / "key"))):
            measure(f"export, {kind}", source, "export", root / f"{kind}.backup", *options)
            measure(f"import, {kind}", Installation(root / kind), "import", root / f"{kind}.backup", *options)


if __name__ == "__main__":
    main(int(sys.argv[1]))
