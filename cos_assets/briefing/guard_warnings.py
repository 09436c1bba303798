"""What the brief says when a guard fires."""

from collections.abc import Iterator, Mapping, Sequence

from rules.plain_text import counted
from rules.records.base import Notice
from rules.records.run import Breach, Guard

_RULES_ALONE = "This brief is built from the rules alone."
_TEXTS = {
    Guard.DETERMINISTIC_FLOOR: ("finding", "The verifier found {count} dropped or lowered. " + _RULES_ALONE),
    Guard.CITATION: ("claim", "The verifier found {count} that no source supports. " + _RULES_ALONE),
    Guard.WORK_BOUNDARY: (
        "work message",
        "The work boundary check found {count} in storage, and left that out of this brief.",
    ),
    Guard.IDENTITY_AND_SECRETS: (
        "message",
        "The verifier found a secret or an identity document stored in {count}, and withheld the wording.",
    ),
    Guard.DARK_FEATURES: (
        "model addition",
        "The publisher withheld {count} offered by a feature that is not switched to visible.",
    ),
    Guard.ARTEFACT_EXISTENCE: (
        "stored file",
        "The artefact check found damage in {count}: {first}. For the details, run: cos verify",
    ),
}


def guard_warnings(guards: Mapping[Guard, Sequence[Breach]]) -> Iterator[Notice]:
    for guard, (noun, text) in _TEXTS.items():
        if breaches := guards.get(guard):
            first = f"{breaches[0].subject} {breaches[0].reason}"
            yield Notice(code=guard.value, text=text.format(count=counted(len(breaches), noun), first=first))
