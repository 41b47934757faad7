"""Small games set up for one rule each, through the same reader as a state typed from the table."""

import itertools
import json
import warnings
from collections import defaultdict

import pytest

from sim.errors import IllegalAction, InputWarning
from sim.files.documents import Document
from sim.game import Setup
from sim.game1870.components import COLUMNS, CORPORATIONS, HEXES, PLAIN, TILES
from sim.game1870.files import game_record
from sim.game1870.rules.operating.tiles import placement_refusal
from sim.game1870.rules.reasons import SENTENCES
from sim.game1870.variants import make_board
from sim.loading import new_game, replay

ONLINE = "18xx.games"
NAMES = ["Ann", "Bo", "Cy", "Di"]
BOARD = make_board(Setup("1870", 4, "printed"))
CHARTERS = {
    "corporations.ATSF.home": "N1",
    "corporations.ATSF.destination": "B9",
    "corporations.SP.home": "F5",
    "corporations.SP.destination": "J3",
    "corporations.MP.home": "D5",
    "corporations.MP.float": 20,
    "corporations.MKT.float": 30,
    "corporations.MKT.stations": 6,
    "corporations.SLSF.float": 40,
    "corporations.SLSF.stations": 1,
    "corporations.FW.destination": "J5",
}


def variant(power):
    """Settings of every kind at once, with a new private that has this power."""
    return {
        "certificates.limit": 13,
        "hexes.A2.first_value": 45,
        "hexes.B11.cost": 10,
        "privates.closes_with": "6",
        "privates.resale_high": 150,
        "privates.GRSC.share": "SLSF",
        "privates.GSC.closes_with": "never",
        "privates.MKT.presidency": True,
        "privates.NEW.power": power,
        "privates.NEW.price": 60,
        "privates.NEW.revenue": 12,
        "privates.NEW.share": "MP",
        "tiles.57.count": 2,
        "trains.2.rusts_with": "5",
    }


def document(content, name="game.json"):
    return Document(name, json.loads(json.dumps(content)))


def load(content, **point):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        return replay(document(content), **point)[0]


def table_content(**parts):
    """Players and corporations go by name. A player's upper-case keys are his shares.

    Everyone has $500, and a corporation that has floated has operated, unless the test says not.
    """
    players, corporations = {}, {}
    for name in NAMES:
        given = parts.pop(name, {})
        shares = {key: value for key, value in given.items() if key in CORPORATIONS}
        others = {key: value for key, value in given.items() if key not in shares}
        players[name] = {"cash": 500, "shares": shares} | others
    for name in CORPORATIONS:
        held = sum(player["shares"].get(name, 0) for player in players.values())
        given = parts.pop(name, {})
        if given.get("closed") or not (held > 1 or given):
            corporations |= {name: given} if given else {}
            continue
        sold = held + given.get("pool", 0) + given.get("treasury", 0)
        usual = {"price": 100, "par": 100}
        usual |= {"cash": 500, "operated": True} if sold >= 6 or name == "SLSF" else {}
        corporations[name] = usual | given
    usual = {"game": "1870", "phase": 2, "round": "OR 3.1" if "operating" in parts else "SR 3"}
    return usual | {"players": players, "corporations": corporations} | parts


def table(**parts):
    return load(table_content(**parts))


def turn(corporation="ATSF", step="track", **parts):
    """Ann's corporation in its turn, with one of Di's still to come after it."""
    parts["Ann"] = {corporation: 6} | parts.get("Ann", {})
    parts["Di"] = {"FW": 6} | parts.get("Di", {})
    parts["FW"] = {"price": 55, "row": 2} | parts.get("FW", {})
    return table(operating=corporation, step=step, **parts)


def auction(*actions, **settings):
    return play(new_game("1870", NAMES, settings=settings), *actions)


def at(row, column):
    """A marker on this cell."""
    return {"price": BOARD.price[row * COLUMNS + column], "row": row}


def track(*lines, green=()):
    """The plainest tiles that carry these lines, each written as "B9 B11 C12"."""
    pieces = defaultdict(list)
    for line in lines:
        hex_indexes = [HEXES.index(name) for name in line.split()]
        for index, hex_index in enumerate(hex_indexes):
            beside = hex_indexes[max(0, index - 1) : index] + hex_indexes[index + 1 : index + 2]
            pieces[hex_index].append(
                [BOARD.hexes[hex_index].neighbor.tolist().index(n) for n in beside]
            )
    tiles = {}
    by_color = sorted(range(len(TILES)), key=lambda tile: BOARD.tiles[tile].color)
    for hex_index, needed in pieces.items():
        for tile, rotation in itertools.product(by_color, range(6)):
            if BOARD.tiles[tile].color >= (HEXES[hex_index] in green):
                if _carries(hex_index, tile, rotation, needed):
                    tiles[HEXES[hex_index]] = f"{TILES[tile]}/{rotation}"
                    break
    return tiles


def _carries(hex_index, tile, rotation, pieces):
    shape = BOARD.tiles[tile]
    if placement_refusal(BOARD, hex_index, tile):
        return False
    if shape.exits[rotation] & ~BOARD.hexes[hex_index].open_edges:
        return False
    if shape.kind == PLAIN:
        return all(shape.links[rotation, edges[0]] >> edges[-1] & 1 for edges in pieces)
    return all(shape.stop_exits[rotation, 0] >> edge & 1 for edges in pieces for edge in edges)


def play(game, *actions):
    for action in actions:
        game.apply(action)
    return game


def finish_turn(game):
    """Pass until the operating corporation's turn is over."""
    operating = game.state.order_index, game.round
    while (game.state.order_index, game.round) == operating and not game.state.connecting_count:
        game.apply("pass")
    return game


def refuses(game, action, reason):
    before = game.state.copy()
    with pytest.raises(IllegalAction) as refusal:
        game.apply(action)
    assert SENTENCES[reason] in str(refusal.value)
    assert game.state == before


def corporation(game, name):
    return game.snapshot()["corporations"][name]


def player(game, name):
    return game.snapshot()["players"][name]


def acting(game):
    """Who must decide, and at which step."""
    return game.snapshot()["acting"], game.snapshot()["step"]


def legal(game):
    return [action.words for action in game.legal_actions()]


def recording(content):
    return game_record.Recording1870(document(content))


SLSF_LINE = "E12 F13 F15 G16 H17 I18 J19 K18 L19 M20 M22"  # four stops, home to destination
GMO_LINE = "M20 L19 K18 J19 I18 H17 G18 F19 E18 D19 C18"  # three, partly on the same track
TP_LINE = "J5 K6 L7 L9 M10 M12 N13 N15 N17"  # three
