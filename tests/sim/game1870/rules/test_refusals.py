"""Each reason for which a move is refused, with the state left as it was."""

import pytest

from sim.errors import IllegalAction
from sim.game1870 import moves as move
from sim.game1870.components import ATSF, HEXES
from sim.game1870.memory import MEMORY
from sim.game1870.moves import Move
from sim.game1870.rules import reasons as why
from sim.game1870.rules.operating.stations import station_refusal
from sim.game1870.rules.operating.track import survey
from tests.sim.game1870.setups import (
    ONLINE,
    SLSF_LINE,
    at,
    auction,
    finish_turn,
    play,
    refuses,
    table,
    track,
    turn,
)

TOPEKA_TO_KC = track("B9 B11")
FULL_HAND = {"ATSF": 6, "SP": 6, "MP": 6, "IC": 2}  # 16 certificates


def stock(*actions, Ann=(), ATSF=(), **parts):
    return play(table(Ann={"ATSF": 6} | dict(Ann), ATSF=dict(ATSF), **parts), *actions)


def redeeming(*actions, ATSF=(), **parts):
    return stock(*actions, **{"Bo": {"ATSF": 2}} | parts, ATSF=ATSF)


def owning(private, *actions, **parts):
    return play(turn(ATSF={"privates": [private]}, **parts), *actions)


def buying(*actions, ATSF=(), **parts):
    return play(turn(step="trains", tiles=TOPEKA_TO_KC, ATSF=dict(ATSF), **parts), *actions)


def short_of_cash(*actions, Ann=(), **parts):
    """$10 toward a compulsory train of $180."""
    parts |= {"Ann": {"cash": 0} | dict(Ann), "FW": {"trains": [2]}}
    return buying(*actions, ATSF={"cash": 10}, **parts)


def connecting(*actions, stations=("E12",), **parts):
    frisco = {"trains": [4], "stations": list(stations)}
    game = turn("SLSF", "trains", phase=3, SLSF=frisco, tiles=track(SLSF_LINE), **parts)
    return play(finish_turn(game), *actions)


def at_destination():
    tiles = track("J5 K6 L7 L9 M10 M12 N13 N15 N17")
    game = turn("TP", "trains", TP={"trains": [3], "stations": ["J5", "N17"]}, tiles=tiles)
    return finish_turn(game)


def staffing(**parts):
    """Of the cities that the ATSF reaches, only Wichita has a slot for it."""
    tiles = track("D5 C6 C8 B9 B11", green=["B9", "D5"])
    return turn(step="station", tiles=tiles, **parts)


def paying_up():
    """A reissued share has brought in cash that the corporation did not have at first."""
    atsf = {"cash": 0, "treasury": 1, "ipo": 0}
    return stock(
        *("reissue ATSF", "buy ATSF from ipo", "pass", "pass", "pass"), Bo={"ATSF": 3}, ATSF=atsf
    )


CASES = {
    why.GAME_IS_OVER: (lambda: table(round="end"), "pass"),
    why.NOT_NOW: (stock, "payout"),
    why.PLAYER_CASH: (lambda: stock(Ann={"cash": 199}), "par SP 100"),
    why.CORPORATION_CASH: (lambda: turn("MKT", MKT={"cash": 39}), "lay B11=57/1"),
    why.TOO_MANY_OFFERS: (
        lambda: stock(*["buy private SCC 9", "refuse"] * 5, Bo={"privates": ["SCC"]}),
        "buy private SCC 10",
    ),
    why.NOT_AT_AUCTION: (lambda: auction("bid GRSC 20"), "bid GRSC 25"),
    why.OTHER_AUCTION: (lambda: auction("bid MRBC 45", "bid MRBC 50", "bid GRSC"), "bid SCC 55"),
    why.LISTED_PRICE: (auction, "bid GRSC 25"),
    why.BID_TOO_LOW: (lambda: auction("bid SCC 55"), "bid SCC 59"),
    why.BID_CASH: (lambda: auction("bid MKT 400", "pass", "pass", "pass"), "bid GSC 126"),
    why.FIRST_PAR: (
        lambda: auction(*map("buy {}".format, "GRSC MRBC SCC GSC SLSF".split())),
        "pass",
    ),
    why.CLOSED_CORPORATION: (lambda: stock(SP={"closed": True}), "par SP 68"),
    why.HAS_PAR: (stock, "par ATSF 68"),
    why.NO_PAR: (stock, "buy SP from ipo"),
    why.NOT_A_PAR: (stock, "par SP 110"),
    why.ONE_PURCHASE: (lambda: stock("par SP 68"), "buy SP from ipo"),
    why.SOLD_THIS_ROUND: (lambda: stock("sell ATSF 1"), "buy ATSF from ipo"),
    why.NO_SHARE_THERE: (lambda: stock(turn="Bo"), "buy ATSF from pool"),
    why.HOLDING_LIMIT: (stock, "buy ATSF from ipo"),
    why.CERTIFICATE_LIMIT: (lambda: stock(Ann=FULL_HAND), "buy IC from ipo"),
    why.MUST_SELL: (lambda: stock(Ann=FULL_HAND | {"IC": 3}), "pass"),
    why.MUST_SELL_DOWN: (lambda: stock(Ann={"ATSF": 7, "bought_over_60": ["ATSF"]}), "pass"),
    why.FIRST_ROUND_SALE: (lambda: stock(round="SR 1"), "sell ATSF 1"),
    why.SALE_ORDER: (
        lambda: stock(
            *("sell SP 1", "buy MP from pool"),
            Ann={"SP": 3},
            Bo={"MP": 5},
            MP=at(6, 0) | {"pool": 2},
        ),
        "sell ATSF 1",
    ),
    why.NOT_HELD: (stock, "sell ATSF 7"),
    why.ONE_BLOCK: (lambda: stock("sell ATSF 1"), "sell ATSF 1"),
    why.POOL_LIMIT: (lambda: stock(ATSF={"pool": 3}), "sell ATSF 3"),
    why.NO_SUCCESSOR: (lambda: stock(Bo={"ATSF": 1}), "sell ATSF 5"),
    why.SELL_DOWN: (lambda: stock(Ann={"ATSF": 8}), "sell ATSF 1"),
    why.NOT_PRESIDENT: (lambda: redeeming(turn="Bo"), "redeem ATSF from Bo"),
    why.WHOLE_TURN: (lambda: redeeming("par SP 68"), "redeem ATSF from Ann"),
    why.NOT_OPERATED: (lambda: redeeming(ATSF={"operated": False}), "redeem ATSF from Ann"),
    why.ONE_REDEMPTION: (
        lambda: redeeming("redeem ATSF from Ann", "pass", "pass", "pass"),
        "redeem ATSF from Ann",
    ),
    why.SIX_REMAIN: (stock, "redeem ATSF from Ann"),
    why.POOL_FIRST: (lambda: redeeming(ATSF={"pool": 1}), "redeem ATSF from Bo"),
    why.STAYS_PRESIDENT: (
        lambda: redeeming(Ann={"ATSF": 4}, Bo={"ATSF": 4}, ATSF={"president": "Ann"}),
        "redeem ATSF from Ann",
    ),
    why.ROUND_CASH: (paying_up, "redeem ATSF from Ann"),
    why.ONE_REISSUE: (lambda: redeeming(ATSF={"has_reissued": True}), "reissue ATSF"),
    why.IPO_NOT_EMPTY: (lambda: redeeming(ATSF={"treasury": 1}), "reissue ATSF"),
    why.NONE_REDEEMED: (lambda: redeeming(ATSF={"pool": 2}), "reissue ATSF"),
    why.NOT_A_PLAYERS: (lambda: stock(ATSF={"privates": ["SCC"]}), "buy private SCC 50"),
    why.OWN_PRIVATE: (lambda: stock(Ann={"privates": ["SCC"]}), "buy private SCC 50"),
    why.PRIVATES_PHASE: (lambda: turn(phase=1, Bo={"privates": ["MRBC"]}), "buy private MRBC 40"),
    why.PRIVATE_PRICE: (lambda: turn(Ann={"privates": ["SCC"]}), "buy private SCC 101"),
    why.FROM_ONE_DOLLAR: (lambda: buying(FW={"trains": [2]}), "buy train 2 from FW 0"),
    why.NOT_THE_OWNER: (lambda: turn(Ann={"privates": ["SCC"]}), "cattle B9"),
    why.POWER_USED: (lambda: owning("SCC", "cattle B9"), "cattle B11"),
    why.TOKENS_GONE: (
        lambda: owning("SCC", phase=5, settings={"privates.closes_with": "never"}),
        "cattle B9",
    ),
    why.NOT_A_CATTLE_HEX: (lambda: owning("SCC"), "cattle M14"),
    why.NOT_A_PORT_HEX: (lambda: owning("GSC"), "port B9"),
    why.PORT_NOT_OPEN: (lambda: owning("GSC"), "close port"),
    why.BRIDGE_HEX: (lambda: owning("MRBC"), "bridge B9=57/1"),
    why.LAYS_USED: (lambda: play(turn(), "lay B9=57/1"), "lay B9=14/1"),
    why.TILE_PHASE: (lambda: turn(phase=1, tiles={"B9": "57/1"}), "lay B9=14/1"),
    why.NONE_LEFT: (lambda: turn(tiles={"D5": "5/0", "F5": "5/0"}), "lay B9=5/0"),
    why.WRONG_HEX: (turn, "lay B9=9/1"),
    why.YELLOW_FIRST: (turn, "lay B9=14/1"),
    why.NOT_AN_UPGRADE: (lambda: turn(phase=4, tiles={"B9": "57/1"}), "lay B9=63/0"),
    why.P_CITY: (lambda: turn(phase=4, tiles={"B9": "14/1"}), "lay B9=170/0"),
    why.GRAY_CITY: (lambda: turn("MKT", phase=5, tiles={"B11": "170/0"}), "lay B11=172L/0"),
    why.OFF_THE_MAP: (lambda: turn(tiles={"B9": "57/0"}), "lay A10=4/0"),
    why.KEEP_TRACK: (lambda: turn(tiles={"B9": "57/1"}), "lay B9=14/2"),
    why.RIVER: (lambda: turn("MP", Bo={"privates": ["MRBC"]}), "lay C18=57/1"),
    why.BRIDGED_HOME: (
        lambda: play(turn("MP", MP={"privates": ["MRBC"], "operated": False}), "bridge C18=57/1"),
        "lay C18=14/1",
    ),
    why.NOT_REACHED: (turn, "lay D5=57/1"),
    why.HAS_STATION: (staffing, "station B9"),
    why.NO_SLOT: (staffing, "station J3"),
    why.RESERVED_SLOT: (staffing, "station B11"),
    why.CITY_NOT_REACHED: (staffing, "station M2"),
    why.MUST_RUN: (lambda: turn(step="run", tiles=TOPEKA_TO_KC, ATSF={"trains": [2]}), "pass"),
    why.MUST_DECIDE: (lambda: turn(step="dividend", ATSF={"revenue": 40}), "pass"),
    why.NO_HALF: (lambda: connecting("token on map", "run"), "half"),
    why.MUST_CONNECT: (lambda: connecting(rules=ONLINE), "pass"),
    why.MUST_KEEP_TOKEN: (at_destination, "token on map"),
    why.TRAIN_LIMIT: (
        lambda: buying(
            phase=5, options=["diesels"], ATSF={"trains": [5, 5], "cash": 2000}, FW={"trains": [6]}
        ),
        "buy train 6",
    ),
    why.NOT_ON_SALE: (buying, "buy train 4"),
    why.NO_SUCH_TRAIN: (buying, "buy train 3 from FW 100"),
    why.FACE_VALUE: (buying, "buy train 3 from bank 179"),
    why.MUST_BUY_TRAIN: (buying, "pass"),
    why.CHEAPEST_TRAIN: (lambda: buying(ATSF={"cash": 10}, pool_trains=[2]), "buy train 3"),
    why.SOLD_FOR_TRAIN: (lambda: short_of_cash("sell ATSF 2"), "buy train 2 from FW 10"),
    why.NO_TRADE_IN: (lambda: buying(phase=4, ATSF={"trains": [4]}), "trade 4 for D"),
    why.WITHIN_TRAIN_LIMIT: (
        lambda: buying(phase=3, ATSF={"trains": [4]}, FW={"trains": [3] * 4}),
        "discard 4 from ATSF",
    ),
    why.NO_EMERGENCY: (buying, "sell ATSF 1"),
    why.MORE_THAN_NEEDED: (short_of_cash, "sell ATSF 3"),
    why.KEEP_PRESIDENCY: (lambda: short_of_cash(Ann={"ATSF": 4}, Bo={"ATSF": 3}), "sell ATSF 2"),
    why.NOT_BANKRUPT: (short_of_cash, "bankrupt"),
}
# With no station left the step never opens, and nobody types a connection check.
UNTYPED = (why.NO_STATION_LEFT, why.NOT_CONNECTED)


def name_of(reason):
    return next(name for name, value in vars(why).items() if name.isupper() and value == reason)


def test_every_reason_has_a_case():
    assert sorted([*CASES, *UNTYPED]) == list(range(1, len(why.SENTENCES)))


@pytest.mark.parametrize("reason", CASES, ids=name_of)
def test_a_move_is_refused_with_its_rule(reason):
    make, action = CASES[reason]
    game = make()
    assert action not in map(str, game.legal_actions())
    refuses(game, action, reason)


FIGURES = {
    why.PLAYER_CASH: "it costs $200; Ann has $199",
    why.CORPORATION_CASH: "it costs $40; MKT has $39",
    why.LISTED_PRICE: "GRSC costs $20",
    why.BID_TOO_LOW: "at least $60 on SCC",
    why.BID_CASH: "it costs $126; Ann has $525, of which $125 is free",
    why.NO_SHARE_THERE: "the initial offering holds 40% and the pool 0%",
    why.HOLDING_LIMIT: "Ann holds 60% of ATSF",
    why.CERTIFICATE_LIMIT: "Ann holds 16; the limit is 16",
    why.MUST_SELL: "Ann holds 17; the limit is 16",
    why.MUST_SELL_DOWN: "Ann holds 70% of ATSF",
    why.NOT_HELD: "Ann holds 60% of ATSF",
    why.POOL_LIMIT: "it holds 30% of ATSF",
    why.NO_SUCCESSOR: "Ann holds 60% of ATSF; the largest other holding is 10%",
    why.SELL_DOWN: "Ann holds 80% of ATSF, and would keep 70%",
    why.SIX_REMAIN: "they hold 6",
    why.POOL_FIRST: "it holds 10% of ATSF",
    why.STAYS_PRESIDENT: "Ann holds 40% of ATSF; the largest other holding is 40%",
    why.ROUND_CASH: "it costs $100; ATSF had $0",
    why.IPO_NOT_EMPTY: "it holds 10% of ATSF",
    why.PRIVATE_PRICE: "$25 to $100 for SCC in phase 2",
    why.TILE_PHASE: "green comes in phase 2; this is phase 1",
    why.NONE_LEFT: "this game has 2 of tile 5",
    why.TRAIN_LIMIT: "ATSF has 2; the limit in phase 5 is 2",
    why.NOT_ON_SALE: "it is selling 3-trains, with 6 left",
    why.FACE_VALUE: "$180",
    why.MUST_BUY_TRAIN: "the cheapest costs $180; ATSF has $500",
    why.CHEAPEST_TRAIN: "the cheapest costs $80; ATSF has $10",
    why.SOLD_FOR_TRAIN: "the cheapest costs $180; ATSF has $10",
    why.WITHIN_TRAIN_LIMIT: "ATSF has 1; the limit in phase 3 is 3",
    why.MORE_THAN_NEEDED: "Ann lacks $170; a share brings $100",
    why.KEEP_PRESIDENCY: "Ann holds 40% of ATSF; the largest other holding is 30%",
    why.NOT_BANKRUPT: "Ann lacks $170, and can raise $200",
}
COSTS = [
    (lambda: stock(Ann={"ATSF": 5, "cash": 6}), "buy ATSF from ipo", "$100; Ann has $6"),
    (short_of_cash, "buy train 3", "$180; ATSF has $10 and Ann has $0"),
    (lambda: buying(FW={"trains": [2]}), "buy train 2 from FW 501", "$501; ATSF has $500"),
    (lambda: redeeming(ATSF={"cash": 99}), "redeem ATSF from Bo", "$100; ATSF has $99"),
    (lambda: stock(Bo={"privates": ["SCC"]}), "buy private SCC 1200", "$1,200; Ann has $500"),
    (
        lambda: buying(phase=5, options=["diesels"], ATSF={"trains": [5], "cash": 799}),
        "trade 5 for D",
        "$800; ATSF has $799",
    ),
]


@pytest.mark.parametrize(
    ("make", "action", "figures"),
    [(*CASES[reason], figures) for reason, figures in FIGURES.items()]
    + [(make, action, f"it costs {figures}") for make, action, figures in COSTS],
)
def test_a_refusal_gives_the_figures(make, action, figures):
    with pytest.raises(IllegalAction) as refusal:
        make().apply(action)
    assert str(refusal.value).endswith(f" ({figures})")


def test_under_errata_a_connection_run_cannot_be_put_off():
    refuses(connecting(rules="errata"), "pass", why.MUST_CONNECT)


def test_a_corporation_with_no_station_left_is_not_asked():
    game = staffing(ATSF={"stations": ["B9", "M2", "M6"]})
    assert game.snapshot()["step"] == "trains"
    survey(game.board, game.state, MEMORY.scratch)
    wichita = HEXES.index("D5")
    assert station_refusal(game.board, game.state, MEMORY.scratch, wichita) == why.NO_STATION_LEFT


def test_a_check_cannot_name_a_corporation_that_has_not_connected():
    game = turn(step="closing_check", ATSF={"trains": [2]}, tiles=TOPEKA_TO_KC)
    before = game.state.copy()
    with pytest.raises(IllegalAction, match=why.SENTENCES[why.NOT_CONNECTED]):
        game.play(Move(move.CHECK, 1 << ATSF))
    assert game.state == before


def test_a_refused_run_takes_back_the_steps_that_it_passed():
    game = turn(tiles=TOPEKA_TO_KC, ATSF={"trains": [2]})
    before = game.state.copy()
    with pytest.raises(IllegalAction, match="no legal run earns more than \\$40"):
        game.apply("run 50")
    assert (game.state, game.log, game.runs) == (before, [], [])
