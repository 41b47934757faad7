import gc
import signal
from pathlib import Path

import pytest

SHARED = Path(__file__).parent.parent.parent / "shared"


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the searches that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.set_threshold(100_000)  # as the command does; compiling makes many objects that last


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout, which holds other people's games."""
    if not SHARED.is_dir():
        pytest.skip("needs the reference games in ../shared, which are not part of the project")
    return SHARED


@pytest.fixture
def toy(monkeypatch):
    """The title in tests/toy.py, known for this test only."""
    from sim.title import TITLES, find_title

    monkeypatch.setitem(TITLES, "toy", "tests.toy")
    return find_title("toy")
