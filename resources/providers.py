"""The main mail providers: where their servers are, and how to get a password that they accept."""

import tomllib
from functools import cache
from importlib.resources import files

from rules.records.settings import Section

_THIS_MACHINE = "127.0.0.1"  # where a bridge listens, and so may any other server


class Provider(Section):
    name: str
    domains: tuple[str, ...]
    host: str = ""  # empty if it can't be read with a password
    port: int = 993
    short_login: bool = False
    history_connections: int | None = None  # well below its limit, which other mail programs share
    help: str

    def login(self, address: str) -> str:
        local, _, domain = address.rpartition("@")
        return local if self.short_login and self.serves(domain) else address

    def serves(self, domain: str) -> bool:
        """A pattern stands for a country's ending, and never for a longer name that someone else owns."""
        name, *ending = domain.lower().split(".")
        is_national = len(ending) == 1 or (len(ending) == 2 and ending[0] in ("co", "com"))
        return domain.lower() in self.domains or (is_national and f"{name}.*" in self.domains)


@cache
def providers() -> tuple[Provider, ...]:
    table = tomllib.loads(files("resources").joinpath("providers.toml").read_text(encoding="utf-8"))
    return tuple(map(Provider.model_validate, table["provider"]))


def provider_of(address: str) -> Provider | None:
    return next((provider for provider in providers() if provider.serves(address.rpartition("@")[2])), None)


def provider_called(typed: str) -> Provider | None:
    """By its name, its server or one of its domains, for someone whose address is at their own domain."""
    word = typed.strip().lower()
    for provider in providers():
        name = provider.name.lower()
        host = provider.host if provider.host != _THIS_MACHINE else ""
        if word and (word in (name, name.removesuffix(".com"), host) or provider.serves(word)):
            return provider
    return None
