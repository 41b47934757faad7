import pytest

from sim import new_game
from sim.experiments import playouts, search_bot
from sim.game1870.simulation.simulator import Simulator1870
from sim.title import find_title, make_setup
from sim.trials import Trial

EXPERTS = ("expert",) * 3


def record(game, bots, **settings):
    title = find_title(game)
    content = title.simulator(make_setup(title, 3, settings=settings), 1).record(Trial(1, 1, bots))
    return content.get("actions") or content["moves"]


def test_it_plays_what_its_playouts_advise(monkeypatch):
    advised, best_action = [], playouts.best_action

    def watched(simulator, seat, bots, actions, *more):
        assert (seat, simulator.horizon) == (1, 2)
        assert 2 <= len(actions) <= 4
        action = best_action(simulator, seat, bots, actions, *more)
        advised.append((simulator.start.snapshot(), action, actions[0]))
        return action

    monkeypatch.setattr(playouts, "best_action", watched)
    monkeypatch.setattr(Simulator1870, "search_playouts", 12)
    monkeypatch.setattr(Simulator1870, "search_steps", ("bid", "trains"))
    bots = ("expert", "search", "expert")
    actions, game = record("1870", bots), new_game("1870", 3)
    assert any(action != usual for _, action, usual in advised)
    for action in actions:
        if advised and advised[0][:2] == (game.snapshot(), action):
            advised.pop(0)
        game.apply(action)
    assert not advised
    assert game.is_over
    played = find_title("1870").simulator(game.setup, 1).play([Trial(1, 1, bots)])
    assert game.worths() == list(played["players"]["worth"])


@pytest.mark.parametrize("game", ["1870", "chicago-express"])
def test_it_plays_as_expert_where_it_does_not_search(monkeypatch, game):
    monkeypatch.setattr(search_bot, "_close_calls", lambda *_: ["its own move"])
    assert record(game, ("search", "expert", "search")) == record(game, EXPERTS)


def test_it_repeats_and_keeps_to_its_budget(monkeypatch):
    budgets, race = [], playouts.race

    def counted(budget, *given, **more):
        budgets.append(budget)
        return race(budget, *given, **more)

    monkeypatch.setattr(playouts, "race", counted)
    bots, budget = ("search", "expert", "expert"), {"search.playouts": 20}
    assert record("chicago-express", bots, **budget) == record("chicago-express", bots, **budget)
    assert 12 <= max(each.played for each in budgets) <= 20
