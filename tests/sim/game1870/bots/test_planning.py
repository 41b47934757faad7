"""The planner, interpreted. Whatever it suggests is held against the rules."""

import pytest

from sim.game1870 import moves as move
from sim.game1870.components import CORPORATIONS, HEXES, NONE, TILES
from sim.game1870.moves import Move
from sim.game1870.notation.actions import spell
from sim.game1870.planning.atlas import fill_atlas, lays_on
from sim.game1870.planning.builds import Builder, find_builds
from sim.game1870.planning.projects import trace_way
from sim.game1870.planning.ways import way_to_destination
from sim.game1870.rules.scratch import Scratch
from tests.sim.game1870.setups import BOARD, GMO_LINE, corporation, play, track, turn


@pytest.fixture(scope="module")
def builder():
    builder = Builder()
    fill_atlas(BOARD, builder.planner.atlas)
    aims = builder.planner.aims
    aims.rounds_left, aims.destination, aims.expansion, aims.terrain = 12.0, 4.0, 1.0, 0.6
    aims.priced = 3
    return builder


def builds(builder, game):
    """Each as the actions that make it, the best first."""
    find_builds(game.board, game.state, Scratch(), builder)
    return [
        [
            spell(Move(build.kinds[at], build.hexes[at], build.turned[at]), game.players)
            for at in range(build.count)
        ]
        for build in builder.builds.builds[: builder.builds.count]
    ]


def targets(builder, game):
    builds(builder, game)
    planner = builder.planner
    return [HEXES[each.target] for each in planner.projects[: planner.count] if each.gain]


def way(builder, game, name):
    planner = builder.planner
    given = game.board, game.state, planner.atlas, planner.ways
    _, point = way_to_destination(*given, CORPORATIONS.index(name))
    assert point != NONE
    assert trace_way(*given, point, planner.trial)
    return planner.trial


@pytest.mark.parametrize("name", [name for name in CORPORATIONS if name != "FW"])
def test_every_first_build_is_legal_and_they_differ(builder, name):
    game = turn(name, phase=1)
    found = builds(builder, game)
    assert len({frozenset(build) for build in found}) == len(found) > 0
    for build in found:
        play(game.copy(), *build)


def test_a_way_holds_just_the_hexes_that_lack_track_and_their_terrain(builder):
    tiles = track(GMO_LINE)
    assert way(builder, turn("GMO", tiles=tiles), "GMO").count == 0
    del tiles["J19"], tiles["E18"]
    found = way(builder, turn("GMO", tiles=tiles), "GMO")
    assert [HEXES[each] for each in found.hexes[: found.count]] == ["E18", "J19"]
    assert found.cost == sum(BOARD.hexes[HEXES.index(name)].cost for name in ("E18", "J19")) > 0


def test_a_rich_offboard_becomes_the_first_project(builder):
    rich = {f"hexes.A2.{step}_value": 200 for step in ("first", "second", "third")}
    assert targets(builder, turn("ATSF"))[0] != "A2"
    assert targets(builder, turn("ATSF", settings=rich))[0] == "A2"


def test_a_second_tile_finishes_the_line_that_the_first_began(builder):
    tiles = track(GMO_LINE)
    del tiles["E18"], tiles["D19"]
    found = builds(builder, turn("GMO", tiles=tiles, GMO={"trains": [3]}))
    assert ["lay E18", "lay D19"] in [[lay.split("=")[0] for lay in build] for build in found]


def test_it_plans_no_track_that_it_cannot_pay_for(builder):
    game = turn("MP", MP={"cash": 0})
    for build in builds(builder, game):
        assert corporation(play(game.copy(), *build), "MP")["cash"] == 0


def test_the_bridge_joins_a_build(builder):
    game = turn("MP", phase=1, MP={"operated": False, "cash": 600, "privates": ["MRBC"]})
    builds(builder, game)
    best = builder.builds.builds[0]
    assert move.BRIDGE_LAY in best.kinds[: best.count]


def test_a_hexs_lays_follow_the_river_the_phase_and_the_supply_of_each_state(builder):
    def ready(game, name):
        lays = lays_on(game.board, game.state, builder.planner.atlas, HEXES.index(name))
        return {lays.turned[at] for at in range(lays.count) if not lays.waiting >> at & 1}

    crossing = move.turned_tile(TILES.index("9"), 2)
    held, sold = turn(phase=1, Ann={"privates": ["MRBC"]}), turn(phase=1)
    gone = sold.copy()
    gone.state.supply[TILES.index("9")] = 0
    crosses = [crossing in ready(game, "J15") for game in (sold, held, sold, gone, held)]
    assert crosses == [True, False, True, False, False]
    upgrades = [ready(turn(phase=phase, tiles=track(GMO_LINE)), "L19") for phase in (2, 1, 2)]
    assert list(map(bool, upgrades)) == [True, False, True]
