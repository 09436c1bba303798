"""Apple Health's export.xml, streamed. It can be gigabytes."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import IO
from xml.parsers import expat

from resources.health.daily import Days
from rules.errors import InputError
from rules.plain_text import megabytes

MOST_BYTES = 20_000_000_000  # unpacked
_BLOCK = 1 << 20
_LONGEST_TAG = 8 * _BLOCK
_DEEPEST = 100  # an export has four levels, and the parser keeps each one that is open
_ROOT = "<HealthData"
_AGAIN = "Export it again from the Health app"
_SLEEP = "HKCategoryTypeIdentifierSleepAnalysis"
_MEASURES = {
    f"HKQuantityTypeIdentifier{kind}": name
    for kind, name in {
        "BodyMass": "weight",
        "BodyFatPercentage": "body fat",
        "BloodPressureSystolic": "systolic",
        "BloodPressureDiastolic": "diastolic",
        "BloodGlucose": "glucose",
        "BodyTemperature": "temperature",
        "HeartRate": "heart rate",
        "RestingHeartRate": "resting heart rate",
        "OxygenSaturation": "oxygen saturation",
        "StepCount": "steps",
    }.items()
}
_NOTE = re.compile(r"<[^>]*>")  # as in mmol<180.1558800000541>/L


def is_apple_export(head: bytes) -> bool:
    return b"HealthData" in head.replace(b"\0", b"")


def read_apple_zip(path: Path) -> Days:
    """The file's name is translated with the phone, so it is known by its content."""
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if not member.filename.lower().endswith(".xml"):
                    continue
                if member.file_size > MOST_BYTES:
                    raise InputError(
                        f"it unpacks to over {megabytes(MOST_BYTES)}, which is more than cos reads"
                    )
                with archive.open(member) as file:
                    if is_apple_export(file.read(4096)):
                        file.seek(0)
                        return read_apple_xml(file)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(f"the zip is damaged, unfinished or locked. {_AGAIN}") from None
    raise InputError("the zip holds no Apple Health export. Unpack it, if it holds CSV files")


def read_apple_xml(file: IO[bytes]) -> Days:
    records = _Records()
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = records.start, records.end
    try:
        for number, block in enumerate(_from_the_root(file), 1):
            parser.Parse(block)
            if number * _BLOCK - _LONGEST_TAG > parser.CurrentByteIndex:
                raise InputError(f"it holds a record of over {megabytes(_LONGEST_TAG)}. {_AGAIN}")
        parser.Parse("", True)
    except expat.ExpatError:
        raise InputError(f"its XML is damaged or cut short. {_AGAIN}") from None
    return records.days


def _from_the_root(file: IO[bytes]) -> Iterator[str]:
    """Some versions of iOS write a broken DTD, and vertical tabs. With no DTD, no entity can be expanded."""
    encoding = "utf-16" if file.read(2) in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors="replace")
    block = "".join(text.read(_BLOCK).partition(_ROOT)[1:])
    while block:
        yield block.replace("\v", " ")
        block = text.read(_BLOCK)


class _Records:
    def __init__(self) -> None:
        self.days, self._depth = Days(), 0

    def start(self, name: str, record: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise InputError(f"its XML is nested over {_DEEPEST} deep. {_AGAIN}")
        # A blood pressure stands twice: by itself, and inside its Correlation.
        if name != "Record" or self._depth != 2:
            return
        try:
            self._take(record)
        except (KeyError, ValueError, ArithmeticError):
            raise InputError(f"one of its records has no readable date or value. {_AGAIN}") from None

    def end(self, _name: str) -> None:
        self._depth -= 1

    def _take(self, record: dict[str, str]) -> None:
        kind, device = record.get("type", ""), record.get("sourceName", "")
        if measure := _MEASURES.get(kind):
            unit, value = _NOTE.sub("", record.get("unit", "")), Decimal(record["value"])
            if not abs(value) < 10**9:
                raise ValueError
            value *= 100 if unit == "%" else 1  # written as a fraction
            self.days.add(date.fromisoformat(record["startDate"][:10]), measure, unit, value, device)
        elif kind == _SLEEP and "Asleep" in record.get("value", ""):
            start, end = (
                datetime.strptime(record[key], "%Y-%m-%d %H:%M:%S %z") for key in ("startDate", "endDate")
            )
            # A night belongs to the morning that ends it, also the part before midnight.
            morning = date.fromordinal(end.toordinal() + (end.hour >= 18))
            self.days.add(morning, "sleep", "h", Decimal(int((end - start).total_seconds())) / 3600, device)
