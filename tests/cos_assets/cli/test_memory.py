from datetime import UTC, datetime, timedelta

from cos_assets import definitions, launch, stages
from cos_assets.cli import memory
from resources.memory.ledgers import facts_of
from tests.support.installation import NOW, in_this_process
from tests.support.remembering import PASSPORT, remember, reported, told

FEBRUARY = datetime(2027, 2, 20, tzinfo=UTC)


def dues(latest):
    return [(item["id"], item["due"]) for item in latest["items"] + latest["upcoming"]]


def test_remember_shows_what_it_understood_and_stores_it_once(installation):
    said = installation.cos("remember", *PASSPORT.split(), "--at", NOW.isoformat()).stdout
    assert all(part in said for part in ("immigration", "Wed 3 March 2027", "home safe"))
    assert not remember(installation, PASSPORT)["is_new"]
    [fact] = reported(installation, "memory", "list")
    assert (fact["schema"], fact["source"]["kind"]) == ("memory-fact/v1", "operator_statement")


def test_a_passport_waits_out_of_the_way_and_then_rises_to_act(installation):
    remember(installation, PASSPORT)
    first = installation.run()
    [item] = first["upcoming"]
    assert (first["items"], first["counts"]["note"]) == ([], 0)
    installation.run(NOW + timedelta(minutes=5))
    assert installation.brief().splitlines() == [
        "Personal email: nothing requiring action changed.",
        "Coverage confirmed through Wed 29 Jul, 17:35 (07:35 UTC).",
    ]
    [risen] = installation.run(FEBRUARY)["items"]
    assert (risen["id"], risen["visibility"], risen["due"]) == (item["id"], "act", "2027-03-03")
    assert "home safe" in installation.cos("why", item["id"]).stdout
    assert installation.cos("verify").exit_code == 0


def test_amending_moves_the_item_and_forgetting_ends_it_whatever_instants_they_bear(installation):
    first = remember(installation, "visa expires 10 August 2026")["id"]
    [(item, _)] = dues(installation.run())
    ledger = installation.home.fact_ledger("immigration")
    before, earlier = ledger.read_bytes(), NOW - timedelta(days=3)
    second = told(installation, "memory", "amend", first, "visa expires 10 August 2031", at=earlier)["id"]
    assert dues(installation.run()) == [(item, "2031-08-10")]
    assert installation.cos("memory", "forget", first).exit_code == 2
    told(installation, "memory", "forget", second, at=earlier)
    assert dues(installation.run()) == [] and "visa" not in installation.brief().lower()
    chain = reported(installation, "memory", "history", first)
    assert [each["state"] for each in chain] == ["superseded", "forgotten", "retraction"]
    assert ledger.read_bytes().startswith(before)


def test_an_ambiguous_date_reminds_by_the_earlier_reading_until_it_is_answered(installation):
    [question] = remember(installation, "car rego due 08/09/2026")["questions"]
    latest = installation.run()
    [item] = latest["items"]
    assert (item["due"], item["due_candidates"]) == (None, ["2026-08-09", "2026-09-08"])
    assert latest["questions"][0] == question
    assert installation.cos("answer", question["id"], "soon").exit_code == 2
    assert told(installation, "answer", question["id"], "8 September")["statement"].endswith(
        "8 September 2026"
    )
    assert dues(installation.run()) == [(item["id"], "2026-09-08")]


def test_on_a_terminal_the_ambiguous_date_is_asked_at_once(installation, monkeypatch):
    monkeypatch.setattr(memory, "_on_a_terminal", lambda: True)
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda _: "2")
    assert "(2) 8 September 2026" in installation.cos("remember", "rego due 08/09/2026").stdout
    assert [each["statement"] for each in reported(installation, "memory", "list")] == [
        "rego due 8 September 2026"
    ]
    assert reported(installation, "questions") == []


def test_two_expiry_dates_both_remind_until_one_is_chosen(installation):
    old = remember(installation, "my visa expires 10 August 2026")
    new = remember(installation, "Visa expires 10 August 2027")
    assert new["contradicts"] == [old["id"]]
    assert len(dues(installation.run())) == 2
    told(installation, "answer", new["questions"][0]["id"], "2")
    assert [due for _, due in dues(installation.run())] == ["2027-08-10"]


def test_a_birthday_passes_and_comes_back(installation):
    remember(installation, "Mum's birthday is 4 August")
    shown = [len(installation.run(NOW + timedelta(days=days))["items"]) for days in (0, 20, 365)]
    assert shown == [1, 0, 1]


def test_a_domain_reads_only_its_own_facts(installation):
    remember(installation, PASSPORT)
    remember(installation, "Takes iron tablets", "--domain", "Helth")
    assert [fact.statement for fact in facts_of(installation.home, "health").standing] == [
        "Takes iron tablets"
    ]
    assert installation.cos("remember", "anything", "--domain", "../config").exit_code == 2


def test_an_id_number_is_stored_nowhere(installation):
    remember(installation, "passport PA7654321 expires 3 August 2026")
    assert installation.run()["warnings"] == []
    assert installation.files_holding("7654321") == []


def test_facts_alone_make_a_brief_and_cover_no_mail(installation):
    installation.configure(sources__local=None)
    remember(installation, "tax return due 31 July")
    latest = installation.run()
    assert (latest["counts"]["act"], latest["warnings"], latest["covered_through"]) == (1, [], None)


def test_the_second_count_catches_a_fact_that_no_longer_reads(installation):
    remember(installation, PASSPORT)
    ledger = installation.home.fact_ledger("immigration")
    ledger.write_text(ledger.read_text().replace("2027-03-03", "2027-33-03"))
    latest = installation.run()
    assert "coverage_mismatch" in installation.warning_codes()
    assert (latest["coverage_confirmed"], latest["covered_through"]) == (False, "2026-07-29T07:30:00Z")


def test_a_lost_ledger_is_told_once_and_its_items_stay(installation):
    remember(installation, PASSPORT)
    before = dues(installation.run())
    installation.home.fact_ledger("immigration").unlink()
    assert dues(installation.run()) == before and installation.warning_codes() == ["facts_lost"]
    assert installation.run()["warnings"] == []


def test_a_first_fact_that_comes_during_a_run_raises_no_alarm(installation):
    with stages.begin(installation.home, NOW) as task:
        remember(installation, PASSPORT)
        stages.run_directly(task, in_this_process)
    assert installation.latest()["coverage_confirmed"] and installation.warning_codes() == []


def test_the_job_gains_the_domain_with_its_first_fact_and_an_older_job_still_runs_it(
    installation, monkeypatch
):
    def domains_in(defined):
        keys = defined.resolve_job_def("brief").asset_layer.executable_asset_keys
        return {key.path[0] for key in keys} - {"briefs"}

    older = definitions.build_definitions(installation.home)
    remember(installation, PASSPORT)
    assert domains_in(older) == {"email"}
    assert domains_in(definitions.build_definitions(installation.home)) == {"email", "memory", "immigration"}
    monkeypatch.setattr(launch, "build_definitions", lambda _: older)
    monkeypatch.setattr(stages, "run_child", lambda module, task, *_: _in_this_process(module, task))
    latest = installation.run_graph()
    assert (len(latest["upcoming"]), latest["warnings"]) == (1, [])


def _in_this_process(module, task):
    return in_this_process(next(each for each in stages.WORKERS.values() if each.module == module), task)
