"""What the expert's network is shown."""

import functools

import numpy as np
import pytest

from sim.chicago_express.bots.expert.features import fill_features
from sim.chicago_express.bots.expert.inputs import INPUTS, UNIT, Inputs
from sim.chicago_express.bots.expert.survey import Survey, update_survey
from sim.chicago_express.components import COMPANY_COUNT, NONE, PRR
from sim.learning.network import Features
from sim.loading import new_game
from sim.title import find_title
from sim.trials import Trial


def shown(game, survey=None):
    """Each input by name, as an array over the companies or the seats."""
    survey, features = survey or Survey(), Features()
    update_survey(game.board, game.state, survey)
    fill_features(game.board, game.state, survey, Inputs(), features)
    raw = features.raw
    rows = (raw["era"], raw["moment"], raw["railways"][:COMPANY_COUNT])
    rows += (raw["seats"][: len(game.players)],)
    return {
        f"{part}.{name}": values[:, index].copy()
        for part, names, values in zip(INPUTS._fields, INPUTS, rows, strict=True)
        for index, name in enumerate(names)
    }


@functools.cache
def moments():
    """Every other turn of some games, with the start of each auction."""
    title, found = find_title("chicago-express"), []
    for players in title.player_counts:
        game = new_game(title.name, players)
        record = title.simulator(game.setup, 1).record(Trial(1, 1, ("expert",) * players))
        for number, words in enumerate(record["moves"]):
            if number % 2:
                found.append(game.copy())
            if words.startswith("auction") and game.state.auction.company == NONE:
                found.append(offered := game.copy())
                offered.apply(" ".join(words.split()[:2]))
            game.apply(words)
    return found


def test_a_worked_example():
    game = new_game("chicago-express", 3)
    for sale in ("PRR 20 Player 1", "B&O 15 Player 2", "C&O 12 Player 3", "NYC 16 Player 3"):
        game.apply(f"auction {sale}")
    game.apply("auction PRR 9 Player 2")
    # Cash is $20, $16 and $12. The PRR earns $7 for two shares, the others $6, $5 and $8 for one.
    inputs = shown(game)
    expected = {
        "seat.worth": np.array([24, 26, 25]) / UNIT,
        "seat.income": np.array([4, 10, 13]) * 0.05,
        "seat.worth_lead": np.array([-2, 1, -1]) * 0.06,
        "seat.cash_lead": np.array([4, -4, -8]) * 0.1,
        "seat.is_sole_richest": [1, 0, 0],
        "seat.is_to_act": [0, 1, 0],
        "seat.turns_to_wait": np.array([2, 0, 1]) * 0.3,
        "seat.worst_dilution": np.array([1, 3, 4]) * 0.15,
        "railway.dividend": np.array([4, 6, 5, 8, 0]) * 0.1,
        "railway.rounded_up": [0.5, 0, 0, 0, 0],
        "railway.has_tied_holders": [1, 0, 0, 0, 0],
        "railway.is_open": [1, 1, 1, 1, 0],
        "era.turns_to_dividend": [6 * 0.2],
        "moment.most_turns_to_dividend": [10 * 0.15],
    }
    for name, values in expected.items():
        assert inputs[name] == pytest.approx(values), name
    assert inputs["railway.cash"][PRR] == pytest.approx(29 * 0.05)


def test_every_input_is_small_and_tells_something():
    seen = [shown(game) for game in moments()]
    values = {name: np.concatenate([each[name] for each in seen]) for name in seen[0]}
    assert [name for name, each in values.items() if not np.abs(each).max() < 16] == []
    # These change only with the variant, or in a rare ending.
    steady = ("dial_length", "chicago_income", "starting_cash", "forest_grant")
    steady += ("built_out", "few_houses", "detroit_nearly_ends")
    idle = [name for name, each in values.items() if np.ptp(each) == 0]
    assert [name for name in idle if not name.removeprefix("era.").startswith(steady)] == []


def test_no_seat_is_told_apart_by_its_number():
    for game in moments()[::5]:
        turned, count = game.copy(), len(game.players)
        turned.state.raw["players"][:count] = np.roll(game.state.raw["players"][:count], 1)
        turned.state.turn = (game.state.turn + 1) % count
        before, after = shown(game), shown(turned)
        for name, values in before.items():
            assert list(after[name]) == list(np.roll(values, name.startswith("seat.") * 1)), name


def test_an_earlier_survey_leaves_no_trace():
    survey = Survey()
    for game in moments()[::3]:
        used, fresh = shown(game, survey), shown(game)
        assert all(list(used[name]) == list(fresh[name]) for name in fresh)
