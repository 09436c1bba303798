import pytest

from tests.support.frames import Screen


@pytest.fixture
def screen(tmp_path):
    return Screen(tmp_path / "screen")
