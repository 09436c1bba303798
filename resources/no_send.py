"""The no-send scan: it reads the installed code, ours and our direct dependencies', for a way to send."""

import ast
import csv
import re
import tomllib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata, resources, util
from pathlib import Path

from ahocorasick_rs import BytesAhoCorasick, Implementation

from resources.files import write_atomically
from resources.home import Home
from rules.plain_text import counted, one_line
from rules.records.base import Notice, Record
from rules.records.run import Breach, Run
from rules.records.settings import Settings

DISTRIBUTION = "personal-cos"

_PACKAGES = ("cos_assets", "export", "fixtures", "resources", "rules", "schedules", "sensors")
_OUR_SUFFIXES = (".py", ".js", ".sh", ".toml")
_SIGNS_FILE = "no_send.toml"
_IMPORTING = re.compile(rb"\bimport\b|import_module|__import__|resolve_name")
_DEVELOPMENT = re.compile(r"""extra\s*==\s*["']dev["']""")


class _Passed(Record):
    versions: dict[str, str]


class _Signs:
    def __init__(self) -> None:
        listed = tomllib.loads((resources.files("resources") / _SIGNS_FILE).read_text(encoding="utf-8"))
        self.packages: set[str] = set(listed["packages"].split())
        self.modules: set[str] = set(listed["modules"].split())
        self.texts: set[str] = set(listed["texts"])
        self.excused: set[str] = set(listed["excused"])
        self.harmless: set[str] = set(listed["harmless"])
        self._words = list(self.texts | {module.rsplit(".", 1)[0] for module in self.modules})
        self._automaton = BytesAhoCorasick(map(str.encode, self._words), implementation=Implementation.DFA)

    def breaches(self, path: Path, shown: str) -> Iterator[Breach]:
        try:
            source = path.read_bytes()
        except FileNotFoundError:
            return
        except OSError:
            yield Breach(subject=shown, reason="can't be read")
            return
        met = {
            self._words[word]
            for word, start, end in self._automaton.find_matches_as_indexes(source, overlapping=True)
            if self._words[word] in self.texts or _may_import(source, start, end)
        }
        for word in sorted(met & self.texts):
            yield Breach(subject=shown, reason=f"names {word}")
        if path.suffix == ".py" and met - self.texts:
            imported = {f"{name}." for name in _imports(source)}
            for module in sorted(self.modules):
                if any(name.startswith(f"{module}.") for name in imported):
                    yield Breach(subject=shown, reason=f"imports {module}")


def scan(folders: Iterable[Path] | None = None, distribution: str = DISTRIBUTION) -> list[Breach]:
    """Every way to send in `folders`, which default to our packages, and in what `distribution` requires."""
    signs = _Signs()
    breaches: list[Breach] = []
    for folder in _our_folders() if folders is None else folders:
        for path in sorted(folder.rglob("*")):
            shown = path.relative_to(folder.parent).as_posix()
            if path.suffix in _OUR_SUFFIXES and shown != f"resources/{_SIGNS_FILE}":
                breaches += signs.breaches(path, shown)
    for name, installed in _dependencies(distribution).items():
        if name in signs.packages:
            breaches.append(Breach(subject=name, reason="is a sending library"))
        elif installed:
            required = {
                _name(line) for line in installed.requires or () if "extra" not in line.partition(";")[2]
            }
            breaches += [
                Breach(subject=name, reason=f"needs {other}") for other in sorted(required & signs.packages)
            ]
            for file in _modules(installed) if name not in signs.excused else ():
                breaches += signs.breaches(Path(str(installed.locate_file(file))), file)
    return [each for each in breaches if f"{each.subject} {each.reason}" not in signs.harmless]


def sending_code(home: Home, _settings: Settings, _run: Run) -> Iterator[Notice]:
    """The inspection."""
    if breaches := unsettled_breaches(home):
        yield Notice(
            code="can_send",
            text=f"The installed code may be able to send mail or messages: {described(breaches)}. "
            "Reinstall cos from a source that you trust, then run: cos doctor",
        )


def unsettled_breaches(home: Home) -> list[Breach]:
    """A pass holds until a version changes; a failure is looked at again for every brief."""
    versions = installed_versions()
    with suppress(OSError, ValueError):
        if _Passed.model_validate_json(home.last_no_send_scan.read_bytes()).versions == versions:
            return []
    if not (breaches := _scan_once(tuple(versions.items()))):
        with suppress(OSError):
            write_atomically(home.last_no_send_scan, _Passed(versions=versions).model_dump_json())
    return breaches


def described(breaches: list[Breach]) -> str:
    more = f", and {counted(len(breaches) - 3, 'more finding')}" if len(breaches) > 3 else ""
    return one_line("; ".join(f"{each.subject} {each.reason}" for each in breaches[:3]), 300) + more


def installed_versions(distribution: str = DISTRIBUTION) -> dict[str, str]:
    found = {name: each.version for name, each in _dependencies(distribution).items() if each}
    return {distribution: metadata.version(distribution), **found}


@cache
def _scan_once(_versions: tuple[tuple[str, str], ...]) -> list[Breach]:
    return scan()


def _our_folders() -> list[Path]:
    specs = [util.find_spec(name) for name in _PACKAGES]
    return [Path(folder) for spec in specs if spec for folder in spec.submodule_search_locations or ()]


def _dependencies(distribution: str) -> dict[str, metadata.Distribution | None]:
    """Those of every extra but the developers' tools. None for one that is not installed."""
    names = {_name(line) for line in metadata.requires(distribution) or () if not _DEVELOPMENT.search(line)}
    return {
        name: next(iter(metadata.distributions(name=name)), None) for name in sorted(names - {distribution})
    }


def _name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def _modules(installed: metadata.Distribution) -> list[str]:
    """A library's own tests are never imported, and are most of pandas."""
    # `installed.files` would take as long as the scan itself.
    record = installed.read_text("RECORD")
    files = (
        [row[0] for row in csv.reader(record.splitlines()) if row]
        if record
        else map(str, installed.files or ())
    )
    return [file for file in files if file.endswith(".py") and "tests" not in file.split("/")]


def _may_import(source: bytes, start: int, end: int) -> bool:
    """Parsing is slow, so it is kept for a file in which a module's name stands whole, near an import."""
    if source[start - 1 : start].isalnum() or source[end : end + 1].isalnum():
        return False
    return _IMPORTING.search(source, max(start - 200, 0), end + 80) is not None


def _imports(source: bytes) -> Iterator[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return  # this Python could not run it either
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=str(module), names=names, level=0):
                yield from (f"{module}.{alias.name}" for alias in names)
            case ast.Call(func=called, args=[ast.Constant(value=str(name)), *_]):
                if ast.unparse(called).endswith(("import_module", "__import__", "resolve_name")):
                    yield name.replace(":", ".")
