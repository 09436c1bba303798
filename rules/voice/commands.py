"""Telling a command from a statement. Verbs are an open class, so the words around one count most."""

import re
from collections.abc import Iterator

from rules.voice import grammar as g
from rules.voice import phrases as p

_SURE = p.pattern(rf"{p.VERB} ")
_ACTION = p.pattern(
    rf"(?:(?:re-?|un|de|pre-?|double-)?(?:{p.VERB}|{g.CHORE})"
    r"|(?:go|pop|nip)(?= (?:to|into|round to) (?:the|my) ))(?![\w'’-])"
)
_NO_VERB = p.words(f"""{g.DETERMINER}, {g.PREPOSITION}, {g.SUBORDINATOR}, {g.SUBJECT}, {g.AUXILIARY},
    {g.PARTICLE}, {g.PARTICIPLE}, {g.STATIVE}, {g.EXCLAMATION}, {g.OTHER_CLOSED}, {g.INFLECTED}, {p.FILLER},
    {p.WHEN}""")
_SET_PHRASE = p.words(r"""let (?!me|us)(?:[\w'’]+ ){1,3}know,
    remember (?:the|my|our|\w+['’]s)(?: [\w'’]+){1,3}(?: (?:on|for) \w+)?\W*$""")

# What may stand before the verb: "Kitchen: tomorrow, please fix the tap".
_OTHERS_WORDS = p.any_of(
    f"{p.SAYS}, done, ideas?, quote, motto, advice, tip, recipe, maybe, someday, read, watch"
)
_LABEL = rf"(?!.{{0,20}}\b{_OTHERS_WORDS}\b)(?:\w+ )?\w+: "
_SOFTENER = p.any_of(r"""first thing, please, pls, plz, just, quickly, do(?= \w+ (?:the|my)\b),
    go(?: and| to)?, try (?:and|to), let's""")
_PREFACE = p.pattern(rf"(?:{_LABEL})?(?:(?:{p.WHEN}|{_SOFTENER}),? ){{0,3}}")
_SCENE = p.pattern(rf"(?:when|once|while|after|before|on|at|in|by|during|as soon as) (?:{g.SUBJECT}\b)?")
_SUBJECT = p.words(g.SUBJECT)
_EXPECTS_A_VERB = p.pattern(
    rf"\b(?:{g.SUBJECT}|{g.DETERMINER}|{g.PREPOSITION}|{g.AUXILIARY}|people|(?:the|my|our) \w+s|\w+ly|and)"
    r"(?:['’]\w+)? $"
)

# What may stand after it.
_OBJECT = p.pattern(
    rf" (?:{g.PARTICLE} )?(?:{g.DETERMINER}|it|them|him|if|whether|what|when|where|how"
    r"|\w+['’]s(?! \w+(?:ing|ed)\b))\b"
)
_DEFINITE = p.pattern(rf" (?:{g.PARTICLE} )?(?:the|my|our|his|her|those|these) \w")
_IDIOM = p.words("""from, of, it easy, me, you, sense, club, died, what happens, up early, more sleep, god,
    goodness, care(?! of), it a day, everywhere""")
# "Order arrived today" and "ring doorbell showed a fox", but not "buy smoked salmon" or "call Ahmed".
_IS_OVER = p.pattern(
    rf" (?-i:(?=[a-z])){g.PARTICIPLE}"
    rf"(?:\W*$|,| (?:{g.DETERMINER}|{g.PARTICLE}|{g.PREPOSITION}|{p.WHEN}|yesterday|fine|well|ok\w*|and)\b)"
    rf"| (?:\w+ ){{1,2}}{g.REGULAR_PAST} an? "
)
_TELLS = p.pattern(rf"(?:\w+ ){{2,3}}(?:{g.REGULAR_PAST}\W*$|{g.IRREGULAR_PAST}\b)")
_FINITE = p.pattern(
    rf"(?:[\w'’$£€.-]+ ){{0,3}}?(?:{g.AUXILIARY}|{p.STATE}|due|went|came|took|got|looks?|seems?|keeps|turned"
    r"|\w+['’](?:s (?:been|got|not|due|coming|going|getting|doing)|ll))(?![\w'’])"
)
_EMBEDS = p.pattern(rf"\b(?:{g.SUBORDINATOR}|{g.SUBJECT}|it|its|there)\b|[,;:(]")

_LONGEST_NOTE = 8  # words
_LONGEST_SCENE = 6  # words
_LONGEST_VERB = 15  # letters


def command_verb(text: str) -> int | None:
    """Where the verb stands, if the text opens with a command."""
    preface = _PREFACE.match(text)
    places = (preface.end() if preface else 0, 0, *_after_the_scene(text))
    return next((at for at in places if _is_command(text[at:])), None)


def is_deed(text: str) -> bool:
    """Whether what follows an "I should" is something that can be done and ticked off."""
    return bool(_ACTION.match(text)) or command_verb(text) is not None


def has_own_verb(text: str) -> bool:
    """Whether the first words are the subject of a verb, as in "water bill is due"."""
    finite = _FINITE.match(text)
    return bool(finite and not _EMBEDS.search(finite[0]))


def could_be_verb(word: str) -> bool:
    return word.isalpha() and 2 < len(word) <= _LONGEST_VERB and not _NO_VERB.match(word)


def _after_the_scene(text: str) -> Iterator[int]:
    """The verb in "on the way home, get petrol"."""
    if scene := _SCENE.match(text):
        for gap in list(re.finditer(" ", text))[1:_LONGEST_SCENE]:
            if _SUBJECT.search(text, scene.end(), gap.start()):
                return
            if _SURE.match(text, gap.end()) and not _EXPECTS_A_VERB.search(text, 0, gap.end()):
                yield gap.end()


def _is_command(text: str) -> bool:
    if _SET_PHRASE.match(text):
        return True
    if not (known := _ACTION.match(text)):
        # An unknown word is a verb if an object follows it, and that object is the subject of nothing.
        word, gap, rest = text.partition(" ")
        has_object = could_be_verb(word) and _DEFINITE.match(gap + rest)
        return bool(has_object) and not (has_own_verb(rest) or _TELLS.match(rest))
    rest = text[known.end() :]
    if not rest.startswith(" ") or _IDIOM.match(rest, 1) or _IS_OVER.match(rest):
        return False
    if _SURE.match(text):
        return bool(_OBJECT.match(rest)) or not has_own_verb(rest[1:])
    is_terse = len(rest.split(",")[0].split()) <= _LONGEST_NOTE and "yesterday" not in rest
    return bool(_OBJECT.match(rest) or is_terse) and not has_own_verb(rest[1:])
