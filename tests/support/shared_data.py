"""Test files that may lie beside the checkout. They are not ours to ship, so tests skip without them."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3] / "shared" / "data"


def shared_data(name):
    if not (ROOT / name).exists():
        pytest.skip(f"the outside test data {name} is absent")
    return ROOT / name
