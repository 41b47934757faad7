import copy
import json
import random
import re
import tomllib
import warnings
from pathlib import Path

import pytest

from sim.errors import InputError, InputWarning
from sim.files.documents import Document
from sim.loading import load_game
from sim.title import make_setup
from sim.trials import Trial
from tests.sim.chicago_express.setups import (
    OPENING,
    PRR_TO_D2,
    TITLE,
    final,
    opened,
    played,
    position,
    random_play,
    state_content,
)

EXAMPLES = Path(__file__).parents[4] / "examples"
SETUP = make_setup(TITLE, 4)


def record(*moves):
    return {"game": "chicago-express", "players": ["Ann", "Bo", "Cy"], "moves": list(moves)}


def with_actions(content, *actions):
    return TITLE.with_actions(Document("game.json", content), actions)


def undone(content):
    return TITLE.without_last_action(Document("game.json", content))


def faults(content):
    with pytest.raises(InputError) as error:
        final(content)
    return error.value.faults


def test_an_illegal_move_is_refused_with_its_number():
    (fault,) = faults(record(*OPENING, "expand NYC R3"))
    assert fault == (
        "game.json: move 5 ('expand NYC R3'): Ann holds no NYC share, so cannot expand it"
    )


def test_a_record_keeps_bids_only_until_the_auction_ends():
    content = with_actions(record(*OPENING), "auction nyc", "bid 4")
    assert content["moves"][4:] == ["auction NYC", "bid 4"]
    content = with_actions(content, "bid 6", "pass", "pass")
    assert content["moves"][4:] == ["auction NYC 6 Bo"]


def test_undo_goes_back_one_bid_unless_the_outcome_was_edited():
    content = with_actions(record(), "bid 8", "pass", "pass")
    assert undone(content) == record("bid 8", "pass")
    assert undone(content | {"moves": ["auction PRR 9 Bo"]}) == record()


@pytest.mark.parametrize("ending", [".json", ".toml"])
def test_a_game_saved_during_an_auction_plays_on_identically(tmp_path, ending):
    path, twin, saved = tmp_path / f"game{ending}", None, 0
    for game, words in random_play(seed=3):
        if twin:
            twin.apply(words)
            assert (twin.snapshot(), twin.acting) == (game.snapshot(), game.acting)
        if "auction" in game.snapshot():
            game.save(path)
            twin, saved = load_game(path), saved + 1
    assert saved > 20


def test_a_typed_state_equals_the_game_that_led_to_it():
    game = played(*OPENING, "expand PRR Q5 P4 O4", "develop O4")
    typed = {
        "Game": "Chicago Express",
        "round": "Round 1",
        "turn": "cy",
        "dials": {"Expand": "1", "develop": 1.0},
        "developed": "o4",
        "players": [
            {"name": "Ann", "cash": "$30", "shares": "prr"},
            {"name": "Bo", "money": 20, "shares": ["BO", "nyc"]},
            {"name": "Cy", "cash": 30, "shares": {"CO": 1}},
        ],
        "companies": {"prr": {"treasury": 6, "track": "O4, P4, Q5"}}
        | {name: {"cash": 10} for name in ("BO", "CO", "NYC")},
    }
    assert opened(typed).game.state == game.state


def test_seats_keep_their_order_when_a_program_sorts_the_keys():
    content = position({"Al": {}}).to_content()
    assert opened(json.loads(json.dumps(content, sort_keys=True))).game.players[-1] == "Al"


def test_moves_may_be_numbered_lines_of_one_text():
    content = record() | {"moves": "1. auction PRR 9 Bo\n\n# a note\n2) bid 6\n"}
    assert final(content).state == played("auction PRR 9 Bo", "bid 6").state


def test_all_faults_of_a_state_are_reported_at_once():
    content = state_content(
        {"Ann": {"PRR": 2}, "Cy": {"PRR": 2, "C&O": 1, "Erie": 1}},
        {"PRR": "Q5 P4 Z9 K4", "NYC": "R4 R5"},
        {"Bo": -3},
        dials={"auction": 4},
        developed=["L4"],
        turn="Di",
    )
    hex_indexes = [fault.split(": ")[1] for fault in faults(content)]
    assert hex_indexes == [
        "dials.auction",
        "players.Bo.cash",
        "players.Cy.shares.Erie",
        "companies.PRR.hexes",
        "players",
        "companies.PRR.hexes",
        "companies.NYC.hexes",
        "developed",
        "turn",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (record() | {"players": ["Ann"]}, "takes 2 to 6 players, not 1"),
        (record() | {"players": ["Ann", "Ann"]}, "two players are called"),
        (record() | {"players": ["Ann", "n" * 301]}, "1 to 300 characters"),
        (record() | {"round": 3}, "makes this a state"),
        (record() | {"mvoes": []}, "did you mean 'moves'"),
        (record() | {"settings": {"hexes": {"E0": {"cost": 99}}}}, "hexes.E0.cost: must lie"),
        (record(*["pass"] * 5001), "5000 is the limit"),
        (state_content(round=9), "1 to 8"),
        (state_content(round=3, detroit=4), "Detroit stands at 3"),
        (state_content(round="end"), "none of the four endings"),
        (state_content(round="opening"), "one share each"),
        (state_content(dials={"auction": 3, "expand": 5}), "two red dials"),
        (state_content(track={"Wabash": "C3"}), "before Chicago"),
        (state_content(track={"PRR": "R4 Q4", "NYC": "R3 Q4"}), "Q4 is taken"),
        (state_content(track={"PRR": f"{PRR_TO_D2} D1 D0 C0 C1 C2 C3"}), "has 20 locomotives"),
        (state_content(track={"PRR": PRR_TO_D2}, pittsburgh=5), "one of [4, 6, 8]"),
        (state_content(track={"PRR": PRR_TO_D2}, developed=["K4"]), "set `pittsburgh`"),
        (state_content(companies={"PRR": {"unsold": 1}}), "leave 2, not 1"),
        (state_content(auction={"company": "PRR"}), "has moved this dial"),
        (state_content(auction={"company": "PRR", "bid": 5}), "both `bid` and `leader`"),
        (state_content(auction={"company": "PRR", "bid": 41, "leader": "Bo"}), "4 to 40"),
        (state_content(auction={"company": "PRR", "passed": ["Ann"]}), "`bidder` must"),
    ],
)
def test_an_impossible_file_is_refused(content, cause):
    assert any(cause in fault for fault in faults(content))


def test_an_income_that_the_track_does_not_give_is_used_with_a_warning():
    recording = opened(state_content(companies={"PRR": {"income": 9}}))
    assert [warning.cause for warning in recording.warnings] == [
        "its hexes and their houses give 7; using 9"
    ]
    assert recording.game.figures()["income"]["PRR"] == 9


@pytest.mark.filterwarnings("error")
def test_the_examples_load():
    assert load_game(EXAMPLES / "chicago-express-game.json").is_over
    assert load_game(EXAMPLES / "chicago-express-state.toml").round == "round 2"
    assert len(TITLE.plans(SETUP, Document("plans.toml", example_plans()))) == 4


def example_plans():
    return tomllib.loads((EXAMPLES / "chicago-express-plans.toml").read_text())


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"bids": {"Wabash": 5}}, "plan 1.bids.Wabash: the Wabash has no opening auction"),
        ({"bids": {"PRR": 5}}, "plan 1.bids.PRR: the minimum bid is $7"),
        ({"moves": ["develop", "auction PRR 9 Ann"]}, "plan 1, move 2: a plan's move starts"),
        ({"moves": ["expand PRR Z1"]}, "plan 1, move 1: there is no hex Z1"),
    ],
)
def test_a_bad_plan_is_refused(plan, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        TITLE.plans(SETUP, Document("plans.toml", {"plans": [plan]}))


ODD_VALUES = [
    *(None, True, -1, 0, 1, 3, 8, 2**63, 10**30, 1.5, float("nan"), float("inf")),
    *("", " ", "A2", "Wabash", "Ann", "end", "opening", "bid 9", "pass", "\0", "٣", "x" * 999),
    *([], {}, [[]], [None], ["Ann", "Bo"], {"PRR": 1}, {"name": []}, {"": {"": {"": {}}}}),
]


def mutated(content, chance):
    """A copy in which one value, at any depth, is dropped, replaced or has a word changed."""
    content = copy.deepcopy(content)
    parents = [content]
    for parent in parents:
        children = parent.values() if isinstance(parent, dict) else parent
        parents += [child for child in children if isinstance(child, dict | list) and child]
    parent = chance.choice(parents)
    key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
    odd, kind = copy.deepcopy(chance.choice(ODD_VALUES)), chance.randrange(4)
    if kind == 0:
        del parent[key]
    elif kind == 1 and isinstance(parent[key], str) and (words := parent[key].split()):
        words[chance.randrange(len(words))] = str(odd)
        parent[key] = " ".join(words)
    else:
        parent[key] = odd
    return content


def seeds():
    bidding = position(track={"PRR": PRR_TO_D2}, developed=["O4"], settings={"houses": 9})
    for move in ("expand PRR C3 B2 A2", "pass", "bid 2"):
        bidding.apply(move)
    moves = (*OPENING, "expand PRR Q5 P4", "auction NYC", "bid 4", "pass", "pass")
    return [
        bidding.to_content(),
        played("bid 8", "pass").to_content(),
        tomllib.loads(TITLE.template(None)),
        with_actions(record(), *moves),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_mutated_file_is_refused_or_plays_to_its_end(seed):
    chance, original, outcomes = random.Random(seed), seeds()[seed], set()
    for _ in range(400):
        content = mutated(mutated(original, chance), chance)
        try:
            with warnings.catch_warnings(action="ignore", category=InputWarning):
                game = final(content)
                if content.get("moves"):
                    undone(content)
        except InputError as error:
            outcomes.add(error.faults[0].split(":")[0])
            continue
        outcomes.add("played")
        assert game.prompt()
        trial = Trial(1, 1, ("random", "greedy", *["standard"] * 4)[: len(game.players)])
        assert len(TITLE.simulator(game.setup, 1, game).play([trial])["games"]["end"]) == 1
    assert outcomes == {"game.json", "played"}


@pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
def test_a_mutated_plan_file_is_refused_or_played():
    chance, simulator, outcomes = random.Random(0), TITLE.simulator(SETUP, 1), set()
    for _ in range(400):
        try:
            plans = TITLE.plans(SETUP, Document("plans.toml", mutated(example_plans(), chance)))
        except InputError as error:
            outcomes.add(error.faults[0].split(":")[0])
            continue
        outcomes.add("played")
        simulator.play([Trial(1, 1, ("standard",) * 4, plan=plan) for plan in plans])
    assert outcomes == {"plans.toml", "played"}
