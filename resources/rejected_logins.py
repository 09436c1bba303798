"""Remembering which accounts refused their password, so that unattended runs don't get them locked."""

from resources import layout
from resources.artefacts import Chain, DamagedArtefact
from resources.files import typed_path
from resources.home import Home
from rules.records.base import Notice, sha256
from rules.records.coverage import Rejection, SourceReport
from rules.records.run import Run, Stage, chain_name
from rules.records.settings import Source
from rules.retries import AUTH_REJECTED, password_retry_at


def login_stamp(source: Source) -> str:
    """The file is not opened. systemd's copy of it is passed over, as that is new at every start."""
    try:
        status = typed_path(source.password_file).stat()
        file = (status.st_mtime_ns, status.st_size)
    except (OSError, RuntimeError):
        file = (0, 0)
    return sha256(f"{source.host}\n{source.port}\n{source.user}\n{source.password_file}\n{file}")[:16]


def rejected_logins(home: Home, domain: str, *, history: bool = False) -> dict[str, SourceReport]:
    """By source, the reports of the last collection that carry a rejection. With `history`, of any kind."""
    head = Chain(home, chain_name(Stage.SOURCE, domain)).head()
    scanned = Chain(home, chain_name(Stage.SOURCE, domain, history=True)).head() if history else None
    try:
        if scanned and not (head and head.manifest.run.at >= scanned.manifest.run.at):
            head = scanned
        reports = head.records(layout.REPORTS, SourceReport) if head else ()
        return {report.source: report for report in reports if report.rejection}
    except DamagedArtefact:
        return {}


def held_report(last: SourceReport | None, source: Source, run: Run) -> SourceReport | None:
    """The last report again, if this run should leave the account alone."""
    if last is None or last.rejection is None or run.trigger == "manual":
        return None
    if password_retry_at(last.rejection, login_stamp(source), run.at) <= run.at:
        return None
    return SourceReport(
        source=last.source,
        problems=last.problems,
        questions=last.questions,
        rejection=last.rejection,
        collected_at=run.at,
    )


def noting_rejection(report: SourceReport, source: Source, run: Run) -> SourceReport:
    if not any(problem.code == AUTH_REJECTED for problem in report.problems):
        return report
    question = Notice(
        code="credential",
        text=f'Has the password for "{report.source}" changed or expired? It is tried every six hours, '
        "and as soon as you save a new one.",
    )
    rejection = Rejection(at=run.at, login=login_stamp(source))
    return report.model_copy(update={"rejection": rejection, "questions": (question,)})
