"""Games at the start of a turn, on maps that seeded random play has grown."""

import random

from sim.game import Setup
from sim.game1870.components import BRIDGE, CORPORATIONS, HEXES, RULE_SETS, TILE_COUNT, TILES
from sim.game1870.game import Game1870
from sim.game1870.moves import LAY, STATION, Move
from sim.game1870.rules.legal_moves import successors
from sim.game1870.rules.operating import stations, track
from sim.game1870.rules.rounds import begin_operating_turn, new_state
from sim.game1870.rules.scratch import Scratch
from sim.game1870.rules.stock.market import par_cell
from sim.game1870.state import CLOSED, OPERATING_ROUND, TRACK_STEP, operating
from sim.game1870.variants import make_board

NEIGHBORS = [("ATSF", "MKT", "SLSF"), ("FW", "TP", "SP"), ("SSW", "IC", "GMO"), ("MP", "SLSF")]
PLAYERS = ("Ann", "Bo", "Cy", "Di")
SCRATCH = Scratch()


def floated_game(names, phase=0, rules=RULE_SETS[0], cash=1000):
    """The first of these corporations is about to lay its first tile; Ann owns the privates."""
    setup = Setup("1870", len(PLAYERS), rules, ())
    board = make_board(setup)
    state = new_state(board)
    state.round, state.layout.phase = OPERATING_ROUND, phase
    state.operating_round = state.set_length = state.operating_rounds = 1
    state.order_length = len(names)
    for index, name in enumerate(names):
        state.order[index] = CORPORATIONS.index(name)
        railway = state.corporations[state.order[index]]
        railway.floated, railway.president, railway.cash = 1, 0, cash
        railway.par, railway.cell = 100, par_cell(board, 100)
    for private in range(len(state.private_owner)):
        state.private_owner[private] = 0
    begin_turn_of(board, state, 0)
    return Game1870(setup, PLAYERS, state, board)


def begin_turn_of(board, state, index):
    state.order_index = index
    begin_operating_turn(board, state)
    state.turn.step = TRACK_STEP


def grown_game(seed, lays, phases=(0, 1, 2, 3, 4)):
    chance = random.Random(seed)
    names = list(chance.choice(NEIGHBORS))
    chance.shuffle(names)
    game = floated_game(names, chance.choice(phases), chance.choice(RULE_SETS))
    board, state = game.board, game.state
    if chance.random() < 0.6:
        state.private_owner[BRIDGE] = CLOSED
    for _ in range(lays):
        begin_turn_of(board, state, chance.randrange(len(names)))
        state.corporations[operating(state)].operated = 1
        if found := _random_move(chance, board, state):
            if found.kind == STATION:
                stations.place_station(board, state, found.what)
            else:
                track.lay(board, state, found.what, *divmod(found.which, 6), False)
    begin_turn_of(board, state, 0)
    for tile in chance.sample(range(TILE_COUNT), 12):
        state.supply[tile] = min(state.supply[tile], chance.randrange(2))
    return game, chance


def _random_move(chance, board, state):
    track.survey(board, state, SCRATCH)
    hex_indexes = SCRATCH.reach.hexes.tolist()[: SCRATCH.reach.count]
    for hex_index in chance.sample(hex_indexes, len(hex_indexes)):
        if chance.random() < 0.3 and not stations.station_refusal(board, state, SCRATCH, hex_index):
            return Move(STATION, hex_index)
        tiles = successors(board, state, hex_index)
        ways = [
            Move(LAY, hex_index, tile * 6 + rotation)
            for tile in range(TILE_COUNT)
            if tiles >> tile & 1
            for rotation in range(board.tiles[tile].turns)
            if not track.lay_refusal(board, state, SCRATCH, hex_index, tile, rotation, False)
        ]
        if ways:
            return chance.choice(ways)
    return None


def laid(game, **tiles):
    for name, spelled in tiles.items():
        tile, rotation = spelled.split("/")
        game.state.layout.tile[HEXES.index(name)] = TILES.index(tile)
        game.state.layout.rotation[HEXES.index(name)] = int(rotation)
    return game
