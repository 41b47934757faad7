"""The main path in WebKit, which every browser on an iPhone is built on."""

import os
import shutil
import subprocess

import pytest

from sim.loading import load_game
from tests.analysis.board.entering import saved
from tests.analysis.board.player import MAP_POINT

webdriver = pytest.importorskip("selenium.webdriver")
DRIVER, XVFB = shutil.which("WebKitWebDriver"), shutil.which("Xvfb")
pytestmark = [
    pytest.mark.skipif(not (DRIVER and XVFB), reason="needs webkit2gtk-driver and xvfb"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning:selenium"),
]


@pytest.fixture
def webkit(tmp_path):
    """It has no headless mode, so it gets a screen of its own."""
    with subprocess.Popen([XVFB, "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            own = {"DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": str(tmp_path)}
            service = webdriver.WebKitGTKService(DRIVER, env=os.environ | own)
            with webdriver.WebKitGTK(service=service) as driver:
                driver.implicitly_wait(100)
                yield driver
        finally:
            screen.terminate()


def test_a_position_is_drawn_and_a_game_is_played_and_read(serve, webkit):
    def find(path):
        return webkit.find_element("xpath", f"//body[not(@aria-busy='true')]//{path}")

    def ready(name):
        """Once it has settled."""
        named = f"@data-name='{name}' or @id='{name}' or self::button[.='{name}']"
        return find(f"*[{named}][not(@aria-disabled)]")

    def shows(place, text):
        board.screen()  # which outwaits a compile
        return find(f"*[@id='{place}'][contains(., '{text}')]").is_displayed()

    def pointer_on(hex_id):
        center = board.screen()["page"]["map"]["centers"][hex_id]
        x, y = webkit.execute_script(f"return ({MAP_POINT})(arguments[0])", center)
        return mouse.w3c_actions.pointer_action.move_to_location(round(x), round(y))

    board, mouse = serve(), webdriver.ActionChains(webkit, duration=0)
    board.screen()
    webkit.get(board.address)
    ready("Add a 2-train").click()
    ready("window")
    pointer_on("B9").pointer_down()
    pointer_on("B11").pointer_up()
    mouse.perform()
    assert shows("headline", "ATSF runs for $40")
    assert find("*[@data-piece='routes']/*").rect["width"] > 0
    pointer_on("F9").click()
    mouse.perform()
    ready("Tile 4").click()
    find("*[@data-name='Tile 4'][@aria-pressed='true']")
    assert saved(board.path).to_content()["tiles"].keys() == {"B9", "B11", "F9"}
    ready("undo").click()
    assert shows("notice", "Took back “lay tile 4 on F9”")

    ready("open-files").click()
    find("input[@data-name='Players, in seat order']").send_keys("Ann, Bo, Cy")
    ready("Start 1870, errata").click()
    mouse.double_click(ready("bid GRSC")).perform()
    assert shows("headline", "Auction: Bo")
    ready("Pass").click()
    assert shows("headline", "Auction: Cy")
    assert load_game(board.path).action_number == 2
    ready("Log").click()
    ready("log")
    ready("Ann buys Great River Shipping (GRSC) for $20.").click()
    assert shows("headline", "Earlier: Auction: Bo")
