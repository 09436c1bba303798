"""The installed command on a real pseudo-terminal, answered as a person would answer it."""

import os
import pty
import select
import subprocess
import sys
from pathlib import Path

# Makes the terminal the controlling one, so that Ctrl-C is a signal and /dev/tty opens.
# A shell's background job inherits an ignored Ctrl-C, so that is set back too.
_TAKE_TERMINAL = (
    "import os, signal, sys; signal.signal(signal.SIGINT, signal.SIG_DFL); "
    "os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
)
_PATIENCE = 120


class Terminal:
    def __init__(self, *arguments, **environment):
        self._fd, theirs = pty.openpty()
        command = [sys.executable, "-c", _TAKE_TERMINAL, Path(sys.executable).with_name("cos"), *arguments]
        env = os.environ | {name: str(value) for name, value in environment.items()}
        self._process = subprocess.Popen(command, stdin=theirs, env=env)
        os.close(theirs)
        self._shown, self._read_to = b"", 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._fd)

    @property
    def screen(self):
        return self._shown.decode(errors="replace").replace("\r\n", "\n")

    def expect(self, text):
        while (found := self._shown.find(text.encode(), self._read_to)) < 0:
            assert self._read(), f"{text!r} never came:\n{self.screen}"
        self._read_to = found + len(text.encode())

    def press(self, keys, *, at):
        """Type once the prompt that holds `at` is complete."""
        self.expect(at)
        self.expect(": ")
        os.write(self._fd, keys.encode())

    def answer(self, prompt, text=""):
        self.press(f"{text}\n", at=prompt)

    def finish(self):
        while self._read():
            pass
        return self._process.wait()

    def _read(self):
        assert select.select([self._fd], [], [], _PATIENCE)[0], f"it is waiting:\n{self.screen}"
        try:
            data = os.read(self._fd, 4096)
        except OSError:  # how Linux says that the other side has closed
            data = b""
        self._shown += data
        return bool(data)
