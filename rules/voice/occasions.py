"""Whether a statement that names a day is an occasion for the speaker to keep."""

from rules.voice import grammar as g
from rules.voice import phrases as p
from rules.voice.commands import has_own_verb
from rules.voice.numbers import sums_in, times_in

_NAMED = p.words(rf"""appointment, appt, booking, reservation, booked, interview, flight, check-?up, scan,
    (?:blood|eye|driving) test, haircut, hearing, exam, inspection, meeting, seeing, dinner, lunch,
    coffee with, party, wedding, concert, lesson, class, vet, club, {p.CLINICIAN}""")
_SCHEDULED = p.words(rf"""(?:\w*['’]s|is|are|\w+'re) (?:coming|arriving|visiting|being delivered),
    moved (?:to|from), wants? (?:me|us) back, (?:has|have) (?:\w+ ){{1,2}}{p.WHEN} at \w+,
    (?:is|\w+['’]s) (?:on )?(?:{p.WEEKDAY}(?! today)|tomorrow),
    (?:is|\w+['’]s) on (?:the \w+(?:st|nd|rd|th)|\d\w*), between \w+ and \w+, (?:starts|begins) (?:on|back),
    will be (?:here|round|delivered), (?:i|we) (?:leave|fly|start|move|go|get back|set off|see|meet|drive)""")
_HAS = p.any_of(f"""(?:i|we)(?:'ve| have) got, (?:i|we) have(?! {g.PARTICIPLE}),
    (?:i'm|we're) (?:on|at|off to), got (?:the|an?|my)""")
_MINE = p.pattern(rf"(?!.*\btoday\b)(?:{p.WHEN},? )?{_HAS} (?!no)")
_THEIRS = p.pattern(r"(?!(?:i|we)\b)(?:my )?\w+(?: is|['’]s) \w+ing\b|.*\b(?:closes|opens|shuts) at\b")
_NO_ENTRY = p.words(rf"""{g.SUBJECT}, it, its, \w+['’](?:s|re|ll|m)(?= \w+ing| an?| the| not), today, tonight,
    this, tomorrow, weekend, ^{p.WHEN}\W*$, ^\W*\w+\W*$, ^\W*\d\S* \w+\W*$, ^{g.PARTICIPLE}, ^{g.PREPOSITION},
    ^.*:$, roll on, no, {p.DONE}, nothing, free, rain\w*, sunny, weather, apparently,
    \w+ (?:to|needs?) {p.VERB}""")
_ARRANGED = p.any_of("got, booked, moved, (?:re)?scheduled, arranged, confirmed, invited, changed, made, sat")
_IS_PAST = p.pattern(
    rf"(?:(?:i|we) )?(?:got up|(?!{_ARRANGED}){g.PARTICIPLE} (?:at|to|the|a|my|up|(?-i:[A-Z])))"
)
_OFF = p.words(
    "cancell?ed, called off, is off, no longer, (?:is|'s|'m|'re|am) not, isn't, won't, can't, was, went, had"
)
_LONGEST_ENTRY = 6  # words


def is_occasion(text: str) -> bool:
    """By its name, by its hour, by being the speaker's, or by standing bare beside its day as in a diary."""
    if _OFF.search(text) or _IS_PAST.match(text):
        return False
    is_entry = len(text.split()) <= _LONGEST_ENTRY and not (has_own_verb(text) or _NO_ENTRY.search(text))
    begins = any(not text.endswith("by ", 0, each.start) for each in times_in(text))
    is_timed = begins and not _THEIRS.match(text)
    return bool(_NAMED.search(text) or _SCHEDULED.search(text) or _MINE.match(text) or is_timed or is_entry)


def is_charge(text: str) -> bool:
    """Whether such an entry is only a sum and a day, as in "rent $950 1 Aug"."""
    return bool(sums_in(text)) and not (_NAMED.search(text) or any(times_in(text)))
