"""Reading and editing the TOML files under config/. Reading never fails: a fault is a warning."""

import errno
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from resources.files import write_atomically
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import megabytes, one_line
from rules.records.base import Notice
from rules.records.settings import Settings, Work

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

# Every other key lives in system.toml.
_FILE_OF_KEY = {
    "sources": "providers",
    "features": "features",
    "schedules": "schedules",
    "tasks": "schedules",
}
FILES = ("system", *dict.fromkeys(_FILE_OF_KEY.values()))
MOST_TYPED_BYTES = 20_000_000


@dataclass(frozen=True)
class Config:
    settings: Settings
    warnings: tuple[Notice, ...]

    @property
    def source_warnings(self) -> list[Notice]:
        """Those which mean that a source may be set up, though the settings lack it."""
        file = f"config/{file_of('sources')}.toml"
        return [each for each in self.warnings if file in each.text and each.code != "config_missing"]


def read_typed_text(path: Path) -> str:
    """A file that is too large is one more that can't be read, so it raises OSError."""
    if path.stat().st_size > MOST_TYPED_BYTES:
        raise OSError(errno.EFBIG, f"It is over {megabytes(MOST_TYPED_BYTES)}", str(path))
    return typed_text(path.read_bytes())


def typed_text(data: bytes) -> str:
    """Text as any editor saves it: UTF-8 or UTF-16 with or without a mark, or Windows-1252."""
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def load_config(home: Home) -> Config:
    values: dict[str, Any] = {}
    warnings = []
    for name in FILES:
        try:
            values |= tomllib.loads(read_typed_text(home.config_file(name)))
        except (OSError, tomllib.TOMLDecodeError) as error:
            warnings.append(_unusable(name, error))
            if name == "system":
                values["work"] = _last_work_boundary(home)
    slipped_work = False
    while True:
        try:
            settings = Settings.model_validate(values)
            return Config(_with_last_boundary(home, settings) if slipped_work else settings, tuple(warnings))
        except ValidationError as error:
            fault = error.errors()[0]
            holder, step, key = _smallest_holding(values, fault["loc"])
            if fault["type"] == "tuple_type" and isinstance(holder[step], str):
                holder[step] = [holder[step]]
                continue
            del holder[step]
            slipped_work = slipped_work or key.partition(".")[0] == "work"
            text = f"{key} in config/{file_of(key)}.toml is ignored: {_reason(fault)}. Correct it there."
            warnings.append(Notice(code="config_invalid", text=one_line(text, 300)))


def file_of(key: str) -> str:
    return _FILE_OF_KEY.get(key.partition(".")[0], "system")


def set_values(home: Home, changes: Mapping[str, object]) -> None:
    """Set dotted keys, or remove those set to None. Comments survive; an invalid change writes nothing."""
    import tomlkit

    documents = {name: _editable(home, name) for name in {file_of(key) for key in changes}}
    for key, value in changes.items():
        *tables, leaf = key.split(".")
        table: Any = documents[file_of(key)]
        for name in tables:
            if not isinstance(table.get(name), dict):
                table[name] = tomlkit.table()
            table = table[name]
        if value is None:
            table.pop(leaf, None)
        else:
            table[leaf] = _validated(key, value)
    for name, document in documents.items():
        write_atomically(home.config_file(name), tomlkit.dumps(document))
    remember_work_boundary(home, load_config(home))


def check_values(values: Mapping[str, object]) -> None:
    for key, value in values.items():
        _validated(key, value)


def remember_work_boundary(home: Home, config: Config) -> None:
    """Keep a copy, so that a broken system.toml can't let work mail in: stored mail is never removed."""
    if config.settings.work != Work.model_validate(_last_work_boundary(home)):
        write_atomically(home.last_work_boundary, config.settings.work.model_dump_json())


def _with_last_boundary(home: Home, settings: Settings) -> Settings:
    last = _last_work_boundary(home)
    merged = {key: list(dict.fromkeys([*own, *last.get(key, ())])) for key, own in settings.work}
    return settings.model_copy(update={"work": Work.model_validate(merged)})


def _last_work_boundary(home: Home) -> dict[str, Any]:
    try:
        return Work.model_validate_json(home.last_work_boundary.read_bytes()).model_dump(mode="json")
    except (OSError, ValidationError):
        return {}


def _validated(key: str, value: object) -> object:
    path = key.split(".")
    nested: Any = value
    if path[0] == "sources" and len(path) == 3:  # a source's key is valid only beside its kind
        nested, path = {"kind": "", path[2]: value}, path[:2]
    for name in reversed(path):
        nested = {name: nested}
    try:
        clean: Any = Settings.model_validate(nested).model_dump(mode="json", exclude_unset=True)
    except ValidationError as error:
        fault = error.errors()[0]
        given = one_line(str(fault["input"]), 80)
        raise InputError(f'{key} cannot be "{given}": {_reason(fault)}. Nothing was changed.') from None
    for name in key.split("."):
        clean = clean[name]
    return clean


def _editable(home: Home, name: str) -> "TOMLDocument":
    import tomlkit

    path = home.config_file(name)
    try:
        return tomlkit.parse(read_typed_text(path) if path.exists() else "")
    except (OSError, ValueError) as error:
        raise InputError(f"{path} can't be read ({error}). Mend or remove it, then try again.") from None


def _unusable(name: str, error: Exception) -> Notice:
    kept = ", with the last known work boundary" if name == "system" else ""
    if isinstance(error, FileNotFoundError):
        text = f"config/{name}.toml is missing, so its defaults apply{kept}. Restore it, or run: cos init"
        return Notice(code="config_missing", text=text)
    cause = error.strerror if isinstance(error, OSError) else one_line(str(error))
    text = f"config/{name}.toml can't be read ({cause}), so its defaults apply{kept}. Correct that file."
    return Notice(code="config_broken", text=text)


def _reason(fault: ErrorDetails) -> str:
    if fault["type"] == "extra_forbidden":
        return "there is no such setting (cos config show lists them)"
    if fault["type"] == "tuple_type":
        return 'it must be a list, such as ["one", "two"]'
    message = fault["msg"].removeprefix("Value error, ")
    return message[:1].lower() + message[1:]


def _smallest_holding(values: dict[str, Any], location: Sequence[str | int]) -> tuple[Any, str | int, str]:
    """The smallest value that holds the fault: its container, its place there, and its dotted key."""
    holder: Any = values
    step, *deeper = location
    walked = [step]
    for following in deeper:
        inner = holder[step]
        if not (following in inner if isinstance(inner, dict) else isinstance(following, int)):
            break
        holder, step = inner, following
        walked.append(step)
    return holder, step, ".".join(name for name in walked if isinstance(name, str))
