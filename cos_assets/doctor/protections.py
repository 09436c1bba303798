"""Which protections hold. A child on each stage's own terms tries our listeners and the password files."""

import os
import socket
from collections.abc import Iterator
from pathlib import Path

from cos_assets.doctor import trial
from cos_assets.doctor.checkup import Checkup, Diagnosis, advice, ok, problem
from cos_assets.doctor.trial import LOOPBACK, Reach
from cos_assets.privileges import confinement_of
from cos_assets.stages import WORKERS
from resources import no_send
from resources.confinement import Confinement
from resources.credentials import password_path
from resources.processes import Failure, ask_child
from rules.records.run import Stage

_SECONDS = 60
_NEWER_KERNEL = "It takes Linux {} or later with Landlock on. Briefs are not affected."


def confinement(checkup: Checkup) -> Iterator[Diagnosis]:
    passwords = _readable_passwords(checkup)
    with socket.socket() as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        try:
            tcp.bind((LOOPBACK, 0))
            tcp.listen()
            udp.bind((LOOPBACK, 0))
        except OSError:
            yield advice("Nothing could be measured, as this machine has no loopback.", "Bring it up.")
            return
        network = Reach(tcp=(tcp.getsockname()[1],), udp=(udp.getsockname()[1],))
        # What we can't reach ourselves, a child's failure to reach would not prove.
        if trial.attempt(network) != network:
            yield advice("Nothing could be measured, as loopback is blocked.", "Check the firewall.")
            return
        exposed: list[Path] = []
        for terms, stages in _stages_by_terms(checkup).items():
            asked = network.model_copy(update={"files": () if stages == [Stage.SOURCE] else passwords})
            reached = ask_child(trial.__name__, asked, Reach, _SECONDS, confinement=terms)
            if isinstance(reached, Failure):
                yield problem(f"A trial of the {_named(stages)} failed: {reached.cause}.", "Reinstall cos.")
                return
            yield _network(stages, terms, reached)
            exposed += reached.files
    if exposed:
        yield advice(
            f"Not in force: stages other than the collector can open {exposed[0]}.",
            f"Keep the file outside {checkup.home.root}. {_NEWER_KERNEL.format('5.19')}",
        )
    elif passwords:
        yield ok("In force: no stage but the collector can open a mail password.")


def sending(_checkup: Checkup) -> Iterator[Diagnosis]:
    if breaches := no_send.scan():
        text = f"The installed code may be able to send: {no_send.described(breaches)}."
        yield problem(text, "Reinstall cos from a source that you trust.")
    else:
        yield ok(
            "No way to send was found in our code or, Dagster's unused alerts apart, its direct dependencies."
        )


def _stages_by_terms(checkup: Checkup) -> dict[Confinement, list[Stage]]:
    grouped: dict[Confinement, list[Stage]] = {}
    for stage in Stage:
        terms = confinement_of(stage, checkup.home, checkup.settings, checkup.settings.sources)
        grouped.setdefault(terms, []).append(stage)
    return grouped


def _readable_passwords(checkup: Checkup) -> tuple[Path, ...]:
    paths = (password_path(name, source) for name, source in checkup.settings.sources.items())
    return tuple(path for path in paths if path and os.access(path, os.R_OK) and path.is_file())


def _network(stages: list[Stage], terms: Confinement, reached: Reach) -> Diagnosis:
    who = _named(stages)
    if terms.ports:
        ports = ", ".join(map(str, terms.ports))
        if reached.tcp:
            return advice(
                f"Not in force: the {who} can connect to more than port {ports}.", _NEWER_KERNEL.format("6.7")
            )
        return ok(f"In force: the {who} can make no TCP connection but to port {ports} and DNS.")
    if reached.tcp or reached.udp:
        fix = "It takes seccomp or network namespaces. Briefs are not affected."
        return advice(f"Not in force: the {who} can use the network.", fix)
    return ok(f"In force: no network for the {who}.")


def _named(stages: list[Stage]) -> str:
    *others, last = (WORKERS[stage].name for stage in stages)
    return f"{', '.join(others)} and {last}" if others else last
