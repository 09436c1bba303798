"""The schedules and sensors, bound to the graph's jobs and tags."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pkgutil import resolve_name

import dagster as dg

from cos_assets.backup_upkeep import BACKUP_JOB
from cos_assets.clock import wall_clock
from cos_assets.domains.declaration import Domain
from cos_assets.evaluations import EVALUATION_JOBS
from cos_assets.jobs import BRIEF_JOB, HISTORY_JOB, awake_keys
from cos_assets.looking_out import look_out
from cos_assets.partitions import partition_key
from cos_assets.run_resource import SLOT_TAG, TRIGGER_TAG, run_token
from resources.home import Home
from rules.records.evaluation import Period
from rules.records.settings import Settings
from rules.tasks.records import TASK_JOB
from schedules.briefs import brief_schedules
from schedules.evaluations import evaluation_schedules
from schedules.tasks import task_request, task_schedules
from sensors.conditions import automation_conditions
from sensors.direct_senders import direct_senders_sensor
from sensors.failures import RunWatch
from sensors.pruning import old_history
from sensors.reconciling import missed_evaluations_sensor, missed_runs_sensor
from sensors.staleness import staleness_sensor
from sensors.tasks import missed_tasks_sensor

_EVALUATIONS = dict(zip(Period, EVALUATION_JOBS, strict=True))


def _pace(has_work: bool) -> dict[str, int]:
    """A sensor with nothing to watch can be slow, since `cos up` loads it again when that changes."""
    return {} if has_work else {"seconds": 900}


@dataclass(frozen=True)
class Cadence:
    home: Home
    settings: Settings
    domains: Sequence[Domain]
    clock: Callable[[], datetime] = wall_clock
    brief_keys: Sequence[dg.AssetKey] = ()  # what the brief's job holds

    def schedules(self) -> list[dg.ScheduleDefinition]:
        names = {period: job.name for period, job in _EVALUATIONS.items()}
        return [
            *brief_schedules(self.home, self.settings, BRIEF_JOB, self._request_brief, self.clock),
            *evaluation_schedules(self.home, self.settings, names, self.clock),
            *task_schedules(self.home, self.settings, self.clock),
        ]

    def sensors(self) -> list[dg.SensorDefinition]:
        slow_jobs = {HISTORY_JOB: "history", BACKUP_JOB: "backup"}
        slow_jobs |= {domain.name: domain.name for domain in self.domains if domain.apart}
        windows = {domain.name: domain.max_source_age for domain in self.domains}
        return [
            missed_runs_sensor(self.home, list(windows), BRIEF_JOB, self._request_brief, self.clock),
            missed_evaluations_sensor(self.home, _EVALUATIONS, self.clock),
            direct_senders_sensor(self.home, BRIEF_JOB, self._request_brief, look_out, self.clock),
            missed_tasks_sensor(
                self.home, TASK_JOB, task_request, self.clock, **_pace(bool(self.settings.tasks))
            ),
            *self._declared_sensors(),
            staleness_sensor(self.home, windows, self.clock),
            *RunWatch(self.home, BRIEF_JOB, slow_jobs, run_token, self.clock).sensors(),
            old_history,
            automation_conditions,
        ]

    def _declared_sensors(self) -> list[dg.SensorDefinition]:
        begun = {key.path[0] for key in self.brief_keys}
        return [
            resolve_name(sensor)(self.home, **_pace(domain.apart or domain.name in begun))
            for domain in self.domains
            for sensor in domain.sensors
        ]

    def _request_brief(self, trigger: str, slot: datetime | None, run_key: str) -> dg.RunRequest:
        now = self.clock()
        tags = {TRIGGER_TAG: trigger} | ({SLOT_TAG: slot.isoformat()} if slot else {})
        return dg.RunRequest(
            run_key,
            tags=tags,
            partition_key=partition_key(self.settings, now, now),
            asset_selection=awake_keys(self.home, self.brief_keys, now),
        )
