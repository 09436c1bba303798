import json
from datetime import timedelta

import pytest

from cos_assets.tasks import watches
from resources.processes import Failure
from resources.watches.page import read_page
from rules.errors import CosError
from rules.tasks.wording import changes
from tests.support.installation import NOW
from tests.support.tasks import run_task, unread
from tests.support.web_site import WebSite

PAGE = "<nav>{}</nav><script>n={}</script><table><tr id=p><td>Partner visa<td>{} months</table><p>{}"


@pytest.fixture
def site(monkeypatch):
    def fetch_page(outing):
        try:
            return read_page(outing.task, site.fetcher())
        except CosError as error:
            return Failure.of(error)

    monkeypatch.setattr(watches, "fetch_page", fetch_page)
    with WebSite() as site:
        site.show(PAGE.format("Home", 1, 12, "Monday"))
        yield site


def add(installation, url, *options):
    return installation.cos("watch", "add", url, "--at", NOW.isoformat(), *options)


def test_a_change_in_the_text_is_an_item_and_a_change_in_markup_or_menus_is_not(installation, site):
    assert add(installation, site.url).exit_code == 0
    site.show(PAGE.format("Start", 2, "<b>12</b>", "Monday"))
    assert run_task(installation, "site-test")["outcome"] == "silent" and unread(installation) == []
    site.show(PAGE.format("Start", 3, 14, "Monday"))
    run_task(installation, "site-test")
    assert run_task(installation, "site-test")["outcome"] == "silent"
    assert [row["details"] for row in unread(installation, "watch")] == [["Was: Partner visa 12 months"]]
    (item,) = installation.run()["items"]
    assert (item["title"], item["visibility"]) == ("site-test: Now: Partner visa 14 months", "review")
    assert "Was: Partner visa 12 months" in installation.brief()


def test_a_selector_narrows_what_is_compared(installation, site):
    add(installation, site.url, "--name", "visa", "--select", "#p")
    site.show(PAGE.format("Home", 1, 12, "Tuesday"))
    assert run_task(installation, "visa")["outcome"] == "silent"
    site.show("<p>Redesigned")
    assert "No text was found at its selector" in run_task(installation, "visa")["text"]


def test_one_outage_is_no_alert_two_are_and_neither_is_a_change(installation, site):
    add(installation, site.url, "--name", "visa")
    page, site.pages = site.pages, {}
    for day, alerts in ((1, 0), (2, 1), (3, 1)):
        run_task(installation, "visa", NOW + timedelta(days=day))
        assert len(unread(installation)) == alerts
    site.pages = page
    assert run_task(installation, "visa", NOW + timedelta(days=4))["outcome"] == "silent"


@pytest.mark.parametrize(
    "arguments",
    [
        ["http://192.168.1.1/"],
        ["http://localhost/"],
        ["http://me:pw@a.test/"],
        ["http://a.test/", "--select", "[["],
    ],
)
def test_a_forbidden_watch_is_not_added_and_nothing_is_fetched(installation, monkeypatch, arguments):
    fetched = []
    monkeypatch.setattr(watches, "fetch_page", fetched.append)
    assert add(installation, *arguments).exit_code == 2
    assert json.loads(installation.cos("watch", "list", "--json").stdout) == fetched == []


def test_a_page_that_needs_scripts_says_so(installation, site):
    site.show("<div id=app></div><script src=app.js></script>")
    refused = add(installation, site.url)
    assert refused.exit_code == 2 and "--browser" in refused.stderr


def test_moved_lines_are_no_change_and_one_deep_in_a_paragraph_is_shown():
    assert changes(["a", "b"], ["b", "a"]) == []
    assert changes(["a"], ["a", "b"]) == ["New: b"]
    now, was = changes(["word " * 200 + "in 12 months"], ["word " * 200 + "in 14 months"])
    assert now.endswith("14 months") and was.endswith("12 months")
