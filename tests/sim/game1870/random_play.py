"""Seeded random legal play, and what must hold at every point of it."""

from collections import Counter

from sim.game1870.components import HEX_COUNT, NONE, TILE_COUNT, UNLIMITED
from sim.game1870.map.layout import free_slots, train_count
from sim.game1870.state import OPERATING_ROUND

# An even choice would dump every stock and end the game bankrupt in its first rounds.
WEIGHTS = {"sell": 0.08, "bid": 2, "buy": 3, "lay": 12, "station": 2, "bankrupt": 0.2}


def any_action(game, chance):
    actions = game.legal_actions()
    verbs = sorted({action.words.split()[0] for action in actions})
    verb = chance.choices(verbs, [WEIGHTS.get(verb, 1) for verb in verbs])[0]
    action = chance.choice([action for action in actions if action.words.split()[0] == verb])
    if not action.prices:
        return action.words
    low, high = action.prices
    return action.at(high if chance.random() < 0.03 else chance.randint(low, min(high, low + 40)))


def check_conservation(game):
    board, state, layout = game.board, game.state, game.state.layout
    holders = [*state.players, *state.corporations]
    assert state.bank + sum(holder.cash for holder in holders) == board.bank
    assert min(holder.cash for holder in holders) >= 0
    for number, railway in enumerate(state.corporations):
        held = [player.shares[number] for player in state.players]
        others = [railway.ipo, railway.pool, railway.treasury]
        assert sum(held + others) == (0 if railway.closed else 10)
        assert min(held + others) >= 0
        assert railway.pool <= 5
        if railway.cell != NONE:
            assert held[railway.president] == max(held) >= 2
        if state.round != OPERATING_ROUND or not state.over_train_limit:
            assert train_count(layout, number) <= board.phases[layout.phase].train_limit
    for kind, (train, *owned) in enumerate(zip(board.trains, *layout.trains.tolist(), strict=True)):
        in_play = sum(owned) + state.pool_trains[kind]
        if NONE < train.rusts_in <= layout.phase:
            assert in_play == 0
        elif train.count != UNLIMITED:
            assert in_play + state.bank_trains[kind] == train.count
    laid = Counter(layout.tile.tolist())
    for tile in range(TILE_COUNT):
        assert 0 <= state.supply[tile] == board.tiles[tile].count - laid[tile]
    if not board.rules.station_wars:
        assert all(
            free_slots(board, layout, n) >= 0 for n in range(HEX_COUNT) if layout.stations[n]
        )
