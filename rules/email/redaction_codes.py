"""Finds one-time codes and PINs. A number is a code only where words call it one."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from rules.email.redaction_spans import IS, MONTH, Kind, Span, Text, is_date_or_amount, is_reference, stems

_STEMS = stems("code|código|codigo|pin|otp|tan|pass|kennwort|clave|contraseña|cv|token|number")
_NOUN = re.compile(
    r"(?<!\[)(?:codes?|c[óo]digos?|passcodes?|passwor[dt]|kennwort|passe|clave|contraseña|token|number"
    r"|(?<![a-zà-ÿ])(?:pin|otp|tan|cv[vc]2?)|(?:(?<=\bm)|(?<=sms)|(?<=push))tan|(?<=\bt)otp)(?![a-zà-ÿ])"
)
_ALWAYS = ("pin", "otp", "tan", "cv", "passcode")
_PURPOSE_BEFORE = re.compile(
    r"(?:verif\w{0,12}|security|one[ -]?time|single[ -]use|log[ -]?[io]n|sign[ -]?in|authenti\w{0,12}"
    r"|authori[sz]\w{0,6}|access|activation|reset|recovery|backup|2fa|mfa|two[ -](?:factor|step)|sms|guard"
    r"|digit|temporary|net|bestätigungs|sicherheits|einmal\w{0,5}|anmelde|zugangs|aktivierungs|freischalt"
    r"|wiederherstellungs|prüf|stellige\w?)[ -]?\Z"
)
_ONE_TIME_BEFORE = re.compile(r"(?:one[ -]?time|single[ -]use|einmal\w{0,5}|verification)[ -]?\Z")
_ONE_TIME_AFTER = re.compile(r" (?:à usage unique|de un solo uso|de uso único|dinámica|de verificaci)")
_PURPOSE_AFTER = re.compile(
    r" (?:(?:de |d')(?:v[ée]rifica|s[ée]curit|seguridad|connexion|validat|validaci|acc[eè]s|activa|authenti"
    r"|autentica|inicio|r[ée]cup[ée]ra|réinitial|confirmaci)|secret|confidentiel|temporaire|temporal|sms"
    r"|(?:à|de) \w+ (?:chiffres|dígitos)|to (?:sign|log|verify|confirm|reset|complete|finish|access))"
)
_OTHER_USE_BEFORE = re.compile(
    r"(?:post|postal|zip|area|country|dial\w*|promo\w*|discount|coupon|voucher|offer|referral|biller|sort"
    r"|bank|branch|swift|tax|error|status|reason|product|item|bar|qr|source|dress|reference|booking"
    r"|reservation|tracking|customer|order|payment|course|rabatt|gutschein|aktions|fehler|buchungs)[ -]?\Z"
)
_OTHER_USE_AFTER = re.compile(
    r" (?:(?:de |d'|del )?(?:postal|promo|client|banque|guichet|erreur|error|r[ée]serva|r[ée]f[ée]ren"
    r"|réduction|descuento|suivi|seguimiento|pedido|barra|pago|cuenta|ape|naf)|of )"
)
_SHAPE = (
    r"(?:[A-Z]{1,3}-)?[0-9]{4,10}|[0-9]{3,4}[ -][0-9]{3,4}|[0-9]{2}(?: [0-9]{2}){2}|[0-9](?: {1,2}[0-9]){3,7}"
    r"|[A-Z0-9]{3,5}(?:-[A-Z0-9]{3,5}){1,3}|(?=[A-Za-z]{0,9}[0-9])[A-Za-z0-9]{5,10}|[A-Z]{5,8}|[0-9]{3}"
)
_ALONE = r"(?<![\w•/#@+-])(?<![0-9][ .,:)])(?<!\) )({})(?![\w/@-]|[.,:][0-9]| [0-9]{{2,4}}(?![0-9])(?! ?min))"
_CANDIDATE = re.compile(r"\[code\]|" + _ALONE.format(_SHAPE))
_SIX_DIGITS = re.compile(_ALONE.format(r"[0-9]{6,8}|[0-9]{3}[ -][0-9]{3}"))
_OWN_LINE = re.compile(rf"^[ *]{{0,20}}({_SHAPE})[ *]{{0,20}}$", re.M)
_DIRECTLY = re.compile(rf"(?: {IS})?[\s:=*\"'«“„(>–-]*")
_ANNOUNCED = re.compile(rf"(?:\b{IS}|:)[\s*\"'«“„]{{1,12}}\Z")
_IS_YOUR = re.compile(rf"[*\"']{{0,2}} (?:{IS}|as|als|comme|como|[–—-]) [^.\n]{{0,50}}\Z")
_SIGN_IN_STEMS = stems(" to | ein, um| pour | para ")
_TO_SIGN_IN = re.compile(
    r"(?<=[0-9]) (?:to (?:sign in|log ?in|verify|confirm your|reset your)|ein, um (?:sich|dich) anzumelden"
    r"|pour (?:vous|te) connecter|para (?:iniciar sesión|verificar))"
)
_NAMES_A_VALUE = re.compile(rf"(?:[ -]?(?:code|number))?(?: ?:| {IS}\b| [0-9]{{4}})")
# Groups joined by hyphens may be all letters, and backup codes come several to a line.
_GROUPS = r"(?:[A-Z0-9]{3,5}(?:-[A-Z0-9]{3,5}){1,3}|[a-z0-9]{4,5}(?:-[a-z0-9]{4,5}){1,3})(?![\w-])"
_GROUPED = re.compile(rf"[\s,*]{{0,12}}({_GROUPS})")
_LETTER_GROUPS = re.compile(r"[A-Z]{3,5}(?:-[A-Z]{3,5}){1,3}")
_INTRODUCED = re.compile(rf"(?: {IS}| are| ?:){{1,2}}")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_ORDINARY = re.compile(rf"[0-9]+(?:st|nd|rd|th|am|pm|min\w*|h\w*|{MONTH}[0-9]*)", re.I)
_REACH = 140
_MAX_REPEATED = 20


def codes_in(text: Text, subject: str = "") -> Iterator[Span]:
    certain = False
    for noun, is_certain in _labels(text):
        certain |= is_certain
        yield from _after(text, noun, is_certain)
        yield from _before(text, noun)
        yield from _grouped(text, noun, is_certain)
    if not text.has_digits:
        return
    unnamed: list[re.Match[str]] = []
    for phrase in text.matches(_SIGN_IN_STEMS, _TO_SIGN_IN):
        unnamed += _SIX_DIGITS.finditer(text.original, max(phrase.start() - 8, 0), phrase.start())
    announced = bool(subject) and any(is_certain for _, is_certain in _labels(Text(subject)))
    if certain or announced:
        unnamed += (found for found in _OWN_LINE.finditer(text.original) if _has_shape(found[1], True, False))
    if announced:
        unnamed += _SIX_DIGITS.finditer(text.original)
    yield from (_span(found) for found in unnamed if _is_free(text, found))


def repeats_of(codes: Iterable[str], text: Text) -> Iterator[Span]:
    """A message may give its code twice, and name it only once."""
    for code in islice(codes, _MAX_REPEATED):
        if len(code) > 4 and code in text.original:
            for found in re.finditer(_ALONE.format(re.escape(code)), text.original):
                if _is_free(text, found):
                    yield _span(found)


def _labels(text: Text) -> Iterator[tuple[re.Match[str], bool]]:
    """Words that may name a code, each with whether it is sure to mean a secret one."""
    for noun in text.matches(_STEMS, _NOUN):
        before, end = text.before(noun.start(), 24), noun.end()
        if (
            noun[0].startswith(_ALWAYS)
            or _ONE_TIME_BEFORE.search(before)
            or _ONE_TIME_AFTER.match(text.lower, end)
        ):
            # "Pin" and "tan" are everyday words, unless in capitals or followed by their value.
            is_word = noun[0] in ("pin", "tan") and not text.original[noun.start() : end].isupper()
            if not is_word or _NAMES_A_VALUE.match(text.lower, end):
                yield noun, True
        elif noun[0].startswith(("cod", "cód", "clave")):
            if _PURPOSE_BEFORE.search(before) or _PURPOSE_AFTER.match(text.lower, end):
                yield noun, True
            elif not (_OTHER_USE_BEFORE.search(before) or _OTHER_USE_AFTER.match(text.lower, end)):
                yield noun, False


def _after(text: Text, noun: re.Match[str], is_certain: bool) -> Iterator[Span]:
    for found in _CANDIDATE.finditer(text.original, noun.end(), noun.end() + _REACH + 40):
        if found[1] is None or found.start() > noun.end() + _REACH:
            return
        between = text.lower[noun.end() : found.start()]
        direct = bool(_DIRECTLY.fullmatch(between))
        announced = direct or bool(_ANNOUNCED.search(between))
        same_sentence = not re.search(r"[.!?]\s|\n\n", between)
        if len(found[1]) == 3:
            fits = direct and is_certain and found[1].isdigit()
        elif is_certain:
            near = announced or (same_sentence and bool(_SIX_DIGITS.fullmatch(found[1])))
            long_enough = same_sentence or direct or len(found[1]) > 5
            fits = near and long_enough and _has_shape(found[1], True, direct and len(between) > 1)
        else:
            fits = announced and (direct or (same_sentence and len(between) < 60))
            fits = fits and _has_shape(found[1], False, False)
        if fits and _is_free(text, found, named=direct):
            yield _span(found)
            return


def _grouped(text: Text, noun: re.Match[str], is_certain: bool) -> Iterator[Span]:
    last = _INTRODUCED.match(text.lower, noun.end())
    while last and (last := _GROUPED.match(text.original, last.end())):
        if not (is_certain or _LETTER_GROUPS.fullmatch(last[1])) or not _is_free(text, last, named=True):
            return
        yield _span(last)


def _before(text: Text, noun: re.Match[str]) -> Iterator[Span]:
    """As in "482913 is your code"."""
    for found in _CANDIDATE.finditer(text.original, max(noun.start() - 70, 0), noun.start()):
        if (
            found[1]
            and _IS_YOUR.match(text.lower, found.end(), noun.start())
            and _has_shape(found[1], True, False)
            and _is_free(text, found)
        ):
            yield _span(found)


def _has_shape(value: str, may_have_letters: bool, may_be_anything: bool) -> bool:
    if may_be_anything:
        return not _ORDINARY.fullmatch(value)
    if len(value) < 4 or _YEAR.fullmatch(value) or _ORDINARY.fullmatch(value):
        return False
    if value.replace(" ", "").replace("-", "").removeprefix("G").isdigit():
        return True
    is_reference_like = re.fullmatch(r"[A-Z]{2,5}-[0-9-]+", value)
    return may_have_letters and not is_reference_like and any(map(str.isdigit, value))


def _is_free(text: Text, found: re.Match[str], named: bool = False) -> bool:
    start, end = found.span(1)
    return not is_date_or_amount(text, start, end) and (named or not is_reference(text, start))


def _span(found: re.Match[str]) -> Span:
    return Span(found.start(1), found.end(1), Kind.CODE)
