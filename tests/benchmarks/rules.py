"""How long judging takes, in process CPU time. Run: python -m tests.benchmarks.rules"""

import statistics
import time
from functools import partial

from fixtures.labelled import packaged_cases
from resources.rule_packs import email_judge
from rules.records.settings import Settings

SIZE = 5000
PROSE = (
    "We spent the weekend on the coast, where the market was quiet and the bread still warm. "
    "The path by the river has new timber steps, and it climbs to a village with a small library. "
    "Our neighbours found a recipe there that uses the last of the harvest, "
    "so the kitchen has smelled of apples ever since.\n\n"
)
AWKWARD = {
    "one word": "a",
    "triggers": "payment overdue ",
    "denied triggers": "Your bill is not overdue. ",
    "conditions": "if your payment failed, ",
    "dates": "due by 04/08 ",
    "sums": "pay $1,000.00 ",
    "full stops": ". ",
    "lines": "a\n",
    "quotes": "> On 5 May Sam wrote:\n",
    "numbers": "invoice 1234 passport ",
    "addresses": "a@",
    "labels": "Due date\n12 March\n",
    "leaders": "a.....",
    "times": "appointment on 12 March at 9:30 ",
    "reliefs": "the fine was waived, please ",
    "headings": "\n\nTerms\nYour payment may fail",
    "tables": "\nTotal Paid Balance due\n$3.00 $3.00 $0.00",
    "open quotes": 'scammers say "overdue ',
}


def milliseconds(work, repeats=5):
    def once():
        start = time.process_time()
        work()
        return (time.process_time() - start) * 1000

    return min(once() for _ in range(repeats))


def judging(judge, case, text):
    return partial(judge.judge, case.model_copy(update={"text": text}).envelope(), case.sent.date())


def report(label, times):
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{label:44} median {median:.2f} ms, 95th percentile {slow:.2f} ms")


def main():
    cases = [case for case in packaged_cases() if case.lang == "en"][::4]
    start = time.process_time()
    judge, _ = email_judge(Settings())
    cases[0].judged_by(judge)
    print(
        f"Building the judge and judging one English message: {(time.process_time() - start) * 1000:.0f} ms"
    )
    report("Labelled messages as written", [milliseconds(judging(judge, case, case.text)) for case in cases])
    padded = [(case, f"{case.text}\n\n{PROSE * 50}"[:SIZE]) for case in cases]
    report("The same, filled to 5 KB with prose", [milliseconds(judging(judge, *each)) for each in padded])
    ordinary = [each for each in padded if each[0].expect in ("not_act", "note")]
    report("Of those, mail that needs no action", [milliseconds(judging(judge, *each)) for each in ordinary])
    report(
        "5 KB of prose alone",
        [milliseconds(judging(judge, case, (PROSE * 50)[:SIZE])) for case in cases[-50:]],
    )
    joined = [
        (case, "\n\n".join(c.text for c in cases[n : n + 30])[:SIZE]) for n, case in enumerate(cases[:-30:5])
    ]
    report("5 KB of such messages end to end", [milliseconds(judging(judge, *each)) for each in joined])
    contents = [
        (case.model_copy(update={"text": text}).envelope().content, case.sent.date()) for case, text in padded
    ]
    report(
        "Identity test on 5 KB", [milliseconds(partial(judge.identity_digest, *each)) for each in contents]
    )
    for name, unit in AWKWARD.items():
        small, large = (
            milliseconds(judging(judge, cases[0], unit * (size // len(unit))), 1)
            for size in (250_000, 1_000_000)
        )
        print(f"{name:16} 250 KB {small:7.0f} ms, 1 MB {large:7.0f} ms, ratio {large / small:.1f}")


if __name__ == "__main__":
    main()
