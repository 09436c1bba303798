import pytest

from tests.support.dovecot import Dovecot
from tests.support.imap_account import Account


@pytest.fixture
def server():
    with Dovecot() as running:
        yield running


@pytest.fixture
def account(server, tmp_path):
    return Account(server, tmp_path)
