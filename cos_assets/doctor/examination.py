"""Every check, in the order that it is shown."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from cos_assets.doctor import keeping, protections, setup, stored
from cos_assets.doctor.checkup import Checkup, Diagnosis, problem
from resources.config import load_config
from resources.home import Home
from resources.processes import Failure

CHECKS: dict[str, Callable[[Checkup], Iterable[Diagnosis]]] = {
    "confinement": protections.confinement,
    "no-send": protections.sending,
    "config": setup.config,
    "rules": setup.rule_packs,
    "credentials": setup.credentials,
    "clock": keeping.clock,
    "disk": keeping.disk,
    "daemon": keeping.daemon,
    "publication": keeping.last_brief,
    "artefacts": stored.artefacts,
    "model": stored.model,
    "backup": keeping.backup,
    "updates": keeping.updates,
}


def examine(home: Home, at: datetime) -> Iterator[tuple[str, Diagnosis]]:
    checkup = Checkup(home, load_config(home), at)
    for name, check in CHECKS.items():
        try:
            for diagnosis in check(checkup):
                yield name, diagnosis
        except Exception as error:  # the doctor is called when things are broken
            fix = "Mend what else is named here, then run: cos verify"
            yield name, problem(f"This could not be checked: {Failure.of(error).cause}.", fix)
