"""A board server of our own on 127.0.0.1, and requests to it as a page makes them."""

import contextlib
import http.client
import json
import threading
import time
from urllib.parse import quote, urlsplit

from analysis.board.server.serving import open_board

PATIENCE = 600  # seconds; a cold compile of the 1870 simulator is among the waits


class Refused(Exception):
    pass


@contextlib.contextmanager
def served(file, saves, **flags):
    """Leaving the block frees the port, for a restart."""
    with open_board(file, saves=saves, **flags) as server:
        thread = threading.Thread(target=server.serve_until_stopped)
        thread.start()
        board = Served(server, thread)
        try:
            yield board
        finally:
            board.stop()


class Served:
    def __init__(self, server, thread, page="A"):
        self.server, self.thread, self.address = server, thread, server.addresses[0]
        self.parts, self.page = urlsplit(self.address), page

    def another_page(self, name="B"):
        other = Served(self.server, self.thread, name)
        other.screen()
        return other

    def stop(self):
        self.server.should_exit = True
        self.thread.join()

    @property
    def path(self):
        return self.server.desk.store.path

    def request(self, target, body=None, **headers):
        """A target that starts with a slash goes without the token."""
        connection = http.client.HTTPConnection(self.parts.netloc, timeout=PATIENCE)
        with contextlib.closing(connection):
            path = target if target.startswith("/") else self.parts.path + target
            headers = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers

    def ask(self, target, body=None):
        joint = "&" if "?" in target else "?"
        status, text, _ = self.request(f"{target}{joint}page={self.page}", body)
        if status == 400:
            raise Refused(text)
        assert status == 200, text
        return json.loads(text)

    def until(self, is_ready):
        deadline = time.monotonic() + PATIENCE
        while not is_ready(screen := self.ask("screen")):
            assert time.monotonic() < deadline, words(screen)
            time.sleep(0.02)
        return screen

    def screen(self):
        """Once all changes are on it, nothing is being searched for, and no bot is to move."""
        self.server.desk.submit(lambda: None).result()
        return self.until(lambda screen: not screen["status"])

    def send(self, command, screen=None):
        screen = screen or self.screen()
        meant = {"opened": screen["opened"], "seen": screen["page"]["moment"]}
        return self.ask("command", json.dumps(meant | command))

    def do(self, name, /, **arguments):
        self.send({"do": name, **arguments})
        return self.screen()

    def press(self, name, within=None, **added):
        self.send(button(within or self.screen(), name)["command"] | added)
        return self.screen()

    def menu(self, hex_id, memo=None):
        return self.ask("menu", json.dumps({"hex": hex_id, "memo": memo}))

    def log(self):
        return [text for _, _, text in self.ask("log", "{}")]

    def upload(self, name, data):
        self.ask(f"upload?name={quote(name)}", data)
        return self.screen()


def parts(value):
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value:
        if isinstance(each, dict | list):
            yield from parts(each)


def buttons(value):
    return [part for part in parts(value) if "label" in part and "kind" not in part]


def button(value, name):
    found = [each for each in buttons(value) if name in (each["label"], each.get("name"))]
    assert found, (
        f"no {name!r} among {[each.get('name', each['label']) for each in buttons(value)]}"
    )
    return found[0]


def words(value):
    keys = ("title", "saving", "trouble", "text", "label", "note")
    return "\n".join(part[key] for part in parts(value) for key in keys if key in part)
