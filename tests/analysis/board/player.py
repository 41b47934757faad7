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
MAP_POINT = """([x, y]) => {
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
    def __init__(self, browser, address, device, is_timed=False):
        """The page's clock is put forward in place of a person's pauses, unless it `is_timed`."""
        self.context, self.is_timed = browser.new_context(**device), is_timed
        if not is_timed:
            self.context.clock.install()
        self.page, self.is_touch = self.context.new_page(), "has_touch" in device
        self.devtools = self.context.new_cdp_session(self.page)
        self.gestures, self.requests, self.errors = 0, [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._hear)
        self.page.on("response", self._note_map)
        self.address, self.centers, self._screen = address, {}, None
        self.page.goto(address)
        self.wait()

    def _note_map(self, response):
        if "/screen?" in response.url and response.status == 200:
            self._screen = response

    def _hear(self, message):
        if "Failed to load resource" not in message.text:  # a refused command is no fault
            self.errors.append(message.text)

    def wait(self):
        """Until the page has its answers, or has failed."""
        for _ in range(PATIENCE):
            assert self.errors == []
            if self.page.evaluate(_BECOMES_IDLE):
                return self.pause()
        raise AssertionError(f"the page stays busy: {self.text('#status')}")

    def comes_back(self):
        self.page.wait_for_selector("body:not(.gone)")
        self.wait()

    def pause(self):
        """For long enough that the next tap is no double tap."""
        (self.page.wait_for_timeout if self.is_timed else self.page.clock.fast_forward)(500)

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
            self.centers[box] = self._screen.json()["page"]["map"]["centers"]
        return self.page.evaluate(MAP_POINT, self.centers[box][hex_id])

    def tap(self, hex_id):
        x, y = self.point(hex_id)
        top = self.page.evaluate("([x, y]) => document.elementFromPoint(x, y).id", [x, y])
        assert top == "window", f"{hex_id} is under #{top}"
        self.gestures += 1
        self.touch(x, y)
        self.wait()

    def touch(self, x, y):
        self.page.touchscreen.tap(x, y) if self.is_touch else self.page.mouse.click(x, y)

    def middle(self, name):
        self.control(name).scroll_into_view_if_needed()
        box = self.control(name).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    @contextlib.contextmanager
    def in_no_time(self):
        """The page's clock stands still, so that taps are quick however slow this computer is."""
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 5)
        yield
        self.page.clock.resume()
        self.wait()

    def tap_twice(self, point, waits=True):
        """The second tap comes just after the answer to the first, or else before it."""
        with self.in_no_time():
            self.touch(*point)
            self.page.clock.run_for(100)
            if waits:
                self.page.wait_for_selector("body:not([aria-busy='true'])")
            self.touch(*point)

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
