"""Takes docs/images/model.png, of the demo's model: python -m tests.support.model_picture [DEMO_HOME]"""

import subprocess
import sys
import tempfile
from pathlib import Path

from resources.home import Home
from tests.support.viewer import chromium, opened

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "model.png"


def take(home):
    with opened(home) as (_, link), chromium() as browser:
        page = browser.new_page(viewport={"width": 1720, "height": 920})
        page.goto(link)
        page.get_by_role("button", name="Priya Nair", exact=True).click()
        page.get_by_role("heading", name="Priya Nair").wait_for()
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if not sys.argv[1:]:
            subprocess.run([Path(sys.executable).with_name("cos"), "demo", "--keep", scratch], check=True)
        take(Home(Path(sys.argv[-1] if sys.argv[1:] else scratch)))
