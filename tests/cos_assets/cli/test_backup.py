import json
import shutil
import threading
from datetime import timedelta

import pytest
from filelock import FileLock

from resources.backups.contents import freeze
from resources.backups.records import last_backup
from resources.files import write_atomically
from tests.support.backups import another, contents, forged, packed, with_a_bill
from tests.support.installation import NOW
from tests.support.messages import message

LATER = NOW + timedelta(days=1)
LEFT_OUT = ("state/secrets/", "state/backups/", "set-aside/")


@pytest.fixture
def old(installation):
    return with_a_bill(installation)


@pytest.fixture
def new(installation):
    return another(installation)


@pytest.fixture
def archive(tmp_path):
    return tmp_path / "cos.backup"


def export(old, archive, *options):
    result = old.cos("backup", "export", archive, "--at", NOW.isoformat(), *options)
    assert result.exit_code == 0, result.stderr


def test_a_restored_home_is_identical_and_carries_on_with_the_same_items(old, new, archive):
    items, own_config = old.latest()["items"], new.home.config_file("providers").read_bytes()
    export(old, archive)
    result = new.cos("backup", "import", archive, "--json")
    assert contents(new.home, *LEFT_OUT) == contents(old.home, *LEFT_OUT)
    (aside,) = new.home.set_aside.iterdir()
    assert json.loads(result.stdout)["set_aside"] == str(aside)
    assert (aside / "config/providers.toml").read_bytes() == own_config
    assert new.cos("verify").exit_code == 0

    old.deliver(message("Newsletter", date=LATER, sender="news@paper.example"))
    after = new.run(LATER)
    assert [item["id"] for item in after["items"]] == [item["id"] for item in items]
    assert after["counts"]["note"] == 1
    assert new.cos("verify").exit_code == 0


def test_the_next_brief_alone_gives_the_backups_date_and_each_missing_secret(old, new, archive, tmp_path):
    keys = {name: tmp_path / f"{name}.key" for name in ("lost", "saved-again", "kept")}
    for name, key in keys.items():
        key.write_text("secret")
        old.configure(**{f"sources__{name}": {"kind": "mail-folder", "path": str(old.mailbox)}})
        old.configure(**{f"sources__{name}__password_file": str(key)})
    token = old.cos("phone", "token").stdout
    export(old, archive)
    keys["lost"].unlink()
    keys["saved-again"].unlink()
    assert "saved-again.key" in new.cos("backup", "import", archive).stdout
    keys["saved-again"].write_text("secret")

    said = " ".join(warning["text"] for warning in new.run(LATER)["warnings"])
    assert "2026-07-29" in said
    assert [name for name in keys if f"{name}.key" in said] == ["lost"]
    assert "phone-read-token" in said
    assert new.cos("phone", "token").stdout != token
    new.run(LATER + timedelta(hours=4))
    assert not {"restored", "secret_missing"} & set(new.warning_codes())


@pytest.mark.parametrize("broken_config", [False, True])
def test_no_secret_is_backed_up_under_any_name(old, archive, broken_config):
    password, tls_key = old.home.config / "mail.key", old.home.state / "tls.pem"
    password.write_text("SECRET password")
    tls_key.write_text("SECRET key")
    old.configure(sources__local__password_file=str(password), phone__tls_key=str(tls_key))
    old.cos("phone", "token")
    own = [path.read_bytes() for path in old.home.secrets.iterdir()]
    (old.home.config / "alias").symlink_to(password)
    (old.home.config / "twin").hardlink_to(old.home.secrets / "phone-read-token")
    if broken_config:
        for name in ("providers", "system"):
            old.home.config_file(name).write_text(old.home.config_file(name).read_text() + "\n[oops")
    export(old, archive)
    files = packed(archive)
    assert "home/export/latest.json" in files
    assert not [name for name in files if name.startswith(("home/var/", "home/state/locks/"))]
    assert not [name for name, data in files.items() if any(each in data for each in (b"SECRET", *own))]
    assert archive.stat().st_mode & 0o777 == 0o600


def test_linked_files_and_folders_are_backed_up_by_their_content(old, new, archive, tmp_path):
    expected = contents(old.home, *LEFT_OUT)
    for inside in (old.home.artefacts, old.home.config_file("system")):
        inside.symlink_to(inside.rename(tmp_path / inside.name))
    (old.home.config / "loop").symlink_to(old.home.root)
    (old.home.config / "dangling").symlink_to(tmp_path / "nothing")
    dotfiles = new.home.config.rename(tmp_path / "dotfiles")
    new.home.config.symlink_to(dotfiles)
    untouched = (dotfiles / "providers.toml").read_bytes()
    export(old, archive)
    assert new.cos("backup", "import", archive).exit_code == 0
    assert contents(new.home, *LEFT_OUT) == expected
    assert (dotfiles / "providers.toml").read_bytes() == untouched


def test_a_password_already_put_back_inside_the_home_stays_there(old, new, archive):
    password = new.home.config / "mail.key"
    old.configure(sources__local__password_file=str(password))
    export(old, archive)
    password.write_text("secret")
    assert json.loads(new.cos("backup", "import", archive, "--json").stdout)["files"]
    assert password.read_text() == "secret"


def test_an_encrypted_backup_hides_everything_and_opens_only_with_its_passphrase(old, new, archive, tmp_path):
    right, wrong = old.home.root / "passphrase", tmp_path / "wrong"
    right.write_text("très long mot de passe\n")
    wrong.write_text("something else\n")
    export(old, archive, "--passphrase-file", right)
    assert [data[:21] for data in packed(archive).values()] == [b"age-encryption.org/v1"] * 2

    before = contents(new.home)
    for options, reason in ((["--passphrase-file", wrong], "that passphrase"), ([], "--passphrase-file")):
        refused = new.cos("backup", "import", archive, *options)
        assert (refused.exit_code, contents(new.home)) == (2, before)
        assert reason in refused.stderr
    wrong.write_text("tre\u0300s long\u00a0mot de passe \r\n", encoding="utf-16")
    assert new.cos("backup", "import", archive, "--passphrase-file", wrong).exit_code == 0
    assert contents(new.home, *LEFT_OUT) == contents(old.home, "passphrase", *LEFT_OUT)


def test_export_overwrites_nothing_and_stays_out_of_what_the_phone_reads(installation, archive, tmp_path):
    archive.write_text("precious")
    (tmp_path / "link").symlink_to(tmp_path / "nothing")
    installation.home.export.mkdir()
    for path in (
        archive,
        tmp_path / "link",
        tmp_path,
        tmp_path / "no/folder",
        installation.home.export / "x",
    ):
        assert installation.cos("backup", "export", path).exit_code == 2
    assert installation.cos("backup", "export", tmp_path / "new", "--encrypt").exit_code == 2
    assert archive.read_text() == "precious"
    assert {path.name for path in tmp_path.iterdir()} == {archive.name, "link", "installation"}
    assert last_backup(installation.home) is None


def test_a_backup_kept_in_the_home_is_not_backed_up_again(installation, archive):
    export(installation, installation.home.root / "first.tar.gz")
    export(installation, archive)
    assert "home/first.tar.gz" not in packed(archive)


def test_export_waits_for_the_run_that_is_under_way(installation, archive):
    from resources.backups.writing import export_backup

    home = installation.home
    exporting = threading.Thread(target=export_backup, args=(home, archive, NOW))
    with FileLock(home.lock("run")):
        exporting.start()
        exporting.join(0.3)
        write_atomically(home.ledger("late"), "written by the run\n")
    exporting.join()
    assert packed(archive)["home/ledger/late.jsonl"] == b"written by the run\n"


def test_a_run_after_the_snapshot_does_not_reach_the_backup(old, tmp_path):
    before = contents(old.home, *LEFT_OUT)
    (tmp_path / "pins").mkdir()
    entries = freeze(old.home, tmp_path / "pins", ())
    old.run(LATER)
    assert {entry.name: entry.path.read_bytes()[: entry.size] for entry in entries} == before


def test_import_refuses_a_home_with_runs_or_no_home_at_all(old, new, archive):
    export(old, archive)
    before = contents(old.home)
    refused = old.cos("backup", "import", archive)
    assert (refused.exit_code, contents(old.home)) == (2, before)
    assert "has runs" in refused.stderr
    shutil.rmtree(new.home.root)
    assert new.cos("backup", "import", archive).exit_code == 2
    assert not new.home.root.exists()


def test_an_unusable_file_is_refused_with_nothing_changed(old, new, archive, tmp_path):
    export(old, archive)
    whole, before = archive.read_bytes(), contents(new.home)
    altered = forged([("home/config/system.toml", b"")], hashes={"config/system.toml": "0"})
    for data in (b"", b"a letter", whole[:-1], whole[: len(whole) // 2], altered, b"key.age\0" + whole):
        archive.write_bytes(data)
        refused = new.cos("backup", "import", archive)
        assert (refused.exit_code, contents(new.home)) == (2, before)
        assert "Nothing was changed" in refused.stderr
    for path in (tmp_path, tmp_path / "absent"):
        assert new.cos("backup", "import", path).exit_code == 2
    assert not new.home.backup_scratch.exists()


def test_a_restore_that_fails_half_way_is_undone(old, new, archive, monkeypatch):
    export(old, archive)
    before, move = contents(new.home), shutil.move

    def failing_at_the_ledgers(origin, target):
        if target == new.home.ledgers:
            raise OSError(5, "Input/output error", str(target))
        return move(origin, target)

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "move", failing_at_the_ledgers)
        failed = new.cos("backup", "import", archive)
    assert (failed.exit_code, contents(new.home)) == (1, before)
    assert "was undone" in failed.stderr
    assert new.cos("backup", "import", archive).exit_code == 0
