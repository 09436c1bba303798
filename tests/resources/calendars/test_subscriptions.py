import pytest

from cos_assets.domains import DOMAINS
from cos_assets.privileges import confinement_of
from resources.config import load_config
from rules.guards import coverage_doubts
from rules.records.run import Stage
from rules.tasks.addresses import is_public
from tests.support.calendars import Calendars, calendar, event
from tests.support.web_site import WebSite

TOKEN = "private-7f3a91c2"
DENTIST = event("Dentist", "20260730T0900")


@pytest.fixture
def site():
    with WebSite() as served:
        yield served


@pytest.fixture
def subscribed(installation, site):
    installation.cos("source", "add", "calendar", "web", f"{site.url}/{TOKEN}.ics")
    site.pages[f"/{TOKEN}.ics"] = (200, {}, calendar(DENTIST, "X-PADDING:" + "x" * 600_000))
    return Calendars(installation, site.fetcher())


def test_a_typed_address_is_kept_among_the_secrets_alone_until_its_source_goes(installation):
    added = installation.cos("source", "add", "calendar", "web", f"webcal://calendar.example/{TOKEN}")
    listed = installation.cos("source", "list", "--json")
    assert added.exit_code == 0 and TOKEN not in added.stdout + listed.stdout
    assert installation.files_holding(f"https://calendar.example/{TOKEN}") == ["state/secrets/calendar-web"]
    assert installation.files_holding("calendar.example") == ["state/secrets/calendar-web"]
    installation.cos("source", "remove", "web")
    assert installation.files_holding(TOKEN) == []


def test_an_address_that_is_refused_is_neither_saved_nor_repeated(installation, site):
    for address in (f"http://127.0.0.1:{site.port}/{TOKEN}", f"calendar.example/{TOKEN}"):
        done = installation.cos("source", "add", "calendar", "web", address)
        assert done.exit_code == 2 and TOKEN not in done.stderr
    assert installation.files_holding(TOKEN) == [] and site.requests == []


def test_only_the_calendars_collector_may_open_the_address_and_reach_its_port(installation, tmp_path):
    (path := tmp_path / "google.url").write_text(f"https://calendar.example:8443/{TOKEN}\r\n")
    installation.cos("source", "add", "calendar", "web", "--url-file", path)
    settings = load_config(installation.home).settings

    def terms(stage, domain):
        return confinement_of(stage, installation.home, settings, DOMAINS[domain].sources(settings))

    own = terms(Stage.SOURCE, "calendar")
    assert own.ports == (80, 443, 8443) and path not in own.hidden
    for other in (terms(Stage.SOURCE, "email"), terms(Stage.CANDIDATES, "calendar")):
        assert other.ports == () and path in other.hidden


@pytest.mark.parametrize("answer", [(503, {}, b""), (200, {}, b"<html>Sign in</html>")])
def test_a_failed_fetch_is_unconfirmed_and_keeps_the_last_events(subscribed, site, answer):
    before = subscribed.look().witnesses
    assert len(before) == 1 and coverage_doubts(subscribed.reports["web"]) == []
    site.pages[f"/{TOKEN}.ics"] = answer
    survey = subscribed.look(days=1)
    assert (survey.witnesses, survey.findings) == (before, ())
    (doubt,) = coverage_doubts(subscribed.reports["web"])
    assert "last events stand" in doubt.text and TOKEN not in doubt.text


def test_a_name_that_leads_to_a_private_address_is_not_fetched(subscribed, site):
    subscribed.fetcher = site.fetcher(allows=is_public)
    assert subscribed.look().diary_through is None and site.requests == []
    assert subscribed.reports["web"].problems[0].code == "fetch_refused"


def test_a_broken_event_is_told_on_its_first_day_and_not_every_day(subscribed, site):
    site.pages[f"/{TOKEN}.ics"] = (200, {}, calendar(DENTIST, event("Odd", "20260730", "RRULE:FREQ=NEVER")))
    told = []
    for hours in (0, 1, 24):
        subscribed.look(hours=hours)
        told.append([each.code for each in subscribed.reports["web"].warnings])
    assert told == [["event_unreadable"], ["event_unreadable"], []]
