"""`cos model open`."""

import os
import sys
from contextlib import suppress

import click

from cos_assets.cli.options import say
from cos_assets.cli.search import every_domain
from resources.home import Home


@click.command("open")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Listen here, and not on a free port.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def open_viewer(port: int, no_browser: bool) -> None:
    """Explore the model as a graph in your browser, until Ctrl-C.

    It is served to this machine alone, by a link that works once.

    \b
    Example:
      cos model open
    """
    import webbrowser
    from ipaddress import ip_address
    from threading import Thread

    from export.endpoint.binding import listen
    from export.endpoint.server import web_server
    from export.viewer.shown import Shown
    from export.viewer.site import HOST, Site
    from resources.search.index import SearchIndex

    home = Home.existing()
    with listen(ip_address(HOST), port) as listener, suppress(KeyboardInterrupt):
        port = listener.getsockname()[1]
        site = Site(Shown(home, SearchIndex(home, every_domain)), port)
        say(site.link)
        say("That link works once. Press Ctrl-C to stop.", err=True)
        if not no_browser and _has_browser():
            Thread(target=webbrowser.open, args=(site.link,), daemon=True).start()
        web_server({port: site}).run([listener])


def _has_browser() -> bool:
    """With no desktop, Python would start a text browser, which can't draw and would use the link up."""
    return sys.platform == "darwin" or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
