"""`train`, and what studies do with the models that it writes."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from cli import main
from sim.chicago_express.simulation.simulator import ExpressSimulator
from sim.learning.model_file import model_bytes, read_model
from sim.learning.self_play import TrainingRun
from sim.learning.training import begin_training
from sim.title import find_title

CURRICULUM = find_title("chicago-express").curriculum
TRAIN = "train chicago-express --players 4 --jobs 1 --out m.npz"


@pytest.fixture
def trunkline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line, status=0):
        result = CliRunner().invoke(main, [*line.split(), "--json"], catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result.stderr if status else json.loads(result.stdout)

    return call


@pytest.fixture
def train(trunkline):
    pytest.importorskip("jax", reason="training needs the `train` extra")
    return lambda flags, status=0: trunkline(f"{TRAIN} {flags}", status)


def trainings():
    return read_model(CURRICULUM, "m.npz", Path("m.npz").read_bytes()).trainings


def test_a_tiny_training_from_scratch_beats_the_network_that_it_began_as(train, trunkline):
    strength = train("--from-scratch --games 1800 --exam-games 40 --plot curve.svg")["strength"]
    assert [strength[0]["games"], strength[-1]["games"]] == [0, 1800]
    assert "Games of training" in Path("curve.svg").read_text()
    run = TrainingRun(find_title("chicago-express"), trainings()[-1]["seed"])
    Path("raw.npz").write_bytes(model_bytes(CURRICULUM, begin_training(run, None)))
    bots = "m.npz,raw.npz,raw.npz,raw.npz"
    trunkline(f"simulate chicago-express --games 200 --bots {bots} --out out --jobs 2")
    assert pd.read_csv("out/players.csv").groupby("bot")["win"].mean()["m.npz"] > 0.7


def test_it_adapts_the_shipped_model_and_the_same_command_goes_on(train):
    flags = "--set dials.auction=4 --exam-games 0"
    first = train(f"{flags} --games 600")
    assert train(f"{flags} --games 600")["hash"] == first["hash"]
    assert train(f"{flags} --games 1200")["games"] == 1200
    *earlier, last = trainings()
    assert earlier
    assert last["from"] == "expert"
    assert last["setups"][0]["variant"] == {"dials.auction": 4}
    assert last["command"].startswith("trunkline train chicago-express --players 4 --set dials.")
    assert "another training" in train(f"{flags} --games 1800 --seed 2", status=2)
    assert trainings()[-1] == last


def test_it_plays_as_many_games_as_were_asked(train):
    assert train("--games 130 --exam-games 0")["games"] == 130


def test_teachers_are_part_of_what_a_training_is(train):
    train("--teachers expert,expert-2 --games 20 --exam-games 0")
    assert "--teachers expert,expert-2" in trainings()[-1]["command"]
    assert "another training" in train("--games 20", status=2)
    assert "nobody" in train("--teachers nobody", status=2)


def test_against_one_bot_it_plays_and_is_examined_against_that_bot_alone(train, monkeypatch):
    lineups, play = set(), ExpressSimulator.play

    def watched(simulator, trials, details=True):
        lineups.update(tuple(sorted(trial.bots)) for trial in trials)
        return play(simulator, trials, details)

    monkeypatch.setattr(ExpressSimulator, "play", watched)
    train("--against greedy --games 600 --exam-games 4")
    assert lineups == {("greedy", "greedy", "greedy", "learner.npz")}
    assert "--against greedy" in trainings()[-1]["command"]
    assert "another training" in train("--against expert --games 1200", status=2)


def test_it_practises_the_lines_of_a_plan_file_in_most_games(train, monkeypatch):
    Path("lines.toml").write_text('[[plans]]\nname = "thrift"\nbids = { PRR = 0 }\n')
    followed, play = [], ExpressSimulator.play

    def watched(simulator, trials, details=True):
        followed.extend(trial.plan and trial.plan.name for trial in trials)
        return play(simulator, trials, details)

    monkeypatch.setattr(ExpressSimulator, "play", watched)
    train("--plans lines.toml --games 40 --exam-games 0")
    assert set(followed) == {"thrift", None}
    assert followed.count("thrift") > 20
    assert "another training" in train("--games 40", status=2)
    Path("lines.toml").write_text('[[plans]]\nname = "thrift"\nbids = { XYZ = 0 }\n')
    assert "lines.toml" in train("--plans lines.toml --out n.npz", status=2)
    assert not Path("n.npz").exists()


def test_ctrl_c_saves_the_rounds_played(train, monkeypatch):
    from sim.learning import training

    practise = training.practise

    def interrupted(run, models, games):
        if games[0] > 600:
            raise KeyboardInterrupt
        return practise(run, models, games)

    monkeypatch.setattr(training, "practise", interrupted)
    assert "the same command goes on" in train("--games 6000 --exam-games 0", status=1)
    assert trainings()[-1]["games"] == 600


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--out m.json", "ending in .npz"),
        ("--out nowhere/m.npz", "folder does not exist"),
        ("--minutes 0", "--minutes: must be above 0"),
        ("--from expert --from-scratch", "not both"),
        ("--against standrad", "--against: unknown bot"),
        ("--against search", "too slow"),
        ("--from missing.npz", "missing.npz: cannot be read"),
    ],
)
def test_bad_flags_are_refused_before_any_training(train, flags, cause):
    assert cause in train(flags, status=2)
    assert not Path("m.npz").exists()


def test_a_file_that_is_no_model_is_never_overwritten(train):
    Path("m.npz").write_text("my own arrays")
    assert "not a model" in train("--games 600", status=2)
    assert Path("m.npz").read_text() == "my own arrays"


def test_a_folder_whose_model_was_replaced_opens_but_is_not_extended(trunkline):
    first = CURRICULUM.shipped["expert"]
    model = read_model(CURRICULUM, "expert", first.read_bytes())
    simulate = "simulate chicago-express --bots m.npz --jobs 1 --out out --games"
    shutil.copy(first, "m.npz")
    trunkline(f"{simulate} 4")
    assert trunkline(f"{simulate} 8")["games"] == 8
    Path("m.npz").write_bytes(model_bytes(CURRICULUM, replace(model, trainings=[])))
    assert "another model of 'm.npz'" in trunkline(f"{simulate} 12", status=2)
    trunkline("report out")
    assert len(pd.read_csv("out/games.csv")) == 8


def test_a_folder_records_its_models_and_goes_on_with_its_own_bots(trunkline):
    simulate = "simulate chicago-express --jobs 1 --out out --games"
    trunkline(f"{simulate} 4 --bots expert")
    assert list(json.loads(Path("out/manifest.json").read_text())["models"]) == ["expert"]
    trunkline(f"{simulate} 8")
    assert pd.read_csv("out/players.csv")["bot"].tolist() == ["expert"] * 32


def test_a_folder_never_seats_a_file_unasked(trunkline):
    Path("mine.py").write_text("class Bot:\n def choose(self, game, actions): return actions[-1]")
    simulate = "simulate chicago-express --jobs 1 --out out --games"
    trunkline(f"{simulate} 1 --bots mine.py")
    assert "another experiment" in trunkline(f"{simulate} 2", status=2)


def test_a_model_of_the_other_game_is_refused(trunkline):
    shutil.copy(CURRICULUM.shipped["expert"], "m.npz")
    assert "cannot play 1870" in trunkline("simulate 1870 --bots m.npz --out out", status=2)
    assert not Path("out").exists()
