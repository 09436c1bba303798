import pytest

from resources.providers import provider_called, provider_of, providers


@pytest.mark.parametrize(
    ("address", "host", "login"),
    [
        ("ann@gmail.com", "imap.gmail.com", "ann@gmail.com"),
        ("ann@Me.com", "imap.mail.me.com", "ann"),
        ("ann@posteo.co.uk", "posteo.de", "ann@posteo.co.uk"),
        ("ann@hotmail.fr", "", "ann@hotmail.fr"),
    ],
)
def test_an_address_gives_its_server_and_login(address, host, login):
    assert (provider_of(address).host, provider_of(address).login(address)) == (host, login)


@pytest.mark.parametrize("domain", ["gmail.com.example", "posteo.someone.example", "notgmail.com", "posteo"])
def test_a_lookalike_domain_is_no_provider(domain):
    assert provider_of(f"ann@{domain}") is None


def test_a_provider_can_be_named_for_an_address_at_ones_own_domain():
    assert {provider_called(word).name for word in ("iCloud", "imap.mail.me.com", "me.com")} == {"iCloud"}
    assert provider_called("icloud").login("ann@lee.example") == "ann@lee.example"
    assert provider_called("") is provider_called("imap.example.net") is provider_called("127.0.0.1") is None


def test_a_provider_that_cannot_be_read_names_the_way_round():
    closed = {provider.name: provider.help for provider in providers() if not provider.host}
    assert "Outlook.com" in closed
    assert all("Forward" in advice for advice in closed.values())
