"""What a weekly or monthly evaluation leaves in the inbox and the review queue."""

from resources.home import Home
from resources.inbox import Inbox
from resources.proposals import Proposals
from rules.inbox import gist
from rules.proposals import ProposalKind, Suggestion
from rules.records.base import Notice
from rules.records.evaluation import Evaluation, Period
from rules.records.inbox import EntryKind


def deliver(home: Home, evaluation: Evaluation) -> None:
    """A daily one leaves no digest: its faults are alerts, and "all is well" every day would be noise."""
    if evaluation.period is Period.DAILY:
        return
    period, at = evaluation.period, evaluation.at
    verdict = "found nothing wrong" if evaluation.healthy else "found faults"
    notice = Notice(code=f"{period}_digest", text=f"The {period} self-evaluation {verdict}.")
    details = [*evaluation.summary, f"The report is in {evaluation.artefact}"]
    Inbox(home).deliver(at, EntryKind.DIGEST, notice, details)
    queue = Proposals(home)
    for each in evaluation.proposals:
        suggestion = Suggestion(
            kind=ProposalKind.RULE if "config/rules" in each.text else ProposalKind.SETTING,
            title=each.text,
            command=each.command,
            key=f"evaluation {gist(each.text)} {each.command}",
        )
        queue.submit(suggestion, at, "evaluation")
    queue.scan(at)
