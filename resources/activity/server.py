"""Frames from an ActivityWatch server on this machine. It is only ever sent GET."""

import json
from contextlib import closing
from datetime import datetime, timedelta
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from resources.activity.gate import Gate, store
from resources.sources import Assignment, Cursor, Intake
from rules.activity.activitywatch import PRESENCE, TABS, WINDOWS, Bucket, Watched
from rules.activity.frames import DAY, HOUR, to_instant, to_millis
from rules.activity.records import ACTIVITY
from rules.errors import CosError, InputError
from rules.records.base import Notice
from rules.records.coverage import Proof, SourceReport, Tally
from rules.records.settings import Source

_PORT = 5600
_SECONDS = 120
_MOST_BYTES = 500_000_000
_SETTLING = timedelta(minutes=4)  # it finds out only after three minutes that the operator had gone away


def server_source(address: str) -> Source:
    """From an address such as http://localhost:5600."""
    try:
        parts = urlsplit(address.strip())
        if parts.scheme == "http" and not parts.username:
            _loopback(parts.hostname or "")
            return Source(kind=ACTIVITY, host=parts.hostname or "", port=parts.port or _PORT)
    except ValueError:
        pass
    raise InputError(f"Write the address of ActivityWatch as http://localhost:{_PORT}. Nothing was changed.")


def _loopback(host: str) -> str:
    """No name is looked up, so none can lead elsewhere."""
    try:
        address = ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        address = None
    if not (address and address.is_loopback):
        raise InputError(
            "ActivityWatch is read at localhost only. From another machine, copy its export to a folder.",
            "not_loopback",
        )
    return str(address)


class ActivityWatchServer:
    def __init__(self, assignment: Assignment) -> None:
        self._job = assignment

    def describe_capabilities(self) -> dict[str, bool]:
        return {"read_only": True, "history": False}

    def probe(self) -> SourceReport:
        try:
            self._get("info", dict)
        except CosError as error:
            return self._failed(error)
        return SourceReport(source=self._job.name, probe=self._address)

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        end = self._job.at - _SETTLING
        # A day is read again, as events grow and come late. An hour that has not changed is not stored twice.
        start = (min(cursor["through"], to_millis(end)) - DAY) // HOUR * HOUR if cursor else 0
        span = urlencode({"start": to_instant(max(start - HOUR, 0)).isoformat(), "end": end.isoformat()})
        try:
            buckets, counted = self._buckets(span)
        except CosError as error:
            return self._failed(error), None
        gate = Gate(self._job.home, self._job.settings)
        shots = (
            shot for each in Watched(buckets).captures(gate.privacy.bars) for shot in gate.admitted(each)
        )
        through = to_millis(end)
        settled = [
            shot._replace(until=min(shot.until, through)) for shot in shots if start <= shot.at < through
        ]
        store(settled, self._job, intake)
        proof = Proof(
            place="its buckets",
            first=Tally(method="reading the events", count=sum(len(bucket["events"]) for bucket in buckets)),
            second=Tally(method="the server's own count", count=counted),
        )
        return SourceReport(source=self._job.name, probe=self._address, proofs=(proof,)), {"through": through}

    def collect_history(self, start: datetime, end: datetime, intake: Intake) -> SourceReport:
        """The first live run reads all that the server has."""
        return self.probe()

    @property
    def _address(self) -> str:
        return f"{self._job.source.host}:{self._job.source.port}"

    def _buckets(self, span: str) -> tuple[list[Bucket], int]:
        buckets, counted = [], 0
        for name, bucket in self._get("buckets/", dict).items():
            if isinstance(bucket, dict) and bucket.get("type") in (WINDOWS, TABS, PRESENCE):
                events = f"buckets/{quote(name, safe='')}/events"
                buckets.append(bucket | {"id": name, "events": self._get(f"{events}?{span}", list)})
                counted += self._get(f"{events}/count?{span}", int)
        return buckets, counted

    def _get(self, route: str, shape: type) -> Any:
        """Neither a proxy nor a redirect is followed."""
        source = self._job.source
        try:
            with closing(HTTPConnection(_loopback(source.host), source.port, timeout=_SECONDS)) as connection:
                connection.request("GET", f"/api/0/{route}")
                reply = connection.getresponse()
                answer = json.loads(reply.read(_MOST_BYTES)) if reply.status == 200 else None
        except OSError:
            raise CosError(
                f"nothing answers at {self._address}. Start ActivityWatch.", "source_down"
            ) from None
        except (HTTPException, ValueError, RecursionError):
            answer = None
        if not isinstance(answer, shape):
            raise CosError(
                f"{self._address} did not answer as ActivityWatch does. Check the port.", "source_failed"
            )
        return answer

    def _failed(self, error: CosError) -> SourceReport:
        problem = Notice(code=error.code, text=f'"{self._job.name}" was not read: {error}')
        return SourceReport(source=self._job.name, problems=(problem,))
