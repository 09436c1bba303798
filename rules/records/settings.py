"""The operator's configuration, with every default."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from rules.records.base import Record
from rules.records.setting_values import SOURCE_NAME as SOURCE_NAME
from rules.records.setting_values import Address as Address
from rules.records.setting_values import ClockTime as ClockTime
from rules.records.setting_values import DomainName as DomainName
from rules.records.setting_values import ModelAddress, QuietHours, TimeZone, WebAddress
from rules.records.setting_values import Money as Money
from rules.records.setting_values import SourceName as SourceName

DateOrder = Literal["dmy", "mdy"]


class Section(Record):
    """A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid")


class Work(Section):
    domains: tuple[DomainName, ...] = ()
    addresses: tuple[Address, ...] = ()
    terms: tuple[str, ...] = ()


class Horizons(Section):
    """In days."""

    act: PositiveInt = 7
    review: PositiveInt = 14
    legal_act: PositiveInt = 30
    legal_reminders: tuple[PositiveInt, ...] = (180, 90)
    undated_bill: PositiveInt = 7
    linger: PositiveInt = 7
    long_overdue: PositiveInt = 14
    waiting: PositiveInt = 5
    follow_up: PositiveInt = 2


class Features(Section):
    model_labels_observe: bool = True
    model_labels_visible: bool = False
    model_summaries_observe: bool = True
    model_summaries_visible: bool = False
    draft_generation_observe: bool = False
    draft_generation_visible: bool = False


class Model(Section):
    """With no `url` and no `embedded`, no model is used. Prices are for a million tokens."""

    url: ModelAddress = ""
    name: str = ""
    labels_name: str = ""  # each of these three pins one task to a model other than `name`
    summaries_name: str = ""
    drafts_name: str = ""
    api_key_file: str = ""
    ca_file: str = ""
    consent_host: str = ""  # the one host outside the operator's own network that may be sent mail
    embedded: bool = False  # labels come from the embedded model, and not from the server
    embedded_folder: str = ""
    embeddings: bool = True  # search goes by meaning too, if the embedded model or the server can tell it
    embeddings_name: str = ""  # the server's model for that; without one, the embedded model is used
    deltas: bool | None = None  # whether the server may also see facts, memos and sessions
    seconds: PositiveInt = 45  # for all of one run's calls together
    daily_tokens: NonNegativeInt = 200_000
    monthly_tokens: NonNegativeInt = 3_000_000
    daily_cost: Money = Decimal(1)
    monthly_cost: Money = Decimal(10)
    input_price: Money = Decimal(0)
    output_price: Money = Decimal(0)
    currency: Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")] = "USD"
    unsupported_tolerance: float = Field(0.05, ge=0, le=1)

    @property
    def sees_more_than_mail(self) -> bool:
        """Consent to an outside host was given for mail, so anything else has to be allowed by name."""
        return not self.consent_host if self.deltas is None else self.deltas


class Limits(Section):
    """Seconds that a stage, or a whole run, may take before it is ended."""

    collector_seconds: PositiveInt = 1200
    rules_seconds: PositiveInt = 240
    enricher_seconds: PositiveInt = 120
    verifier_seconds: PositiveInt = 240
    publisher_seconds: PositiveInt = 240
    run_seconds: PositiveInt = 2400


MOST_HISTORY_CONNECTIONS = 8


class History(Section):
    """What a scan of older mail may take from each account."""

    connections: int = Field(0, ge=0, le=MOST_HISTORY_CONNECTIONS)  # with 0, what suits the provider
    daily_mb: PositiveInt = 1000


class Schedules(Section):
    briefs: Annotated[tuple[ClockTime, ...], Field(min_length=1)] = ("05:00", "17:30", "21:30")
    grace_minutes: PositiveInt = 60
    daily_evaluation: ClockTime = "22:00"
    weekly_evaluation: ClockTime = "19:00"  # on Sundays
    monthly_evaluation: ClockTime = "19:30"  # on each month's first Sunday


class Phone(Section):
    """`host` and the ports are where cos listens. The addresses are what the phone calls, if that differs."""

    host: str = "127.0.0.1"
    port: int = Field(8787, ge=1, le=65535)
    address: WebAddress = ""
    tls_certificate: str = ""
    tls_key: str = ""
    sound: Literal["news", "always", "never"] = "news"
    quiet_hours: QuietHours = "22:00-07:00"
    calendar_feed: bool = False
    drop: bool = False
    drop_port: int = Field(8788, ge=1, le=65535)
    drop_address: WebAddress = ""


class Disk(Section):
    """In megabytes."""

    low_mb: int = Field(500, ge=0)
    reserve_mb: int = Field(4, ge=0, le=1000)


class Backups(Section):
    folder: str = ""  # where scheduled backups go; none are made while it is empty
    every_days: PositiveInt = 7
    passphrase_file: str = ""


class Updates(Section):
    """With no `url`, cos never asks whether there is a newer version."""

    url: WebAddress = ""


class Assistant(Section):
    """What `cos mcp` lets an assistant do. A domain of facts, "email" or "profile" can be hidden."""

    writes: bool = False
    hidden_domains: tuple[Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)], ...] = (
        *("immigration", "legal", "health", "medical", "finance"),
        *("relationships", "journal", "decisions", "voice"),
    )


class Activity(Section):
    """How frames are cut into sessions, and which are never stored."""

    idle_minutes: int = Field(5, ge=1, le=1440)
    switch_minutes: int = Field(3, ge=1, le=1440)
    longest_minutes: int = Field(120, ge=1, le=1440)
    related_apps: tuple[str, ...] = ()  # a switch between two of these cuts no session
    work_apps: tuple[str, ...] = ()
    excluded_sites: tuple[DomainName, ...] = ()  # beside the work domains
    retention_days: int = Field(0, ge=0, le=36500)  # with 0, frames are kept
    ocr_languages: Annotated[str, StringConstraints(pattern=r"^\w+(\+\w+)*$")] = "eng"


class Voice(Section):
    model_folder: str = ""  # any model that faster-whisper loads; else the one of `cos voice fetch-model`
    language: Annotated[str, StringConstraints(pattern=r"^([a-z]{2,3})?$")] = ""  # detected while empty
    threads: int = Field(2, ge=1, le=64)
    run_seconds: NonNegativeInt = 60  # that `cos run` gives to waiting audio before it makes its brief


class Source(Section):
    """One place to read. `path` is for kinds that read files; the rest is for IMAP."""

    kind: str
    path: str = ""
    host: str = ""
    port: int = Field(993, ge=1, le=65535)
    security: Literal["auto", "tls", "starttls"] = "auto"
    user: str = ""
    password_file: str = ""
    ca_file: str = ""
    skip_folders: tuple[str, ...] = ()
    url_file: str = ""  # holds the address of a calendar's subscription, which is served on `port`
    date_order: DateOrder | None = None  # these two are for statements that don't settle their own
    currency: Annotated[str, StringConstraints(pattern=r"^([A-Z]{3})?$")] = ""
    purchases_positive: bool | None = None  # None leaves it to each statement's own clues


class TaskKind(StrEnum):
    WATCHDOG = "watchdog"
    WATCH = "watch"
    HEARTBEAT = "heartbeat"
    DIGEST = "digest"


class TaskSettings(Section):
    """`command` and `seconds` are for a watchdog; `url`, `select` and `browser` for a watch."""

    kind: TaskKind
    cron: str = ""
    every: str = ""
    level: Literal["review", "act"] = "review"
    # An argument that failed validation would be dropped alone, and the script would run without it.
    command: tuple[Annotated[str, BeforeValidator(str)], ...] = ()
    seconds: int = Field(60, ge=1, le=1800)
    url: str = ""
    select: str = ""
    browser: bool = False

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        from rules.tasks.timing import Cron, interval  # most homes have no task

        if bool(self.cron) == bool(self.every):
            raise ValueError("a task needs either cron or every, and not both")
        Cron.parse(self.cron) if self.cron else interval(self.every)
        if bool(self.command) != (self.kind is TaskKind.WATCHDOG):
            raise ValueError("a watchdog needs a command, and no other task takes one")
        if bool(self.url) != (self.kind is TaskKind.WATCH):
            raise ValueError("a watch needs a url, and no other task takes one")
        return self

    @property
    def timing(self) -> str:
        return f"cron {self.cron}" if self.cron else f"every {self.every}"


class Settings(Section):
    timezone: TimeZone = "UTC"
    addresses: tuple[Address, ...] = ()
    date_order: DateOrder | None = None
    critical_senders: tuple[str, ...] = ()  # addresses or domains
    # Constructed, since validating each would build its schema, in every command, as this is imported.
    work: Work = Work.model_construct()
    horizons: Horizons = Horizons.model_construct()
    limits: Limits = Limits.model_construct()
    history: History = History.model_construct()
    features: Features = Features.model_construct()
    model: Model = Model.model_construct()
    schedules: Schedules = Schedules.model_construct()
    phone: Phone = Phone.model_construct()
    updates: Updates = Updates.model_construct()
    disk: Disk = Disk.model_construct()
    backups: Backups = Backups.model_construct()
    assistant: Assistant = Assistant.model_construct()
    voice: Voice = Voice.model_construct()
    activity: Activity = Activity.model_construct()
    sources: dict[SourceName, Source] = Field(default_factory=dict)
    tasks: dict[SourceName, TaskSettings] = Field(default_factory=dict)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)
