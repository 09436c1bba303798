import shutil
from datetime import date
from decimal import Decimal

import pytest
from playwright.sync_api import sync_playwright
from selectolax.lexbor import LexborHTMLParser

from export.phone.tokens import Token, token_of
from rules.records.base import Notice
from rules.records.publication import BriefSection, Entry, Link
from tests.support.served_home import HOSTILE, hours, item

MAILTO = 'mailto:me@example.org?subject=done%20k3f9&body="x"'
HOSTILE_SECTION = BriefSection(
    heading=HOSTILE,
    tone="act",
    entries=[
        Entry(
            text=HOSTILE,
            item_id="k3f9",
            details=[HOSTILE, "unbroken" * 40],
            links=[Link(label="Done", url=MAILTO), Link(label="Pay", url="javascript:alert(1)")],
        )
    ],
)


def texts(served, selector):
    return [node.text() for node in LexborHTMLParser(served.get("/").text).css(selector)]


def test_mail_stays_text_and_only_mailto_links_are_made(served):
    served.publish(sections=[HOSTILE_SECTION])
    page = LexborHTMLParser(served.get("/").text)
    assert [page.css_first(part).text() for part in ("h2", ".text", ".detail")] == [HOSTILE] * 3
    assert [link.attributes["href"] for link in page.css("a")] == [MAILTO]
    assert not page.css("script")


def test_a_banner_appears_once_the_brief_is_stale(served):
    served.publish(items=[item()])
    served.now = hours(6)
    assert texts(served, ".banner") == []
    served.now = hours(6.1)
    (banner,) = texts(served, ".banner")
    assert "out of date" in banner and "Wed 14 Jan, 18:00" in banner
    assert texts(served, ".text") == [item().title]


def test_the_page_says_when_there_is_nothing_to_show(served):
    assert texts(served, ".banner strong") == ["No brief has been published yet."]
    served.publish()
    served.home.latest().write_text("{")
    assert texts(served, ".banner strong") == ["The latest brief is damaged."]


@pytest.mark.parametrize("suffix", [".txt", ".json"])
def test_a_damaged_brief_hides_no_item_or_warning(served, suffix):
    bill = item(amount=Decimal("84.20"), currency="AUD", due=date(2026, 1, 31))
    publication = served.publish(items=[bill], warnings=[Notice(code="disk", text="The disk is full.")])
    (served.home.export / publication.brief.path).with_suffix(suffix).write_text("torn")
    assert texts(served, ".banner strong") == ["This brief is damaged."]
    assert texts(served, ".text") == ["The disk is full.", f"{bill.title}, 84.20 AUD, due 31 Jan 2026"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_in_a_browser_the_page_fits_a_phone_follows_its_scheme_and_runs_no_script(served):
    served.publish(sections=[HOSTILE_SECTION])
    credentials = {"username": "me", "password": token_of(served.home, Token.READ)}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": 320, "height": 640}, is_mobile=True, http_credentials=credentials
        )
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(f"http://127.0.0.1:{served.port}/")
        for scheme, background in (("light", "rgb(245, 244, 240)"), ("dark", "rgb(19, 20, 22)")):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate("getComputedStyle(document.body).backgroundColor") == background
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert complaints == []
        page.evaluate(
            "document.body.appendChild(document.createElement('script')).text = 'window.ran = true'"
        )
        assert page.evaluate("window.ran") is None
        browser.close()
