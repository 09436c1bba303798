"""`cos mcp`."""

import click


@click.command()
def mcp() -> None:
    """Give an assistant the brief, open items, search and evidence, by MCP on standard input and output.

    It can change nothing unless assistant.writes is true, and sees none of assistant.hidden_domains.
    Name this command in the assistant's list of MCP servers.

    \b
    Example:
      cos mcp
    """
    from cos_assets.cli.search import every_domain
    from cos_assets.clock import wall_clock
    from cos_assets.domains import describe_rule
    from export.mcp.desk import Desk
    from export.mcp.server import build_server
    from resources.home import Home
    from resources.search.index import SearchIndex
    from rules.records.settings import Settings

    home = Home.existing()

    def describe(settings: Settings, domain: str, rule_id: str) -> str:
        return describe_rule(settings, home, domain, rule_id)

    index = SearchIndex(home, every_domain, clock=wall_clock)
    build_server(Desk(home, index, describe, wall_clock)).run("stdio")
