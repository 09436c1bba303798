"""Reads one watched page. A stranger wrote it, so this process can open no secret."""

from resources.processes import serve
from resources.tasks.offspring import leaving_nothing
from resources.watches.fetch import Fetcher
from resources.watches.page import PageText, read_page
from rules.records.settings import TaskSettings


def read(watch: TaskSettings) -> PageText:
    with leaving_nothing():
        return read_page(watch, Fetcher())


if __name__ == "__main__":
    serve(TaskSettings, read)
