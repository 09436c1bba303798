"""Reaches one source as the collector would, on the collector's terms, and reads nothing."""

from cos_assets.children.collector import reader_for
from cos_assets.children.task import Task
from resources.processes import serve
from rules.records.base import Record
from rules.records.coverage import SourceReport


class Probe(Record):
    task: Task
    source: str


def probe(request: Probe) -> SourceReport:
    return reader_for(request.task, request.source, request.task.settings.sources[request.source]).probe()


if __name__ == "__main__":
    serve(Probe, probe)
