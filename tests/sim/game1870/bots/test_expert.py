"""What `expert` sees of a state, and how it carries a turn through."""

import pytest

from sim import ask_expert
from sim.game1870.bots.deciding import STANDARD
from sim.game1870.bots.expert.choosing import estimate_value
from sim.game1870.bots.expert.inputs import INPUTS
from sim.game1870.components import CORPORATIONS
from sim.game1870.title import TITLE
from sim.learning.judging import Judge, score_for
from sim.learning.network import ValueNetwork, Values
from sim.simulation.control import START
from sim.trials import Trial
from tests.sim.game1870.setups import GMO_LINE, play, track, turn


def seen(game, name):
    """The inputs of a corporation, its president and the era, by name."""
    simulator, trial = TITLE.simulator(game.setup, 1, game), Trial(1, 1, ("expert",) * 4)
    with simulator.workspace([trial]) as space:
        simulator.begin(space, trial)
        simulator.run(space, START, 0)
        loop, judge = space.loop, space.judge
        given = loop.memory, loop.weights[STANDARD], loop.scratch, space.networks.each[0], judge
        estimate_value(game.board, loop.result.state, *given, loop.result.estimate)
        rows, number = judge.features.raw, CORPORATIONS.index(name)
        found = dict(zip(INPUTS.railway, rows["railways"][number].tolist(), strict=False))
        found |= zip(INPUTS.era, rows["era"][0].tolist(), strict=False)
        president = game.state.corporations[number].president
        return found | dict(zip(INPUTS.seat, rows["seats"][president].tolist(), strict=False))


def test_its_inputs_hold_what_their_names_say():
    tiles = track(GMO_LINE)
    del tiles["E18"]
    owner = {"cash": 300, "privates": ["GSC"]}
    game = turn("GMO", tiles=tiles, GMO={"trains": [2], "cash": 120}, Ann=owner)
    inputs = seen(game, "GMO")
    expected = {
        "map.revenue": 40 * 0.004,
        "map.is_joined": 0,
        "map.destination_lays": 0.12,
        "map.destination_cost": 60 * 0.005,
        "trains.count[0]": 0.7,
        "trains.cash": 120 / 600,
        "trains.has_none": 0,
        "stock.price": 100 * 0.008,
        "president.shares": 6 * 0.2,
        "turn.is_operating": 1,
        "turn.lays_left": 1,
        "privates.port": 20 * 0.04,
        "cash": 0.3,
        "worth": game.worths()[0] / 1000,
        "is_operating": 1,
    }
    assert {name: inputs[name] for name in expected} == pytest.approx(expected)
    assert inputs["privates.token_to_place"] > 0


def test_it_sees_a_rich_offboard_before_any_track_leads_there():
    rich = {f"hexes.A22.{step}_value": 100 for step in ("first", "second", "third")}
    usual, changed = (seen(turn("ATSF", settings=each), "MP") for each in ({}, rich))
    for name in ("map.offboards_now", "map.projects", "map.opening[2]"):
        assert changed[name] > usual[name]


def test_asked_afresh_it_lays_both_tiles_of_a_line():
    game = turn(phase=1, ATSF={"trains": [2, 2]})
    for _ in range(2):
        play(game, ask_expert(game).choice)
    assert seen(game, "ATSF")["map.revenue"] == pytest.approx(40 * 0.004)


def test_a_loser_would_rather_play_on_than_lose_by_fewer_dollars_in_a_bankruptcy():
    judge, network, scores = Judge(), ValueNetwork(), []
    judge.players, judge.usual_total, network.policy.worth_weight = 4, 36.0, 1.0
    for worths in ([6.0, 10.0, 10.0, 10.0], [0.5, 3.5, 3.5, 3.5]):
        values = Values()
        values.raw["worth"][:4] = worths
        scores.append(score_for(judge, network, values, 0))
    assert scores[0] == pytest.approx(-3.0)
    assert scores[1] < scores[0]
