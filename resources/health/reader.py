"""The source of kind "health": CSV files and Apple Health exports, as one value a day for each measure."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from resources.config import typed_text
from resources.file_source import FileSource
from resources.health.apple import MOST_BYTES, is_apple_export, read_apple_xml, read_apple_zip
from resources.health.table import read_table
from rules.email.boundary import mentions_work
from rules.email.redaction import first_secret
from rules.errors import InputError
from rules.health.measurements import DailyValue, HealthEnvelope
from rules.health.survey import HEALTH
from rules.plain_text import counted, megabytes, one_line
from rules.records.base import Notice, sha256
from rules.records.coverage import Outcome
from rules.records.settings import DateOrder

MOST_CSV_BYTES = 20_000_000


class Measurements(NamedTuple):
    values: list[DailyValue]
    remark: str = ""  # on cells that were left out


def read_measurements(path: Path, order: DateOrder | None) -> Measurements:
    """The file's name plays no part. An error's text completes "it was not read: …"."""
    with path.open("rb") as file:
        head = file.read(4096)
        if head.startswith(b"PK"):
            return Measurements(list(read_apple_zip(path)))
        file.seek(0)
        if is_apple_export(head):
            return Measurements(list(read_apple_xml(file)))
        data = file.read(MOST_CSV_BYTES + 1)
    if len(data) > MOST_CSV_BYTES:
        raise InputError(f"it is over {megabytes(MOST_CSV_BYTES)}, and no Apple Health export. Split it up")
    days, left_out = read_table(typed_text(data).replace("\0", ""), order)
    remark = (
        f"Left out, with no number or no name: {counted(len(left_out), 'cell')}, the first at {left_out[0]}."
        if left_out
        else ""
    )
    return Measurements(list(days), remark)


class MeasurementReader(FileSource):
    suffixes = (".csv", ".tsv", ".txt", ".xml", ".zip")
    what = "a table of measurements or an Apple Health export"
    most_bytes = MOST_BYTES

    def reading(self) -> str:
        return self._order or ""

    def envelopes(self, path: Path, digest: str) -> Iterator[HealthEnvelope | Outcome]:
        # An unpacked export repeats itself as CDA, and holds raw traces.
        if path.name == "export_cda.xml" or path.parent.name == "electrocardiograms":
            return
        values, remark = read_measurements(path, self._order)
        if remark:
            text = f'"{one_line(path.name, 80)}" in {self.job.name} was read. {remark}'
            self.warnings.append(Notice(code="cells_left_out", text=text))

        @cache
        def is_barred(words: str) -> bool:
            return mentions_work(words, self.job.settings.work) or bool(first_secret(words))

        for value in values:
            yield Outcome.WORK if is_barred(f"{value.measure} {value.unit}") else self._envelope(value)

    def _envelope(self, value: DailyValue) -> HealthEnvelope:
        digest = sha256(value.model_dump_json())
        return HealthEnvelope(
            source_id=f"{HEALTH}:{value.day}:{digest[:16]}",
            provider=HEALTH,
            source_time=None,
            sensitivity=(HEALTH,),
            measured=value,
            **self.job.provenance(digest),
        )

    @property
    def _order(self) -> DateOrder | None:
        return self.job.source.date_order or self.job.settings.date_order
