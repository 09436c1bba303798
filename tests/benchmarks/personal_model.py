"""A month of frames, to a model: python -m tests.benchmarks.personal_model [FRAMES [MAIL]]"""

import sys
import tempfile
from datetime import timedelta
from pathlib import Path

from cos_assets.activity import take_in
from tests.benchmarks.activity import measured
from tests.support.generated_frames import START, generated_frames, write_frames
from tests.support.installation import Installation
from tests.support.messages import message

AT = START + timedelta(days=31)


def main(frames=200_000, mail=0):
    """Every command runs as the installed one, so the figures include starting up."""
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(Path(scratch))
        for number in range(mail):
            sender = f"Ann Number{number % 200} <ann.number{number % 200}@post.example>"
            sent = AT - timedelta(seconds=30 * number + 1)
            installation.deliver(message(f"Thread {number // 4}", "Are you free?", sender=sender, date=sent))
        if mail:
            installation.run(AT)

        def command(what, *arguments):
            with measured(what):
                result = installation.installed_cos("model", *arguments)
            assert result.returncode == 0, result.stdout + result.stderr
            return result.stdout

        folder = write_frames(Path(scratch, "frames"), generated_frames(frames))
        installation.configure(sources__laptop={"kind": "activity", "path": str(folder)})
        with measured(f"taking in {frames:,} frames"):
            assert not take_in(installation.home, AT)
        build = ("build", "--at", AT.isoformat())
        print(command("the rest of the first build", *build))
        command("nothing new", *build)
        write_frames(folder, generated_frames(300, days=1, start=START + timedelta(days=30)))
        command("300 more frames, with taking them in", *build)
        command("export", "export")
        command("last", "last", "Kyoto")
        print(command("show", "show"))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
