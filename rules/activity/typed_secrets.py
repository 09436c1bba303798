"""Secrets as a terminal or an editor shows them, which mail's finders have no reason to know."""

import re

_VALUE = r"""("[^"\n]{1,400}"|'[^'\n]{1,400}'|[^\s"'\[<${-]\S{0,400})"""
_NAME = r"(?:pass(?:word|wd|phrase)?|secret|token|(?:api|access|secret|private|auth)[_-]?key|credentials?)"
_REST = r"[^\n|;&]{0,200}?\s"  # of the same command
_FORMS = (
    (("mysql", "mariadb"), rf"\b(?:mysql|mariadb)\w{{0,8}}\b{_REST}-p{_VALUE}"),
    (
        ("sshpass", "login", "mongo"),
        rf"\b(?:sshpass|(?:docker|podman) login|mongo\w{{0,8}})\b{_REST}-p ?{_VALUE}",
    ),
    (("redis-cli",), rf"\bredis-cli\b{_REST}-a {_VALUE}"),
    (("curl",), rf"\bcurl\b{_REST}(?:-u ?|--user[ =])[\"']?[^\s:]{{1,80}}:{_VALUE}"),
    (("--",), rf"(?<!\S)--(?:[a-z]{{1,20}}-){{0,3}}{_NAME}[ =]{_VALUE}"),
    (
        ("authorization", "cookie"),
        r"(?i:authorization[\"']?: [\"']?(?:basic|bearer|token) |cookie: (?=\S{1,80}=))([^\[\n].*)",
    ),
    (("=",), rf"(?i:{_NAME}|_key|_pwd?)(?:=| = (?=[\"'])){_VALUE}"),
    (
        ("key", "secret", "token"),
        r"(?i:(?:api|access|secret|client|auth)[_-]?(?:key|secret|token))[\"']?: " + _VALUE,
    ),
)
_FINDERS = tuple((signs, re.compile(form)) for signs, form in _FORMS)
_ANY_SIGN = re.compile("|".join(sign for signs, _ in _FORMS for sign in signs))


def without_typed_secrets(text: str) -> str:
    """Each form is tried only where one of its signs stands, as most texts have none."""
    if _ANY_SIGN.search(lower := text.lower()):
        for signs, finder in _FINDERS:
            if any(sign in lower for sign in signs):
                text = finder.sub(lambda found: f"{found[0].removesuffix(found[1])}[secret]", text)
    return text
