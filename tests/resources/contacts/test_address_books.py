import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.contacts.address_books import MOST_BYTES, read_address_book
from rules.contacts.book import Card
from rules.errors import InputError

ZOE = Card(name="Zoë Müller", addresses=("zoe@a.example", "zoe@b.example"), birthday="1984-03-19")
ANDROID = (
    "BEGIN:VCARD\nVERSION:2.1\nN;CHARSET=ISO-8859-1;ENCODING=QUOTED-PRINTABLE:M=FCl=\nler;Zo=EB;;;\n"
    "EMAIL;HOME:Zoe@a.example\nPHOTO;ENCODING=BASE64;JPEG:AAAA\n AA==\n\nEMAIL;WORK:zoe@b.example\n"
    "BDAY:19840319\nEND:VCARD\n"
)
APPLE = (
    "BEGIN:VCARD\nVERSION:3.0\nFN:Zoë\n  Müller\nitem1.EMAIL;type=INTERNET;type=pref:zoe@a.ex\n ample\n"
    "NOTE:EMAIL:not@this.example\nitem2.EMAIL:zoe@b.example\nBDAY;value=date:1984-03-19\nEND:VCARD\n"
)
FOUR = (
    'begin:vcard\nversion:4.0\nfn:Zoë Müller\nemail;label="a:b;c":mailto:zoe@a.example\n'
    "email:zoe@b.example\nbday:19840319T080000Z"
)
GOOGLE = (
    "First Name,Middle Name,Last Name,Birthday,Notes,E-mail 1 - Label,E-mail 1 - Value\n"
    'Zoë,,Müller,1984-03-19,"two\nlines, not@this.example",* Home,zoe@a.example ::: zoe@b.example\n'
)
OUTLOOK = (
    '"First Name","Last Name","Birthday","E-mail Address","E-mail Type","E-mail 2 Address"\n'
    '"Zoë","Müller","3/19/1984","zoe@a.example","SMTP","zoe@b.example"\n"No","Mail","0/0/00","","",""\n'
)
GERMAN = (
    "sep=;\nVorname;Nachname;Geburtstag;E-Mail-Adresse;E-Mail 2: Adresse\n\n"
    "Zoë;Müller;19.3.1984;zoe@a.example;zoe@b.example\n"
)
EXPORTS = [ANDROID, APPLE, FOUR, GOOGLE, OUTLOOK, GERMAN]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("books") / "contacts"

    def reading(data, order=None):
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_address_book(path, order)

    return reading


@pytest.mark.parametrize("export", EXPORTS, ids=["2.1", "3.0", "4.0", "google", "outlook", "german"])
def test_every_export_gives_the_same_card_however_it_was_saved(read, export):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"):
        for ending in ("\n", "\r\n", "\r"):
            found = read(export.replace("\n", ending).encode(encoding))
            assert (found.cards, found.left_out) == ([ZOE], [])


def test_a_fold_inside_a_character_and_a_birthday_with_no_year_survive(read):
    card = b"BEGIN:VCARD\nFN:Zo\xc3\n \xab\\, Jr\nBDAY;X-APPLE-OMIT-YEAR=1604:1604-02-29\nEND:VCARD"
    assert read(card).cards == [Card(name="Zoë, Jr", birthday="--02-29")]


def test_an_ambiguous_birthday_is_left_out_with_the_reason_until_its_order_is_given(read):
    export = OUTLOOK.replace("3/19/", "3/4/")
    assert read(export).cards[0].birthday is None and "--date-order" in read(export).left_out[0]
    assert read(export, "dmy").cards[0].birthday == "1984-04-03"


def test_a_birthday_that_a_spreadsheet_put_into_words_is_read(read):
    assert read(GOOGLE.replace("1984-03-19", "19-Mar-1984")).cards == [ZOE]


def test_one_bad_address_is_named_and_stops_nobody(read):
    found = read(GOOGLE + "Bo,,,,,,bo at home\n")
    assert (found.cards, found.left_out) == ([ZOE], ['Bo: "bo at home" is not a mail address.'])


@pytest.mark.parametrize(
    ("data", "cause"), [("", "is empty"), ("a,b\n1,2", "neither"), (GOOGLE + '"Bo,,\nCy,,', "line 4")]
)
def test_a_file_that_is_no_address_book_is_refused_with_the_cause(read, data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(InputError, match="over 100 MB"):
        read_address_book(tmp_path / "big")


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(EXPORTS), st.integers(0, 200), st.binary(max_size=8))
def test_damage_gives_a_refusal_or_real_addresses(read, export, place, junk):
    data = export.encode()
    with suppress(InputError):
        cards = read(data[:place] + junk + data[place + 3 :]).cards
        assert all(address.count("@") == 1 for card in cards for address in card.addresses)


def test_an_import_keeps_a_tier_and_a_second_one_writes_nothing(installation, tmp_path):
    (export := tmp_path / "google.csv").write_text(GOOGLE)
    installation.cos("contact", "add", "zoe@b.example", "--tier", "direct")
    assert "0 added, 1 updated" in installation.cos("contact", "import", export).stdout
    ledger = installation.home.ledger("contacts").read_bytes()
    assert "1 unchanged" in installation.cos("contact", "import", export).stdout
    assert installation.home.ledger("contacts").read_bytes() == ledger
    (zoe,) = json.loads(installation.cos("contact", "list", "--json").stdout)
    assert (zoe["tier"], zoe["name"], len(zoe["addresses"])) == ("direct", ZOE.name, 2)
    assert installation.cos("contact", "add", "zoe").exit_code == 2
