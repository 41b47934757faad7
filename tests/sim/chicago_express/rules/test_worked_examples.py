"""The ten worked examples of the rules summary."""

import pytest

from sim.chicago_express.components import COMPANIES, WABASH
from sim.chicago_express.map.routing import track_graph, ways_to_chicago
from sim.chicago_express.rules.track import open_company
from tests.sim.chicago_express.setups import BO_TO_D4, PRR_TO_D2, company, played, position

# The examples give incomes outright, which a typed state accepts with a warning.
pytestmark = pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
CLOSING = {"auction": 3, "develop": 3}  # a development now ends the round


def with_income(game, **incomes):
    for name, income in incomes.items():
        game.state.companies[COMPANIES.index(name.replace("BO", "B&O"))].income = income
    return game


def minimum_bid(game):
    return game.legal_actions()[0].prices[0]


@pytest.mark.parametrize(("name", "minimum"), [("PRR", 4), ("NYC", 6)])
def test_minimum_bid(name, minimum):
    game = with_income(position({"Bo": {"B&O": 1, "NYC": 3}}), NYC=22)
    game.apply(f"auction {name}")
    assert minimum_bid(game) == minimum


@pytest.mark.parametrize(
    ("track", "cost"), [({}, 4), ({"NYC": "R3 Q4 P4 O4", "B&O": "P6 O6 O5 O4"}, 9)]
)
def test_expansion_alone_and_on_shared_hexes(track, cost):
    game = position(track=track)
    game.apply("expand PRR Q5 P4 O4")
    assert (company(game, "PRR")["cash"], company(game, "PRR")["income"]) == (20 - cost, 8)


@pytest.mark.parametrize(
    ("track", "hex_index", "rest", "gain"),
    [
        ("Q5", "P4", {}, 0),
        ("Q5 P4 O4", "N3", {}, 0),
        ("Q5 P4 O4 N4 M4", "L4", {}, 1),
        (PRR_TO_D2, "C2", {}, 1),
        (PRR_TO_D2, "C2", {"developed": ["C2"], "B&O": f"{BO_TO_D4} D3 C3 C2"}, 3),
        ("Q5 P4 O4 N4 M4 L4 K5 J5", "I6", {}, 3),
        ("Q5 P4 O4 N4 M4 L4", "K4", {}, 4),
        ("Q5 P4 O4 N4 M4 L4", "K4", {"pittsburgh": 6, "NYC": "R3 Q3 P3 O3 N2 M3 L3 K4"}, 6),
        (f"{PRR_TO_D2} E1", "E0", {"round": 3}, 3),
    ],
)
def test_income_on_entering(track, hex_index, rest, gain):
    others = {name: hexes for name, hexes in rest.items() if name in COMPANIES}
    markers = {key: value for key, value in rest.items() if key not in COMPANIES}
    game = position(track={"PRR": track} | others, **markers)
    before = company(game, "PRR")["income"]
    game.apply(f"expand PRR {hex_index}")
    assert company(game, "PRR")["income"] == before + gain


def test_development():
    track = "Q5 P4 O4 N3 M4 L4 K4 J4 J5 I6 I4 H3 G3 F2 E2 D2 C2"
    game = position(track={"PRR": track}, settings={"dials.develop": 9})
    for hex_index, gain, grant in [
        ("O4", 1, 0),
        ("C2", 2, 0),
        ("L4", 2, 0),
        ("N3", 0, 2),
        ("Wheeling", 1, 0),
        ("Pittsburgh", 2, 0),
    ]:
        before = company(game, "PRR")
        game.apply(f"develop {hex_index}")
        after = company(game, "PRR")
        assert (after["income"] - before["income"], after["cash"] - before["cash"]) == (gain, grant)
    assert game.snapshot()["houses"] == 16


def test_dividend_rounds_up_for_each_share():
    game = position({"Ann": {"B&O": 2}, "Bo": {"B&O": 1}, "Cy": {}}, dials=CLOSING)
    with_income(game, BO=13).apply("decline develop")
    assert game.worths() == [50, 45, 40]


def test_chicago_dividend_then_wabash_auction_then_the_rounds_dividend():
    shares = {"Ann": {"PRR": 1}, "Bo": {"PRR": 1}, "Cy": {}}
    game = position(shares, {"PRR": PRR_TO_D2}, dials={"auction": 3, "expand": 4})
    with_income(game, PRR=20).apply("expand PRR C3 B2 A2")
    assert (company(game, "PRR")["cash"], company(game, "PRR")["income"]) == (15, 27)
    assert (game.worths(), game.round, game.acting) == ([54, 54, 40], "round 1", 0)
    game.apply("auction Wabash unsold")
    assert (game.worths(), game.round, game.acting) == ([68, 68, 40], "round 2", 1)


@pytest.mark.parametrize(("developed", "income"), [([], 1), (["D3"], 3)])
def test_the_wabash_opens(developed, income):
    game = position(track={"PRR": PRR_TO_D2, "B&O": f"{BO_TO_D4} D3"}, developed=developed)
    game.apply("expand PRR C3 B2 A2")
    wabash = company(game, "Wabash")
    assert (wabash["locomotives"], wabash["income"], minimum_bid(game)) == (10, income, income)


def test_the_wabash_reaches_chicago():
    game = position({"Ann": {"Wabash": 1}}, {"PRR": f"{PRR_TO_D2} C3 B2 A2", "Wabash": ""})
    game.apply("expand Wabash C3 B2 A2")
    assert (company(game, "Wabash")["cash"], company(game, "Wabash")["income"]) == (10, 8)
    assert (game.worths()[0], game.acting) == (48, 1)


def test_the_game_ends_in_the_eighth_dividend_phase():
    shares, cash = {"Ann": {"PRR": 2}, "Bo": {"NYC": 1}, "Cy": {}}, {"Bo": 46, "Cy": 0}
    game = position(shares, cash=cash, round=7, dials=CLOSING)
    game.apply("decline develop")
    assert (game.is_over, game.snapshot()["detroit"]) == (False, 8)
    game = position(shares, cash=cash, round=8, dials=CLOSING)
    with_income(game, PRR=17, NYC=12).apply("decline develop")
    assert (game.is_over, game.worths()) == (True, [58, 58, 0])
    assert "Ann and Bo share the win" in game.prompt()


@pytest.mark.parametrize(
    ("name", "hexes", "cost"),
    [("PRR", 17, 25), ("B&O", 16, 26), ("C&O", 16, 27), ("NYC", 18, 25), ("Wabash", 3, 5)],
)
def test_cheapest_route_to_chicago(name, hexes, cost):
    game = played()
    if name == "Wabash":
        open_company(game.board, game.state, WABASH)
    ways = ways_to_chicago(track_graph(game, COMPANIES.index(name)))
    assert [(len(way.hexes), way.cost) for way in ways] == [(hexes, cost)]
