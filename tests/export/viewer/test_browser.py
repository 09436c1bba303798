import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from export.viewer.layout import lay_out
from tests.support.installation import Installation
from tests.support.viewer import MARKUP, chromium, generated_model, opened, store_model

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
expect.set_options(timeout=60_000)

# Counts the places at which the canvas is opaque. The pan and zoom are as d3 keeps them on the canvas.
POINTS_DRAWN = """(places) => {
    const canvas = document.querySelector("#graph canvas"), { width, height } = canvas;
    const { k, x, y } = canvas.__zoom, { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const opacity = ([px, py]) => data[4 * (Math.floor(y + k * py) * width + Math.floor(x + k * px)) + 3];
    return places.filter((place) => opacity(place) > 200).length;
}"""


@pytest.fixture(scope="module")
def viewer(tmp_path_factory):
    home, model = Installation(tmp_path_factory.mktemp("viewer")).home, generated_model(5000)
    failed = {"name": "mail", "status": "failed", "detail": "a file can't be read"}
    store_model(home, model, status="degraded", stages=[failed])
    with opened(home) as (_, link), chromium() as browser:
        page, requests, complaints = browser.new_page(), [], []
        page.set_default_timeout(60_000)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.goto(link)
        expect(page.locator("#counts")).to_contain_text("5,000 points")
        yield SimpleNamespace(
            browser=browser,
            link=link,
            page=page,
            model=model,
            places=lay_out(model).places,
            requests=requests,
            complaints=complaints,
        )


@pytest.fixture
def page(viewer):
    viewer.page.keyboard.press("Escape")
    viewer.page.keyboard.press("Escape")
    viewer.page.locator("#graph").press("0")
    yield viewer.page
    assert viewer.complaints == []
    assert all(url.startswith(viewer.link.partition("enter")[0]) for url in viewer.requests)


def drawn(viewer, points):
    viewer.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return viewer.page.evaluate(POINTS_DRAWN, [viewer.places[each.id] for each in points])


def test_it_draws_5000_points_and_a_filter_takes_a_domain_away(viewer, page):
    current = [each for each in viewer.model.points if each.state == "current"]
    health = [each for each in current if each.domain == "health"]
    assert drawn(viewer, current) > 0.95 * len(current)
    page.get_by_label("Health").uncheck()
    assert drawn(viewer, health) < 0.05 * len(health)
    page.get_by_label("Health").check()


def test_a_click_on_the_canvas_shows_the_evidence(viewer, page):
    zoom = page.evaluate("({ ...document.querySelector('#graph canvas').__zoom })")
    box, (x, y) = page.locator("#graph").bounding_box(), viewer.places["p4001"]
    page.mouse.click(box["x"] + zoom["x"] + zoom["k"] * x, box["y"] + zoom["y"] + zoom["k"] * y)
    expect(page.locator("blockquote")).to_have_text("A word on Organisation 4001")


def test_by_keyboard_alone_search_finds_a_point_and_says_that_it_is_inferred_and_past(page):
    page.keyboard.press("/")
    page.keyboard.insert_text("person 4235")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Person 4235")).to_be_focused()
    expect(page.locator(".tags .tag")).to_have_text(["inferred", "past"])


def test_markup_in_a_label_stays_text(page):
    page.fill("#search", "ZOE")
    page.keyboard.press("Enter")
    expect(page.locator("h2")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0


def test_a_degraded_build_is_said_and_the_page_fits_a_narrow_dark_window(page):
    expect(page.get_by_role("alert")).to_contain_text("Its mail stage failed")
    wide = page.viewport_size
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 19, 23)")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.locator("#graph").bounding_box()["height"] > 150
    page.set_viewport_size(wide)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def test_another_browser_is_refused_the_used_link_and_the_page(viewer):
    stranger = viewer.browser.new_page()
    assert [stranger.goto(url).status for url in (viewer.link, viewer.page.url)] == [403, 403]
