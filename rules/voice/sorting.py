"""What sort of thing one clause says."""

import re
from enum import StrEnum
from typing import NamedTuple

from rules.voice import phrases as p


class Sort(StrEnum):
    TASK = "task"
    PROMISE = "promise"
    APPOINTMENT = "appointment"
    DEADLINE = "deadline"  # something expires or falls due
    FACT = "fact"
    DECISION = "decision"
    QUESTION = "question"
    SAVED = "saved"
    REFLECTION = "reflection"
    QUOTED = "quoted"
    NEGATED = "negated"
    HYPOTHETICAL = "hypothetical"
    DONE = "done"
    REMARK = "remark"

    @property
    def raises(self) -> bool:
        return self in (Sort.TASK, Sort.PROMISE, Sort.APPOINTMENT, Sort.DEADLINE)


class Sorted(NamedTuple):
    sort: Sort
    cue: str = ""  # the words before the thing to do, which a title leaves out


def _words(listed: str) -> re.Pattern[str]:
    return p.pattern(rf"(?<!\w){p.any_of(listed)}(?!\w)")


def _own(phrases: str) -> re.Pattern[str]:
    """With "I" or "we", or with no subject at all: "Tom promised" is not the speaker's promise."""
    return p.pattern(rf"(?:^|\b(?=(?:i|we|it|today)\b)){phrases}(?!\w)")


_REACH = 14  # words
_LEAD = p.pattern(rf"(?:\W*(?:{p.FILLER}|{p.NOTED}|\[ \])(?![\w'’-]))*[\s,.:;…—–-]*")
_WHEN = rf"(?:{p.WHEN},? )?"
_DUTY = p.pattern(
    rf"(?:\b{p.OBLIGED}|\b(?!to.?do|reminder){p.REMINDER}|^{p.REMINDER}|\b{p.ASKED_OF_ME}"
    rf"|^{_WHEN}{p.BARE_MUST}(?! i\b| we\b))(?![\w'’])[ :,]*{p.ADVERBS}(?:remember to |make sure (?:to|i) )?"
)
# "Water bill is due" and "Phone died" only look like commands.
_COMMAND = p.pattern(
    rf"{_WHEN}(?:please )?(?:go (?:and |to )?)?{p.VERB} (?!(?:from|of|it easy|me|you|sense|club|died)\b)"
    rf"(?:(?=(?:the|my|an?|that|if|whether)\b)|(?!(?:\w+ )?(?:{p.STATE}|due|went|came|had)\b))"
)
_TERSE = p.pattern(
    rf"(?:bins?|rubbish|trash|recycling) out\b|(?!.*\b(?:i|we|he|she|they|it|will|be|{p.STATE})\b)"
    rf"(?:\S+ ){{1,5}}(?:by|before) (?:{p.WHEN}|the|\d)"
)
_INTENT = p.pattern(rf"\b{p.INTENDS} {p.ADVERBS}(?={p.VERB}\b)")
_VERB, _ERRAND = p.pattern(rf"{p.VERB}\b"), p.pattern(rf"{p.ERRAND}\b")
_TO_SOMEONE = re.compile(
    r"\b(?:you|him|her|them|[Mm]um|[Mm]om|[Dd]ad)\b|^\w+ (?:.* to )?(?!\w+day)[A-Z][a-z]"
)
_NOT_GOODS = r"(?:to|an?|it)\b|sleep|rest|time|help|th[aeio]|you|him|her"
_OUTSTANDING = _words(rf"""needs? (?:to be \w+(?:ed|id|nt|ne)|\w+ing),
    ha(?:s|ve) to be (?:\w+ed|paid|sent|in|back), (?:i|we) still (?:haven't|have not) {p.DONE},
    (?:i|we) (?:haven't|have not) {p.DONE}\b.*\byet, (?:i|we) (?:forgot|keep forgetting) to {p.ERRAND},
    (?:i|we) (?:haven't|have not) (?:paid|renewed|lodged|submitted) (?:the|my|our),
    needs an? new,
    (?:we're|we are|i'm) (?:(?:nearly )?out of|running (?:low on|out of)) (?!time|the|energy)\w+,
    ^(?:(?:we|i) )?need (?:some |more |new )?(?!{_NOT_GOODS})\w+""")
# These are something to do only with a day.
_WANTED_BY = _words(rf"""(?:i|we)(?: have|'ve got| have got| only have) (?:until|till),
    needs? .*\b(?:by|before),
    ^(?:the )?(?:rent|rego|mortgage|\w+ bill) {p.WHEN}\W*$""")
_OR_ELSE = p.pattern(rf" (?:if (?:i|we) (?:don['’]?t|do not)|unless (?:i|we)) {p.VERB}\b.*")
_NO_ACTION = _words(r"""not, never, say, admit, confess, stop, try(?! (?:to|and)), learn to, accept,
    get better, have(?! (?:the|my|it)), be(?! (?:at|home|there|back))""")
_CONTINGENT = p.pattern(r"(?:ll|going to|gonna) (?:\w+ )?(?:need|have) to .*\b(?:if|unless)\b")
_DONE = _words(rf"""had to, needed to, was (?:going|supposed|meant) to, should have, already {p.DONE},
    (?:i|we)(?:'ve| have)? (?:already |just |finally )?{p.DONE}, ^{p.DONE}, ^\[x\]""")
_PROMISED, _DECIDED, _FEELS = map(_own, (p.PROMISED, p.DECIDED, p.FEELS))
_SAVES, _DENIED, _SUPPOSING, _NOTED = (
    p.pattern(rf"\b{each}(?!\w)") for each in (p.SAVES, p.DENIED, p.SUPPOSING, p.NOTED)
)
_FORBIDS = p.pattern(r"(?:don['’]?t|do not|never) (?!forget|let me|want to forget)")
_NO_PROMISE = _words(r"""(?:and|which) i (?:did|have|already did)\W*$, owe it to,
    promised (?:\w+ )?(?:not|never), i (?:wouldn't|would not|won't|'d never), owe \w+ nothing""")
_SAYS = p.pattern(
    rf"(?<!\bi )(?<!\bwe )(?<!\bthat )(?<!\bit )(?<!^)\b{p.SAYS}\b|\baccording to\b|^[\"“>]"
    r"|\bquote\b.*unquote"
)
_WONDERS = p.pattern(rf"{p.WONDERS}(?!\w)|.*\?\W*$")
_FOR_CLINICIAN = _words(
    rf"(?:ask|questions? for|mention to|raise with|bring up with) (?:the |my |our )?{p.CLINICIAN}"
)
_RECOMMENDED = _words(
    rf"recommend\w* .*\b{p.MATERIAL}, {p.MATERIAL}\b.* recommend\w*, ^(?:read|watch|listen to)"
)
_FALLS_DUE = _words("""due(?! to), overdue, expires?, expired, expiring, runs? out, lapses, deadline, renews,
    last day (?:to|for), cut-?off is,
    up for renewal, valid until, closes? on, (?:trial|lease|contract|warranty) ends""")
_OCCASION = _words(rf"""appointment, appt, booking, reservation, booked, interview, flight, check-?up, scan,
    (?:blood|eye|driving) test, haircut, hearing, exam, inspection, meeting, seeing, dinner, lunch,
    coffee with, party, wedding, concert, lesson, class, vet, club, (?:is|'s) coming, moved (?:to|from),
    wants? (?:me|us) back, (?:has|have) (?:\w+ ){{1,2}}{p.WHEN} at \w+,
    (?:is|'s) on (?:\w+day|the \w+(?:st|nd|rd|th)|\d\w*), at \d+(?:[:.]\d\d)? ?[ap]\.?m, {p.CLINICIAN}""")
_OFF = _words(
    "cancell?ed, called off, is off, no longer, (?:is|'s|'m|'re|am) not, isn't, won't, can't, was, went, had"
)
_YEARLY = _words("(?:birthday|anniversary)(?! (?:party|dinner|lunch|drinks))")
_PERSONAL_FACT = _words(r"""allergic, intolerant, i weigh, blood (?:pressure|type|sugar),
    \d+ (?:tablets|capsules|pills), \d+ ?(?:mg|milligrams?),
    (?:started|stopped|i'm|i am) taking \w+(?:in|ol|ide|ine), i take\b.*\b(?:tablets?|pills?|daily),
    (?:i|we) (?:keep|put|left|parked) (?:the|my|our)\b.* (?:in|under|behind)""")
_STATED = p.pattern(
    r"(?:my|our|the|\w+['’]s) (?:[\w'’-]+ ){1,5}?(?:(?:is|are) (?:(?:kept|stored|now) )?"
    r"(?:(?:in|under|behind|inside) (?:the|my|our)|called|named|\d|(?-i:[A-Z]))|takes|lives)"
    r"|.*\b(?:name|address|size|number|colou?r|model) is\b"
    r"|(?!(?:he|she|it)\b)(?:my )?\w+ (?:likes|loves|prefers|lives|is vegetarian|is vegan)\b"
)


def without_lead(text: str) -> str:
    """Less the "um, oh and" before it."""
    lead = _LEAD.match(text)
    return text[lead.end() :] if lead else text


def sort_of(clause: str, *, dated: bool) -> Sorted:
    """`dated` says whether it names a day that is still to come, or was missed."""
    text = without_lead(clause)
    if dated and _FALLS_DUE.search(text):
        text = _OR_ELSE.sub("", text)  # "it lapses on Friday if I don't pay" supposes nothing
    asked = _commitment(text, dated)
    # Only what stands before a commitment can undo it: "check if he said yes" is a task.
    scope = "" if _COMMAND.match(text) else _nearest(asked.cue) if asked and asked.cue else text
    if _SAYS.search(scope):
        return Sorted(Sort.QUOTED, asked.cue if asked else "")
    if _FOR_CLINICIAN.search(text) and not _DENIED.search(scope) and not _DONE.search(scope):
        return Sorted(Sort.QUESTION)
    if _DECIDED.search(scope) and not _SUPPOSING.match(text):
        return Sorted(Sort.DECISION)
    if _WONDERS.match(text) and not (asked and "remind" in asked.cue.lower()):
        return Sorted(Sort.QUESTION)
    if _DENIED.search(scope) or _FORBIDS.match(text):
        return Sorted(Sort.NEGATED)
    if _SUPPOSING.search(scope) or _CONTINGENT.search(text):
        return Sorted(Sort.HYPOTHETICAL)
    if _SAVES.search(text) or (_RECOMMENDED.search(text) and not dated):
        return Sorted(Sort.SAVED)
    if asked and not text.lower().startswith("[x]"):
        return asked
    return Sorted(_statement(text, dated, noted=bool(_NOTED.search(clause))))


def _nearest(cue: str) -> str:
    """A clause that ran on must not lose its task to a "said" from long before."""
    return cue if _SUPPOSING.match(cue) else " ".join(cue.split()[-_REACH:])


def _commitment(text: str, dated: bool) -> Sorted | None:
    if _COMMAND.match(text) and not _DUTY.match(text):
        return Sorted(Sort.TASK)
    if promised := _PROMISED.search(text):
        return None if _NO_PROMISE.search(text) else Sorted(Sort.PROMISE, text[: promised.end()])
    for duty in _DUTY.finditer(text):
        rest = text[duty.end() :]
        # "I should relax more" and "don't forget that she is vegan" ask for nothing.
        is_weak = re.search(r"(?i)\b(?:should|ought|that)\b", duty[0]) and not (dated or _VERB.match(rest))
        if any(map(str.isalnum, rest)) and not (is_weak or _NO_ACTION.match(rest)):
            return Sorted(Sort.TASK, text[: duty.end()])
    if intent := _INTENT.search(text):
        rest = text[intent.end() :]
        if dated or (_ERRAND.match(rest) and "want" not in intent[0]):
            return Sorted(Sort.PROMISE if _TO_SOMEONE.search(rest) else Sort.TASK, text[: intent.end()])
    is_wanted = dated and (_TERSE.match(text) or _WANTED_BY.search(text))
    return Sorted(Sort.TASK) if is_wanted or _OUTSTANDING.search(text) else None


def _statement(text: str, dated: bool, *, noted: bool) -> Sort:
    if _YEARLY.search(text) and not _FEELS.search(text):
        return Sort.FACT
    if dated and _FALLS_DUE.search(text) and not _DONE.search(text):
        return Sort.DEADLINE
    if _FEELS.search(text):
        return Sort.REFLECTION
    if dated and _OCCASION.search(text) and not _OFF.search(text):
        return Sort.APPOINTMENT
    if _DONE.search(text):
        return Sort.DONE
    is_fact = _PERSONAL_FACT.search(text) or _STATED.match(text) or _FALLS_DUE.search(text)
    return Sort.FACT if is_fact or (noted and text) else Sort.REMARK
