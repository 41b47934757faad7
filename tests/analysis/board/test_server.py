"""The guards, tried on a server of our own, and the command that starts one."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from analysis.board.server import addresses, web
from analysis.game1870.board.runs import Runs
from cli import main
from routes.jit.notices import announce
from sim.errors import InputError
from tests.analysis.board.served import Refused, words

ROOT = Path(__file__).parents[3]
TARGETS = {"": None, "static/main.js": None, "screen": None, "menu": "{}"}
TARGETS["upload?name=a.json"] = '{"game": "1870"}'


@pytest.fixture
def board(serve):
    return serve("position.toml")


def test_it_listens_on_loopback_with_a_token_for_each_file(serve):
    one, other = serve("position.toml"), serve("1870-state.toml")
    assert other.server.listener.getsockname()[0] == "127.0.0.1"
    assert one.parts.path != other.parts.path
    assert len(one.parts.path.strip("/")) >= 22


def test_a_file_keeps_its_address_until_a_new_one_is_asked_for(serve, board, tmp_path):
    path = board.path
    assert serve(path).address == board.address
    renewed = serve(path, new_address=True)
    assert renewed.parts.netloc == board.parts.netloc
    assert board.request("screen")[0] == 403
    assert serve(path).address == renewed.address
    if os.name == "posix":
        assert (tmp_path / "saves/.board/addresses.json").stat().st_mode & 0o077 == 0


def test_a_port_that_was_taken_meanwhile_brings_a_new_token(serve, board):
    serve()
    with socket.create_server(("127.0.0.1", board.parts.port)):
        assert serve(board.path).parts.path != board.parts.path


def test_every_request_needs_the_token_and_our_host_and_origin(board, tmp_path):
    before, own, screen = board.path.read_bytes(), board.parts.netloc, board.screen()
    meant = {"opened": screen["opened"], "seen": screen["page"]["moment"]}
    phase = json.dumps({"do": "phase", "phase": "8"} | meant)
    for target, body in (TARGETS | {"command?page=A": phase}).items():
        for start in ("/", "/wrong/", board.parts.path[:-2] + "/", "/%C3%A9/"):
            assert board.request(start + target, body)[0] == 403
        for host in ("board.example", f"board.example:{board.parts.port}", "127.0.0.1:1", ""):
            assert board.request(target, body, Host=host)[0] == 403
        for origin in ("http://board.example", "null", f"https://{own}", f"http://{own}.example"):
            assert board.request(target, body, Origin=origin)[0] == 403
    assert board.path.read_bytes() == before
    assert not list(tmp_path.glob("saves/*.json"))
    assert board.request("command?page=A", phase, Origin=f"http://{own}")[0] == 200
    assert board.request("", Host=f"localhost:{board.parts.port}")[0] == 200


def test_a_request_is_limited_in_size_whether_or_not_it_says_so(board, monkeypatch):
    monkeypatch.setattr(web, "MAX_FILE_BYTES", 30_000)
    for target in ("command", "menu", "upload?name=a.json"):
        assert board.request(target, b" " * 30_001)[0] == 413
        assert board.request(target, iter([b" " * 30_001]))[0] == 413


def test_only_the_pages_own_files_are_served(board):
    status, _, headers = board.request("static/main.js")
    assert (status, headers["Content-Type"]) == (200, "text/javascript; charset=utf-8")
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    for name in ("../saves.py", "..%2Fsaves.py", "..%5Csaves.py", "types.d.ts", ""):
        assert board.request(f"static/{name}")[0] == 404


def test_only_its_own_folder_is_touched(board, tmp_path):
    (tmp_path / "other.json").write_text('{"game": "1870"}')
    for name in ("../other.json", str(tmp_path / "other.json"), ".board.json"):
        with pytest.raises(Refused, match="holds no"):
            board.do("open", name=name)
    for name in ("../other.json", "..\\..\\x.json", "/", "..", "NUL", "a\0b", "é" * 300, "x.py"):
        board.upload(name, b'{"game": "1870", "phase": 3}')
        assert (board.path.parent, board.path.suffix) == (tmp_path / "saves", ".json")
    assert sorted(each.name for each in tmp_path.iterdir()) == [
        "other.json",
        "position.toml",
        "saves",
    ]
    assert (tmp_path / "other.json").read_text() == '{"game": "1870"}'


def test_a_bad_upload_is_refused_and_leaves_nothing(board, tmp_path):
    for data in (b"", b"\x89PNG\0\0", b'{"game": "chess"}', b'{"game": "chicago-express"}'):
        with pytest.raises(Refused, match=r"^bad\.json: "):
            board.upload("bad.json", data)
    assert board.path.name == "position.toml"
    assert not list(tmp_path.glob("saves/bad*"))


@pytest.mark.parametrize("file", ["position.toml", "1870-state.toml", "chicago-express-state.toml"])
def test_any_value_in_any_command_gets_an_answer(serve, file):
    board = serve(file)
    names = (
        "tile,draw,station,destination,cattle,port,open port,add train,remove train,phase,choose,"
        "connection run,apply build,step,step round,go,play,seat,pause,open,new game,practise,keep,"
        "take back,what if,restore,drop"
    )
    keys = "hex tile hexes corporation company on train phase by number actions price"
    keys += " seat bot name title rules base tried"
    for name in [*names.split(","), None, 7]:
        for value in (None, "", "Z99", "\ud800", -1, 10**30, 1.5, [], [[]], ["B9"], {}):
            screen = board.ask("screen")
            command = dict.fromkeys(keys.split(), value) | {"do": name, "opened": screen["opened"]}
            command["seen"] = screen["page"]["moment"]
            assert board.request("command?page=A", json.dumps(command))[0] in (200, 400), command
    for memo in (None, 1, "B3", ["B3", 999, 9], [[]], {"a": 1}):
        assert board.menu("B3", memo)["title"].startswith("B3")
    for body in (b"", b"[]", b"\xff", b"[" * 10_000, b'{"hex": "Z99"}'):
        assert board.request("menu", body)[0] == 400


def test_a_long_search_holds_up_nothing_and_a_newer_question_cancels_it(board, monkeypatch):
    gave_up, usual = threading.Event(), Runs.search

    def endless_for_mkt(runs, cancelled):
        while runs.name == "MKT" and not cancelled():
            time.sleep(0.005)
        if runs.name == "MKT":
            gave_up.set()
        yield from usual(runs, cancelled)

    board.screen()
    monkeypatch.setattr(Runs, "search", endless_for_mkt)
    screen = board.send({"do": "choose", "corporation": "MKT"})
    assert (screen["status"], screen["page"]["map"]["pieces"]["routes"]) == ("Searching…", "")
    assert board.menu("B9")["title"] == "Topeka (B9)"
    assert not gave_up.is_set()
    board.send({"do": "choose", "corporation": "SLSF"}, screen)
    assert gave_up.wait(60)
    assert "SLSF runs for $360" in words(board.screen())


def test_the_page_is_told_of_a_compile(board):
    board.screen()
    announce("the search for tiles", False)
    assert board.ask("screen")["status"].startswith("Compiling the search for tiles")
    announce("the search for tiles", True)
    assert board.ask("screen")["status"] == ""


def with_adapters(monkeypatch, own):
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, is_IPv6=":" in ip)])
        for name, ip in own.items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)


@pytest.mark.parametrize("real", ["172.20.10.2", "10.0.0.7", "192.168.1.20"])
def test_phones_are_given_the_address_of_the_real_network(monkeypatch, real):
    virtual = {"lo": "127.0.0.1", "Ethernet 2": "192.168.56.1", "VMware VMnet8": "192.168.9.4"}
    with_adapters(monkeypatch, virtual | {"Ethernet": "169.254.3.3", "Wi-Fi": real})
    names = addresses.host_names("0.0.0.0", 8000)
    assert (names[0], names[-1], len(names)) == (f"{real}:8000", "localhost:8000", 6)


def test_a_host_is_spelled_as_a_browser_can_open_it(monkeypatch):
    with_adapters(monkeypatch, {"lo": "::1", "en0": "fe80::2", "en1": "fd00::2"})
    assert addresses.host_names("::", 80) == ["[fd00::2]", "[::1]", "localhost"]
    assert addresses.host_names("Table.local", 80) == ["table.local"]


@pytest.mark.parametrize(
    "error",
    [socket.gaierror(8, "nodename nor servname provided"), OSError(10048, "only one usage")],
    ids=["macOS", "Windows"],
)
def test_a_failure_to_listen_is_told_in_the_systems_own_words(monkeypatch, error):
    monkeypatch.setattr(socket, "create_server", Mock(side_effect=error))
    with pytest.raises(InputError, match=error.strerror):
        addresses.listen("127.0.0.1", 8000)


@contextlib.contextmanager
def started(saves, flags, **environment):
    """The command itself, which gets Ctrl-C after the block."""
    command = [sys.executable, "-c", "import cli; cli.main()", "board", "--no-browser", *flags]
    environment |= {"TRUNKLINE_SAVES": str(saves), "PYTHONIOENCODING": "utf-8"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | environment, **pipes) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.output = process.communicate(timeout=60)


def fetch(address):
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read()


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a signal")
@pytest.mark.parametrize("flags", [[], ["--host", "127.0.0.1"]])
def test_the_command_prints_its_address_first_and_stops_quietly(tmp_path, flags):
    with started(tmp_path, flags) as process:
        address = process.stdout.readline().strip()
        assert address.startswith("http://127.0.0.1:")
        assert b"static/main.js" in fetch(address)
    rest, told = process.output
    assert (process.returncode, rest) == (0, "")
    assert str(tmp_path / "position.toml") in told
    assert ("█" in told) == bool(flags)
    assert "Traceback" not in told


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a signal")
def test_ctrl_c_stops_it_cleanly_in_the_middle_of_a_compile(tmp_path):
    with started(tmp_path, [], TRUNKLINE_CACHE=str(tmp_path / "cold")) as process:
        address = process.stdout.readline().strip()
        while "Compiling" not in json.loads(fetch(address + "screen"))["status"]:
            time.sleep(0.05)
    assert process.returncode == 0


def test_what_cannot_be_served_gets_one_line(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUNKLINE_SAVES", str(tmp_path))
    (tmp_path / "bad.toml").write_text("game = = 1870")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, cause in (
            (["--port", str(taken.getsockname()[1])], "cannot listen there"),
            ([str(tmp_path / "bad.toml")], "bad.toml"),
            ([str(tmp_path / "no" / "new.toml")], "folder does not exist"),
            (["-"], "a file of its own"),
        ):
            result = CliRunner().invoke(main, ["board", "--no-browser", *arguments])
            assert (result.exit_code, result.stdout) == (2, "")
            [line] = result.stderr.splitlines()
            assert cause in line
