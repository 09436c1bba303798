import pytest

from resources.config import load_config

SYSTEM = 'timezone = "Europe/Zurich"\naddresses = ["Me@Example.org"]\n[work]\nterms = ["Zürich AG"]\n'


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n"), ("utf-8", "\r")]
)
def test_a_file_reads_the_same_however_an_editor_saved_it(installation, encoding, newline):
    installation.home.config_file("system").write_bytes(SYSTEM.replace("\n", newline).encode(encoding))
    config = load_config(installation.home)
    assert config.warnings == ()
    assert (config.settings.addresses, config.settings.work.terms) == (("me@example.org",), ("Zürich AG",))


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ("[horizons]\nact = -1", "horizons.act"),
        ("[horizons]\nactt = 3", "horizons.actt"),
        ("[[horizons]]\nact = 3", "horizons"),
        ('[sources.old]\nhost = "a"', "sources.old"),
        ('[sources."../up"]\nkind = "imap"', "sources.../up"),
    ],
)
def test_one_bad_value_is_named_and_the_rest_still_applies(installation, fault, named):
    name = "providers" if "sources" in fault else "system"
    installation.home.config_file("system").write_text(SYSTEM)
    with installation.home.config_file(name).open("a") as file:
        file.write(f"\n{fault}\n")
    config = load_config(installation.home)

    assert [warning.text.partition(" is ignored")[0] for warning in config.warnings] == [
        f"{named} in config/{name}.toml"
    ]
    assert (config.settings.timezone, config.settings.horizons.act) == ("Europe/Zurich", 7)
    assert list(config.settings.sources) == ["local"]


def test_one_value_may_stand_for_a_list_of_one(installation):
    installation.home.config_file("system").write_text('[work]\ndomains = "firm.example"\n')
    config = load_config(installation.home)
    assert (config.settings.work.domains, config.warnings) == (("firm.example",), ())


def test_a_slip_in_the_work_section_keeps_the_last_known_boundary(installation):
    installation.home.config_file("system").write_text('[work]\ndomain = ["employer.example"]\n')
    config = load_config(installation.home)
    assert (config.settings.work.domains, len(config.warnings)) == (("employer.example",), 1)
