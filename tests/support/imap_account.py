"""The IMAP reader and the real intake against one Dovecot, run after run, without the graph."""

import io
import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from resources.home import Home
from resources.imap.reader import ImapReader
from resources.intake import Collection, SourceIntake
from resources.sources import Assignment
from rules.email.envelope import MailEnvelope
from rules.records.coverage import SourceReport
from rules.records.settings import Settings
from tests.support.faulty_imap import FaultyImap
from tests.support.messages import OPERATOR, message

NOW = datetime(2026, 7, 29, 7, 30, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@dataclass
class Run:
    report: SourceReport
    envelopes: list[MailEnvelope]
    counts: dict[str, int]

    @property
    def subjects(self):
        return sorted(envelope.content.subject for envelope in self.envelopes)

    @property
    def problems(self):
        return [problem.code for problem in self.report.problems]

    @property
    def warnings(self):
        return [warning.code for warning in self.report.warnings]

    @property
    def unequal(self):
        """The folders whose two methods disagree."""
        proofs = self.report.proofs
        return [
            p.place for p in proofs if (p.first.count, p.first.digest) != (p.second.count, p.second.digest)
        ]

    @property
    def confirmed(self):
        return bool(self.report.probe and self.report.proofs) and not self.problems and not self.unequal


class _NothingEarlier:
    """In place of the index of earlier runs: here one `Collection` lasts through them all."""

    def rank(self, key):
        return None


class Account:
    def __init__(self, server, root, **settings):
        self.server, self.cursor, self.proxy = server, None, None
        self.settings = {"addresses": [OPERATOR], **settings}
        self._home = Home(root)
        self._stored = io.StringIO()
        self._collection = Collection(_NothingEarlier(), self._stored, io.StringIO())

    def deliver(self, subject, folder="INBOX", received=NOW - HOUR, **fields):
        fields.setdefault("text", f"The text of {subject}.")
        return self.server.deliver(message(subject, **fields), folder, received)

    def reader(self, at=NOW, source=None):
        source = source or self.server.source()
        sources = self.settings.get("sources", {}) | {"personal": source}
        settings = Settings.model_validate(self.settings | {"sources": sources})
        return ImapReader(Assignment("personal", source, settings, self._home, "run", at))

    def collect(self, *faults, at=NOW, source=None):
        """One run. With faults it goes through a proxy, which is then left in `proxy`."""

        def read(reader, intake):
            report, cursor = reader.collect(self.cursor, intake)
            self.cursor = json.loads(json.dumps(cursor))
            return report

        return self._run(read, faults, at, source)

    def history(self, start, end, *faults):
        return self._run(lambda reader, intake: reader.collect_history(start, end, intake), faults, NOW, None)

    def _run(self, read, faults, at, source):
        self._stored.seek(0)
        self._stored.truncate()
        intake = SourceIntake(self._collection, "personal")
        if faults:
            with FaultyImap(self.server, *faults) as self.proxy:
                report = read(self.reader(at, self.proxy.source()), intake)
        else:
            report = read(self.reader(at, source), intake)
        lines = self._stored.getvalue().split("\n")[:-1]
        return Run(report, [MailEnvelope.model_validate_json(line) for line in lines], dict(intake.counts))
