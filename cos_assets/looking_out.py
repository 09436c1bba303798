"""Starting the peeker as the collector is started, so that no password ever reaches Dagster's process."""

from datetime import datetime

from cos_assets.domains.email import EMAIL
from cos_assets.privileges import confinement_of
from cos_assets.stages import WORKERS, new_task
from resources.home import Home
from resources.processes import Failure, ask_child
from rules.contacts.lookout import TRIGGER, Lookout
from rules.records.run import Run, Stage

_SECONDS = 50  # Dagster gives a sensor a minute


def look_out(home: Home, before: Lookout, at: datetime) -> Lookout | Failure:
    from cos_assets.children.peeker import Peek  # it brings the IMAP reader, which a run leaves to its child

    task = new_task(home, Run(run_id="peek", at=at, trigger=TRIGGER)).model_copy(
        update={"domain": EMAIL.name}
    )
    terms = confinement_of(Stage.SOURCE, home, task.settings, EMAIL.sources(task.settings))
    request = Peek(task=task, before=before)
    return ask_child(Peek.__module__, request, Lookout, _SECONDS, WORKERS[Stage.SOURCE].inherits, terms)
