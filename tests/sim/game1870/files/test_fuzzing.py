"""Seeded mutations of downloads, states and action words: a clean error or a sound game."""

import copy
import random

import pytest

from sim.errors import IllegalAction, InputError
from sim.loading import steps
from tests.sim.game1870.random_play import any_action
from tests.sim.game1870.references import kept
from tests.sim.game1870.setups import load, recording

pytestmark = pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")

ODD = [None, True, -1, 0, 1, 2, 5, 7, 11, 64, 10**9, 10**30, 1.5, "", "x" * 999, "٣", [], {}, [[]]]
ODD += ["MKT", "SLSF", "SCC", "B11", "D", "Player 2", "end", "auction", "done", "run", ["TP"] * 30]
EXTRA_KEYS = (
    "round step operating order passes lays connection connection_run this_turn closed operated "
    "connected destination_token pool treasury ipo president bids privates trains stations cell "
    "par bank_trains pool_trains phase options set_length discount bought_over_60 row"
).split()


def hex_indexes(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list) and key != "tiles":
            yield from hex_indexes(item)


def mutate(value, chance):
    spots = list(hex_indexes(value))
    (holder, key), (other, other_key) = chance.choice(spots), chance.choice(spots)
    new = copy.deepcopy(chance.choice([chance.choice(ODD), other[other_key]]))
    way = chance.randrange(4)
    if way == 0:
        del holder[key]
    elif way == 1 and isinstance(holder, dict):
        holder[chance.choice(EXTRA_KEYS)] = new
    elif way == 2 and type(holder[key]) is int:
        holder[key] += chance.choice([-10, -1, 1, 10])
    else:
        holder[key] = new


@pytest.fixture(scope="module")
def games():
    """One game at each kind of decision, and each phase of it, that a whole game comes to."""
    played, found = recording(kept("5")), {}
    for _ in steps(played):
        snapshot = played.game.snapshot()
        found.setdefault((snapshot["step"], snapshot["phase"] > "3"), played.game.copy())
    return list(found.values())


@pytest.mark.parametrize("rounds", [600])
def test_mutated_states(games, rounds):
    contents, loaded = [game.to_content() for game in games], 0
    for seed in range(rounds):
        chance = random.Random(seed)
        content = copy.deepcopy(chance.choice(contents))
        for _ in range(chance.randint(1, 2)):
            mutate(content, chance)
        try:
            game = load(content)
        except InputError:
            continue
        loaded += 1
        assert game.tables()
        assert game.prompt()
        for _ in range(4):
            if not game.is_over:
                game.apply(any_action(game, chance))
        assert load(game.to_content()).snapshot() == game.snapshot(), seed
    assert rounds / 20 < loaded < rounds * 0.8


@pytest.mark.parametrize("rounds", [150])
def test_mutated_downloads(rounds):
    download, refused = kept("5"), 0
    for seed in range(rounds):
        chance = random.Random(seed)
        content = copy.deepcopy(download | {"actions": download["actions"][: 20 + seed % 280]})
        whole = chance.random() < 0.2
        part = content | {"actions": []} if whole else content["actions"][-3:]
        mutate(part, chance)
        content = part | {"actions": content["actions"]} if whole else content
        try:
            assert load(content).prompt()
        except InputError:
            refused += 1
    assert refused > rounds / 4


@pytest.mark.parametrize("rounds", [4000])
def test_mutated_words(games, rounds):
    spelled = [[str(action) for action in game.legal_actions()] or ["pass"] for game in games]
    words = [word for actions in spelled for action in actions[:20] for word in action.split()]
    words += [*map(str, ODD), "seat 9", "-3", "999999999", "%", "=", ":", "3:B11-B9", "\0", "²"]
    applied = 0
    for seed in range(rounds):
        chance = random.Random(seed)
        index = chance.randrange(len(games))
        game = games[index].copy()
        parts = chance.choice(chance.choice([spelled[index], chance.choice(spelled)])).split()
        spot = chance.randrange(len(parts) + 1)
        parts[spot : spot + chance.randrange(2)] = chance.sample(words, chance.randrange(3))
        try:
            game.apply(" ".join(parts))
            applied += 1
        except IllegalAction:
            assert game.state == games[index].state
    assert rounds / 100 < applied < rounds / 2
