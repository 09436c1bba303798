import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def installation(tmp_path):
    from tests.support.installation import Installation

    return Installation(tmp_path / "installation")


@pytest.fixture
def model_server():
    from tests.support.model_server import ModelServer

    with ModelServer() as server:
        yield server.start()


@pytest.fixture
def dovecot():
    from tests.support.dovecot import Dovecot

    with Dovecot() as server:
        yield server
