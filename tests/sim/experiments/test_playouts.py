import contextlib

import pytest

from analysis import Study, advise
from analysis.studies.moments import advice
from sim.experiments.playouts import Playouts, best_action, race
from sim.title import make_setup
from sim.trials import OutOfTime
from tests.sim.experiments.running import bot_file

BOTS = ("standard",) * 3


@pytest.fixture
def game(toy):
    game = toy.new_game(make_setup(toy, 3), "ABC")
    game.apply("wait")
    return game


def rounds(toy, game, actions, playouts, seed=1, **how):
    budget = Playouts(toy.simulator(game.setup, seed, game), [BOTS], toy.error_model, most=playouts)
    found = []
    with contextlib.suppress(OutOfTime):
        for each in race(budget, 1, [(action,) for action in actions], **how):
            found += [each]
    assert budget.played <= playouts
    return found


def test_worse_lines_are_dropped_early_and_equal_ones_run_on(toy, game):
    last = rounds(toy, game, ["nap", "wait", "work", "toil"], 2_000)[-1]
    assert last.ranking()[2:] == [("wait",), ("nap",)]
    assert set(last.running()) == {("work",), ("toil",)}
    assert len(last.results["nap",]) < len(last.results["wait",]) < last.depth / 4


def test_equal_lines_are_seldom_told_apart(toy, game):
    races = [rounds(toy, game, ["work", "toil"], 200, seed)[-1] for seed in range(150)]
    assert sum(len(each.running()) == 1 for each in races) <= 12


def test_a_longer_race_repeats_a_shorter_one(toy, game):
    short, long = (rounds(toy, game, ["wait", "work", "toil"], most) for most in (100, 400))
    assert 1 < len(short) < len(long)
    for one, other in zip(short, long, strict=False):
        assert (one.ranking(), one.depth) == (other.ranking(), other.depth)


def test_a_leader_is_played_anew_with_the_rivals_who_answer_it(toy, game):
    def answer(now):
        return None if now.answers or now.leader != ("work",) else [("keen",) * 3]

    plain, answered = (
        rounds(toy, game, ["wait", "work"], 600, **e) for e in ({}, {"answer": answer})
    )
    rivals = [each[-1].results["work",].worths[:, 2].mean() for each in (plain, answered)]
    assert rivals[1] - rivals[0] == pytest.approx(30, abs=12)


def chosen_action(toy, game, seed, playouts, **how):
    simulator, actions = toy.simulator(game.setup, seed, game), ["wait", "work", "nap"]
    return best_action(simulator, 1, BOTS, actions, playouts, toy.error_model, **how)


def test_best_action_improves_on_the_bot_and_repeats(toy, game):
    chosen = [chosen_action(toy, game, seed, 90) for seed in range(20)]
    assert chosen.count("work") >= 18
    assert chosen == [chosen_action(toy, game, seed, 90) for seed in range(20)]
    assert game.moves == ["wait"]


def test_best_action_keeps_the_bots_choice_when_in_doubt(toy, game):
    assert chosen_action(toy, game, 1, 3) == "wait"
    assert chosen_action(toy, game, 1, 90, doubt=100) == "wait"


@pytest.mark.parametrize("jobs", [1, 2])
def test_advice_comes_without_figures_where_playouts_outlast_the_time(
    tmp_path, monkeypatch, toy, jobs
):
    monkeypatch.setattr(advice, "_GRACE_SECONDS", 0.05)
    bot = bot_file(tmp_path, "import time; time.sleep(0.2); return 'wait'")
    (tmp_path / "game.json").write_text('{"game": "toy", "players": ["A", "B"], "moves": []}')
    found = advise(Study(tmp_path / "game.json", bots=bot, jobs=jobs), 0.01, tries=["toil"])
    actions = found.to_json()["actions"]
    assert [each["action"] for each in actions] == ["wait", "work", "nap", "toil"]
    assert [(each["win"], each["playouts"]) for each in actions] == [([None] * 3, 0)] * 4
    assert "the bot's own choice: “wait”" in found.headlines[0]
