"""How well the rules judge labelled mail. Run: python -m tests.benchmarks.accuracy [CASES.jsonl...]

With no file, each fitted set is judged by a scorer that was fitted to the other cases.
"""

import sys
from collections import Counter
from pathlib import Path

from fixtures.fit_scorer import fit
from fixtures.labelled import fitted_cases, read_cases, score
from resources.language_packs import date_reader
from resources.rule_packs import email_judge
from rules.email.judge import EmailJudge
from rules.records.settings import Settings


def left_out_in_turn(judge):
    cases = fitted_cases()
    for name in sorted({case.id.partition("-")[0] for case in cases if case.id[1].isdigit()}):
        scorer = fit(judge, [case for case in cases if not case.id.startswith(f"{name}-")])
        pack = judge.pack.model_copy(update={"scorer": scorer})
        refitted = EmailJudge(pack, judge._vocabulary, date_reader(), Settings(), judge.hash)
        yield refitted, [case for case in cases if case.id.startswith(f"{name}-")]


def main(paths):
    judge, _ = email_judge(Settings())
    given = [(judge, read_cases(Path(path).read_text(encoding="utf-8"))) for path in paths]
    right, total = Counter(), Counter()
    for each, cases in given or left_out_in_turn(judge):
        for name, tally in vars(score(each, cases)).items():
            right[name] += tally.right
            total[name] += tally.total
        harmless = [case for case in cases if case.expect == "not_act"]
        right["not_act_as_note"] += sum(case.judged_by(each).visibility == "note" for case in harmless)
        total["not_act_as_note"] += len(harmless)
    for name, count in (+total).items():
        print(f"{name:16} {right[name]:4} of {count:4}  {right[name] / count:.1%}")


if __name__ == "__main__":
    main(sys.argv[1:])
