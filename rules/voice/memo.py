"""What is stored of a memo. Its work talk and its secrets are gone before any of these is made."""

from pydantic import AwareDatetime, Field

from rules.records.base import Record
from rules.records.envelope import Citation, Envelope

VOICE = "voice"  # the domain, its kind of source, and its kind of drop
TRANSCRIPTION_JOB = "transcription"


class Passage(Record):
    """About one clause, in the words that were heard or typed."""

    text: str
    second: int | None = None  # where it starts in the audio
    line: int | None = None  # or in the text
    unsure: tuple[str, ...] = ()  # the spans of `text` that the speech model doubted
    repeated: bool = False  # an earlier version of the same file had it

    @property
    def place(self) -> str:
        if self.second is None:
            return f"line {self.line}"
        minutes, seconds = divmod(self.second, 60)
        hours, minutes = divmod(minutes, 60)
        return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"

    @property
    def marked(self) -> str:
        text, position = self.text, 0
        for span in self.unsure:
            if (start := text.find(span, position)) >= 0:
                text = f"{text[:start]}[{span}?]{text[start + len(span) :]}"
                position = start + len(span) + 3
        return text


class Transcript(Record):
    schema_name: str = Field("transcript/v1", alias="schema")
    passages: tuple[Passage, ...] = ()
    work_passages: int = 0  # left out
    seconds: float | None = None  # the audio's length; None for a text
    model: str = ""
    recorded_at: AwareDatetime | None = None  # by the audio's own metadata
    fault: str = ""  # why there is none, in our own words
    attempts: int = 0  # that ended in a fault which may pass


class Memo(Record):
    name: str  # of its file
    recorded_at: AwareDatetime  # in the operator's zone
    dated_by: str  # what said so
    transcript: Transcript

    def cite(self, passage: Passage) -> str:
        return f"{self.name}{',' if passage.second is None else ' at'} {passage.place}"


class MemoEnvelope(Envelope):
    content: Memo

    @property
    def memo_id(self) -> str:
        return self.source_id.removeprefix(f"{VOICE}:")[:8]

    def quotable(self) -> str:
        return "\n".join(passage.text for passage in self.content.transcript.passages)

    def citation(self) -> Citation:
        return Citation(
            source_id=self.source_id,
            subject=self.content.name,
            sender="",
            sender_name="your memo",
            received_at=self.content.recorded_at,
            account=self.account_alias,
            folder=self.content.name,
        )
