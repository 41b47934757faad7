import contextlib
import errno
import os
import resource
import signal
import time
from pathlib import Path

import pytest
from filelock import FileLock

from analysis import write_report
from sim.errors import InputError
from sim.experiments import result_folder as results_module
from sim.experiments import runner, user_bots, workers
from sim.experiments.batches import Scenario
from sim.title import make_setup
from sim.trials import GameFailed, Trial
from tests.sim.experiments.running import (
    SLOW,
    bot_file,
    files,
    play,
    rows,
    saved,
    slow_run,
    started,
    wait_for,
)
from tests.toy import COMMAND

pytestmark = pytest.mark.usefixtures("toy")


def test_rows_do_not_depend_on_jobs_or_batch_sizes(tmp_path, monkeypatch):
    play(tmp_path / "one")
    monkeypatch.setattr(runner, "_LARGEST_BATCH", 3)
    play(tmp_path / "three", jobs=3)
    play(tmp_path / "other", seed=2)
    assert files(tmp_path / "one") == files(tmp_path / "three")
    assert rows(tmp_path / "one", "players") != rows(tmp_path / "other", "players")
    games = rows(tmp_path / "one", "games")
    assert [(row["game"], row["seed"]) for row in games] == [(str(n), "1") for n in range(1, 61)]


def test_workers_that_are_not_forked_give_the_same_rows(tmp_path, monkeypatch):
    play(tmp_path / "here")
    monkeypatch.setattr(workers, "_START_METHOD", "spawn")
    play(tmp_path / "spawned", jobs=2)
    assert files(tmp_path / "here") == files(tmp_path / "spawned")


def test_bots_move_one_seat_each_game(tmp_path):
    play(tmp_path, games=5, bots="keen,lazy,lazy,lazy")
    assert [row["seat"] for row in rows(tmp_path, "players") if row["bot"] == "keen"] == list(
        "12341"
    )


def test_a_longer_run_extends_a_shorter_one(tmp_path):
    play(tmp_path / "whole")
    play(tmp_path / "parts", games=25)
    assert play(tmp_path / "parts")["games"] == 60
    assert files(tmp_path / "whole") == files(tmp_path / "parts")
    assert play(tmp_path / "parts")["games_per_second"] is None
    with pytest.raises(InputError, match="already holds 60 games"):
        play(tmp_path / "parts", games=25)


def test_only_replays_one_game_and_leaves_the_run_alone(tmp_path):
    bots = "keen,lazy,lazy,standard"
    play(tmp_path / "run", bots=bots)
    before = files(tmp_path / "run")
    play(tmp_path / "one", bots=bots, only=42)
    expected = [row for row in rows(tmp_path / "run", "players") if row["game"] == "42"]
    assert rows(tmp_path / "one", "players") == expected
    assert play(tmp_path / "run", bots=bots, only=42)["games"] == 1
    assert files(tmp_path / "run") == before


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"seed": 2}, "seed: 1, not 2"),
        ({"bots": "keen"}, "bots"),
        ({"players": 3}, "players"),
        ({"settings": ["seat_bonus=5"]}, "variant"),
    ],
)
def test_another_experiment_is_refused_and_untouched(tmp_path, change, key):
    play(tmp_path)
    before = files(tmp_path)
    with pytest.raises(InputError, match=f"another experiment .its {key}"):
        play(tmp_path, **change)
    assert files(tmp_path) == before


def test_other_files_are_never_overwritten(tmp_path):
    (tmp_path / "games.csv").write_text("mine")
    with pytest.raises(InputError, match=r"holds games\.csv"):
        play(tmp_path)
    with pytest.raises(InputError, match="needs a folder"):
        play(tmp_path / "games.csv")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("games.csv", "mine")]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("players.csv", b"standard", b"standarx"), ("manifest.json", b'"games": 60', b'"games": 59')],
)
def test_an_edited_folder_is_refused(tmp_path, name, old, new):
    play(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(old, new, 1))
    for use in (play, write_report):
        with pytest.raises(InputError, match=f"{name}: was changed"):
            use(tmp_path)


def test_a_second_run_on_one_folder_is_refused(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="another run is writing"):
        play(tmp_path)
    assert play(tmp_path)["games"] == 60


def test_rows_that_a_kill_left_beyond_the_manifest_are_cut_off(tmp_path, monkeypatch):
    play(tmp_path / "whole")
    play(tmp_path / "torn", games=30)
    with monkeypatch.context() as patch:  # killed as it is about to add its first rows
        patch.setattr(runner.Runner, "_play", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            play(tmp_path / "torn")
    with (tmp_path / "torn" / "players.csv").open("a") as file:
        file.write("31,1,standard,1000,0.0\n31,2,stand")
    assert len(results_module.ResultFolder(tmp_path / "torn").read("players")) == 120
    play(tmp_path / "torn")
    assert files(tmp_path / "torn") == files(tmp_path / "whole")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes(tmp_path, slow_rows, stop):
    with started(*slow_run(tmp_path, "--jobs", 2)) as process:
        wait_for(lambda: saved(tmp_path))
        # A terminal sends Ctrl-C to the whole group; a kill leaves the workers to end themselves.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        _, said = process.communicate(timeout=60)
    assert 0 < saved(tmp_path) < 1200
    assert "Traceback" not in said
    if stop == signal.SIGINT:
        assert f"{saved(tmp_path):,} games are safe" in said
    play(tmp_path, games=1200, settings=SLOW, jobs=8)
    assert files(tmp_path) == slow_rows


def test_a_run_resumes_after_a_write_fails_part_way(tmp_path):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    command = [*COMMAND, "simulate", "toy", "--games", 900, "--out", tmp_path / "full"]
    with started(*command, preexec_fn=little_room) as process:
        _, said = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "the same command resumes" in said
    assert "Traceback" not in said
    play(tmp_path / "full", games=900)
    play(tmp_path / "whole", games=900)
    assert files(tmp_path / "full") == files(tmp_path / "whole")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("setting", "message"),
    [("fails_at=37", "game 37 did not end"), ("breaks_at=37", "game 37 failed: IndexError")],
)
def test_a_failed_game_fails_the_run_by_number(tmp_path, jobs, setting, message):
    with pytest.raises(GameFailed, match=message):
        play(tmp_path, settings=[setting], jobs=jobs)
    assert len(rows(tmp_path, "games")) == saved(tmp_path) < 37


def test_a_worker_that_dies_names_its_games():
    with pytest.raises(GameFailed, match="a worker ended while playing game 2\n"):
        play(settings=["dies_at=2"], jobs=2)


def test_export_fills_in_missing_games_and_keeps_other_ones(tmp_path):
    export = tmp_path / "records"
    play(tmp_path / "run", games=3)
    play(tmp_path / "run", games=5, export=export, jobs=2)
    before = files(export)
    assert sorted(before) == [f"game-00000{n}.json" for n in range(1, 6)]
    (export / "game-000003.json").unlink()
    play(games=5, export=export)
    with pytest.raises(InputError, match="holds another game"):
        play(games=9, export=export, seed=2)
    assert files(export) == before


def test_a_users_bot_repeats_and_cannot_spoil_the_output(tmp_path, capsys):
    bots = [bot_file(tmp_path, "print('hm'); return random.choice(actions)"), "standard"]
    play(tmp_path / "one", bots=bots)
    play(tmp_path / "two", bots=bots, jobs=2)
    assert files(tmp_path / "one") == files(tmp_path / "two")
    assert capsys.readouterr().out == ""
    bot_file(tmp_path, "return 'work'")
    with pytest.raises(InputError, match="its bot_files"):
        play(tmp_path / "one", bots=bots)
    assert play(bots=bots, games=400)["bots"][0]["win_rate"][1] > 0.5


@pytest.mark.parametrize(
    ("body", "error", "message"),
    [
        ("return 'fly'", GameFailed, r"game 1: .*bot\.py chose badly: fly"),
        ("return 1 / 0", GameFailed, "game 1: .* line 4: ZeroDivisionError"),
        ("raise SystemExit", GameFailed, "game 1: .* SystemExit"),
        ("while True: pass", GameFailed, "game 1: .* did not decide"),
        ("return (", InputError, r"bot\.py: cannot be loaded: SyntaxError"),
    ],
)
def test_a_bad_bot_is_reported(tmp_path, monkeypatch, body, error, message):
    if "while" in body:
        monkeypatch.setattr(user_bots, "DECISION_SECONDS", 0.05)
    with pytest.raises(error, match=message):
        play(bots=bot_file(tmp_path, body))


def test_spread_trials_keep_a_table_that_only_some_parts_have(toy):
    scenario = Scenario(toy, make_setup(toy, 2), 1)
    trials = [Trial(number, number, ("standard",) * 2) for number in (1, 2)]
    with contextlib.closing(runner.open_workers(1)) as pool:
        pool.prepare([scenario])
        tables = runner.SharedOut(pool, scenario).play(trials)
    assert list(tables["games"]["game"]) == [1, 2]
    assert list(tables["firms"]["game"]) == [1]


@pytest.mark.parametrize("table", ["games", "players", "firms"])
@pytest.mark.parametrize("fails_at", [0, 37], ids=["finished", "stopped"])
def test_a_row_added_by_hand_is_refused_and_kept(tmp_path, table, fails_at):
    settings = {"fails_at": fails_at}
    with contextlib.suppress(GameFailed):
        play(tmp_path, settings=settings)
    with (tmp_path / f"{table}.csv").open("a") as file:
        file.write("61,mine\n")
    before = files(tmp_path)
    for use in (lambda out: play(out, games=90, settings=settings), write_report):
        with pytest.raises(InputError, match=f"{table}.csv: was changed"):
            use(tmp_path)
    assert files(tmp_path) == before


@pytest.mark.parametrize("held", ["manifest.json", "players.csv"])
@pytest.mark.parametrize("for_long", [False, True])
def test_a_file_that_another_program_holds(tmp_path, monkeypatch, held, for_long):
    out, refusals = tmp_path / "held", iter(range(1000 if for_long else 2))
    play(tmp_path / "whole")
    play(out, games=20)

    def as_on_windows(usual, changed):
        def call(*arguments, **more):
            if changed(*arguments) == held and next(refusals, None) is not None:
                raise PermissionError(errno.EACCES, "Access is denied")
            return usual(*arguments, **more)

        return call

    with monkeypatch.context() as patch:
        patch.setattr(time, "sleep", lambda _: None)
        patch.setattr(os, "replace", as_on_windows(os.replace, lambda _, new: Path(new).name))
        appended = as_on_windows(Path.open, lambda path, *how: how[:1] == ("ab",) and path.name)
        patch.setattr(Path, "open", appended)
        message = f"(?s){held}: .* another program has it open.*20 games are safe .* resumes"
        with pytest.raises(OSError, match=message) if for_long else contextlib.nullcontext():
            play(out)
    play(out)
    assert files(out) == files(tmp_path / "whole")


@pytest.mark.parametrize("argument", ["out", "export"])
@pytest.mark.parametrize("code", [errno.EACCES, errno.EROFS, errno.ENOSPC])
def test_a_folder_that_cannot_be_made_is_named_before_any_game(
    tmp_path, monkeypatch, argument, code
):
    def refuse(path, *_, **__):
        if path.name == "locked":
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises((InputError, OSError), match=r"^\S*locked: cannot be written: [a-z ]+"):
        play(**{argument: tmp_path / "locked"}, settings=["fails_at=1"])


def test_progress_goes_to_the_callers_function(tmp_path, capsys):
    heard = []
    play(tmp_path, games=20)
    play(tmp_path, progress=lambda *news: heard.append(news))
    assert (heard[0], heard[-1]) == (("Playing", 0, 40), ("Playing", 40, 40))
    assert heard == sorted(set(heard))
    assert capsys.readouterr().err == ""
