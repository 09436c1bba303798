"""Processor time to show a model of 5,000 points: python -m tests.benchmarks.model_viewer"""

import tempfile
import time
from pathlib import Path

from export.viewer.shown import Shown
from resources.search.index import SearchIndex
from tests.support.installation import Installation
from tests.support.viewer import chromium, generated_model, opened, store_model

FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        home = Installation(Path(scratch)).home
        store_model(home, generated_model(5000))
        began = time.process_time()
        Shown(home, SearchIndex(home, list)).graph()
        print(f"server, reading and laying out: {time.process_time() - began:.2f} s")
        with opened(home) as (_, link), chromium() as browser:
            page = browser.new_page()
            page.set_default_timeout(120_000)
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})

            def spent():
                page.evaluate(FRAME)
                metrics = session.send("Performance.getMetrics")["metrics"]
                return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

            page.goto(link)
            page.wait_for_function("() => document.querySelector('.row')")
            drawn = spent()
            page.evaluate("search.value = 'person 42'; search.dispatchEvent(new Event('input'))")
            print(f"page, to its first picture: {drawn:.2f} s; a search, redrawn: {spent() - drawn:.2f} s")
