import itertools
import re

import pytest

from sim.chicago_express.components import COMPANIES, DATA, HEXES
from sim.errors import IllegalAction, InputError
from sim.loading import new_game
from tests.sim.chicago_express.setups import (
    OPENING,
    PRR_TO_D2,
    company,
    played,
    position,
    random_play,
)

NEAR = {"PRR": "Q5 P4 O4", "NYC": "R3 Q3 P3 O3 N3"}


def after(game, *moves):
    for move in moves:
        game.apply(move)
    return game


def without_houses():
    game = position(track=NEAR)
    game.state.houses = 0
    return game


@pytest.mark.parametrize(
    ("make", "move", "rule"),
    [
        (played, "bid 6", "minimum bid for PRR is $7"),
        (played, "bid 41", "would cost $41; Ann has only $40"),
        (played, "bid NYC 9", "a PRR share is being auctioned"),
        (played, "auction NYC 9 Ann", "a PRR share is being auctioned"),
        (played, "decline expand", "a PRR share is being auctioned"),
        (played, "auction PRR unsold", "goes free to the opener, Ann"),
        (played, "auction PRR 0 Bo", "goes free to the opener, Ann"),
        (played, "auction PRR 41 Cy", "Cy has only $40"),
        (lambda: played("bid 9"), "bid 9", "above the last one, $9"),
        (lambda: played("bid 9"), "auction PRR 9 Bo", "above the last one, $9"),
        (lambda: played("bid 9"), "auction PRR 0 Ann", "$9 has been bid"),
        (lambda: played("pass"), "auction PRR 9 Ann", "Ann has passed"),
        (position, "pass", "no auction is under way"),
        (position, "auction PRR 0 Ann", "minimum bid for PRR is $4"),
        (position, "auction Wabash", "does not open until"),
        (position, "expand Wabash C3", "does not open until"),
        (lambda: position({"Ann": {"PRR": 3}}), "auction PRR", "PRR has no unsold share"),
        (lambda: position(dials={"auction": 3}), "auction PRR 9 Bo", "auction dial is red"),
        (lambda: position(dials={"expand": 5}), "decline expand", "expand dial is red"),
        (lambda: position(dials={"develop": 4}), "develop O4", "develop dial is red"),
        (position, "expand NYC R3", "Ann holds no NYC share"),
        (position, "expand PRR P4 Q5", "P4 is not adjacent"),
        (position, "expand PRR Q5 Q5", "already has a locomotive on Q5"),
        (position, "expand PRR Q5 R5", "already has a locomotive on R5"),
        (position, "expand PRR Q6 Q7", "Q7 is another company's start hex"),
        (position, "expand PRR Q5 P4 O4 N4", "at most 3 locomotives"),
        (lambda: position(track=NEAR), "expand PRR N4 N3", "N3 is taken"),
        (lambda: position(cash={"PRR": 3}), "expand PRR Q5 P4 O4", "costs $4, but PRR's treasury"),
        (
            lambda: position(settings={"companies.PRR.locomotives": 2}),
            "expand PRR Q5 P4",
            "no locomotive left for P4",
        ),
        (position, "develop O4", "until it holds a locomotive"),
        (position, "develop R5", "R5 cannot be developed"),
        (position, "develop Detroit", "Detroit (E0) cannot be developed:"),
        (position, "develop Chicago", "Chicago (A2) cannot be developed:"),
        (lambda: position(track=NEAR), "develop P4", "P4 cannot be developed:"),
        (lambda: position(track=NEAR, developed="O4"), "develop O4", "already has a house"),
        (lambda: position(track={"PRR": PRR_TO_D2}, pittsburgh=8), "develop K4", "end of its"),
        (without_houses, "develop O4", "no house is left"),
        (lambda: position(round="end", detroit=8), "decline expand", "the game is over"),
        (position, "develop Z9", "no hex Z9"),
        (position, "expand PRX Q5", "did you mean 'PRR'"),
        (position, "auction PRR 9 Anne", "did you mean 'Ann'"),
        (position, "auction PRR -9 Ann", "whole dollars"),
        (played, "bid 99999999999999999999", "whole dollars"),
        (position, "expand PRR", "write 'expand PRR Q5 P4 O4'"),
        (position, "", "unknown move"),
    ],
)
def test_an_illegal_move_is_refused_with_its_rule_and_changes_nothing(make, move, rule):
    game = make()
    before = game.state.copy()
    with pytest.raises(IllegalAction, match=re.escape(rule)):
        game.apply(move)
    assert game.state == before


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("  EXPAND   prr q5,p4 ", "expand PRR Q5 P4"),
        ("build red Q5-P4-O4", "expand PRR Q5 P4 O4"),
        ("auction BO $9 cy", "auction B&O 9 Cy"),
        ("Auction c & o Unsold", "auction C&O unsold"),
        ("offer nyc", "auction NYC"),
        ("Decline\tExpand", "decline expand"),
    ],
)
def test_friendly_spellings(typed, plain):
    assert position().apply(typed) == plain


def test_each_winner_opens_the_next_auction_and_the_prr_holder_starts():
    game = played("pass", "bid 7", "bid 8", "pass")
    assert (game.worths(), game.acting, company(game, "PRR")["cash"]) == ([40, 40, 32], 2, 8)
    after(game, "pass", "pass", "pass")
    assert game.snapshot()["players"]["Cy"] == {"cash": 32, "shares": {"PRR": 1, "B&O": 1}}
    after(game, "auction C&O 5 Ann", "auction NYC 8 Bo")
    assert (game.round, game.acting, sum(game.snapshot()["dials"].values())) == ("round 1", 2, 0)


def test_a_pass_is_final_and_the_last_player_may_still_bid():
    game = played(*OPENING, "auction NYC", "pass", "bid 4", "bid 5")
    assert game.acting == 1
    game = played(*OPENING, "auction NYC", "pass", "pass", "bid 4")
    assert game.snapshot()["players"]["Cy"]["shares"] == {"C&O": 1, "NYC": 1}


def test_a_share_with_no_bid_stays_unsold_but_moves_the_dial():
    game = played(*OPENING, "auction NYC", "pass", "pass", "pass")
    assert (company(game, "NYC")["unsold"], game.snapshot()["dials"]["auction"]) == (4, 1)
    assert game.acting == 1


def test_building_on_from_chicago_pays_no_second_dividend():
    game = position({"Bo": {"PRR": 1, "B&O": 1, "NYC": 1}}, {"PRR": f"{PRR_TO_D2} C3 B2 A2"})
    game.apply("expand PRR A3")
    assert (game.worths(), game.acting) == ([40, 40, 40], 1)


def test_detroit_raises_the_income_of_those_there_after_the_dividend():
    game = position(track={"PRR": f"{PRR_TO_D2} E1 E0"}, dials={"auction": 3, "expand": 4})
    income = company(game, "PRR")["income"]
    game.apply("decline expand")
    assert (game.worths()[0], company(game, "PRR")["income"]) == (40 + income, income + 1)


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({f"companies.{name}.locomotives": 1 for name in COMPANIES[:3]}, "no locomotive left"),
        ({f"companies.{name}.shares": 1 for name in COMPANIES[:3]}, "no share left"),
        ({"houses": 4}, "three or fewer houses"),
    ],
)
def test_an_ending_waits_for_the_dividend(settings, why):
    game = position(track={"NYC": "R3"}, dials={"auction": 3, "expand": 4}, settings=settings)
    game.apply("develop R3")
    assert not game.is_over
    game.apply("decline expand")
    assert game.is_over
    assert why in game.prompt()


def test_legal_expansions_are_exactly_those_that_apply():
    game = position(track={"NYC": "R3 R4 Q4"}, cash={"PRR": 5})
    listed = [a.words.split()[2:] for a in game.legal_actions() if a.words.startswith("expand")]
    near = [name for name in HEXES if name[0] >= "O" and 2 <= int(name[1:]) <= 8]
    accepted, lines = set(), [()]
    for _ in range(3):
        tried, lines = itertools.product(lines, near), []
        for line, hex_index in tried:
            try:
                game.checked(" ".join(["expand PRR", *line, hex_index]))
            except IllegalAction:
                continue
            lines.append((*line, hex_index))
        accepted |= set(lines)
    assert {tuple(hexes) for hexes in listed} <= accepted
    assert sorted(map(sorted, listed)) == sorted(map(sorted, {frozenset(a) for a in accepted}))


@pytest.mark.parametrize("seed", range(10))
def test_random_play_accounts_for_everything(seed):
    players = 2 + seed % 5
    before = new_game("chicago-express", players).snapshot()
    for count, (game, words) in enumerate(random_play(seed, players)):
        state = game.snapshot()
        assert count < 2000
        assert state["houses"] + len(state["developed"]) == 20
        assert min(game.worths()) >= 0
        for name, railway in state["companies"].items():
            held = sum(player["shares"].get(name, 0) for player in state["players"].values())
            assert held + railway["unsold"] == DATA["companies"][name]["shares"]
            placed = len(railway["hexes"])
            assert placed + railway["locomotives"] == DATA["companies"][name]["locomotives"]
            assert railway["cash"] >= 0
        assert money(state) - money(before) == paid_by_bank(before, state, words), words
        before = state


def money(state):
    return sum(holder["cash"] for key in ("players", "companies") for holder in state[key].values())


def paid_by_bank(before, state, words):
    verb, *rest = words.split()
    paying, amount = [], 0
    if verb == "develop":
        amount += 2 * (DATA["hexes"][rest[0]]["kind"] == "forest")
    if verb == "expand":
        paying += rest[:1] * ("A2" in rest)
        for hex_index in rest[1:]:
            others = sum(hex_index in railway["hexes"] for railway in before["companies"].values())
            amount -= DATA["hexes"][hex_index]["cost"] * (others + 1)
    if before["round"] not in (state["round"], "opening"):
        paying += state["companies"]
    for name in paying:
        railway = state["companies"][name]
        held = DATA["companies"][name]["shares"] - railway["unsold"]
        growth = (state["detroit"] - before["detroit"]) * ("E0" in railway["hexes"])
        amount += held and held * -(-(railway["income"] - growth) // held)
    return amount


def test_the_disputed_hexes_can_be_changed():
    settings = {"hexes.N5.kind": "plain", "hexes.N5.cost": 1, "hexes.N4.bonus": 1}
    game = position(track={"PRR": "Q5 P4 O4 N4", "B&O": "P6 O6 N5"}, settings=settings)
    after(game, "expand PRR N5", "develop N4")
    assert (company(game, "PRR")["cash"], company(game, "PRR")["income"]) == (18, 10)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("dials.auction", 0, "between 1 and 12"),
        ("hexes.N5.kind", "start", "expected plain, forest, mountain or city"),
        ("hexes.N5.cost", -1, "between 0 and 50"),
        ("starting_cash", 20, "less than the opening bid"),
    ],
)
def test_a_setting_out_of_range_is_refused(key, value, cause):
    with pytest.raises(InputError, match=cause):
        played(**{key: value})
