"""Each title's shipped `expert`. benchmarks/expert.py measures its strength properly."""

import pandas as pd
import pytest

from sim.experiments.designs import rotated
from sim.experiments.trials import Trial
from sim.loading import new_game
from sim.title import TITLES, find_title, make_setup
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


def test_the_interpreted_expert_of_chicago_express_makes_the_compiled_ones_moves(monkeypatch):
    from sim.chicago_express.simulation import simulator

    title, game = find_title("chicago-express"), new_game("chicago-express", 3)

    def choice():
        return title.simulator(game.setup, 1, game).candidates("expert")[0]

    while game.round != "round 2":
        compiled = choice()
        if game.round != "opening":
            with monkeypatch.context() as patch:
                patch.setattr(simulator, "play_on", simulator.play_on.__wrapped__)
                assert choice() == compiled
        game.apply(compiled)
