"""Someone at a real browser, whose every touch, click and scroll is counted."""

import contextlib
import math
import shutil

from tests.analysis.board.served import PATIENCE

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

_BECOMES_IDLE = """async () => {
    const { body } = document, status = document.getElementById("status");
    for (const end = Date.now() + 1000; Date.now() < end; await new Promise(requestAnimationFrame))
        if (body.dataset.version && body.ariaBusy !== "true" && !status.textContent) return true;
}"""
_MAP_POINT = """([x, y]) => {
    const svg = document.getElementById("map"), box = svg.viewBox.baseVal;
    const { left, top, width } = svg.getBoundingClientRect(), scale = width / box.width;
    return [left + (x - box.x) * scale, top + (y - box.y) * scale];
}"""
_HIDDEN_BY = """(element) => {
    const own = element.getBoundingClientRect();
    const frame = (element.closest("#panel, dialog") ?? document.body).getBoundingClientRect();
    const middle = own.top + Math.min(own.height, 44) / 2;
    const cover = element.closest("#menu, #sheet") && document.getElementById("headline");
    const top = cover ? cover.getBoundingClientRect().bottom : frame.top;
    return [Math.max(0, top - middle, middle - frame.bottom), frame.height];
}"""


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


class Player:
    def __init__(self, browser, address, device):
        self.context = browser.new_context(**device)
        self.page, self.is_touch = self.context.new_page(), "has_touch" in device
        self.devtools = self.context.new_cdp_session(self.page)
        self.gestures, self.requests, self.errors = 0, [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._hear)
        self.page.goto(address)
        self.wait()
        self.address, self.centers = address, {}

    def _hear(self, message):
        if "Failed to load resource" not in message.text:  # a refused command is no fault
            self.errors.append(message.text)

    def wait(self):
        """Until the page has its answers, or has failed."""
        for _ in range(PATIENCE):
            assert self.errors == []
            if self.page.evaluate(_BECOMES_IDLE):
                return
        raise AssertionError(f"the page stays busy: {self.text('#status')}")

    def text(self, selector="#panel"):
        return self.page.inner_text(selector)

    def control(self, name):
        """By the name that a screen reader gives it, or else by its words."""
        named = self.page.locator(f'[data-name="{name}"]:visible')
        return (
            named if named.count() else self.page.get_by_role("button", name=name, exact=True)
        ).first

    def press(self, name):
        control = self.control(name)
        hidden, height = control.evaluate(_HIDDEN_BY)
        self.gestures += 1 + math.ceil(hidden / (0.7 * height))
        control.tap() if self.is_touch else control.click()
        self.wait()

    def point(self, hex_id):
        box = self.page.get_attribute("#map", "viewBox")
        if box not in self.centers:
            screen = self.page.request.get(self.address + "screen").json()
            self.centers[box] = screen["page"]["map"]["centers"]
        return self.page.evaluate(_MAP_POINT, self.centers[box][hex_id])

    def tap(self, hex_id):
        x, y = self.point(hex_id)
        top = self.page.evaluate("([x, y]) => document.elementFromPoint(x, y).id", [x, y])
        assert top == "window", f"{hex_id} is under #{top}"
        self.gestures += 1
        self.page.touchscreen.tap(x, y) if self.is_touch else self.page.mouse.click(x, y)
        self.wait()

    def drag(self, *hex_ids, hold=False):
        self.stroke([self.point(hex_id) for hex_id in hex_ids], hold=hold)

    def stroke(self, *fingers, hold=False):
        """Each finger's points."""
        self.gestures += 1
        if self.is_touch:
            for index, points in enumerate(zip(*fingers, strict=True)):
                touches = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
                self._touch("touchMove" if index else "touchStart", touches)
                if hold and not index:
                    self.page.wait_for_selector("#stroke[points*=',']", state="attached")
            self._touch("touchEnd", [])
        else:
            [points], mouse = fingers, self.page.mouse
            mouse.move(*points[0])
            mouse.down()
            for point in points[1:]:
                mouse.move(*point, steps=2)
            mouse.up()
        self.wait()

    def _touch(self, kind, touches):
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def key(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()
