"""Stepping through games and playing them, through the page's own commands."""

import gzip
import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from analysis.chicago_express.run import company_routes
from analysis.games.review import review_game
from cli import main
from sim.files.documents import read_document
from sim.loading import load_game
from sim.title import find_title
from tests.analysis.board.served import Refused, button, buttons, words

DOWNLOAD = Path(__file__).parents[1] / "games" / "download.json.gz"
TITLES = ["1870", "chicago-express"]


def headline(screen):
    return next(block["text"] for block in screen["page"]["headline"] if "text" in block)


def start(board, title):
    return board.do("new game", title=title, text="Ann, Bo, Cy")


def moves(screen):
    offered = buttons(screen["page"]["tabs"]["Move"])
    return [each for each in offered if each.get("command", {}).get("actions")]


def printed_log(path):
    printed = CliRunner().invoke(main, ["history", str(path), "--log", "--json"]).stdout
    events = map(json.loads, printed.splitlines())
    return [event["text"] + " (automatic)" * event["automatic"] for event in events]


@pytest.mark.parametrize("file", ["game.json", "chicago-express-game.json"])
def test_stepping_shows_the_state_that_show_gives(serve, file):
    board = serve(file)
    before = board.path.read_bytes()
    assert headline(board.screen()) == load_game(board.path).prompt()
    assert headline(board.press("Start")) == load_game(board.path, 0).prompt()
    assert headline(board.press("Next action")) == load_game(board.path, 1).prompt()
    for _ in range(3):
        screen = board.press("Next round")
    game = load_game(board.path, screen["page"]["title"].split(", ")[1])
    shown = [block["rows"] for block in screen["page"]["tabs"]["State"] if "rows" in block]
    assert shown == [[list(map(str, row)) for row in table.rows] for table in game.tables()]
    assert board.press("Previous round")["page"]["title"] != screen["page"]["title"]
    assert board.path.read_bytes() == before


def test_a_played_run_stands_beside_the_best(serve):
    board, content = serve(), read_document(DOWNLOAD).content
    del content["actions"][-1]["routes"][1]  # which leaves a train idle
    screen = board.upload("careless.json", json.dumps(content))
    [review] = review_game(board.path)
    short = [each for each in buttons(screen) if each.get("note", "").startswith("the best was")]
    assert [each["command"]["number"] for each in short] == [r.action for r in review.missed_runs]
    miss = review.missed_runs[0]
    screen = board.do("go", number=miss.action)
    assert button(screen, f"Played: ${miss.played.revenue}")["overlay"] == screen["page"]["overlay"]
    assert button(screen, f"Best: ${miss.best.revenue}")["note"] == f"${miss.missed} more"
    page = screen["page"]
    assert page["overlays"]["played"]["routes"] not in ("", page["map"]["pieces"]["routes"])


def test_a_download_has_the_printed_log_and_its_connection_runs_are_marked(serve):
    board = serve("game.json")
    assert board.log() == printed_log(board.path)
    connections = [run.action for run in load_game(board.path).runs if run.connection]
    [listed] = [each for each in board.screen()["page"]["tabs"]["Runs"] if "options" in each]
    marked = [each for each in listed["options"] if "connection run" in each["label"]]
    assert [each["command"]["number"] for each in marked] == connections != []


def test_the_latest_events_end_with_the_dividend_and_a_train_is_named_as_one(serve):
    board = serve("game.json")
    board.do("go", number=230)
    board.press("Branch off")
    board.press("Run")
    latest = board.press("Payout")["page"]["tabs"]["Move"][0]["text"]
    assert latest.splitlines()[-2].startswith("SLSF pays out $230, $23 a share: ")
    assert "skips" in board.log()[-1]
    board.do("open", name="")
    board.do("go", number=236)
    board.press("Branch off")
    assert button(board.press("Buy 4-train"), "Discard 3-train from FW")


@pytest.mark.parametrize("rules", ["errata", "printed"])
def test_a_new_table_game_asks_for_the_rule_at_the_ledge(serve, rules):
    board = serve()
    assert "ledge" in button(board.screen(), f"Start 1870, {rules}")["note"]
    board.press(f"Start 1870, {rules}", text="Ann, Bo")
    assert load_game(board.path).setup.rules == rules


def test_a_download_is_never_changed_and_a_branch_is_a_new_file(serve, tmp_path):
    path = tmp_path / "download.json"
    path.write_bytes(data := gzip.decompress(DOWNLOAD.read_bytes()))
    board = serve(path)
    for command in ({"do": "play", "actions": ["pass"]}, {"do": "undo"}):
        with pytest.raises(Refused, match="Branch off"):
            board.send(command)
    board.do("go", number=100)
    screen = board.press("Branch off")
    assert screen["page"]["saving"] == "Saved in download-from-100.toml"
    expected = load_game(path, 100)
    expected.apply(moves(screen)[0]["command"]["actions"][0])
    board.send(moves(screen)[0]["command"])
    assert load_game(board.path).snapshot() == expected.snapshot()
    assert path.read_bytes() == data


@pytest.mark.parametrize("title", TITLES)
def test_every_legal_move_is_a_button_or_a_tap_and_is_saved(serve, title):
    board, chance = serve(), random.Random(3)
    screen = start(board, title)
    game = load_game(board.path)
    for _ in range(90):
        legal = {action.words for action in game.legal_actions()}
        offered = moves(screen)
        for hex_id in [each["hex"] for each in buttons(screen) if "hex" in each]:
            offered += buttons(board.menu(hex_id))
        named = {each["command"]["actions"][0] for each in offered}
        spelled = {
            a.words: a.words if a.prices and a.prices[0] < a.prices[1] else str(a)
            for a in game.legal_actions()
        }
        assert (
            {spelled[w] for w in legal if not w.startswith("expand")}
            <= named
            <= set(spelled.values())
        )
        chosen = chance.choice(offered)
        price = {"price": chosen["prices"][0]} if "prices" in chosen else {}
        said = chosen["command"]["actions"][0]
        game.apply(f"{said} {price['price']}" if price else said)
        board.send(chosen["command"] | price, screen)
        screen = board.screen()
        assert headline(screen) == game.prompt()
        if game.is_over:
            break
    assert load_game(board.path).snapshot() == game.snapshot()
    assert board.log() == printed_log(board.path) == serve(board.path).log()


def test_tapped_hexes_make_one_expansion(serve):
    board = serve("chicago-express-state.toml")
    game = load_game(board.path)
    wanted = next(str(a) for a in game.legal_actions() if len(a.words.split()) == 5)
    menu = {}
    for hex_id in wanted.split()[2:]:
        menu = board.menu(hex_id, menu.get("memo"))
    board.press(f"E{wanted[1:]}", menu)
    game.apply(wanted)
    assert load_game(board.path).snapshot() == game.snapshot()


@pytest.mark.parametrize("title", TITLES)
def test_a_move_meant_for_an_earlier_moment_is_refused(serve, title):
    board = serve()
    screen = start(board, title)
    board.send(command := button(screen, "Pass")["command"], screen)
    with pytest.raises(Refused, match="moved on"):
        board.send(command, screen)
    assert load_game(board.path).acting == 1


@pytest.mark.parametrize("title", TITLES)
def test_bots_play_until_a_person_must_act_and_undo_takes_their_moves_back(serve, title):
    board = serve()
    first = board.do("practise", title=title)
    assert f"the {find_title(title).styles[0]} bot" in [
        each["label"] for each in buttons(first["page"]["tabs"]["Seats"]) if each.get("pressed")
    ]
    board.press("Pass")
    assert load_game(board.path).acting == 0
    assert any(line.startswith("Bot ") for line in board.log())
    after = board.path.read_bytes()
    assert headline(board.do("undo")) == headline(first)
    board.do("redo")
    assert board.path.read_bytes() == after
    board.stop()
    again = serve()
    assert again.screen()["page"]["tabs"]["Seats"][:4] == first["page"]["tabs"]["Seats"]
    again.do("undo")
    assert load_game(again.path).snapshot() == load_game(again.path, 0).snapshot()


def test_bots_alone_play_to_the_end(serve):
    board = serve()
    start(board, "chicago-express")
    for seat in range(3):
        board.do("seat", seat=seat, bot=find_title("chicago-express").styles[0])
    assert load_game(board.path).is_over


def test_the_page_cannot_name_a_users_bot(serve, tmp_path):
    bot, board = tmp_path / "bot.py", serve()
    bot.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    start(board, "chicago-express")
    for name in (str(bot), "model.npz"):
        with pytest.raises(Refused, match="unknown bot"):
            board.do("seat", seat=0, bot=name)
    assert not (tmp_path / "ran").exists()


def test_a_branch_of_a_record_keeps_its_actions_so_far(serve):
    board = serve("chicago-express-game.json")
    original = board.path
    board.do("go", number=12)
    board.press("Branch off")
    for number in (5, 12):
        assert load_game(board.path, number).snapshot() == load_game(original, number).snapshot()
    assert load_game(board.path).snapshot() == load_game(original, 12).snapshot()


def test_a_record_with_an_illegal_action_opens_up_to_it(serve, tmp_path):
    path = tmp_path / "typo.json"
    path.write_text('{"game": "1870", "players": ["A", "B"], "actions": ["pass", "payout"]}')
    board = serve(path)
    assert "The record ends early" in words(board.screen())
    assert moves(board.screen()) == []
    assert moves(board.do("undo"))


def test_a_game_shows_threats_and_tries_what_ifs_without_saving(serve):
    board = serve("game.json")
    before = board.path.read_bytes()
    for _ in range(8):
        screen = board.press("Start") if not _ else board.press("Next round")
    assert "It rusts" in words(screen["page"]["tabs"]["Threats"])
    board.press("What if")
    board.do("tile", hex="F9", tile="58/1")
    assert board.press("Drop")["page"]["title"] == screen["page"]["title"]
    board.press("What if")
    assert board.press("Keep")["page"]["saving"] == "Read only: game.json"
    assert len(list(board.path.parent.glob("saves/what-if-*"))) == 1
    assert board.path.read_bytes() == before


def test_a_build_is_played_in_its_turn_and_otherwise_only_tried(serve):
    board = serve("game.json")
    board.do("go", number=load_game(board.path, "OR 4.1").action_number)
    board.press("Branch off")
    before, screen = load_game(board.path), board.press("Best build")
    first = button(screen, "Play build 1")["command"]
    board.send(first, screen)
    for action in first["words"].split(", "):
        before.apply(action)
    assert load_game(board.path).snapshot() == before.snapshot()
    saved = board.path.read_bytes()
    board.press("Previous action")
    board.press("Best build")
    assert "What if: +$" in words(board.press("Try build 1"))
    assert board.path.read_bytes() == saved


def test_chicago_express_shows_the_chosen_companys_routes(serve):
    board = serve("chicago-express-state.toml")
    game, maps = load_game(board.path), set()
    for company, name in enumerate(("PRR", "B&O")):
        screen = board.press(f"Choose {name}")
        assert " ".join(company_routes(game, company).expansion.hexes) in words(
            screen["page"]["tabs"]["Routes"]
        )
        maps.add(screen["page"]["map"]["pieces"]["board"])
    assert len(maps) == 2
