"""`cos serve`."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import click

from cos_assets.cli.options import say
from resources.home import Home
from rules.errors import CosError


@click.command()
@click.option("--host", help="The address to listen on.  [default: phone.host, or 127.0.0.1]")
@click.option(
    "--port", type=click.IntRange(0, 65535), help="0 takes a free one.  [default: phone.port, or 8787]"
)
@click.option("--force", is_flag=True, help="Listen even on a public or wildcard address.")
def serve(host: str | None, port: int | None, force: bool) -> None:
    """Serve the brief to your phone, read-only, until stopped.

    Every request needs the token that `cos phone token` prints. If phone.drop is on, the drop endpoint
    listens too, on phone.drop_port.

    \b
    Example:
      cos serve --host 100.101.102.103 --port 8787
    """
    from export.endpoint.binding import listen, listening_address
    from export.endpoint.dropping import DropEndpoint
    from export.endpoint.reading import ReadEndpoint
    from export.endpoint.replies import Endpoint
    from export.endpoint.server import checked_tls, web_server
    from export.phone.pairing import web_address
    from export.phone.tokens import Token, token_of
    from resources.config import load_config

    home = Home.existing()
    config = load_config(home)
    for warning in config.warnings:
        say(warning.text, err=True)
    phone = config.settings.phone
    address = listening_address(phone.host if host is None else host, force=force)
    tls = checked_tls(phone.tls_certificate, phone.tls_key)
    for token in Token:
        token_of(home, token)
    clock = partial(datetime.now, UTC)

    sockets = [listen(address, phone.port if port is None else port)]
    port = sockets[0].getsockname()[1]
    endpoints: dict[int, Endpoint] = {port: ReadEndpoint(home, clock)}
    say(f"Serving the brief at {web_address(str(address), port, tls=bool(tls))}/")
    if phone.drop:
        try:
            sockets.append(listen(address, phone.drop_port))
        except CosError as error:
            # The brief matters more than its receipts.
            say(f"The drop endpoint is off. {error}", err=True)
        else:
            endpoints[phone.drop_port] = DropEndpoint(home, clock)
            say(f"Taking drops at {web_address(str(address), phone.drop_port, tls=bool(tls))}/")
    with suppress(KeyboardInterrupt):
        web_server(endpoints, tls).run(sockets)
