"""The data home. Every path under it is named here and nowhere else."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from resources.files import typed_path
from rules.errors import InputError

HOME_VARIABLE = "COS_HOME"


def _day_folder(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y/%m/%d}"


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def locate(cls) -> "Home":
        if named := os.environ.get(HOME_VARIABLE):
            return cls(typed_path(named).absolute())
        import platformdirs

        return cls(platformdirs.user_data_path("personal-cos").absolute())

    @classmethod
    def existing(cls) -> "Home":
        home = cls.locate()
        if not home.exists():
            raise InputError(f"There is no data home at {home.root}. Make one with: cos init", "no_home")
        return home

    def exists(self) -> bool:
        """A home that has lost its config is still a home: it runs on the defaults, with a warning."""
        return self.config.is_dir() or self.ledgers.is_dir()

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    @property
    def written_by_stages(self) -> tuple[Path, ...]:
        """Confinement keeps these open to a stage, even when a password file lies next to them."""
        return (self.state, self.ledgers, self.artefacts, self.export, self.var)

    # What the operator edits

    @property
    def config(self) -> Path:
        return self.root / "config"

    def config_file(self, name: str) -> Path:
        return self.config / f"{name}.toml"

    @property
    def dagster_settings(self) -> Path:
        return self.config / "dagster.yaml"

    def rule_pack(self, domain: str) -> Path:
        return self.config / "rules" / f"{domain}-v1.toml"

    @property
    def profile(self) -> Path:
        return self.root / "USER.md"

    @property
    def skills(self) -> Path:
        return self.config / "skills"

    def skill(self, name: str) -> Path:
        return self.skills / f"{name}.md"

    def model_page(self, name: str) -> Path:
        return self.root / "model" / f"{name}.md"

    # Small files that are replaced

    @property
    def state(self) -> Path:
        return self.root / "state"

    def cursor(self, domain: str, source: str) -> Path:
        return self.state / "cursors" / f"{domain}-{source}.json"

    def task_state(self, name: str) -> Path:
        return self.state / "tasks" / f"{name}.json"

    def transcript(self, digest: str) -> Path:
        return self.state / "transcripts" / f"{digest}.json"

    @property
    def model_state(self) -> Path:
        return self.state / "personal-model"

    def deltas(self, feed: str) -> Path:
        return self.model_state / "deltas" / f"{feed}.jsonl"

    @property
    def model_answers(self) -> Path:
        return self.model_state / "answers.jsonl"

    @property
    def model_snapshot(self) -> Path:
        return self.model_state / "snapshot.jsonl"

    @property
    def model_build(self) -> Path:
        return self.model_state / "build.json"

    def last_run(self, domain: str) -> Path:
        return self.state / "last-runs" / f"{domain}.json"

    def lock(self, name: str) -> Path:
        return self.locks / f"{name}.lock"

    @property
    def last_work_boundary(self) -> Path:
        return self.state / "work-boundary.json"

    @property
    def last_update_check(self) -> Path:
        return self.state / "update-check.json"

    @property
    def secrets(self) -> Path:
        """Keys and tokens that cos makes for itself. Backups leave this folder out."""
        return self.state / "secrets"

    # About this installation alone, so backups leave them out

    @property
    def locks(self) -> Path:
        return self.state / "locks"

    @property
    def backup_records(self) -> Path:
        return self.state / "backups"

    def backup_record(self, name: str) -> Path:
        return self.backup_records / f"{name}.jsonl"

    @property
    def set_aside(self) -> Path:
        """What a restore found in its way."""
        return self.root / "set-aside"

    # Append-only files

    @property
    def ledgers(self) -> Path:
        return self.root / "ledger"

    def ledger(self, name: str) -> Path:
        return self.ledgers / f"{name}.jsonl"

    @property
    def fact_ledgers(self) -> Path:
        return self.ledgers / "memory"

    def fact_ledger(self, domain: str) -> Path:
        return self.fact_ledgers / f"{domain}.jsonl"

    @property
    def run_ledgers(self) -> Path:
        return self.ledgers / "runs"

    def run_ledger(self, at: datetime) -> Path:
        return self.run_ledgers / f"{_day_folder(at)}.jsonl"

    @property
    def evaluation_ledgers(self) -> Path:
        return self.ledgers / "evaluations"

    def evaluation_ledger(self, at: datetime) -> Path:
        return self.evaluation_ledgers / f"{at.astimezone(UTC):%Y-%m}.jsonl"

    @property
    def chains(self) -> Path:
        return self.ledgers / "chains"

    def chain(self, name: str) -> Path:
        return self.chains / f"{name}.jsonl"

    # Immutable run folders

    @property
    def artefacts(self) -> Path:
        return self.root / "artefacts"

    def artefact(self, chain: str, at: datetime, run_id: str) -> Path:
        return self.artefacts / chain / _day_folder(at) / run_id

    # What the phone may read

    @property
    def export(self) -> Path:
        return self.root / "export"

    def latest(self, suffix: str = "json") -> Path:
        return self.export / f"latest.{suffix}"

    def exported_brief(self, at: datetime, publication_id: str, suffix: str) -> Path:
        return self.export / "briefs" / _day_folder(at) / f"{publication_id}.{suffix}"

    def exported_domain_brief(self, domain: str) -> Path:
        return self.export / "domains" / f"{domain}.txt"

    @property
    def exported_inbox(self) -> Path:
        return self.export / "inbox.json"

    # What the phone may write

    def drop(self, kind: str) -> Path:
        return self.state / "drop" / kind

    def unusable_drops(self, kind: str) -> Path:
        return self.state / "drop-unusable" / kind

    @property
    def fetch_receipts(self) -> Path:
        return self.state / "delivery" / "phone-observations.jsonl"

    # Disposable: all of it can be deleted while nothing runs

    @property
    def var(self) -> Path:
        return self.root / "var"

    @property
    def staging(self) -> Path:
        return self.var / "staging"

    @property
    def scratch(self) -> Path:
        return self.var / "tmp"

    @property
    def glossary(self) -> Path:
        return self.var / "glossary.json"

    @property
    def last_no_send_scan(self) -> Path:
        return self.var / "no-send-scan.json"

    @property
    def dagster(self) -> Path:
        return self.var / "dagster"

    @property
    def dagster_yaml(self) -> Path:
        return self.dagster / "dagster.yaml"

    @property
    def dagster_events(self) -> Path:
        """Where Dagster keeps them by default."""
        return self.dagster / "history" / "runs"

    @property
    def dagster_workspace(self) -> Path:
        return self.dagster / "workspace.yaml"

    @property
    def code_socket(self) -> Path:
        return self.dagster / "code.sock"

    @property
    def reserve(self) -> Path:
        return self.var / "reserve"

    @property
    def backup_scratch(self) -> Path:
        return self.var / "backup-scratch"

    def task_folder(self, name: str) -> Path:
        return self.var / "tasks" / name

    def log(self, name: str) -> Path:
        return self.var / "logs" / f"{name}.log"

    @property
    def embedded_model(self) -> Path:
        return self.var / "models" / "labeller"

    @property
    def speech_model(self) -> Path:
        return self.var / "models" / "speech"

    @property
    def audio_digests(self) -> Path:
        return self.var / "audio-digests.json"

    def index(self, name: str) -> Path:
        return self.var / "index" / f"{name}.sqlite"
