"""Whole games of random legal play, in both rule sets, at all player counts and options."""

import random
import tomllib

import pytest

from sim.files.formatting import toml_text
from sim.game1870.files.game_record import record_content
from sim.loading import new_game, replay
from tests.sim.game1870.random_play import any_action, check_conservation
from tests.sim.game1870.references import kept
from tests.sim.game1870.setups import CHARTERS, ONLINE, document, load, variant

pytestmark = pytest.mark.filterwarnings("error::sim.errors.InputWarning")

MOST_ACTIONS = 6000
SETUPS = [
    (2, "printed", ["original_market", "can_protect_if_sold"], {"bank": 7000}),
    (3, ONLINE, ["original_rules"], {}),
    (4, "printed", [], {"bank": 5000, "privates.SLSF.removed": True, "privates.SCC.bonus": 15}),
    (5, ONLINE, ["diesels", "finish_on_400"], {}),
    (6, "printed", ["station_wars", "original_tiles", "max_reissue_200", "diesels"], {}),
    (7, ONLINE, [], {}),
    *((3, "errata", [], {"bank": 5000} | variant(power)) for power in ("bridge", "cattle", "port")),
    (4, "printed", ["station_wars"], {"bank": 5000} | CHARTERS),
]


def check_listed_actions(game, chance):
    actions = game.legal_actions()
    for action in actions if len(actions) < 4 else chance.sample(actions, 4):
        for words in map(action.at, action.prices) if action.prices else [action.words]:
            first, second = game.copy(), game.copy()
            spelled = first.apply(words)
            assert spelled == words or words == "run"
            assert (second.apply(spelled.upper()), second.state) == (spelled, first.state)


def play_out(game, seed):
    """A twin that is saved and reloaded again and again has to keep step with the game."""
    chance, start, twin, seen = random.Random(seed), game.copy(), game.copy(), set()
    for count in range(MOST_ACTIONS):
        state = game.state
        kind = game.snapshot()["step"], state.turn.actions_taken, state.sales_count, state.turn.lays
        if count % 100 == 0 or kind not in seen or game.is_over:
            seen.add(kind)
            check_conservation(game)
            check_listed_actions(game, chance)
            assert twin.to_content() == game.to_content()
            twin = replay(document(tomllib.loads(toml_text(twin.to_content()))))[0]
            assert (twin.snapshot(), twin.legal_actions()) == (
                game.snapshot(),
                game.legal_actions(),
            )
        if game.is_over:
            break
        twin.apply(game.apply(any_action(game, chance)))
    assert game.is_over
    record = record_content(start, game.log[len(start.log) :])
    assert load(record).to_content() == game.to_content()
    assert sorted(record["result"].values()) == sorted(game.worths())
    return record


@pytest.mark.parametrize(("players", "rules", "options", "settings"), SETUPS)
def test_a_random_game(players, rules, options, settings):
    record = play_out(new_game("1870", players, rules, options, settings), seed=players)
    assert ("title" in record) == (rules == ONLINE)


@pytest.mark.parametrize(("name", "at", "rules"), [("4", 1200, "printed"), ("5", 800, ONLINE)])
def test_random_play_from_late_in_a_game(name, at, rules):
    game = load(load(kept(name), at=at).to_content() | {"rules": rules})
    assert "tiles" in play_out(game, seed=at)
