"""The four points on which the rule book, and so format version 2, differs from version 1."""

import pytest

from sim.errors import IllegalAction, InputError
from sim.experiments.batches import Scenario, state_text
from sim.game1870.files.export import record_content
from sim.game1870.rules import reasons as why
from sim.game1870.title import TITLE
from sim.loading import open_recording, steps
from tests.sim.game1870.setups import (
    NAMES,
    ONLINE,
    acting,
    at,
    corporation,
    document,
    legal,
    load,
    play,
    player,
    recording,
    refuses,
    table_content,
    track,
)

RECORD = {"game": "1870", "players": NAMES}
# Bo ends as the high bidder, with Cy on his left, and Ann has the lowest bid.
BIDS = ["bid MRBC 45", "bid MRBC 50", "bid MRBC 55", "pass", "pass", "bid MRBC 60", "bid GRSC 20"]
REDEEMING = table_content(Ann={"ATSF": 6}, Bo={"ATSF": 3}, ATSF={"treasury": 1, "ipo": 0})
REISSUES = ["reissue ATSF", "buy ATSF from ipo", "pass", "pass", "pass"]
REISSUES += ["redeem ATSF from Ann", "pass", "pass", "pass", "reissue ATSF"]
BANKRUPT = table_content(
    operating="ATSF",
    step="trains",
    tiles=track("B9 B11"),
    Ann={"cash": 0, "ATSF": 2, "FW": 1},
    Di={"FW": 6},
    ATSF={"cash": 0, "pool": 4},
    FW=at(2, 6),
)
NEAR_400 = table_content(
    operating="ATSF",
    step="dividend",
    options=["finish_on_400"],
    Ann={"ATSF": 6},
    Di={"FW": 6},
    ATSF=at(0, 19) | {"revenue": 100, "trains": [3]},
)
POINTS = {
    "high bidder's left": RECORD | {"actions": BIDS},
    "reissues only once": REDEEMING | {"actions": REISSUES},
    "bankrupt's last sales": BANKRUPT | {"actions": ["bankrupt"]},
    "finishes its turn": NEAR_400 | {"actions": ["payout"]},
}
BOOK = pytest.mark.parametrize("rules", ["printed", "errata"])


def warnings_of(content):
    opened = recording(content)
    list(steps(opened))
    return [warning.cause for warning in opened.warnings if warning.place == "format_version"]


@BOOK
def test_bidders_act_clockwise_from_the_high_bidder(rules):
    game, order = play(load(RECORD | {"rules": rules}), *BIDS), []
    for action in ("bid MRBC 65", "pass", "bid MRBC 70", "pass"):
        order.append(acting(game)[0])
        game.apply(action)
    assert order == ["Cy", "Ann", "Bo", "Cy"]
    assert (player(game, "Bo")["privates"], player(game, "Bo")["cash"]) == (["MRBC"], 455)


@BOOK
def test_a_corporation_reissues_once_in_a_stock_round(rules):
    game = play(load(REDEEMING | {"rules": rules}), *REISSUES[:-1])
    game = load(game.to_content())
    refuses(game, "reissue ATSF", why.ONE_REISSUE)
    while game.round != "SR 4" or acting(game)[0] != "Ann":
        game.apply("pass")
    assert "reissue ATSF" in legal(game)


@BOOK
@pytest.mark.parametrize(("answer", "price", "held"), [("protect", 82, 7), ("pass", 76, 6)])
def test_a_bankrupts_last_sales_are_offered_before_the_game_ends(rules, answer, price, held):
    game = load(play(load(BANKRUPT | {"rules": rules}), "bankrupt").to_content())
    assert (acting(game), player(game, "Ann")["cash"]) == (("Di", "protection"), 0)
    assert play(game, answer).snapshot()["ending"] == "bankrupt"
    assert (corporation(game, "FW")["price"], player(game, "Di")["shares"]["FW"]) == (price, held)


@BOOK
def test_a_corporation_that_reaches_400_finishes_its_turn(rules):
    game = load(play(load(NEAR_400 | {"rules": rules}), "payout").to_content())
    assert acting(game) == ("Ann", "trains")
    assert play(game, "buy train 3", "pass").snapshot()["ending"] == "price"
    assert corporation(game, "ATSF")["trains"] == ["3", "3"]


@pytest.mark.parametrize(
    "heading", [{}, {"format_version": 1}, {"format_version": 2, "rules": ONLINE}], ids=str
)
def test_version_1_has_the_sites_side_of_all_four(heading):
    bids, reissues, bankrupt, top = (load(content | heading) for content in POINTS.values())
    assert acting(bids)[0] == "Ann"
    assert corporation(reissues, "ATSF")["ipo"] == 1
    assert (bankrupt.snapshot()["ending"], top.snapshot()["ending"]) == ("bankrupt", "price")


@pytest.mark.parametrize("point", POINTS)
def test_a_file_with_no_version_is_warned_where_a_point_arises(point):
    content = POINTS[point]
    [warning] = warnings_of(content)
    assert point in warning
    assert f"action {len(content['actions'])}:" in warning
    assert not warnings_of(content | {"actions": content["actions"][:-1]})
    assert not warnings_of(content | {"format_version": 1})
    assert not warnings_of(content | {"rules": ONLINE})


def test_version_2_refuses_what_only_version_1_allowed():
    with pytest.raises(IllegalAction, match=r"action 10: .*once in a stock round"):
        load(POINTS["reissues only once"] | {"format_version": 2})


@pytest.mark.parametrize("heading", [{}, {"format_version": 1}], ids=str)
def test_added_actions_keep_version_1_but_a_first_one_makes_version_2(heading):
    old = TITLE.with_actions(document(RECORD | heading | {"actions": BIDS[:1]}), BIDS[1:])
    assert (old.get("format_version"), acting(load(old))[0]) == (
        heading.get("format_version"),
        "Ann",
    )
    new = TITLE.with_actions(document(RECORD | heading), BIDS)
    assert (new["format_version"], acting(load(new))[0]) == (2, "Cy")


def test_a_record_is_exported_in_the_version_that_it_was_played_by():
    for version in (1, 2):
        content = POINTS["high bidder's left"] | {"format_version": version}
        game = load(content)
        exported = record_content(recording(content).game, game.log)
        assert (exported["format_version"], load(exported).state) == (version, game.state)
        assert game.to_content()["format_version"] == 2


@pytest.mark.parametrize(("version", "bidder"), [(1, "Ann"), (2, "Cy")])
def test_a_simulation_goes_on_by_the_files_own_version(version, bidder):
    game = load(POINTS["high bidder's left"] | {"format_version": version})
    start = Scenario(TITLE, game.setup, 1, state_text(game)).simulator().start
    assert acting(start)[0] == bidder


def test_chicago_express_has_no_version_2():
    with pytest.raises(InputError, match=r"2 is newer than this Trunkline reads \(1\)"):
        open_recording(document(RECORD | {"game": "chicago-express", "format_version": 2}))
