"""A watch: a change in a page's text is an item."""

from cos_assets.tasks.outing import Outing
from resources.processes import Failure, ask_child
from resources.watches.page import PageText
from rules.plain_text import counted
from rules.records.base import sha256
from rules.tasks.addresses import target_of
from rules.tasks.records import Ending, Tick
from rules.tasks.wording import changes

_CHILD_SECONDS = 90  # the fetch has its own limit; this is for a browser or a parser that hangs


def run_watch(outing: Outing) -> Tick:
    page = fetch_page(outing)
    if isinstance(page, Failure):
        tick = outing.tick(Ending.FAILED, f"{page.cause[:1].upper()}{page.cause[1:]}.")
        return tick.model_copy(update={"code": page.code})
    task, before = outing.task, outing.state
    page_of = sha256(f"{task.url} {task.select} {task.browser}")
    if before.page_of != page_of:
        tick = outing.tick(
            Ending.SILENT, f"Read {counted(len(page.lines), 'line')}, to compare with next time."
        )
    elif changed := changes(before.page, page.lines):
        tick = outing.report(target_of(task.url).host, changed)
    else:
        tick = outing.tick(Ending.SILENT, "The page has not changed.")
    outing.remember(page_of=page_of, page=page.lines)
    return tick


def fetch_page(outing: Outing) -> PageText | Failure:
    return ask_child(
        "cos_assets.children.page_reader",
        outing.task,
        PageText,
        _CHILD_SECONDS,
        confinement=outing.without_secrets(),
    )
