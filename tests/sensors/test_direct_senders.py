from datetime import timedelta
from pathlib import Path
from unittest import mock

import dagster as dg

from cos_assets import looking_out
from cos_assets.children.peeker import peek
from resources.config import load_config
from resources.webhooks.posting import accept_post
from rules.contacts.lookout import Lookout
from tests.support.correspondents import ANN, FORGED, chat, give_tier
from tests.support.installation import NOW
from tests.support.ticks import Ticks

MINUTE = timedelta(minutes=1)


def look(installation, before=None, at=NOW):
    """The peeker's real work, without the cost of a process."""
    with mock.patch.object(looking_out, "ask_child", lambda _, request, *rest: peek(request)):
        return looking_out.look_out(installation.home, before or Lookout(), at)


def test_one_direct_message_starts_one_run_and_dagster_reads_no_mail(installation, dovecot):
    installation.use_imap(dovecot)
    installation.run()
    ticks, cursor = Ticks(installation.home), None

    def tick():
        nonlocal cursor
        ticks.now = NOW + MINUTE
        context = dg.build_sensor_context(ticks.instance, cursor=cursor, repository_def=ticks.repository)
        with mock.patch("resources.contacts.peeking.read_password", side_effect=AssertionError):
            result = ticks.sensors["direct_senders"].evaluate_tick(context)
        cursor = result.cursor
        return result.run_requests

    dovecot.deliver(chat(), received=NOW)
    before = dovecot.snapshot()
    assert not tick() and cursor is None
    give_tier(installation, ANN, "direct")
    (request,) = tick()
    assert request.tags["cos/trigger"] == "direct" and "cos/scheduled_for" not in request.tags
    assert not tick()
    assert dovecot.snapshot() == before and "ann" not in cursor
    assert installation.run(NOW + 2 * MINUTE, trigger="direct")["counts"]["review"] == 1
    dovecot.deliver(chat(), received=NOW)  # a copy, under a new UID
    assert not look(installation).seen


def test_a_forger_a_priority_contact_junk_and_collected_mail_start_nothing(installation):
    give_tier(installation, ANN, "direct")
    give_tier(installation, "bo@friends.example", "priority")
    installation.deliver(chat("Collected"))
    installation.run()
    installation.deliver(chat("Forged", headers=FORGED))
    installation.deliver(chat("Filtered"), "Junk")
    installation.deliver(chat(sender="bo@friends.example"))
    assert not look(installation).seen
    installation.deliver(chat())
    installation.cos("source", "add", "webhook", "ann", "--from", ANN)
    accept_post(
        installation.home, load_config(installation.home).settings, "ann", b'{"body": "Hi"}', "m", NOW
    )
    assert len(look(installation).seen) == 2


def test_a_rejected_password_is_not_offered_again_during_its_pause(installation, dovecot):
    installation.use_imap(dovecot)
    give_tier(installation, ANN, "direct")
    installation.run()
    Path(dovecot.source().password_file).write_text("mistyped")
    rejected = look(installation)
    assert rejected.rejections["personal"].at == NOW
    with mock.patch("resources.contacts.peeking.log_in", side_effect=OSError) as log_in:
        look(installation, rejected, NOW + 359 * MINUTE)
        assert not log_in.called
        unreachable = look(installation, rejected, NOW + 360 * MINUTE)
        look(installation, unreachable, NOW + 370 * MINUTE)
        assert log_in.call_count == 1
        installation.run(NOW + MINUTE)
        look(installation, at=NOW + 2 * MINUTE)  # the collector's own rejection holds it back too
        assert log_in.call_count == 1
