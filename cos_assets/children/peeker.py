"""Looks for uncollected mail from direct senders, on the collector's terms."""

import io
from collections.abc import Iterator

from cos_assets.children.task import Task
from cos_assets.domains import DOMAINS
from resources.contacts.peeking import PEEKS
from resources.cursors import scope_of, starting_position
from resources.intake import Collection, SourceIntake
from resources.mail.headers import Headers
from resources.processes import Failure, serve
from resources.rejected_logins import held_report, login_stamp, rejected_logins
from resources.rule_packs import email_judge
from resources.seen_index import seen_index
from resources.sources import Assignment
from rules.contacts.lookout import REST, Lookout
from rules.email.boundary import Side, side_of
from rules.email.envelope import MailContent
from rules.email.sender import SenderReader
from rules.records.base import Record
from rules.records.coverage import Rejection
from rules.records.run import Stage
from rules.retries import AUTH_REJECTED, password_retry_at

_REMEMBERED = 2000


class Peek(Record):
    task: Task
    before: Lookout


def peek(request: Peek) -> Lookout:
    task, before, at = request.task, request.before, request.task.run.at
    trust, seen = task.contacts.trust(task.home), dict.fromkeys(before.seen)
    rejections, failures = dict(before.rejections), dict(before.failures)
    for name in _awake(task, before):
        try:
            new = {
                each.digest[:16]: each for each in _uncollected(task, name) if trust.is_direct(each.sender)
            }
        except Exception as error:  # the next brief reads this source, and says what is wrong with it
            if Failure.of(error).code == AUTH_REJECTED:
                rejections[name] = Rejection(at=at, login=login_stamp(task.settings.sources[name]))
            else:
                failures[name] = at
            continue
        seen |= dict.fromkeys(_believed(task, {key: each for key, each in new.items() if key not in seen}))
    return Lookout(seen=tuple(seen)[-_REMEMBERED:], rejections=rejections, failures=failures)


def _awake(task: Task, before: Lookout) -> Iterator[str]:
    """The sources that are under no pause, whether the collector began it or an earlier look did."""
    rejected, at = rejected_logins(task.home, task.domain), task.run.at
    for name, source in DOMAINS[task.domain].sources(task.settings).items():
        rejection, failed = before.rejections.get(name), before.failures.get(name)
        paused = (
            held_report(rejected.get(name), source, task.run)
            or (rejection and password_retry_at(rejection, login_stamp(source), at) > at)
            or (failed and failed <= at < failed + REST)
        )
        if source.kind in PEEKS and not paused:
            yield name


def _uncollected(task: Task, name: str) -> Iterator[Headers]:
    source, chain = task.settings.sources[name], task.backlog().chain(Stage.SOURCE)
    assignment = Assignment(name, source, task.settings, task.home, task.run.run_id, task.run.at)
    scope = scope_of(name, source)
    # An index of its own, since a run may begin meanwhile and must never find the collector's locked.
    with seen_index(task.home, "peek", [chain]) as index:
        intake = SourceIntake(Collection(index, io.StringIO(), io.StringIO()), scope)
        yield from PEEKS[source.kind](
            assignment, starting_position(chain, task.domain, name, scope, None), intake
        )


def _believed(task: Task, new: dict[str, Headers]) -> Iterator[str]:
    """By the same sender check as the rules make."""
    if not new:
        return
    senders = SenderReader(email_judge(task.settings, task.home.rule_pack(task.domain))[0].pack.senders)
    for key, headers in new.items():
        content = MailContent(
            sender=headers.sender,
            sender_name=headers.sender_name,
            authentication_results=headers.authentication_results,
        )
        if (
            side_of(headers.correspondents, task.settings) is not Side.WORK
            and not senders.read(content).doubt
        ):
            yield key


if __name__ == "__main__":
    serve(Peek, peek)
