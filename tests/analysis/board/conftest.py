import contextlib
import shutil
from pathlib import Path

import pytest

from tests.analysis.board.player import CHROMIUM, DESKTOP, PHONE, Player, chromium
from tests.analysis.board.served import served

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def serve(tmp_path):
    """Opens a board on a file, or on a copy of the example of that name, in place of the last."""
    with contextlib.ExitStack() as stack:

        def start(file=None, **flags):
            stack.close()
            if isinstance(file, str):
                file = Path(shutil.copy(EXAMPLES / file, tmp_path))
            return stack.enter_context(served(file, tmp_path / "saves", **flags))

        yield start


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs chromium")
    with chromium() as browser:
        yield browser


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def device(request):
    return request.param


@pytest.fixture
def visit(browser):
    """Whatever a test does, the page may not fail, overflow or fetch from elsewhere."""
    players = []

    def arrive(board, device):
        players.append(Player(browser, board.address, device))
        return players[-1]

    yield arrive
    for player in players:
        assert player.errors == []
        assert [url for url in player.requests if not url.startswith(player.address)] == []
        for element in ("document.documentElement", "document.getElementById('panel')"):
            assert player.page.evaluate(f"{element}.scrollWidth <= {element}.clientWidth")
        player.context.close()
