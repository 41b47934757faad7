"""Downloads as people get them: undo, chat and standing orders, and all that can be wrong."""

import copy
import json
import warnings

import pytest

from analysis.game1870.review import review_runs
from sim.errors import InputError, InputWarning
from sim.game1870.components import SP, TILES
from sim.game1870.files import game_record
from sim.game1870.files.online.download import MAX_ACTIONS
from sim.game1870.files.online.replay import OnlineReplay
from sim.game1870.moves import IPO
from sim.game1870.rules.reasons import MORE_THAN_NEEDED
from sim.game1870.title import TITLE
from sim.loading import load_game, replay, steps
from tests.sim.game1870.references import kept
from tests.sim.game1870.setups import (
    ONLINE,
    acting,
    corporation,
    document,
    load,
    player,
    recording,
    refuses,
    track,
    turn,
)

GAME = kept("5")
FIRST, SECOND = (seat["id"] for seat in GAME["players"][:2])


def download(*actions, **changes):
    numbered = [action | {"id": number} for number, action in enumerate(actions, 1)]
    return GAME | {"actions": numbered} | changes


def cut(number):
    return copy.deepcopy(GAME | {"actions": GAME["actions"][:number]})


def first(kind, **fields):
    """The game up to its first such action, and that action."""
    for action in GAME["actions"]:
        if action["type"] == kind and fields.items() <= action.items():
            content = cut(action["id"])
            return content, content["actions"][-1]
    raise LookupError(kind)


def bid(seat, railway, price):
    return {"type": "bid", "entity": seat, "entity_type": "player"} | {
        "company": railway,
        "price": price,
    }


BUY, BUY_NEXT = bid(FIRST, "GRSC", 20), bid(SECOND, "MRBC", 40)
UNDO, REDO = {"type": "undo"}, {"type": "redo"}
CHAT = {"type": "message", "entity": SECOND, "entity_type": "player", "message": "\x1b[2J=1+1"}


@pytest.mark.parametrize(
    ("actions", "sold"),
    [
        ([BUY, BUY_NEXT, UNDO], 1),
        ([BUY, BUY_NEXT, CHAT, UNDO], 1),
        ([BUY, BUY_NEXT, UNDO, UNDO, REDO], 1),
        ([BUY, BUY_NEXT, UNDO, CHAT, REDO], 2),
        ([BUY, BUY_NEXT, UNDO | {"action_id": 1}], 1),
        ([BUY, BUY_NEXT, UNDO | {"action_id": 0}], 0),
        ([BUY, BUY_NEXT, UNDO | {"action_id": 0}, REDO], 2),
        ([bid(FIRST, "GRSC", 999), UNDO, BUY], 1),
        ([BUY, {"type": "program_share_pass", "entity": FIRST, "auto_actions": [BUY_NEXT]}], 2),
        ([BUY | {"auto_actions": [BUY_NEXT]}, UNDO], 0),
        ([BUY, BUY_NEXT, CHAT | {"type": "log"}, UNDO], 2),
        ([BUY | {"skip": True, "user": 7}], 1),
    ],
)
def test_the_actions_that_stand(actions, sold):
    players = load(download(*actions)).snapshot()["players"].values()
    assert sum(len(holder["privates"]) for holder in players) == sold


@pytest.mark.parametrize("written", [float, str])
def test_numbers_may_be_written_as_decimals_or_text(written):
    content = download(BUY, BUY_NEXT, UNDO | {"action_id": 1}, BUY_NEXT)
    rewritten = json.loads(json.dumps(content), parse_int=written)
    assert load(rewritten, at=4).snapshot() == load(content).snapshot()


def test_a_new_action_forgets_what_could_be_redone():
    with pytest.raises(InputError, match="action 4: there is nothing to redo"):
        load(download(BUY, UNDO, BUY, REDO))


def test_players_without_ids_go_by_name_and_equal_names_are_told_apart():
    players = [{"name": "Ann"}, {"name": "Bo"}, {"name": "Bo", "id": 7}]
    game = load(download(bid("Ann", "GRSC", 20), players=players))
    assert list(game.players) == ["Ann", "Bo", "Bo (seat 3)"]
    assert player(game, "Ann")["privates"] == ["GRSC"]


@pytest.mark.parametrize("ending", [".json", ".toml"])
def test_any_name_survives_a_save(tmp_path, ending):
    names = ['"; [x]\n', "ﬁ 😀", "pool", "\x1b[31m" + "n" * 500]
    players = [seat | {"name": name} for seat, name in zip(GAME["players"], names, strict=True)]
    game = load(cut(300) | {"players": players})
    assert "\n" not in load(download(players=players)).prompt()
    game.save(tmp_path / f"state{ending}")
    assert load_game(tmp_path / f"state{ending}").snapshot() == game.snapshot()


def test_end_game_ends_it_and_the_stated_result_is_not_trusted():
    content = download(BUY, {"type": "end_game", "entity": FIRST}, result={str(FIRST): 9999})
    game, [cause] = load(content), causes(content)
    assert cause.startswith("result: ")
    assert cause.endswith("Player 1 has $525, not $9,999")
    assert (game.is_over, game.worths()) == (True, [525] * 4)
    for result in ({"Player 1": 525, str(SECOND): "525"}, {"nobody": 1, str(FIRST): "junk"}, [1]):
        assert causes(content | {"result": result}) == []


def test_an_unknown_option_and_a_pin_only_warn():
    content = download(BUY, settings={"optional_rules": ["turbo", "diesels"], "pin": "abc"})
    unknown, pin = causes(content)
    assert unknown.startswith("settings.optional_rules: unknown option 'turbo'; it is ignored")
    assert pin.startswith("settings.pin: the game was played on an older version")
    assert recording(content).game.setup.options == ("diesels",)


@pytest.mark.parametrize(
    ("ids", "numbers", "warning"),
    [
        ([1, 2, 2, 4, 5], [1, 2, 2], "action 2: this id is given twice"),
        ([7, 3, 9, 1, 2], [1, 2, 3], "actions: their ids are not whole numbers that rise"),
        ([1, "x", 3, 4, 5], [1, 2, 3], "actions: their ids are not whole numbers that rise"),
    ],
)
def test_actions_are_played_as_listed_whatever_their_ids(ids, numbers, warning):
    third = GAME["players"][2]["id"]
    actions = [BUY, CHAT, BUY_NEXT, bid(third, "SCC", 50), UNDO]
    content = GAME | {"actions": [each | {"id": n} for each, n in zip(actions, ids, strict=True)]}
    assert recording(content).numbers == numbers
    assert load(content).snapshot() == load(download(BUY, BUY_NEXT)).snapshot()
    [cause] = causes(content)
    assert cause.startswith(warning)
    content["actions"][-1]["action_id"] = ids[0]
    assert load(content).snapshot() == load(download(BUY)).snapshot()


@pytest.mark.parametrize("mark", [{"mode": "hotseat"}, {"id": "hs_abcdefgh_1"}])
@pytest.mark.parametrize("name", ["from-2021", "two-players"])
def test_an_old_game_plays_the_same_after_hotseat(shared, name, mark):
    content = json.loads((shared / "1870" / "real" / f"{name}.json").read_text(encoding="utf-8"))
    cloned = content | mark | {"created_at": "2026-01-01"}
    assert load(cloned).snapshot() == load(content).snapshot()
    assert "before October 2023" in causes(cloned)[0]
    assert causes(cloned) == causes(content)


def test_an_illegal_action_is_named_and_spoils_nothing_before_it():
    content, action = first("lay_tile")
    content["actions"] += GAME["actions"][action["id"] :]
    action["hex"] = "L9"
    with pytest.raises(InputError, match=rf"^game.json: action {action['id']}: towns go on towns"):
        load(content)
    expected = load(GAME, before=action["id"]).snapshot()
    assert load(content, at=action["id"] - 1).snapshot() == expected
    assert load(content, before=action["id"]).snapshot() == expected


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        ("bid", {"entity": SECOND}, "acts out of turn"),
        ("bid", {"entity": 999}, "'999' is no player"),
        ("bid", {"price": "twenty"}, "price is wrong"),
        ("bid", {"price": 20.5}, "price is wrong"),
        ("lay_tile", {"entity_type": "Corporation "}, "entity_type.*did you mean 'corporation'"),
        ("lay_tile", {"entity": "PRR"}, "'PRR' is no corporation"),
        ("bid", {"price": 10**30}, "price is wrong"),
        ("bid", {"type": "take_loan"}, "no action of the type 'take_loan'"),
        ("bid", {"auto_actions": 5}, "auto_actions is no list"),
        ("bid", {"auto_actions": [{"type": 5}]}, "auto_actions has no type"),
        ("par", {"share_price": "69,1,1"}, "a par is one of"),
        ("buy_shares", {"shares": ["MKT_9"]}, "numbered 0 to 8"),
        ("buy_shares", {"shares": []}, "one corporation"),
        ("sell_shares", {"shares": ["IC_8"], "percent": 10}, "does not hold"),
        ("lay_tile", {"rotation": 6}, "a rotation is 0 to 5"),
        ("lay_tile", {"entity": "IC"}, "acts out of turn"),
        ("place_token", {"city": "63-4-0"}, "not on the map"),
        ("buy_train", {"price": 1}, "face value"),
        ("buy_train", {"train": "2-7"}, "no such train"),
        ("run_routes", {"routes": [{"train": "12-0", "connections": []}]}, "no train 12-0"),
    ],
)
def test_a_wrong_field_is_named(kind, changes, cause):
    content, action = first(kind)
    action |= changes
    with pytest.raises(InputError, match=f"action {action['id']}: .*{cause}"):
        load(content)


def test_an_onlookers_chat_is_no_players_action():
    chat = {"type": "message", "entity": 999, "entity_type": "player", "message": "hello"}
    played = recording(download(chat)).logged(0)
    assert (played.decision, played.events[0].text) == (None, "Someone writes in the chat.")


def causes(content):
    played = recording(content)
    list(steps(played))
    return [str(warning).removeprefix("game.json: ") for warning in played.warnings]


def test_a_route_is_checked_and_pays_what_the_record_says():
    content, action = first("run_routes")
    honest = load(content).runs[-1].run
    assert causes(content) == []
    action["routes"][0]["revenue"] = honest.routes[0].revenue + 500
    assert causes(content) == [
        f"action {action['id']}: the record pays {action['entity']} ${honest.revenue + 500} for "
        f"routes that are worth ${honest.revenue} by today's rules; following the record"
    ]
    game = load(content)
    cash = corporation(game, action["entity"])["cash"]
    game.apply("withhold")
    assert corporation(game, action["entity"])["cash"] == cash + honest.revenue + 500
    [reviewed] = review_runs(game).runs
    assert (reviewed.played.revenue, reviewed.priced) == (honest.revenue + 500, honest.revenue)
    assert reviewed.missed == reviewed.best.revenue - honest.revenue
    action["routes"][0]["revenue"] = "a lot"
    assert load(content).runs[-1].run == honest
    action["routes"][0]["connections"] = [["A2", "A4", "A6"]]
    with pytest.raises(InputError, match=f"action {action['id']}: the 2-train's route"):
        load(content)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"title": "1830"}, "title: unknown game '1830'"),
        ({"players": GAME["players"][:1]}, "players: expected 2 to 7"),
        ({"players": [{"id": 1}, {"id": 2}]}, "player 1: has no name"),
        ({"settings": {"optional_rules": "diesels"}}, "optional_rules: expected a list"),
        ({"status": "archived", "actions": []}, "status: the site has .* deleted its moves"),
        ({"status": "archived", "actions": None}, "status: the site has .* deleted its moves"),
        ({"actions": {}}, "actions: expected a list"),
        ({"actions": [{}] * (MAX_ACTIONS + 1)}, "more than 50,000"),
    ],
)
def test_a_wrong_download_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        load(cut(5) | changes)


def test_a_cut_off_file_says_so(tmp_path):
    path = tmp_path / "game.json"
    path.write_text(json.dumps(GAME)[:20_000])
    with pytest.raises(InputError, match=r"game\.json: .*cut off.* # in the chat: .*Copy button"):
        load_game(path)


def test_a_download_waits_at_a_check_that_it_has_not_recorded_yet():
    content = cut(next(action["id"] for action in GAME["actions"] if "auto_actions" in action))
    del content["actions"][-1]["auto_actions"]
    game = load(content)
    twin = load(game.to_content())
    assert game.awaits_check
    assert (twin.snapshot(), twin.legal_actions()) == (game.snapshot(), game.legal_actions())
    assert acting(game.settled())[1] == "track"


def test_only_an_older_download_may_lay_more_5s_and_6s_than_the_box_holds():
    content, action = first("lay_tile")
    tile = TILES.index(action["tile"].split("-")[0])
    assert TILES[tile] in ("5", "6")

    def with_none_left(created, **mark):
        played = recording(content | {"created_at": created} | mark)
        played.game.state.supply[tile] = 0
        list(steps(played))
        return played

    played = with_none_left(1_600_000_000)
    assert played.game.state.supply[tile] == -1
    assert "before October 2023" in played.warnings[0].cause
    assert with_none_left("2025-01-01", mode="hotseat").warnings == played.warnings
    with pytest.raises(InputError, match="no copy of that tile is left"):
        with_none_left("2025-01-01")


def test_a_connection_that_an_older_download_announced_in_vain_earns_nothing(shared):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        game = load_game(shared / "1870" / "real" / "two-players.json", at=227)
    for each in (load(game.to_content()), game):
        cash = corporation(each, "MP")["cash"]
        assert [each.apply("run"), each.apply("withhold")] == ["run 0", "withhold"]
        assert corporation(each, "MP")["cash"] == cash


def test_a_download_may_sell_a_lone_presidents_certificate_whole_for_a_train():
    holdings = {"Ann": {"cash": 0, "SP": 2}, "Bo": {"SP": 2}, "SP": {"president": "Ann"}}
    game = turn(step="trains", rules=ONLINE, tiles=track("B9 B11"), ATSF={"cash": 170}, **holdings)
    refuses(game, "sell SP 2", MORE_THAN_NEEDED)
    sale = {"type": "sell_shares", "entity": FIRST, "shares": ["SP_0"], "percent": 20}
    played = OnlineReplay(document(download(sale)))
    played.game = game
    played.ids.certificates[SP] |= {IPO: [3, 4, 5, 6, 7, 8], 0: [0], 1: [1, 2]}
    assert played.play(0) == "sell SP 2"


def test_typed_actions_follow_a_download_and_leave_it_intact():
    content = download(BUY, BUY_NEXT, UNDO)
    typed = TITLE.with_actions(document(content), ["BUY bridge"])
    assert typed == content | {"typed_actions": ["bid MRBC 40"]}
    game, number = replay(document(typed))
    assert (number, player(game, game.players[1])["privates"]) == (4, ["MRBC"])
    assert game_record.without_last_action(document(typed)) == content
    with pytest.raises(InputError, match="a download's own actions stay"):
        game_record.without_last_action(document(content))
