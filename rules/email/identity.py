"""Recognises mail about the operator's identity documents, and keeps of it only what judging needs."""

import re
from collections.abc import Mapping
from datetime import date

from rules.dates import FoundDate
from rules.email.assessment import LATER_HEARING, Assessment
from rules.email.deadline import earliest
from rules.email.envelope import DateRole, IdentityDigest, MailContent, RoleDate
from rules.email.hearings import is_expiry, later_expiries
from rules.email.pack import Rule
from rules.email.phrases import PhraseFinder, fold
from rules.email.reading import Reading
from rules.records.finding import Kind, Match

_MACHINE_ZONE = re.compile(r"[A-Z0-9<]{28,44}")
_DOCUMENT_NUMBER = re.compile(
    r"(?i)[\s:#.°º(-]{0,4}(?:(?:number|no|nr|n[°ºo]|n[uú]mero|is|ist|lautet|est|es)\b[\s:#.°º]{0,4}){0,2}"
    r"(?:••\d|\[(?!link)\w"
    r"|[a-z]{0,4}[ -]?(?:\d{6}|\d{2,3}(?:[ .-]\d{2,4}){2}(?<![.-](?:19|20)\d\d))"
    r"|(?=(?:[a-z]{0,5}\d){2})[a-z\d]{7})"
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")
_UNSURE, _ASSUMED = "unsure", "date_order_assumed"
_MOST_DATES = 12
_LISTS = ("identity_document", "identity_file", "identity_number", "immigration", "other_sense")


class IdentityScreen:
    """The cheap first test, which nearly all mail fails."""

    def __init__(self, languages: Mapping[str, Mapping[str, list[str]]]) -> None:
        self._finder = PhraseFinder([{name: lists[name] for name in _LISTS} for lists in languages.values()])

    def signals(self, content: MailContent) -> list[str] | None:
        """Signs that settle it, or [] if the text needs reading, or None if it is not identity mail."""
        text = f"{content.subject}\n{content.text}"
        attached = any(self._names_document(each.filename) for each in content.attachment_references)
        signals = ["document_attached"] if attached else []
        if "<<" in text and any(
            "<<" in zone and zone.count("<") < len(zone) - 7 for zone in _MACHINE_ZONE.findall(text)
        ):
            signals.append("machine_readable_zone")
        hits = self._finder.find(fold(text))
        if any("identity_number" in names and _DOCUMENT_NUMBER.match(text, end) for _, end, names in hits):
            signals.append("document_number")
        mentioned = any("identity_document" in names or "immigration" in names for _, _, names in hits)
        return signals if signals or mentioned else None

    def _names_document(self, filename: str) -> bool:
        spellings = fold(f"{filename[:200]}, {_CAMEL.sub(' ', filename[:200])}")
        return not self._finder.names(spellings).isdisjoint(("identity_file", "identity_document"))


def is_own_matter(assessment: Assessment) -> bool:
    """A doubtful match counts too, unless the mail is chat or was written for everyone."""
    dismissed = assessment.unsure and assessment.impersonal
    return not dismissed and any(rule.is_identity for rule in assessment.rules)


def digest(assessment: Assessment, reading: Reading, signals: list[str], sent_on: date) -> IdentityDigest:
    due, happens = assessment.due, assessment.happens
    dates = []
    if due:
        dates.append(_kept("expiry" if is_expiry(reading, due) else "deadline", due))
    if happens:
        dates.append(_kept("appointment", happens))
    if hearing := assessment.hearing if assessment.fixed_hearing else None:
        dates.append(_kept("hearing", hearing))
    # No day before the message is kept without a role, so a birth date goes however it is labelled.
    others = [
        day for day in reading.all_dates if day not in (due, happens, hearing) and earliest(day) >= sent_on
    ]
    expiries = set(later_expiries(reading, due))
    for day in (day for day in others if not reading.before("birth", day.start, 4)):
        dates.append(_kept("expiry" if day in expiries else "other", day))
    codes = [*signals, *(rule.id for rule in assessment.rules)]
    codes += [assessment.about] * bool(assessment.about)
    codes += [_UNSURE] * assessment.unsure + [_ASSUMED] * bool(due and due.assumption)
    return IdentityDigest(
        signals=tuple(codes),
        dates=tuple(dates[:_MOST_DATES]),
        amount=assessment.amount,
        currency=assessment.currency,
    )


def from_digest(kept: IdentityDigest, rules: Mapping[str, Rule]) -> Assessment:
    matched = [rules[code] for code in kept.signals if code in rules]
    if not matched or matched[0].kind is Kind.NOTE:
        matched.insert(0, rules["general.identity"])
    assumption = "Its date was read in the assumed day and month order." if _ASSUMED in kept.signals else ""
    days = {day.role: _restored(day, assumption) for day in kept.dates}
    return Assessment(
        rules=tuple(matched),
        unsure=_UNSURE in kept.signals,
        about=next((code for code in kept.signals if code in matched[0].titles), ""),
        evidence=tuple(Match(rule_id=rule.id) for rule in matched),
        due=days.get("deadline") or days.get("expiry"),
        happens=days.get("appointment"),
        expiry=days.get("expiry") if "deadline" in days else None,
        hearing=days.get("hearing"),
        fixed_hearing=Match(rule_id=LATER_HEARING) if "hearing" in days else None,
        amount=kept.amount,
        currency=kept.currency,
        automatic=matched[0].automatic,
    )


def _kept(role: DateRole, day: FoundDate) -> RoleDate:
    return RoleDate(role=role, date=day.date, candidates=tuple(day.candidates))


def _restored(day: RoleDate, assumption: str) -> FoundDate:
    text = " or ".join(map(str, [day.date] if day.date else day.candidates))
    return FoundDate(text, 0, 0, day.date, day.candidates, assumption)
