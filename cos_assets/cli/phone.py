"""`cos phone`."""

from dataclasses import asdict
from datetime import UTC, datetime

import click

from cos_assets.cli.options import json_option, say, say_json
from resources.home import Home


@click.group()
def phone() -> None:
    """Connect your phone to the brief.

    \b
    Example:
      cos phone setup
    """


@phone.command()
@click.option(
    "--for",
    "purpose",
    type=click.Choice(["read", "feed", "drop"]),
    default="read",
    show_default=True,
    help="The read endpoint, the calendar feed or the drop endpoint.",
)
@click.option("--renew", is_flag=True, help="Replace the token. The old one stops working at once.")
@json_option
def token(purpose: str, renew: bool, as_json: bool) -> None:
    """Print the token, which is sent as Bearer or as a Basic password.

    \b
    Example:
      curl -u "me:$(cos phone token)" http://127.0.0.1:8787/latest.txt
    """
    from export.phone.tokens import Token, token_of

    value = token_of(Home.existing(), Token(purpose), renew=renew)
    if as_json:
        say_json({"for": purpose, "token": value})
    else:
        say(value)


@phone.command()
@click.argument("system", type=click.Choice(["ios", "android"], case_sensitive=False), required=False)
@click.option("--address", metavar="URL", help="What the phone should call. It is saved as phone.address.")
@click.option("--client-only", is_flag=True, help="Print only the client, to save as a file.")
@json_option
def setup(system: str | None, address: str | None, client_only: bool, as_json: bool) -> None:
    """Print the filled-in client, the address, and a QR code that opens both on the phone.

    \b
    Example:
      cos phone setup ios --address https://home.example.ts.net
    """
    import segno

    from export.endpoint.access import SETUP_LINK_LIFE, setup_pass
    from export.phone.clients import CLIENTS, filled_in
    from export.phone.pairing import pairing_of
    from resources.config import load_config, set_values

    if client_only and not system:
        raise click.UsageError("Say which client: cos phone setup ios --client-only")
    home = Home.existing()
    if address is not None:
        set_values(home, {"phone.address": address})
    settings = load_config(home).settings.phone
    pairing = pairing_of(home, settings)
    link = pairing.setup_link(setup_pass(home, datetime.now(UTC)))
    clients = {name: filled_in(CLIENTS[name], pairing) for name in ([system] if system else CLIENTS)}
    if as_json:
        say_json(asdict(pairing) | {"setup_link": link, "clients": clients})
    elif client_only:
        click.echo("".join(clients.values()), nl=False)
    else:
        # The clients come first, so that what is left on the screen is the code to scan.
        for name, source in clients.items():
            say(f"----- {CLIENTS[name].file_name}, the client for {name} -----\n{source}-----\n")
        segno.make_qr(link, error="L").terminal(compact=True)
        say(f"\nWith cos up running, scan this within {SETUP_LINK_LIFE.seconds // 60} minutes, or open:")
        say(f"  {link}\n\nAddress:  {pairing.address}/\nToken:    {pairing.token}")
        if pairing.feed:
            say(f"Calendar: {pairing.feed}")
    if not pairing.leaves_this_machine:
        say(
            f"\nA phone can't reach {pairing.address}. On a LAN, set phone.host. With Tailscale, run:\n"
            f"  tailscale serve --bg {settings.port}\n  cos phone setup --address THE-ADDRESS-THAT-IT-PRINTS",
            err=True,
        )
