"""How well the rules judge labelled mail. Run: python -m tests.benchmarks.accuracy [CASES.jsonl...]

With no file, each fifth of the corpus is judged by a scorer that was fitted to all the other cases.
"""

import sys
from collections import Counter
from pathlib import Path

from fixtures.fit_scorer import examples, fitted_to
from fixtures.labelled import corpus, fitted_cases, read_cases, score
from resources.language_packs import date_reader
from resources.rule_packs import email_judge
from rules.email.judge import EmailJudge
from rules.records.settings import Settings

FOLDS = 5
FULL_LENGTH = 1500  # characters


def left_out_in_turn(judge):
    cases = corpus()
    seen = examples(judge, fitted_cases() + cases)
    for fold in range(FOLDS):
        left_out = {case.id for case in cases[fold::FOLDS]}
        scorer = fitted_to([each for each in seen if each.case.id not in left_out], judge.pack)
        pack = judge.pack.model_copy(update={"scorer": scorer})
        yield EmailJudge(pack, judge._vocabulary, date_reader(), Settings(), judge.hash), cases[fold::FOLDS]


def report(label, rounds):
    right, total = Counter(), Counter()
    for judge, cases in rounds:
        for name, tally in vars(score(judge, cases)).items():
            right[name] += tally.right
            total[name] += tally.total
        harmless = [case for case in cases if case.expect == "not_act"]
        right["not_act_as_note"] += sum(case.judged_by(judge).visibility == "note" for case in harmless)
        total["not_act_as_note"] += len(harmless)
    print(label)
    for name, count in (+total).items():
        print(f"  {name:16} {right[name]:4} of {count:4}  {right[name] / count:.1%}")


def main(paths):
    judge, _ = email_judge(Settings())
    cases = [case for path in paths for case in read_cases(Path(path).read_text(encoding="utf-8"))]
    report("All", [(judge, cases)] if paths else left_out_in_turn(judge))
    if any(case.hard for case in cases):
        for label, hard in (("Ordinary", False), ("Hard", True)):
            report(label, [(judge, [case for case in cases if case.hard is hard])])
    if long := [case for case in cases if len(case.text) >= FULL_LENGTH]:
        report("Full length", [(judge, long)])


if __name__ == "__main__":
    main(sys.argv[1:])
