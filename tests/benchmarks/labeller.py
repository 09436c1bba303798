"""What the embedded labeller adds to the rules on the labelled cases, and what it costs in false alarms.

Run: python -m tests.benchmarks.labeller FOLDER, where FOLDER is what `cos fetch-labeller` filled.
"""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from fixtures.labelled import packaged_cases
from resources.language_packs import claim_words, date_reader
from resources.models.embedded import EmbeddedLabeller
from resources.rule_packs import email_judge
from rules.enrichment.claims import ClaimChecker
from rules.enrichment.model_input import mail_input
from rules.enrichment.tasks import EMBEDDED, tasks_for
from rules.records.base import Visibility
from rules.records.candidate import Feature
from rules.records.settings import Settings

ROWS = (
    "missed by the rules, raised",
    "harmless notes, raised (false alarms)",
    "notes that may go either way, raised",
    "English mail that matters, labelled without the rules",
)


def row_of(case, finding):
    matters = case.expect in ("act", "visible", "review")
    if finding.visibility is not Visibility.NOTE:
        return ROWS[3] if matters and case.lang == "en" else None
    if not tasks_for(finding, {Feature.LABELS: EMBEDDED}):
        return None
    return ROWS[0] if matters else ROWS[1] if case.expect == "note" else ROWS[2]


def main(folder):
    settings = Settings()
    judge, _ = email_judge(settings)
    checker = ClaimChecker(claim_words(), date_reader(), None)
    began = time.process_time()
    labeller = EmbeddedLabeller(folder)
    print(f"loading: {time.process_time() - began:.2f} s of CPU")
    raised, totals, seconds = defaultdict(Counter), defaultdict(Counter), 0.0
    for case in packaged_cases():
        row, shown = row_of(case, case.judged_by(judge)), mail_input(case.envelope(), settings)
        if row and shown:
            began = time.process_time()
            additions = labeller.additions(shown, case.sent)
            seconds += time.process_time() - began
            group = case.id.rpartition("-")[0]
            totals[row][group] += 1
            raised[row][group] += any(checker.fault(each, shown) is None for each in additions)
    for row in ROWS:
        groups = ", ".join(f"{group} {raised[row][group]}/{count}" for group, count in totals[row].items())
        print(f"{row}: {raised[row].total()} of {totals[row].total()} ({groups})")
    print(f"{seconds / sum(each.total() for each in totals.values()) * 1000:.0f} ms of CPU a message")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
