"""One build, stage by stage. A stage that fails is recorded, and the rest go on with what is stored.

No stage depends on how far an earlier build got, so one that was killed is resumed by simply building again.
"""

import time
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cached_property, partial

from filelock import FileLock

from resources.apart import last_run
from resources.files import clear_unfinished, make_private, write_atomically
from resources.home import Home
from resources.personal_model.feeds import FEEDERS, Feeder
from resources.personal_model.store import Store, last_build
from resources.processes import Failure, ask_child
from rules.errors import CosError
from rules.personal_model.build import Build, Outcome, StageRecord
from rules.personal_model.composing import Composition, carried_root, has_lost_its_evidence
from rules.personal_model.delta import Delta
from rules.personal_model.habits import KEY, habits
from rules.personal_model.pages import PAGES
from rules.personal_model.snapshot import Snapshot
from rules.plain_text import counted

LOCK = "model-build"
# Each stage, what it does, and the stages whose results it takes.
STAGES: dict[str, tuple[str, tuple[str, ...]]] = {
    "frames": ("Takes in new frames of activity.", ()),
    "corrections": ("Takes in the operator's edits to the Markdown pages.", ()),
    "mail": ("Stores a delta for each verified message.", ()),
    "contacts": ("Stores a delta for each contact.", ()),
    "facts": ("Stores a delta for each remembered fact.", ()),
    "voice": ("Stores a delta for each matter of a memo.", ()),
    "sessions": ("Stores a delta for each session of activity.", ("frames",)),
    "language_model": ("Asks the model server, if there is one, for more.", ("facts", "voice", "sessions")),
    "points": (
        "Applies the deltas as points and lines.",
        ("corrections", "mail", "contacts", "language_model"),
    ),
    "faces": ("Finds the stable patterns in each domain.", ("points",)),
    "volumes": ("Finds the patterns across domains.", ("faces",)),
    "root": ("Sums the model up.", ("volumes",)),
    "snapshot": ("Writes the snapshot and the Markdown pages.", ("root",)),
    "skills": ("Proposes a repeated routine as a skill.", ("snapshot",)),
    "vectors": ("Makes the vectors for search by meaning.", ("snapshot",)),
}
_LEVELS = ("points", "faces", "volumes", "root")
_SKILLS_APART = timedelta(days=7)
_SLACK_SECONDS = 60


class _Skipped(Exception):
    """Its text is the reason."""


def build_model(home: Home, at: datetime) -> Build:
    """Waits for a build that is under way."""
    make_private()
    with FileLock(home.lock(LOCK), mode=0o600):
        # A killed build's half-written files would outlast the forgetting of what they hold.
        clear_unfinished(home.model_state)
        for page in map(home.model_page, PAGES):
            clear_unfinished(page.parent, page.name)
        return _Builder(home, at).build()


class _Builder:
    def __init__(self, home: Home, at: datetime) -> None:
        self._home, self._at, self._store = home, at, Store(home)
        self._records: dict[str, StageRecord] = {}
        self._resumes = (last := last_build(home)) is not None and last.status != "complete"
        self._made: dict[str, object] = {}  # the snapshot's fields

    def build(self) -> Build:
        self._save(Build(at=self._at))
        work: dict[str, Callable[[], str]] = {each.name: partial(self._feed, each) for each in FEEDERS}
        for name in STAGES:
            self._run(name, work.get(name) or getattr(self, f"_{name}"))
        return self._save(
            Build(
                at=self._at,
                status="degraded" if self._failed(*STAGES) else "complete",
                stages=tuple(self._records.values()),
                counts=self._store.file.seal().counts,
            )
        )

    def _save(self, build: Build) -> Build:
        write_atomically(self._home.model_build, build.model_dump_json(indent=1) + "\n")
        return build

    def _run(self, name: str, work: Callable[[], str]) -> None:
        began = time.monotonic()
        try:
            status, detail = Outcome.COMPLETE, work()
        except _Skipped as reason:
            status, detail = Outcome.SKIPPED, str(reason)
        except Exception as error:
            status, detail = Outcome.FAILED, Failure.of(error).cause
        seconds = round(time.monotonic() - began, 3)
        self._records[name] = StageRecord(name=name, status=status, detail=detail, seconds=seconds)

    def _failed(self, *names: str) -> bool:
        return any(each.status is Outcome.FAILED for each in self._records.values() if each.name in names)

    def _frames(self) -> str:
        from cos_assets.domains.activity import ACTIVITY

        if not ACTIVITY.is_enabled(self._store.settings, self._home):
            raise _Skipped("there is no activity source")
        from cos_assets.activity import take_in

        troubles = take_in(self._home, self._at)
        warnings = last.warnings if (last := last_run(self._home, ACTIVITY.name)) else ()
        for problem in (each for each in troubles if each not in warnings):
            raise CosError(problem.text, problem.code)
        return troubles[0].text if troubles else ""

    def _corrections(self) -> str:
        pages = self._store.pages
        edits = pages.record(self._at.astimezone(self._store.settings.zone).date().isoformat())
        if unread := pages.unreadable_lines():
            raise CosError(
                f"line {unread[0]} of model/corrections.md is no correction. See the forms at its top"
            )
        return f"{counted(edits, 'new edit')}, {counted(len(self._store.corrections), 'correction')} in all"

    def _feed(self, feeder: Feeder) -> str:
        intake = self._store.intake
        if not feeder.has_news(intake):
            raise _Skipped("nothing is new" if feeder.mark(self._home) else "there is nothing to read")
        mark = feeder.mark(self._home)  # first, so that what arrives meanwhile is news to the next build
        deltas = feeder.fresh(intake)
        feeder.file(self._home).write(intake.terms, mark, deltas)
        rejected = sum(sum(delta.rejected.values()) for delta in deltas)
        return f"{counted(len(deltas), 'delta')}, {counted(rejected, 'claim')} rejected"

    @cached_property
    def _deltas(self) -> list[Delta]:
        return self._store.rules_deltas()

    def _language_model(self) -> str:
        home, settings = self._home, self._store.settings
        if home.model_answers.exists() and not self._failed(*(each.name for each in FEEDERS)):
            self._store.drop_withdrawn_answers(self._deltas)
        if not (settings.model.url and settings.model.sees_more_than_mail):
            raise _Skipped("model.deltas is off" if settings.model.url else "no model server is set")
        from cos_assets.personal_model import consultant
        from cos_assets.privileges import confinement_of
        from resources.personal_model.consulting import Consulted, unasked
        from rules.records.run import Stage

        if not (windows := unasked(self._store, self._deltas)):
            raise _Skipped("nothing is new")
        reply = ask_child(
            consultant.__name__,
            consultant.Request(root=home.root, settings=settings, at=self._at, windows=tuple(windows)),
            Consulted,
            settings.model.seconds + _SLACK_SECONDS,
            confinement=confinement_of(Stage.CANDIDATES, home, settings, {}),
        )
        if trouble := reply.cause if isinstance(reply, Failure) else reply.trouble:
            raise CosError(trouble)
        assert isinstance(reply, Consulted)
        return f"{reply.answered} of {counted(len(windows), 'window')} answered"

    @cached_property
    def _inputs(self) -> tuple[str, str]:
        return self._store.terms, self._store.mark()

    @cached_property
    def _is_current(self) -> bool:
        seal = self._store.file.seal()
        return (seal.terms, seal.mark) == self._inputs

    @cached_property
    def _composition(self) -> Composition:
        return self._store.compose(self._deltas, self._at)

    def _level(self, *names: str) -> str:
        if self._is_current:
            raise _Skipped("nothing is new")
        if self._failed(*_LEVELS):
            raise _Skipped("the level below it failed")
        made = {name: getattr(self._composition, name) for name in names}
        self._made |= made
        return ", ".join(counted(len(made[name]), name[:-1]) for name in names if name != "root")

    def _points(self) -> str:
        return self._level("points", "lines")

    def _faces(self) -> str:
        return self._level("faces")

    def _volumes(self) -> str:
        return self._level("volumes")

    def _root(self) -> str:
        self._level("root")
        if self._composition.root is not None:
            return ""
        before, is_withdrawn = self._store.stored(), self._store.file.seal().terms != self._store.terms
        if before.root and not is_withdrawn and has_lost_its_evidence(before.root, self._composition.points):
            raise CosError(
                "the evidence behind the last Root can't be read, so that Root was kept. Run: cos verify"
            )
        raise _Skipped("there is too little evidence")

    def _snapshot(self) -> str:
        store = self._store
        if self._is_current and store.pages.match(store.file.seal().sha256):
            raise _Skipped("nothing is new")
        if self._failed("points"):
            raise _Skipped("the last snapshot was kept")
        if not self._is_current:
            self._seal(Snapshot.model_validate(self._made))
        store.pages.write(store.stored(), store.file.seal().sha256)
        return "the last Root was kept" if (root := store.stored().root) and root.carried else ""

    def _seal(self, made: Snapshot) -> None:
        store, (terms, mark) = self._store, self._inputs
        root = made.root
        if root is None and self._failed(*STAGES):
            root = carried_root(store.stored(), made, store.file.seal().terms != terms)
        as_of = self._composition.as_of if made.points else None
        snapshot = made.model_copy(update={"root": root, "as_of": as_of}).sealed()
        # With no mark, the next build tries again what this one could not do.
        store.file.write(terms, "" if self._failed(*_LEVELS) else mark, [snapshot], snapshot.counts)

    def _skills(self) -> str:
        if not self._home.deltas("sessions").exists() or (self._is_current and not self._resumes):
            raise _Skipped("there are no new sessions")
        from resources.proposals import Proposals

        queue = Proposals(self._home)
        ours = [pair for pair in queue.every() if pair[0].suggestion.key.startswith(f"{KEY} ")]
        if any(decision is None or abs(self._at - each.at) < _SKILLS_APART for each, decision in ours):
            raise _Skipped("the last proposal is undecided, or less than a week old")
        # An accepted skill is shown to assistants.
        shown = self._composition.without(
            frozenset(self._store.settings.assistant.hidden_domains), Snapshot()
        )
        for suggestion in habits(shown.whole_graph(), self._store.settings.zone):
            if proposed := queue.submit(suggestion, self._at, "model"):
                return f"proposed {proposed.proposal_id}"
        return "no routine stands out"

    def _vectors(self) -> str:
        from cos_assets.domains import DOMAINS
        from resources.search.index import SearchIndex

        filled = SearchIndex(self._home, DOMAINS.values, clock=lambda: self._at).fill_in_vectors()
        if filled is None:
            raise _Skipped("there is no embedding model")
        if not any(filled):
            raise _Skipped("nothing is new")
        return f"{counted(filled.done, 'document')}, {filled.waiting:,} left for the next build"
