"""New mail that needs nothing, grouped by sender so that none of it vanishes into a count."""

from rules.records.base import Record


class SenderNotes(Record):
    sender: str
    name: str
    subjects: tuple[str, ...]  # one for each message
    grouped: bool = False  # a public sender, who shares a line of the brief
