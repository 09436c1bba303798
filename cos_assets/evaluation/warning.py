"""What an evaluation leaves for the top of the next brief."""

from itertools import groupby

from resources.alerts import raise_alert
from resources.home import Home
from rules.records.base import Notice, sha256
from rules.records.evaluation import Evaluation, Fault


def warn_of(home: Home, evaluation: Evaluation) -> None:
    """One warning for each kind of fault that the operator has not heard of."""
    for code, faults in by_code([fault for fault in evaluation.faults if not fault.told]).items():
        text = f"Self-check: {headline(faults)} {faults[-1].evidence} (see {faults[-1].artefact})"
        key = sha256(" ".join([code, *(fault.key for fault in faults)]))
        raise_alert(home, evaluation.at, Notice(code=f"evaluation_{code}", text=text), key, unless=code)


def by_code(faults: list[Fault]) -> dict[str, list[Fault]]:
    return {code: list(alike) for code, alike in groupby(faults, lambda fault: fault.code)}


def headline(alike: list[Fault]) -> str:
    more = f" There {'is 1' if len(alike) == 2 else f'are {len(alike) - 1:,}'} more like it."
    return alike[-1].text + (more if len(alike) > 1 else "")
