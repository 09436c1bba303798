import os

import pytest

from resources.credentials import read_password
from rules.errors import CosError
from rules.records.settings import Source

PASSWORD = ' pä "ss" wörd '


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.delenv("CREDENTIALS_DIRECTORY", raising=False)
    return tmp_path / "key"


def read(file):
    return read_password("personal", Source(kind="imap", password_file=str(file)))


@pytest.mark.parametrize("ending", ["", "\n", "\r\n", "\r", "\n \n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_password_is_the_same_however_it_was_saved(file, encoding, ending):
    file.write_bytes((PASSWORD + ending).encode(encoding))
    assert read(file) == PASSWORD


def test_a_password_copied_from_a_page_is_the_one_that_would_be_typed(file):
    file.write_text("abcd\u00a0pa\u0308ss", encoding="utf-8")
    assert read(file) == "abcd p\u00e4ss"


def test_the_credential_that_systemd_injects_wins_for_its_own_source(file, tmp_path, monkeypatch):
    file.write_text("from the file")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    (tmp_path / "imap-other").write_text("another's")
    assert read(file) == "from the file"
    (tmp_path / "imap-personal").write_text("injected\n")
    assert read(file) == "injected"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda file: None, "is missing"),
        (lambda file: file.mkdir(), "not an ordinary file"),
        (os.mkfifo, "not an ordinary file"),
        (lambda file: file.write_text("\n"), "is empty"),
        (lambda file: file.write_text("user\nhunter2\n"), "more than one line"),
        (lambda file: file.write_text("hunter2" * 1000), "too large"),
        (lambda file: file.write_bytes(b"hunter2\xe9"), "not UTF-8"),
        (lambda file: file.write_bytes(b"hunter2\x1b"), "not plain text"),
        (lambda file: file.write_bytes(b"hunter2\0"), "not plain text"),
    ],
)
def test_an_unusable_file_says_why_without_quoting_it(file, make, cause):
    make(file)
    with pytest.raises(CosError, match=cause) as raised:
        read(file)
    assert raised.value.code == "credential_missing"
    assert str(file) in str(raised.value)
    assert "hunter2" not in str(raised.value)
