"""Keeping in memory what a domain's verified records have to tell."""

from collections.abc import Iterator
from dataclasses import replace

from cos_assets.briefing.account import Account
from cos_assets.children.task import Task
from resources.memory.keeper import Keeper
from rules.errors import InputError
from rules.records.base import Notice


def remember_testimony(task: Task, account: Account) -> Iterator[Notice]:
    """Call before the brief is published: until then the records stay owed, so a crash loses none."""
    domain = account.domain
    if domain.testimony is None:
        return
    keeper = Keeper(task.home, task.settings, task.run.at, via=domain.name)
    for envelope in account.verified_envelopes():
        for testimony in domain.testimony(envelope, task.settings):
            try:
                replace(keeper, at=testimony.said_at).keep(testimony)
            except InputError as error:
                yield Notice(code="fact_not_kept", text=f"From {testimony.source_id}: {error}")
