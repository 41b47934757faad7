import pytest

from sim.game1870.best_build import distance as searching
from sim.game1870.best_build.choices import Choices, list_lays
from sim.game1870.best_build.connection import is_due, plan_connection
from sim.game1870.best_build.distance import find_distance
from sim.game1870.best_build.turn import BuildingTurn
from sim.game1870.components import (
    BRIDGE,
    CITY,
    DIESEL,
    GREEN,
    HEXES,
    NONE,
    OFFBOARD,
    TILES,
    TRAIN_KINDS,
    TRAINS,
)
from sim.game1870.map.revenue import can_connect
from sim.game1870.moves import LAY
from sim.game1870.notation.names import corporation_number
from sim.game1870.rules.operating import track
from sim.game1870.rules.operating.connection import is_connectable
from sim.game1870.state import CLOSED, TRACK_STEP, begin_turn, operating
from tests.sim.game1870.best_build.grown_maps import SCRATCH, floated_game, grown_game, laid


def turn_of(game):
    return BuildingTurn(game.board, game.state, [])


def fewest_stops(board, state, most):
    """Of a route from home to destination, by the route search; None without one."""
    corporation, layout = operating(state), state.layout
    for kind in range(TRAIN_KINDS):
        layout.trains[corporation, kind] = kind == DIESEL
    for stops in range(most, 0, -1):
        board.trains[DIESEL].stops = stops
        if stops == 1 or not can_connect(board, layout, SCRATCH.routes, corporation):
            return stops + 1 if stops < most else None


def best_by_trying(game, depth, most):
    """Lays, cost and stops of the best way, over every sequence of legal lays up to a depth."""
    board, choices = game.board, Choices()
    level = {frozenset(): (game.state, 0)}
    for lays in range(depth + 1):
        ways = [(lays, cost, fewest_stops(board, state, most)) for state, cost in level.values()]
        if ways := [way for way in ways if way[2]]:
            return min(ways)
        following = {}
        for made, (state, cost) in level.items() if lays < depth else ():
            track.survey(board, state, SCRATCH)
            for hex_index in SCRATCH.reach.hexes.tolist()[: SCRATCH.reach.count]:
                list_lays(board, state, SCRATCH, choices, hex_index)
                for _, _, which, _ in choices.rows():
                    if (key := made | {(hex_index, which)}) not in following:
                        price = track.lay_cost(board, state, hex_index, False)
                        following[key] = (after_lay(board, state, hex_index, which), cost + price)
        level = following
    return None


def after_lay(board, state, hex_index, which):
    after = state.copy()
    track.lay(board, after, hex_index, *divmod(which, 6), False)
    begin_turn(after, TRACK_STEP)
    if (old := state.layout.tile[hex_index]) != NONE:
        after.supply[old] -= 1
    return after


def check_way(game, way, most):
    """The engine accepts its lays in their order, and they give the cost and stops promised."""
    game = game.copy()
    railway = game.state.corporations[operating(game.state)]
    railway.cash = 10_000
    for lay in way.lays:
        state = game.state.copy()
        assert lay.kind == LAY
        game.copy().play(lay)
        game.state.buffer[:] = after_lay(game.board, state, lay.what, lay.which).buffer
    assert way.cost == 10_000 - railway.cash
    assert way.stops == fewest_stops(game.board, game.state, most)


def near_destination(seed):
    """Real destinations lie too far for brute force, so the charter names a nearer one."""
    game, chance = grown_game(seed, lays=8 + seed % 16)
    board, corporation = game.board, operating(game.state)
    game.state.corporations[corporation].cash = 10_000
    track.survey(board, game.state, SCRATCH)
    near = set(SCRATCH.reach.hexes.tolist()[: SCRATCH.reach.count])
    near |= {across for hex_index in near for across in board.hexes[hex_index].neighbor.tolist()}
    charter = board.charters[corporation]
    stops = [
        p for p in sorted(near - {NONE, charter.home}) if board.hexes[p].kind in (CITY, OFFBOARD)
    ]
    charter.destination = chance.choice(stops or [charter.destination])
    return game, chance.choice((2, 3, 12))


def check_against_trying(seed, depth):
    game, most = near_destination(seed)
    found = find_distance(turn_of(game), SCRATCH, most)
    way, tried = found.way, best_by_trying(game.copy(), depth, most)
    if way:
        check_way(game, way, most)
    if tried:
        assert found.at_least <= tried[0]
    if found.exact:
        within = way and len(way.lays) <= depth
        assert tried == ((len(way.lays), way.cost, way.stops) if within else None)
    return found


def test_agrees_with_trying_every_sequence_of_lays():
    found = [check_against_trying(seed, 2) for seed in range(40)]
    assert sum(each.exact for each in found) >= 38
    assert {len(each.way.lays) for each in found if each.way} >= {0, 1, 2, 3}


def test_a_connection_is_due_when_the_engine_says_so():
    verdicts = set()
    for seed in range(60):
        game, _ = near_destination(seed)
        corporation = operating(game.state)
        game.state.layout.trains[corporation, seed % 3] = seed % 7 > 0
        game.state.corporations[corporation].connected = seed % 11 == 0
        verdicts.add(due := is_due(turn_of(game), SCRATCH))
        assert due == is_connectable(game.board, game.state, SCRATCH, corporation)
    assert verdicts == {False, True}


def behind_a_full_city(phase):
    """ATSF's only track runs east into Kansas City, which MKT fills, and on to B13."""
    game = laid(floated_game(["ATSF"], phase), B9="57/1", B11="57/1")
    game.state.layout.stations[HEXES.index("B11")] = 1 << corporation_number("MKT")
    game.board.charters[operating(game.state)].destination = HEXES.index("B13")
    return game


def test_a_full_city_is_upgraded_or_gone_round():
    green = find_distance(turn_of(behind_a_full_city(1)), SCRATCH, 12)
    assert [HEXES[lay.what] for lay in green.way.lays] == ["B11", "B13"]
    yellow = find_distance(turn_of(behind_a_full_city(0)), SCRATCH, 12)
    assert yellow.exact
    assert HEXES.index("B11") not in yellow.way.hexes
    assert len(yellow.way.lays) > 2


@pytest.mark.parametrize("straights", [0, 1])
def test_uses_no_more_of_a_tile_than_are_left(straights):
    game = floated_game(["FW"])
    plenty = find_distance(turn_of(game), SCRATCH, 12).way
    game.state.supply[TILES.index("9")] = straights
    way = find_distance(turn_of(game), SCRATCH, 12).way
    assert [TILES[lay.which // 6] for lay in plenty.lays].count("9") > straights
    assert [TILES[lay.which // 6] for lay in way.lays].count("9") <= straights
    check_way(game, way, 12)


def test_a_search_that_is_cut_short_gives_only_a_bound(monkeypatch):
    game = floated_game(["FW"])
    game.state.supply[TILES.index("57")] = game.state.supply[TILES.index("9")] = 1
    whole = find_distance(turn_of(game), SCRATCH, 12)
    monkeypatch.setattr(searching, "MAX_CASES", 0)
    cut = find_distance(turn_of(game), SCRATCH, 12)
    assert not cut.exact
    assert 0 < cut.at_least <= whole.at_least


def test_says_what_a_way_waits_for():
    game = floated_game(["SSW"])
    connection = plan_connection(turn_of(game), SCRATCH)
    assert connection.river_opened
    assert connection.color == NONE
    game.state.private_owner[BRIDGE] = CLOSED
    assert connection.distance == find_distance(turn_of(game), SCRATCH, 12)

    boxed_in = laid(floated_game(["FW"]), J3="5/3", I4="7/5", J5="5/1")
    boxed_in.state.layout.stations[HEXES.index("J5")] = 1 << corporation_number("TP")
    connection = plan_connection(turn_of(boxed_in), SCRATCH)
    assert connection.color == GREEN


def test_names_the_train_and_a_way_for_a_shorter_one():
    game = laid(floated_game(["ATSF"], 1), B9="57/1", B7="4/1", B5="9/1", B3="8/2")
    corporation = operating(game.state)
    game.board.charters[corporation].destination = HEXES.index("A2")
    game.state.layout.trains[corporation, TRAINS.index("2")] = 1
    connection = plan_connection(turn_of(game), SCRATCH)
    assert (connection.distance.way.lays, TRAINS[connection.train]) == ([], "3")
    check_way(game, connection.with_own_train.way, 2)
    game.state.corporations[corporation].connected = 1
    assert plan_connection(turn_of(game), SCRATCH) is None
