"""The one place that wires everything. Load it with `dagster dev -m cos_assets.definitions`."""

from datetime import date
from pkgutil import resolve_name

import dagster as dg

from cos_assets.apart_job import apart_job, apart_schedule
from cos_assets.backup_upkeep import backup_job, backup_schedule
from cos_assets.briefs import briefs_asset
from cos_assets.cadence import Cadence
from cos_assets.clock import wall_clock
from cos_assets.domains import DOMAINS, begun_domains
from cos_assets.evaluations import EVALUATION_JOBS, evaluation_assets
from cos_assets.factory import domain_assets, run_key
from cos_assets.jobs import brief_keys, pipeline_jobs
from cos_assets.partitions import FIRST_LIVE_DAY, first_day_of
from cos_assets.personal_model.assets import model_assets, model_job, model_schedule
from cos_assets.run_resource import ApartRunResource, RunResource
from cos_assets.tasks.job import task_job
from cos_assets.wiring import unwired
from resources.config import load_config
from resources.home import Home


def build_definitions(
    home: Home, first_day: date = FIRST_LIVE_DAY, executor: dg.ExecutorDefinition = dg.in_process_executor
) -> dg.Definitions:
    settings = load_config(home).settings
    domains = list(DOMAINS.values())
    begun, scanned = begun_domains(settings, home), [each for each in domains if each.has_history]
    apart = [each for each in domains if each.apart]
    cadence = Cadence(home, settings, domains, brief_keys=brief_keys(begun))
    graph = dg.Definitions(
        assets=[
            *(asset for domain in domains for asset in domain_assets(domain, settings, first_day=first_day)),
            *(asset for domain in scanned for asset in domain_assets(domain, settings, history=True)),
            briefs_asset(domains, settings, first_day),
            *evaluation_assets(home),
            model_assets(home),
        ],
        jobs=[
            *pipeline_jobs(begun, scanned),
            *map(apart_job, apart),
            *EVALUATION_JOBS,
            backup_job(home),
            task_job(home),
            model_job(),
            *(resolve_name(job)(home) for domain in domains for job in domain.jobs),
        ],
        schedules=[
            *cadence.schedules(),
            backup_schedule(home),
            model_schedule(home, settings),
            *(apart_schedule(home, each) for each in apart),
        ],
        sensors=cadence.sensors(),
        executor=executor,
    )
    resources = {
        "run": RunResource(home=str(home.root), unwired=unwired(begun, graph)),
        "history_run": RunResource(home=str(home.root), history=True),
        **{run_key(each): ApartRunResource(home=str(home.root), domain=each.name) for each in apart},
    }
    return graph.with_resources(resources)


def __getattr__(name: str) -> dg.Definitions:
    """`defs` is built when it is first asked for. A command builds its own, for its own home."""
    if name != "defs":
        raise AttributeError(name)
    home = Home.locate()
    defs = globals()[name] = build_definitions(home, first_day_of(home, wall_clock()))
    return defs


def __dir__() -> list[str]:
    return sorted({*globals(), "defs"})
