"""The ways in which a speaker takes something on."""

import re
from typing import NamedTuple

from rules.voice import grammar as g
from rules.voice import phrases as p
from rules.voice.commands import command_verb, is_deed


class Commitment(NamedTuple):
    cue: str = ""  # the words before the thing to do
    is_promise: bool = False


_PROMISED = p.own(p.PROMISED)
_NO_PROMISE = p.words(r"""(?:and|which) i (?:did|have|already did)\W*$, owe it to,
    promised (?:myself|ourselves), promised (?:\w+ )?(?:not|never), i (?:wouldn't|would not|won't|'d never),
    owe \w+ nothing""")
_DUTY = p.pattern(
    rf"(?:\b{p.OBLIGED}|\b(?!to.?do|reminder){p.REMINDER}|^{p.REMINDER}|\b{p.ASKED_OF_ME}|\b{p.FALLS_TO_ME}"
    rf"|(?:^(?:{p.WHEN},? )?|(?<=, )|\b(?=still need))(?:also )?{p.BARE_MUST}(?! {g.SUBJECT}\b))(?![\w'’])"
    rf"[ :,]*{p.ADVERBS}(?:remember to |make sure (?:to|i) |(?:do )?is (?:to )?)?"
)
_SUGGESTS = p.any_of(r"""^(?:better|best|time to|want to|going to|gonna|will),
    (?:^|\b(?:i|we) )(?:might|may) as well,
    \b(?:good idea|be good|be wise|be worth|high time|it's time|it is time)(?: for (?:me|us))? to""")
_ADVISABLE = p.pattern(rf"{_SUGGESTS} {p.ADVERBS}")
_WEAK = p.pattern(r"\b(?:should|ought|that)\b")
_NO_ACTION = p.words(r"""not, never, say, admit, confess, stop, try(?! (?:to|and)), learn to, accept,
    get (?:better|more sleep|over), laugh, calm down, relax, hand it to, face it, agree,
    have(?! (?:the|my|it|an?)),
    be(?! (?:at|home|there|back|in|ready|up|out|(?:call|ring|send|pay|pick|tak|meet)ing))""")
_INTENT = p.pattern(rf"\b{p.INTENDS} {p.ADVERBS}")
_NO_PLAN = p.pattern(r"(?:be|see|have|need|miss|feel|probably|never|not|think|know|say|get (?:over|used))\b")
_UNDER_WAY = p.pattern(
    rf"(?<!when )(?<!while )(?<!like )\b(?:i|we)(?:['’]?m| am|['’]re| are|['’]ll be| will be) {p.ADVERBS}"
    r"(?=\w+ing\b)(?!(?:feel|think|hop|wonder|look|dread|be|quitt|go|hav|see|meet|walk|sitt|lov|enjoy|mak"
    r"|gett|work)ing)"
)
_ERRAND = p.pattern(rf"{p.ERRAND}\b")
_WISHES = p.pattern(r"want|like")
_ON_SOMETHING = p.pattern(rf"(?!take|get|give|make|put|tell){p.VERB} (?:the|my|our)\b")
_HAS_IT_DONE = p.pattern(rf"get (?:someone|somebody|(?:the|my|our|that) (?:\w+ ){{1,2}}{g.PARTICIPLE})\b")
_TO_SOMEONE = re.compile(
    r"\b(?:you|him|her|them|[Mm]um|[Mm]om|[Dd]ad)\b|^\w+ (?:.* to )?(?!\w+day)[A-Z][a-z]"
)
_TERSE = p.pattern(
    rf"(?:bins?|rubbish|trash|recycling) out\b|(?!.*\b(?:i|we|he|she|they|it|will|be|{p.STATE})\b)"
    rf"(?:\S+ ){{1,5}}(?:by|before) (?:{p.WHEN}|the|\d)"
)
_NOT_GOODS = r"(?:to|an?|it)\b|sleep|rest|time|help|th[aeio]|you|him|her|i\b"
_NOT_YET = r"(?:i|we)(?:'ve| have)? (?:still (?:haven't|have not|not)|(?:haven't|have not|not) yet)"
_LACKS = r"(?:(?:nearly|almost) )?(?:out of|(?:running )?low on|running out of)"
_OUTSTANDING = p.words(rf"""(?:needs?|wants) to be {g.PARTICIPLE},
    (?:needs?|wants|could do with) (?!\w*thing)\w+ing(?! every),
    (?:is|are|i'm|\w+['’]s) (?:\w+ )?overdue,
    (?:i|we)(?:'ve| have)? (?:run|ran) out of (?!time|the|energy|patience|ideas|steam)\w+,
    due (?:for )?(?:an?|its|my) \w+, (?:i|we) (?:haven't|have not) got(?:ten)? a?round to,
    (?:i|we) never (?:sent|paid|returned|replied|booked|renewed),
    waiting (?:on|for) me (?:for|to) (?:the|send|sign|reply),
    (?:ha(?:s|ve)(?: got)? to|\w+'s (?:got to|gotta)) be (?:{g.PARTICIPLE}|in|back),
    {_NOT_YET} {g.PARTICIPLE}, ^still (?:haven't|not) {g.PARTICIPLE},
    (?:i|we) (?:haven't|have not) {g.PARTICIPLE}\b.*\byet, (?:i|we) (?:forgot|keep forgetting) to {p.ERRAND},
    (?:i|we) (?:haven't|have not) (?:paid|renewed|lodged|submitted) (?:the|my|our), needs (?:an? )?new,
    (?:we're|we are|i'm) {_LACKS} (?!time|the|energy)\w+,
    ^(?:(?:we|i) )?(?:also |do |still )?need (?:some |more |new |an? new )?(?!{_NOT_GOODS})\w+""")
_NOT_NEEDED = p.pattern(r"(?:n['’]?t|\bnot|never|no longer|nothing) (?:\w+ )?(?:need|want|have to)")
# These are something to do only with a day.
_WANTED_BY = p.words(rf"""(?:i|we)(?: have|'ve got| have got| only have) (?:until|till),
    (?:needs?|(?:i|we) want) (?!to (?!be\b)).*\b(?:by|before), must be {g.PARTICIPLE},
    (?:wants?|expects?|expecting) .*\bfrom (?:me|us),
    ^worth \w+ing, (?:i|we)(?:'m|'re| am| are) (?:responsible for|in charge of), bins? go(?:es)? out,
    (?:has|have|'s|got) to (?:go|come) (?:back|in|out|off), gotta go (?:back|in|out),
    (?:thing|job|priority|plan) (?:for )?{p.WHEN} is,
    ^(?:the )?(?:rent|rego|mortgage|\w+ bill) {p.WHEN}\W*$""")


def commitment(text: str, *, dated: bool) -> Commitment | None:
    if command_verb(text) is not None and not _DUTY.match(text):
        return Commitment()
    if promised := _PROMISED.search(text):
        return None if _NO_PROMISE.search(text) else Commitment(text[: promised.end()], is_promise=True)
    return _duty(text, dated) or _intent(text, dated) or _state_to_mend(text, dated)


def _duty(text: str, dated: bool) -> Commitment | None:
    for duty in _DUTY.finditer(text):
        rest = text[duty.end() :]
        # "I should relax more" and "don't forget that she is vegan" ask for nothing.
        is_weak = _WEAK.search(duty[0]) and not (dated or is_deed(rest))
        if any(map(str.isalnum, rest)) and not (is_weak or _NO_ACTION.match(rest)):
            return Commitment(text[: duty.end()])
    advisable = _ADVISABLE.search(text)
    return Commitment(text[: advisable.end()]) if advisable and is_deed(text[advisable.end() :]) else None


def _intent(text: str, dated: bool) -> Commitment | None:
    if intent := _INTENT.search(text):
        rest = text[intent.end() :]
        is_plan = is_deed(rest) and not _NO_PLAN.match(rest)
        is_firm = not _WISHES.search(intent[0]) and (_ERRAND.match(rest) or _ON_SOMETHING.match(rest))
        if (is_plan and (dated or _ERRAND.match(rest))) or is_firm or _HAS_IT_DONE.match(rest):
            return Commitment(text[: intent.end()], bool(_TO_SOMEONE.search(rest)))
    return None


def _state_to_mend(text: str, dated: bool) -> Commitment | None:
    is_wanted = dated and (_TERSE.match(text) or _WANTED_BY.search(text) or _UNDER_WAY.search(text))
    return Commitment() if (is_wanted or _OUTSTANDING.search(text)) and not _NOT_NEEDED.search(text) else None
