"""The closed set of labels, and the item that a label makes of a note."""

from datetime import date
from enum import StrEnum

from rules.plain_text import one_line
from rules.records.base import Visibility
from rules.records.finding import Finding, Kind, Match

NOTHING = "nothing"
SECOND_LOOK = "model.second-look"
SECOND_LOOK_PURPOSE = "No rule: a model read this sentence as asking something of you. It is inference."


class Label(StrEnum):
    PAYMENT = "payment"
    DEADLINE = "deadline"
    APPOINTMENT = "appointment"
    REPLY = "reply"
    PROBLEM = "problem"


# The brief shows these words of ours, so a label carries none of the model's.
MEANINGS: dict[str, str] = {
    Label.PAYMENT: "may ask for a payment",
    Label.DEADLINE: "may set a deadline",
    Label.APPOINTMENT: "may be about an appointment",
    Label.REPLY: "may be waiting for a reply",
    Label.PROBLEM: "may report a problem",
}


def can_be_raised(finding: Finding) -> bool:
    """A note, or mail that is listed only for its attachment."""
    return finding.visibility is Visibility.NOTE or finding.kind is Kind.ATTACHMENT


def raised(note: Finding, label: Label, quote: str, day: date | None) -> Finding:
    """A finding of its own beside the rules' note, which stays as it is.

    It is review and never act, since whoever wrote the mail may have steered the model. It leaves by
    itself, like any event, though not before `day`.
    """
    citation = note.source_citation
    who = one_line(citation.sender_name or citation.sender, 60)
    return Finding(
        finding_id=f"{note.finding_id}+model",
        source_id=note.source_id,
        domain=note.domain,
        rule_id=SECOND_LOOK,
        rule_version=note.rule_version,
        observed_at=note.observed_at,
        visibility=Visibility.REVIEW,
        reason_codes=("model_inference", f"model_{label}"),
        matched_evidence=(Match(rule_id=SECOND_LOOK, sentence=quote),),
        source_citation=citation,
        content_hash=note.content_hash,
        kind=Kind.EVENT,
        title=f"{who}: {MEANINGS[label]} (model inference)",
        remarks=(f'The rules found nothing here. The model points to: "{one_line(quote, 240)}"',),
        happens_on=day,
        inferred=True,
    )
