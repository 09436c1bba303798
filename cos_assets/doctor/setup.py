"""What the operator set up: the config, their own rules, and the sources with their passwords."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from cos_assets.children import prober
from cos_assets.children.task import Task
from cos_assets.dagster_home import dagster_yaml_faults
from cos_assets.doctor.checkup import Checkup, Diagnosis, advice, ok, problem
from cos_assets.doctor.keeping import installed_service
from cos_assets.domains import DOMAINS, enabled_domains
from cos_assets.privileges import confinement_of
from cos_assets.stages import WORKERS
from resources.backups.contents import secret_files
from resources.processes import Failure, ask_child
from rules.records.coverage import SourceReport
from rules.records.run import Run, Stage
from rules.records.settings import Source

_PROBE_SECONDS = 60


def config(checkup: Checkup) -> Iterator[Diagnosis]:
    faults = [*(warning.text for warning in checkup.config.warnings), *dagster_yaml_faults(checkup.home)]
    yield from map(problem, faults)
    if not faults:
        yield ok(f"Every setting in {checkup.home.config} is valid.")
    if checkup.home.root.stat().st_mode & 0o007:
        fix = f"Run: chmod 700 {shlex.quote(str(checkup.home.root))}"
        yield advice("Other users can look into the data home.", fix)


def rule_packs(checkup: Checkup) -> Iterator[Diagnosis]:
    for domain in enabled_domains(checkup.settings, checkup.home):
        _, warnings = domain.load_judge(checkup.settings, checkup.home.rule_pack(domain.name))
        yield from (problem(warning.text) for warning in warnings)
        if not warnings:
            yield ok(f"The {domain.name} rules load in full.")


def credentials(checkup: Checkup) -> Iterator[Diagnosis]:
    if not (checkup.settings.sources or checkup.config.source_warnings):
        yield advice("No mailbox is set up, so nothing is read.", "Run: cos source add --help")
    files = secret_files(checkup.settings)
    for name, source in checkup.settings.sources.items():
        password = files.get(f"sources.{name}.password_file")
        if password and _kept_for_systemd(checkup, password):
            text = f'Only systemd can read the password for "{name}", so it was not tried.'
            yield advice(text, "The last brief says whether it works.")
        else:
            yield from _probed(checkup, name, source)
    for key, path in files.items():
        try:
            if path.stat().st_mode & 0o077 and path.is_file():
                fix = f"Run: chmod 600 {shlex.quote(str(path))}"
                yield advice(f"The file of {key} is open to other users.", fix)
        except (OSError, ValueError):
            if not key.startswith("sources."):  # of those, the probe has spoken
                yield problem(f"The file of {key} is missing or out of reach.", f"Save it in {path}")


def _kept_for_systemd(checkup: Checkup, password: Path) -> bool:
    try:
        password.stat()
    except PermissionError:
        pass
    except (OSError, ValueError):
        return False
    service = installed_service(checkup.home)
    return bool(service and service.system) and not os.access(password, os.R_OK)


def _probed(checkup: Checkup, name: str, source: Source) -> Iterator[Diagnosis]:
    home, settings = checkup.home, checkup.settings
    domain = next((each for each in DOMAINS.values() if source.kind in each.readers), None)
    if domain is None:
        yield problem(
            f'"{name}" is of an unknown kind, so it is not read.', "Correct it in config/providers.toml."
        )
        return
    run = Run(run_id="doctor", at=checkup.at)
    request = prober.Probe(
        task=Task(root=home.root, run=run, settings=settings, domain=domain.name), source=name
    )
    terms = confinement_of(Stage.SOURCE, home, settings, domain.sources(settings))
    report = ask_child(
        prober.__name__, request, SourceReport, _PROBE_SECONDS, WORKERS[Stage.SOURCE].inherits, terms
    )
    if isinstance(report, Failure):
        fix = "Check the network, and the source's settings with: cos source list"
        yield problem(f'Trying "{name}" stopped: {report.cause}.', fix)
    elif report.problems:
        yield from (problem(notice.text) for notice in report.problems)
    else:
        yield ok(
            f'The collector logged in to "{name}".' if source.host else f'The collector opened "{name}".'
        )
