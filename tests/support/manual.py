"""The `cos` commands that the README and docs/ show, and what is wrong with one."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path

import click
from markdown_it import MarkdownIt

from cos_assets.cli import cos
from rules.records.settings import Settings, Source

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PLACEHOLDER = re.compile(r"\[?[A-Z][A-Z_]+\b|…|\.\.\.")

# At the start of a line, a prompt or an example of --help; within a shell line; or as advice in output.
_COMMAND = re.compile(r"(?:^(?: {4}|\$ )?(?:\w+=\S+ )*|&& |\$\(|[Rr]un: )(?=(cos .*))", re.MULTILINE)
_SHELL_SYNTAX = {"&&", "|", ">", ")"}


@dataclass(frozen=True)
class Shown:
    words: tuple[str, ...]  # those after "cos"
    in_block: bool

    def __str__(self):
        return " ".join(["cos", *self.words])


def shown_in(markdown):
    for token in MarkdownIt().enable("table").parse(markdown):
        spans = [child for child in token.children or () if child.type == "code_inline"]
        for code in [token] if token.type == "fence" else spans:
            for line in _COMMAND.findall(code.content.replace("\\\n", " ")):
                yield Shown(_words(line), in_block=token.type == "fence")


def _words(line):
    lexer = shlex.shlex(line, posix=True, punctuation_chars="&>)")
    lexer.whitespace_split = True
    return tuple(takewhile(lambda word: word not in _SHELL_SYNTAX, lexer))[1:]


def resolve(words):
    """The command that the first words name, its name, and the words that are left."""
    command, depth = cos, 0
    while depth < len(words) and (child := _subcommand(command, words[depth])):
        command, depth = child, depth + 1
    return command, " ".join(words[:depth]), words[depth:]


def _subcommand(command, name):
    return command.get_command(click.Context(command), name) if isinstance(command, click.Group) else None


def flags_of(command):
    return {"--help"}.union(*(each.opts + each.secondary_opts for each in command.params))


def faults_of(words):
    command, name, rest = resolve(words)
    first = rest[0] if rest else ""
    if isinstance(command, click.Group) and "|" in first:
        for choice in first.split("|"):
            yield from faults_of((*name.split(), choice, *rest[1:]))
        return
    if first and not first.startswith(("-", "[")) and not PLACEHOLDER.match(first):
        if isinstance(command, click.Group):
            yield f"no command {first}"
        elif name in ("config set", "config unset") and not _is_setting(first):
            yield f"no setting {first}"
    for word in takewhile(lambda word: word != "--", rest):
        if (flag := re.match(r"\[?(--?[a-z][\w-]*)", word)) and flag[1] not in flags_of(command):
            yield f"no flag {flag[1]}"


@cache
def _defaults():
    return Settings(sources={"NAME": Source(kind="imap")}).model_dump()


def _is_setting(key):
    value = _defaults()
    for part in re.sub(r"^sources\.[^.]+", "sources.NAME", key).split("."):
        if not isinstance(value, dict) or not (part in value or part == "KEY"):
            return False
        value = value.get(part)
    return not isinstance(value, dict)
