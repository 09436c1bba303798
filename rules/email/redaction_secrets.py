"""Finds passwords, API keys and private keys."""

import re
from collections.abc import Iterator

from rules.email.redaction_spans import IS, Kind, Span, Text, is_date_or_amount, stems

_KEY_STEMS = stems(
    "akia|asia|aiza|ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|sk-|k_live_|k_test_|whsec_|xox|eyj|sg.|npm_|"
    "hf_|pypi-|ya29.|bearer |age-secret-key-"
)
_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?:A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|(?:gh[pousr]|github_pat|whsec|npm|hf)_\w{20,}"
    r"|(?:glpat|sk|pypi|xox[a-z])-(?=[a-z_-]{0,40}[A-Z0-9])[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}"
    r"|(?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*|(?:SG|ya29)\.[\w.-]{30,}|AGE-SECRET-KEY-\w+"
    r"|[Bb]earer (?=[A-Za-z._-]{0,40}[0-9])[\w.+/=-]{16,})"
)
_BLOCK_STEMS = stems("-----begin ")
_PRIVATE_KEY = re.compile(
    r"-----begin [a-z0-9 ]{0,20}private key(?: block)?-----"
    r"(?:(?:[^-]|-(?!----))*+-----end [a-z0-9 ]{0,40}-----"
    r"|(?:[\s>]*+(?:[a-z0-9+/=]{16,}+|(?:proc-type|dek-info|version|comment):.*+))*+)"
)
_LABEL_STEMS = stems("pass|pw|kennwort|contraseña|clave|key|token|secret|schlüssel|clé|phrase")
_BECOMES = rf"(?:{IS}(?: now| jetzt)?|(?:has been|was) (?:re)?set to)"
_LABEL = re.compile(
    r"(?:(?P<phrase>passphrase|(?<=recovery )phrase|(?<=seed )phrase)"
    r"|(?P<password>passwor[dt]|passwd|(?<![a-z])pwd?|kennwort|(?<=mot de )passe|contraseña|(?<![a-z])clave)"
    r"|(?<!\[)(?:key|token|secret|schlüssel|clé))(?![a-zà-ÿ])"
    r"(?:(?P<of>(?: (?:temporaire|provisoire|temporal|provisional|secrète|api|wi-?fi|de acceso|d'api))?"
    r"(?: (?:for|to|of|für|pour|para|de|du|del)(?: [^\s:]{1,40}){1,4}?)??)"
    rf"(?P<gap>[*\"']{{0,2}}(?: {_BECOMES})? ?[:=]\s{{0,6}}| {_BECOMES}\s{{1,6}})|[ \t]{{1,6}})"
    r"(?=(?P<value>\"[^\"\n]{1,80}\"|\S{1,400}))"
)
_FOUR_GROUPS = re.compile(r"[a-z]{4}(?: [a-z]{4}){3}(?=[.\n]|\Z)")
_REST_OF_LINE = re.compile(r".{1,300}")
_PLACEHOLDER = re.compile(r"\[(?:link|code|secret|id|date)\]|••|://")
# What a sentence says about a password, where another would give it.
_STATE = re.compile(
    r"\w+(?:ed|ing)|\w+(?:é|ée|ado|ada|ido|ida)|(?:ab)?ge\w+(?:t|en)|(?:in|un)?(?:correct[ao]?|valid[eo]?|safe|secure"
    r"|sicher|gültig)|wrong|weak|strong|reset|set|due|ready|here|below|private|secret|important|yours|unknown"
    r"|old|new|same|none|no|yes|case-sensitive|confidential|mandatory|optional|necessary|temporary|active"
    r"|falsch|schwach|erforderlich|geheim|faible|requis|obligatoire|confidentiel|débil|segura|obligatoria"
)
_ENDS_CLAUSE = re.compile(r"[ \t]*(?:\n|\Z)")


def secrets_in(text: Text) -> Iterator[Span]:
    for block in text.matches(_BLOCK_STEMS, _PRIVATE_KEY):
        yield Span(*block.span(), Kind.SECRET)
    end = 0
    for position in text.places(_KEY_STEMS):
        start = position - 1 if text.lower.startswith("k_", position) else position
        if start >= end and (key := _KEY.match(text.original, start)):
            end = key.end()
            yield Span(start, end, Kind.SECRET)
    for label in text.matches(_LABEL_STEMS, _LABEL):
        if length := _secret_length(text, label):
            yield Span(label.start("value"), label.start("value") + length, Kind.SECRET)


def _secret_length(text: Text, label: re.Match[str]) -> int:
    """How much of what follows a label is a secret: none, if the sentence merely goes on."""
    start, end = label.span("value")
    word = text.original[start:end]
    value = word.rstrip(".,;")
    if len(value) < 3 or _PLACEHOLDER.search(value) or is_date_or_amount(text, start, start + len(value)):
        return 0
    has_digit, has_letter = any(map(str.isdigit, value)), any(map(str.isalpha, value))
    announced = bool(label["gap"])
    if not (label["password"] or label["phrase"]):
        is_key = (
            len(value) >= 16 and has_digit and has_letter and re.fullmatch(r"[\"']?[\w+/=.-]+[\"']?", value)
        )
        return len(value) if is_key else 0
    if re.fullmatch(r"[^@]+@[\w-]+\.[\w.-]*[a-z]{2}", value):
        return 0
    if not announced:
        is_cell = len(value) >= 6 and has_digit and has_letter
        return len(value) if is_cell and not re.fullmatch(r"\(?[0-9]+[-+]?[a-z]+", value) else 0
    several = _REST_OF_LINE if label["phrase"] and ":" in label["gap"] else _FOUR_GROUPS
    if words := several.match(text.original, start):
        return len(words[0])
    core = value.strip("*()!?:")
    if not core or (_STATE.fullmatch(core.lower()) and not _is_field(text, label)):
        return 0
    is_odd = has_digit or not re.fullmatch(r"[^\W_]+(?:['-][^\W_]+)?", core) or core[1:] != core[1:].lower()
    ends_clause = word.endswith((".", ",")) or _ENDS_CLAUSE.match(text.lower, end)
    return len(value) if (is_odd and not (core.isalpha() and core.isupper())) or ends_clause else 0


def _is_field(text: Text, label: re.Match[str]) -> bool:
    """A line such as "Password: spring" gives one, whatever the word."""
    line = text.before(label.start(), 12).rpartition("\n")[2]
    return not line.strip() and ":" in label["gap"] and not label["of"]
