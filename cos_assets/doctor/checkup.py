"""What the doctor looks at, and what it can say."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from resources.config import Config
from resources.home import Home
from rules.records.base import Record
from rules.records.settings import Settings


class Status(StrEnum):
    OK = "ok"
    ADVICE = "advice"  # briefs are sound, and something would make them safer
    PROBLEM = "problem"


class Diagnosis(Record):
    status: Status
    text: str
    fix: str = ""  # empty if the text, which a brief may carry too, ends with its own


def ok(text: str) -> Diagnosis:
    return Diagnosis(status=Status.OK, text=text)


def advice(text: str, fix: str = "") -> Diagnosis:
    return Diagnosis(status=Status.ADVICE, text=text, fix=fix)


def problem(text: str, fix: str = "") -> Diagnosis:
    return Diagnosis(status=Status.PROBLEM, text=text, fix=fix)


@dataclass(frozen=True)
class Checkup:
    home: Home
    config: Config
    at: datetime

    @property
    def settings(self) -> Settings:
        return self.config.settings

    def local(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.settings.zone):%Y-%m-%d %H:%M}"
