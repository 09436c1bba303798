"""The mail-folder reader and the real intake over files on disk, run after run, without the graph."""

import io
import json

from resources.home import Home
from resources.intake import Collection, SourceIntake
from resources.mail_folder.reader import MailFolderReader
from resources.sources import Assignment
from rules.email.envelope import MailEnvelope
from rules.records.settings import Settings, Source
from tests.support.imap_account import NOW, Run, _NothingEarlier
from tests.support.messages import OPERATOR


def as_mbox(*messages):
    separator = b"From MAILER-DAEMON Tue Jul 28 09:00:00 2026\n"
    escaped = (raw.replace(b"\r\n", b"\n").replace(b"\nFrom ", b"\n>From ") for raw in messages)
    return b"".join(separator + raw + b"\n" for raw in escaped)


class MailFolder:
    def __init__(self, root, name="mail", **settings):
        self.path, self.cursor = root / name, None
        self.settings = Settings.model_validate({"addresses": [OPERATOR], **settings})
        self.home = Home(root / "home")
        self.stored, self.sightings = io.StringIO(), io.StringIO()
        self._collection = Collection(_NothingEarlier(), self.stored, self.sightings)

    def put(self, name, data):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.parent.name in ("cur", "new"):
            for box in ("cur", "new", "tmp"):
                (file.parent.parent / box).mkdir(exist_ok=True)
        file.write_bytes(data)
        return file

    def assignment(self, at=NOW):
        source = Source(kind="mail-folder", path=str(self.path))
        return Assignment("files", source, self.settings, self.home, "run", at)

    def intake(self):
        return SourceIntake(self._collection, "files")

    def collect(self, at=NOW, intake=None):
        intake, start = intake or self.intake(), self.stored.tell()
        report, cursor = MailFolderReader(self.assignment(at)).collect(self.cursor, intake)
        self.cursor = json.loads(json.dumps(cursor))
        return Run(report, self.envelopes(start), dict(intake.counts))

    def history(self, start, end):
        intake, position = self.intake(), self.stored.tell()
        report = MailFolderReader(self.assignment()).collect_history(start, end, intake)
        return Run(report, self.envelopes(position), dict(intake.counts))

    def envelopes(self, start=0):
        lines = self.stored.getvalue()[start:].split("\n")[:-1]
        return [MailEnvelope.model_validate_json(line) for line in lines]
