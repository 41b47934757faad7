"""Our own files: records, saved states, and states typed from the table."""

import random
import tomllib
import warnings
from pathlib import Path

import pytest

from sim.errors import IllegalAction, InputError, InputWarning
from sim.game1870 import moves as move
from sim.game1870.components import PRIVATES
from sim.game1870.files import game_record
from sim.game1870.game import PlayedMove
from sim.game1870.map.best_run import Workspace, best_revenue
from sim.game1870.moves import Move
from sim.game1870.rules.engine import deciding_corporation
from sim.game1870.title import TITLE
from sim.loading import load_game, new_game, replay
from tests.sim.game1870.references import kept
from tests.sim.game1870.setups import (
    NAMES,
    ONLINE,
    SLSF_LINE,
    acting,
    at,
    auction,
    corporation,
    document,
    finish_turn,
    load,
    play,
    player,
    table,
    table_content,
    track,
    turn,
)

EXAMPLES = Path(__file__).parents[4] / "examples"
RECORD = {"game": "1870", "players": NAMES}
TYPED = """
game = "1870"
phase = 2
operating = "Katy"
tiles = { B11 = "57 W E", B9 = "57 W E" }

[players]
Ann = { cash = "$1,120", shares = { MKT = "60%", SLSF = "10%" }, privates = ["cattle"] }
Bo = { cash = 35, shares = { SLSF = "20%" } }

[corporations]
MKT = { price = 90, row = 2, par = 82, cash = 400, trains = [2, 3] }
SLSF = { price = 100, par = 100 }
"""


def faults_of(content):
    with pytest.raises(InputError) as refusal:
        load(content)
    return [fault.removeprefix("game.json: ") for fault in refusal.value.faults]


@pytest.mark.filterwarnings("error")
def test_a_typed_state_needs_only_the_natural_minimum():
    game = replay(document(tomllib.loads(TYPED)))[0]
    assert corporation(game, "MKT") == {
        **{"president": "Ann", "cash": 400, "price": 90, "cell": [2, 7], "par": 82},
        **{"ipo": 4, "treasury": 0, "market": 0},
        **{"trains": ["2", "3"], "tokens": ["B11"], "privates": []},
    }
    slsf = corporation(game, "SLSF")
    assert (slsf["president"], slsf["cash"], slsf["cell"], slsf["tokens"]) == (
        "Bo",
        1000,
        [0, 6],
        [],
    )
    assert (game.round, acting(game)) == ("OR 2.1", ("Ann", "track"))
    assert game.snapshot()["bank"] == 12_000 - 1120 - 35 - 400 - 1000
    assert game.tables()[-1].rows[0][:3] == ["3", "$180", 5]
    assert play(game, "run").runs[-1].run.revenue == 40


def test_shares_are_percentages_in_a_file_that_has_any_of_20_or_more():
    content = table_content() | {"corporations": {"ATSF": {"price": 100, "par": 100, "pool": 10}}}
    content["players"]["Ann"]["shares"] = {"ATSF": 30}
    content["players"]["Bo"]["shares"] = {"ATSF": 10}
    game = load(content)
    assert (player(game, "Bo")["shares"], corporation(game, "ATSF")["ipo"]) == ({"ATSF": 1}, 5)


def test_a_price_in_several_cells_is_taken_in_the_row_of_its_par_with_a_warning():
    content = table_content(phase=4, Ann={"ATSF": 6}, ATSF={"price": 100, "par": 76})
    with pytest.warns(InputWarning, match=r"ATSF.price: \$100 is in rows 0, 1, .*taken as row 3"):
        game = replay(document(content))[0]
    assert corporation(game, "ATSF")["cell"] == [3, 9]


def test_all_faults_come_at_once_with_their_places():
    content = table_content(
        round="OR 2.9",
        priority="Zed",
        Ann={"ATSF": 6, "SP": 3, "cash": -5, "privates": ["SCC"]},
        Bo={"ATSF": 6, "SP": 3, "privates": ["SCC"]},
        ATSF={"price": 101},
        SP={"trains": [7]},
        tiles={"B9": "9/1"},
    )
    assert {fault.partition(":")[0] for fault in faults_of(content)} == {
        *("round", "priority", "tiles.B9", "players.Ann.cash", "players.Bo.privates"),
        *("corporations.ATSF", "corporations.ATSF.price", "corporations.ATSF.president"),
        *("corporations.SP.president", "corporations.SP.trains"),
    }


SALE = {"corporation": "ATSF", "shares": 2, "seller": "Ann"}


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        ({"ATSF": {"row": 9}}, "ATSF.row: $100 is in rows 0, 1, 2, 3, 4, 5"),
        ({"ATSF": {"cell": [9, 0]}}, "ATSF.cell: no marker can stand there"),
        ({"ATSF": {"par": 101}}, "ATSF.par: a par is one of"),
        ({"ATSF": {"price": None, "par": None}}, "ATSF.price: missing, but players hold 60%"),
        ({"ATSF": {"president": "Bo"}}, "president: must be a largest holder: Ann"),
        ({"ATSF": {"pool": 1, "ipo": 1, "treasury": 1}}, "shares add up to 90%"),
        ({"ATSF": {"pool": 6}, "Ann": {"ATSF": 4}}, "pool: holds 60%"),
        ({"ATSF": {"treasury": 2}, "Ann": {"ATSF": 5}}, "treasury: a redemption leaves six"),
        ({"ATSF": {"cash": 9}, "Ann": {"ATSF": 5}}, "it has not floated"),
        ({"ATSF": {"closed": True}}, "players still hold 60%"),
        ({"ATSF": {"trains": [2] * 5}}, "trains: 5 trains, but the limit is 4"),
        ({"ATSF": {"stations": "B9 D5 F5 M2 M6"}}, "5 stations, but it has only 4"),
        ({"ATSF": {"stations": "B9 B11"}}, "MKT: Kansas City (B11) is full"),
        ({"bank_trains": {"4": 0}}, "bank_trains.4: expected a whole number from 5 to 5"),
        ({"settings": {"trains": {"2": {"count": 999}}}}, "must lie between 1 and 20"),
        ({"Bo": {"privates": ["SCC"]}, "phase": 4}, "SCC closed with the first 5-train"),
        ({"Bo": {"privates": ["SLSF"]}}, "SLSF closes when its par is set"),
        ({"Bo": {"cash": None}}, "Bo.cash: missing"),
        ({"Bo": {"cahs": 5}}, "did you mean 'cash'"),
        ({"cattle": {"hex": "B9", "owner": "ATSF"}, "phase": 5}, "cattle: the token left the map"),
        ({"port": {"hex": "H17", "owner": "ATSF"}, "Bo": {"privates": ["GSC"]}}, "belongs to ATSF"),
        ({"operating": "SP"}, "operating: SP has not floated"),
        ({"operating": "ATSF", "Bo": {"SP": 6}, "order": ["ATSF"]}, "order: also list SP"),
        ({"operating": "ATSF", "step": "bid"}, "step: unknown step 'bid'"),
        ({"round": "auction"}, "round: the auction is in phase 1"),
        ({"passes": 4}, "passes: expected a whole number from 0 to 3"),
        ({"this_turn": {"sales": [SALE]}}, "sales.1.shares: the pool holds only 0"),
        ({"this_turn": {"offer": "buy private SCC 5"}}, "offer: only a private that a player owns"),
        ({"this_turn": {"offer": "pass"}}, "offer: that needs no other player's consent"),
        ({"connection": {"corporations": ["ATSF"]}}, "connection runs come in an operating round"),
    ],
)
def test_a_state_that_cannot_be_is_refused(parts, fault):
    assert fault in "\n".join(faults_of(table_content(**{"Ann": {"ATSF": 6}} | parts)))


@pytest.mark.parametrize(
    ("parts", "warning"),
    [
        ({"ATSF": {"trains": [2]}, "phase": 3}, "ATSF.trains: a 2-train has rusted"),
        ({"ATSF": {"trains": [6]}, "phase": 3}, "ATSF.trains: a 6-train starts phase 5"),
        ({"ATSF": {"trains": ["D"]}, "phase": 8}, "no D-trains"),
        ({"pool_trains": [3] * 7}, "pool_trains: 7 3-trains, but this game has 6"),
        ({"pool_trains": ["D", 12]}, "pool_trains: a 12-train starts phase 8"),
        ({"options": ["diesels"], "phase": 7}, "with diesels there is no phase 7"),
    ],
)
def test_a_train_that_a_position_may_hold_only_warns_in_a_state(parts, warning):
    with pytest.warns(InputWarning, match=warning):
        game, _ = replay(document(table_content(**{"Ann": {"ATSF": 6}} | parts)))
    money, choose = money_of(game.state), random.Random(1).choice
    for _ in range(200):
        if actions := game.legal_actions():
            game.apply(choose(actions))
    assert min(game.state.bank_trains.tolist()) >= 0
    assert money_of(game.state) == money


def money_of(state):
    return state.bank + sum(each.cash for each in (*state.players, *state.corporations))


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"players": ["Ann"]}, "players: 1870 takes 2 to 7 players, not 1"),
        ({"players": ["Ann", "Ann"]}, "players: two players are called 'Ann'"),
        ({"players": ["Ann", " "]}, "players: a name is text"),
        ({"phase": 2}, "players.Ann.cash: missing"),
        ({"rules": "house"}, "rules: unknown rule set"),
        ({"action": ["pass"]}, "action: unknown key; did you mean 'actions'?"),
        ({"actions": ["pass", 5]}, "action 2: expected words"),
        ({"actions": ["pass", "bid MKT 161"]}, "action 2: 'bid MKT 161': a bid is at least $5"),
    ],
)
def test_a_wrong_record_is_refused(changes, fault):
    assert faults_of(RECORD | changes)[0].startswith(fault)


def test_a_record_takes_actions_as_a_list_or_as_lines():
    expected = auction("bid GRSC 20", "pass").snapshot()
    assert load(RECORD | {"Moves": "bid GRSC 20  # Ann\n\n# Bo\npass"}).snapshot() == expected
    assert load(RECORD | {"actions": ["buy grsc", "pass", "?"]}, at=2).snapshot() == expected


def test_typed_actions_are_kept_in_their_plain_words_and_can_be_taken_back():
    content = TITLE.with_actions(document(RECORD), ["BUY grsc", "bid on cattle for $55"])
    assert content == RECORD | {"format_version": 2, "actions": ["bid GRSC 20", "bid SCC 55"]}
    with pytest.raises(IllegalAction, match=r"game\.json: action 4: 'payout': that cannot be"):
        TITLE.with_actions(document(content), ["pass", "payout"])
    assert game_record.without_last_action(document(content))["actions"] == ["bid GRSC 20"]
    with pytest.raises(InputError, match="no action to take back"):
        game_record.without_last_action(document(RECORD))


def over_train_limit():
    game = turn(step="trains", phase=3, bank_trains={"4": 0}, FW={"trains": [3, 3, 4]})
    return play(game, "buy train 5")


def connecting(*actions):
    game = turn("SLSF", "trains", phase=3, SLSF={"trains": [4]}, tiles=track(SLSF_LINE))
    return play(finish_turn(game), *actions)


def protecting(*actions):
    game = table(Ann={"ATSF": 2, "SP": 1}, Bo={"ATSF": 4}, Cy={"SP": 5})
    return play(game, "sell SP 1", "sell ATSF 2", *actions)


def closed_with_a_sale_pending():
    parts = {"Ann": {"cash": 0, "SP": 1}, "Bo": {"SP": 5}, "order": ["ATSF", "SP", "FW"]}
    game = turn(step="trains", tiles=track("B9 B11"), ATSF=at(7, 0) | {"cash": 100}, **parts)
    return play(game, "sell ATSF 1", "sell SP 1", "buy train 3")


@pytest.mark.parametrize("ending", [".json", ".toml"])
@pytest.mark.parametrize(
    "make",
    [
        lambda: auction(*["pass"] * 5),
        lambda: auction("bid MRBC 45", "bid MRBC 50", "bid SLSF 150", "bid GRSC"),
        lambda: auction("buy GRSC", "buy MRBC", "buy SCC", "buy GSC", "buy SLSF"),
        lambda: auction("buy MKT", **{"privates.MKT.price": 10, "privates.SLSF.removed": True}),
        lambda: play(table(Bo={"privates": ["SCC"]}), "buy SCC 7", "refuse", "buy SCC 8"),
        lambda: play(turn(step="trains", FW={"trains": [2]}), "buy 2 from FW 9"),
        lambda: play(turn("MP", MP={"privates": ["MRBC"], "operated": False}), "bridge C18=5/0"),
        protecting,
        lambda: protecting("pass", "protect"),
        over_train_limit,
        connecting,
        lambda: connecting("token on charter"),
        lambda: connecting("token on map", "run"),
        closed_with_a_sale_pending,
        lambda: load(kept("104")),
    ],
)
def test_a_state_saved_at_any_point_plays_on_identically(make, ending, tmp_path):
    game, path = make(), tmp_path / f"state{ending}"
    game.save(path)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", category=InputWarning)
        warnings.filterwarnings("ignore", ".*(copies of tile|no one lists)")
        twin = load_game(path)
    for _ in range(8):
        assert (twin.to_content(), twin.snapshot()) == (game.to_content(), game.snapshot())
        actions = game.legal_actions()
        assert twin.legal_actions() == actions
        if actions:
            twin.apply(game.apply(actions[0]))


def test_a_saved_state_leaves_out_what_follows_from_the_rest():
    content = load(kept("5"), at="OR 3.1").to_content()
    assert not {"bank", "bank_trains", "order", "set_length", "this_turn"} & set(content)
    content["players"][0]["cash"] += 100
    assert load(content).state.bank == load(kept("5"), at="OR 3.1").state.bank - 100


def test_the_examples_load_without_warnings():
    paths = sorted(EXAMPLES.glob("1870-[sg]*.toml"))
    assert len(paths) >= 2
    with warnings.catch_warnings():
        warnings.simplefilter("error", InputWarning)
        assert all(load_game(path).legal_actions() for path in paths)


def test_an_export_to_the_site_leaves_no_trace_of_a_refused_offer():
    download = kept("5")
    game = load(download, at="OR 2.1")
    while not (offers := [a for a in game.legal_actions() if "train" in a.words and a.prices]):
        game.apply(game.legal_actions()[-1])
    start = new_game("1870", list(game.players), ONLINE, game.setup.options)
    before = game_record.record_content(start, game.log)
    offer = next(o for o in offers if play(game.copy(), o).snapshot()["step"] == "offer")
    assert game_record.record_content(start, play(game, offer, "refuse").log) == before
    after = game_record.record_content(start, play(game, offer, "accept").log)
    assert [action["type"] for action in after["actions"][len(before["actions"]) :]] == [
        "buy_train"
    ]


def test_a_stalled_game_is_ended_by_hand_in_the_sites_format():
    start = new_game("1870", 2, ONLINE)
    game = play(start.copy(), *(f"bid {private}" for private in PRIVATES[:5]), "par SLSF 68")
    while not game.is_over:
        game.apply("bid MKT" if game.round == "auction" else "pass")
    content = game_record.record_content(start, game.log)
    assert (game.snapshot()["ending"], content["actions"][-1]["type"]) == ("stalled", "end_game")
    assert load(content).worths() == list(content["result"].values()) == game.worths()


def test_an_export_finds_the_routes_of_a_search_that_was_cut_short():
    download = kept("4")
    last_run = [action["id"] for action in download["actions"] if action["type"] == "run_routes"][
        -1
    ]
    start, work, revenues = load(download, before=last_run), Workspace(), set()
    for work.budget in (1, 30, 300, 3000, 0):
        runner = deciding_corporation(start.state)
        revenues.add(best_revenue(start.board, start.state.layout, work, runner, 0))
    assert len(revenues) > 1
    for revenue in revenues - {0}:
        content = game_record.record_content(start, [PlayedMove(Move(move.RUN, price=revenue))])
        assert ":" in content["actions"][0]
        assert load(content).runs[-1].run.revenue == revenue


def test_a_revenue_with_no_known_routes_is_kept_in_our_words_but_not_for_the_site():
    download = kept("5")
    first_run = next(action["id"] for action in download["actions"] if "routes" in action)
    game = load(download, before=first_run)
    assert game_record.record_content(game, [PlayedMove(Move(move.RUN, price=10))])["actions"] == [
        "run 10"
    ]
    start = new_game("1870", list(game.players), ONLINE, game.setup.options)
    with pytest.raises(InputError, match=r"needs routes, and none found earn \$10"):
        game_record.record_content(start, play(game, "run 10").log)
