"""Each title's shipped `expert`. benchmarks/expert.py measures its strength properly."""

import pandas as pd
import pytest

from sim import IllegalAction, InputError, ask_expert
from sim.experiments.designs import rotated
from sim.loading import new_game
from sim.simulation import workspace
from sim.title import TITLES, find_title, make_setup
from sim.trials import Trial
from tests.sim.game1870.setups import table

GAMES = {"1870": 60, "chicago-express": 400}


def play(name, bots, games, **setup):
    title = find_title(name)
    trials = [Trial(number, number, rotated(bots, number)) for number in range(1, games + 1)]
    simulator = title.simulator(make_setup(title, len(bots), **setup), 7)
    return pd.DataFrame(simulator.play(trials, details=False)["players"])


@pytest.mark.parametrize("name", TITLES)
def test_it_wins_most_games_against_three_standard(name):
    players = play(name, ("expert", *["standard"] * 3), GAMES[name])
    assert players[players["bot"] == "expert"]["win"].mean() > 0.5


@pytest.mark.parametrize("name", TITLES)
def test_its_games_differ_and_each_is_the_same_in_any_batch(name):
    worths = play(name, ("expert",) * 4, 12).groupby("game")["worth"].agg(tuple)
    assert len(set(worths)) == 12
    title = find_title(name)
    alone = title.simulator(make_setup(title, 4), 7).play([Trial(9, 9, ("expert",) * 4)])
    assert tuple(alone["players"]["worth"]) == worths[9]


@pytest.mark.parametrize(
    ("name", "players"), [(name, n) for name in TITLES for n in find_title(name).player_counts]
)
def test_it_finishes_games_at_every_player_count(name, players):
    assert play(name, ("expert",) * players, 2)["win"].sum() == pytest.approx(2)


@pytest.mark.parametrize(("offer", "answer"), [(1, "refuse"), (400, "accept")])
def test_it_answers_an_offer_by_its_worth(offer, answer):
    game = table(Ann={"SP": 6}, Bo={"MP": 6, "privates": ["SCC"]})
    game.apply(f"buy private SCC {offer}")
    assert find_title("1870").simulator(game.setup, 1, game).choice("expert") == answer


@pytest.mark.parametrize(("name", "every"), [("1870", 60), ("chicago-express", 12)])
def test_it_plays_the_same_compiled_and_interpreted(name, every):
    """At decisions all through a game, since a whole one would take an hour to interpret."""
    title, game, states = find_title(name), new_game(name, 3), []
    content = title.simulator(game.setup, 1).record(Trial(1, 1, ("expert",) * 3))
    for action in content.get("actions") or content["moves"]:
        states.append(game.copy())
        game.apply(action)
    for state in states[::every]:
        compiled, interpreted = (title.simulator(game.setup, 1, state) for _ in range(2))
        interpreted.kernel = compiled.kernel.__wrapped__
        compiled.horizon = interpreted.horizon = 0
        words = compiled.choice("expert")
        assert interpreted.choice("expert") == words
        trial = Trial(1, 1, ("expert",) * 3, first_action=words)
        ours, theirs = (each.play([trial])["players"] for each in (compiled, interpreted))
        assert [*ours["win"], *ours["worth"]] == [*theirs["win"], *theirs["worth"]]


@pytest.mark.parametrize("name", TITLES)
@pytest.mark.parametrize("steps", [None, ["bid"]])
def test_a_bot_that_returns_none_plays_exactly_as_expert(name, steps, tmp_path):
    (path := tmp_path / "bot.py").write_text(
        f"class Bot:\n steps = {steps}\n def choose(self, game, actions):\n"
        "  assert not self.steps or game.decision.step in self.steps"
    )
    others = ("standard", "random", "expert")
    worths = [list(play(name, (bot, *others), 2)["worth"]) for bot in ("expert", str(path))]
    assert worths[0] == worths[1]


def test_a_step_that_the_game_lacks_is_refused(tmp_path):
    (path := tmp_path / "bot.py").write_text("class Bot:\n steps = ['divident']\n choose = print")
    with pytest.raises(InputError, match=r"Bot\.steps: unknown step .*dividend"):
        play("1870", (str(path), "expert"), 1)


def test_its_opinion_values_any_legal_action():
    opinion = ask_expert(new_game("1870", 4))
    assert next(iter(opinion.values)) == opinion.choice
    assert opinion.value("bid MKT 500").win < opinion.values[opinion.choice].win - 0.05
    with pytest.raises(IllegalAction):
        opinion.value("bid MKT 1")


def test_its_openings_of_1870_vary():
    title = find_title("1870")
    simulator = title.simulator(make_setup(title, 4), 7)
    progress = pd.DataFrame(
        simulator.play([Trial(n, n, ("expert",) * 4) for n in range(20)])["progress"]
    )
    second_round = progress[progress["round"] == 2].groupby("game")["worth"].agg(tuple)
    assert len(set(second_round)) >= 12


@pytest.mark.parametrize("name", TITLES)
def test_questions_share_one_reading_of_the_model(name, monkeypatch):
    game = new_game(name, 3)
    game.apply(ask_expert(game).choice)
    monkeypatch.setattr(workspace, "read_model", None)
    for seed in range(5):
        game.apply(ask_expert(game, seed).choice)
