import pytest

from analysis import Study, advise
from sim.experiments import playouts
from sim.experiments.playouts import best_action, race
from sim.title import make_setup
from tests.sim.experiments.running import bot_file

BOTS = ("standard",) * 3


@pytest.fixture
def game(toy):
    game = toy.new_game(make_setup(toy, 3), "ABC")
    game.apply("wait")
    return game


def run(toy, game, candidates, seed=1, **limits):
    return race(toy.simulator(game.setup, seed, game), 1, BOTS, candidates, **limits)


def test_worse_candidates_are_dropped_early_and_equal_ones_run_on(toy, game):
    result = run(toy, game, ["nap", "wait", "work", "toil"], playouts=2_000)
    ranking = result.ranking()
    assert [candidate.action for candidate in ranking[2:]] == ["wait", "nap"]
    assert [candidate.dropped for candidate in ranking] == [False, False, True, True]
    assert len(ranking[3].wins) < len(ranking[2].wins) < len(ranking[0].wins) / 4
    assert 1_998 <= result.playouts <= 2_000


def test_equal_candidates_are_seldom_told_apart(toy, game):
    races = [run(toy, game, ["work", "toil"], seed, playouts=200) for seed in range(150)]
    assert sum(len(result.running) == 1 for result in races) <= 12


def test_a_deadline_that_has_passed_still_gives_an_answer(toy, game):
    assert [len(e.wins) for e in run(toy, game, ["wait", "nap"], deadline=0).candidates] == [2, 2]


def chosen_action(toy, game, seed, playouts, **how):
    return best_action(
        toy.simulator(game.setup, seed, game), 1, BOTS, ["wait", "work", "nap"], playouts, **how
    )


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
    monkeypatch.setattr(playouts, "_GRACE_SECONDS", 0.05)
    bot = bot_file(tmp_path, "import time; time.sleep(0.2); return 'wait'")
    (tmp_path / "game.json").write_text('{"game": "toy", "players": ["A", "B"], "moves": []}')
    found = advise(Study(tmp_path / "game.json", bots=bot, jobs=jobs), 0.01, tries=["toil"])
    actions = found.to_json()["actions"]
    assert [each["action"] for each in actions] == ["wait", "work", "nap", "toil"]
    assert [(each["win"], each["playouts"]) for each in actions] == [([None] * 3, 0)] * 4
    assert "take too long" in found.headlines[0]
