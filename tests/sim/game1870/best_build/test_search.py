import pytest

from sim.game1870.best_build.purchases import rank_purchases
from sim.game1870.best_build.revenues import RevenueFinder
from sim.game1870.best_build.search import find_builds, revenue_ceiling
from sim.game1870.best_build.turn import turn_in_game
from sim.game1870.components import BRIDGE, CATTLE, HEXES, NONE, PORT, RULE_SETS, TILES, TRAINS
from sim.game1870.files.loading import position_of
from sim.game1870.map.best_run import find_run
from sim.game1870.moves import BRIDGE_LAY, LAY, PASS, PLACE_CATTLE, PLACE_PORT, Move
from sim.game1870.notation.actions import spell
from sim.game1870.state import (
    CLOSED,
    CORPORATION_OWNER,
    STATION_STEP,
    TRACK_STEP,
    current_step,
    operating,
)
from sim.loading import load_game
from tests.sim.game1870.best_build.every_build import connects, disagreement
from tests.sim.game1870.best_build.grown_maps import SCRATCH, floated_game, grown_game, laid


def search(game, count=5):
    turn = turn_in_game(position_of(game), game.state, operating(game.state))
    builds, complete = find_builds(turn, SCRATCH, RevenueFinder(game.board), count)
    assert complete
    return builds


def checked(game):
    """The whole list is the engine's, and each build can be typed in as it is given."""
    corporation, builds = operating(game.state), search(game, 99)
    assert disagreement(game, builds, 99) is None
    assert builds[0].revenue <= revenue_ceiling(game.board, game.state.layout, corporation)
    for build in builds[:3]:
        after = game.copy()
        for move in build.moves:
            after.apply(spell(move, ()))
        assert find_run(game.board, after.state.layout, corporation).revenue == build.revenue
    return builds


def equip(game, trains, *privates):
    corporation = operating(game.state)
    for train in trains:
        game.state.layout.trains[corporation, TRAINS.index(train)] += 1
    for private in privates:
        game.state.private_owner[private] = CORPORATION_OWNER + corporation
    return game


def random_turn(seed, lays):
    game, chance = grown_game(seed, lays)
    game.state.corporations[operating(game.state)].cash = chance.choice((0, 40, 60, 100, 300))
    powers = chance.choice([(), (), (BRIDGE,), (PORT,), (CATTLE,)])
    return equip(game, chance.choices("23456", k=chance.randint(1, 3)), *powers)


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_the_engine_on_random_maps(seed):
    checked(random_turn(seed, 4 + 2 * seed))


@pytest.mark.parametrize("seed", range(20, 36))
def test_agrees_with_the_engine_in_the_middle_of_a_turn(seed):
    game = random_turn(seed, 20)
    tiles = game.state.layout.tile
    yellow = [m for m, _ in game.legal_moves() if m.kind == LAY and tiles[m.what] == NONE]
    has_run = find_run(game.board, game.state.layout, operating(game.state)).revenue
    passes = not yellow or (seed % 4 == 0 and has_run)
    game.play(Move(PASS) if passes else yellow[seed % len(yellow)])
    checked(game)


@pytest.mark.parametrize(("name", "at"), [("river", "OR 2.1"), ("bank", "OR 2.1")])
def test_agrees_with_the_engine_in_reference_games(shared, name, at):
    game = load_game(shared / "1870" / "real" / f"{name}.json", at).settled()
    assert current_step(game.state) == TRACK_STEP
    assert checked(game)[0].revenue


def only(game, *tiles):
    """A small supply keeps brute force short."""
    for number, name in enumerate(TILES):
        game.state.supply[number] *= name in tiles
    return game


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_bridge_lays_a_home_tile_free_beside_two_more(rules):
    game = only(equip(floated_game(["MP"], rules=rules, cash=0), "3", BRIDGE), "57", "8", "9")
    best = checked(game)[0]
    assert [move.kind for move in best.moves] == [BRIDGE_LAY, LAY, LAY]
    assert (best.revenue, best.cost) == (20 + 20 + 40, 0)


def test_the_site_lets_the_bridge_follow_two_lays():
    def most_lays(rules):
        game = laid(floated_game(["IC"], rules=rules, cash=20), K16="57/0")
        builds = checked(only(equip(game, "2", BRIDGE), "57", "8", "9"))
        return max(
            len(build.lays) for build in builds if build.hex_of(BRIDGE_LAY) or not build.lays
        )

    lays = {rules: most_lays(rules) for rules in RULE_SETS}
    assert lays == {"printed": 0, "errata": 0, "18xx.games": 3}


@pytest.mark.parametrize("gap", [("N15",), ("N13", "N15"), ("K6", "N15")])
def test_the_best_build_that_connects_is_listed(gap):
    line = {"K6": "9/2", "L7": "9/2", "M8": "4/2", "N9": "8/2", "N11": "9/1", "N13": "9/1"}
    line = {name: tile for name, tile in line.items() if name not in gap}
    game = laid(floated_game(["TP"], phase=2), J3="57/1", J5="6/5", N17="5/1", **line)
    game.state.private_owner[BRIDGE] = CLOSED
    builds = checked(only(equip(game, "4"), "8", "9", "14", "15"))
    assert any(connects(game, build.moves) for build in builds)


def test_places_cattle_and_port_where_they_pay():
    game = laid(floated_game(["SSW"]), H17="57/1", H15="9/1")
    best = checked(only(equip(game, "2", CATTLE, PORT), "57"))[0]
    assert HEXES[best.hex_of(PLACE_PORT)] == "H17"
    assert HEXES[best.hex_of(PLACE_CATTLE)] == "H13"
    assert best.revenue == 20 + 20 + 20 + 10


def test_keeps_a_tile_that_no_route_uses_where_a_station_needs_it():
    game = laid(floated_game(["SLSF"]), E12="57/2", C10="9/2", B9="14/1", B11="170/1")
    best = checked(only(equip(game, "2"), "9"))[0]
    assert [spell(move, ()) for move in best.moves] == ["lay D11=9/2", "station B9"]
    assert (best.revenue, best.cost) == (30 + 50, 40)


def test_leaves_out_builds_that_only_add_an_idle_tile():
    builds = search(equip(floated_game(["ATSF"]), "2"), 99)
    assert {HEXES[lay.what] for lay in builds[0].lays} == {"B9", "B11"}
    assert [build.revenue for build in builds] == [40, 30, 30, 0]
    assert builds[-1].moves == ()


def test_after_the_track_step_only_stations_are_left():
    game = laid(floated_game(["ATSF"]), B9="15/4", B7="4/1", C8="9/0", D7="8/1", D5="57/1")
    equip(game, "222").play(Move(PASS))
    assert current_step(game.state) == STATION_STEP
    assert not any(build.lays for build in checked(game))


def test_a_time_limit_leaves_the_build_that_does_nothing():
    game = equip(floated_game(["ATSF"]), "2")
    turn = turn_in_game(position_of(game), game.state, operating(game.state))
    revenues = RevenueFinder(game.board, 0)
    builds, complete = find_builds(turn, SCRATCH, revenues, 5)
    assert ([build.moves for build in builds], complete) == ([()], False)
    assert not revenues.interrupted


def test_a_train_that_starts_a_phase_rusts_others():
    game = equip(laid(floated_game(["ATSF"], 1), B9="57/1", B11="57/1", B7="4/1"), "22")
    state = game.state
    state.bank_trains[TRAINS.index("2")] = state.bank_trains[TRAINS.index("3")] = 0
    state.pool_trains[TRAINS.index("3")] = 1
    ranked = rank_purchases(game.board, state, RevenueFinder(game.board))
    assert [
        (TRAINS[p.train], p.price, p.revenue, [TRAINS[k] for k in p.loses]) for p in ranked
    ] == [
        ("3", 180, 40 + 30, []),
        ("4", 300, 50, ["2", "2"]),
    ]
