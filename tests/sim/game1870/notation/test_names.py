import pytest

from sim.errors import InputError
from sim.game import Setup
from sim.game1870.components import CORPORATIONS, DATA, EDGES, HEXES, PRIVATES, TILES, TRAINS
from sim.game1870.notation import names
from sim.game1870.notation.tiles import read_tile
from sim.game1870.variants import make_board

BOARD = make_board(Setup("1870", 4, "printed"))


def lay(hex_index, text):
    tile, rotation = read_tile(BOARD, HEXES.index(hex_index), text)
    return f"{TILES[tile]}/{rotation}"


@pytest.mark.parametrize(
    ("read", "names", "word", "meant"),
    [
        (names.hex_number, HEXES, " b11 ", "B11"),
        (names.hex_number, HEXES, "kansas-city", "B11"),
        (names.hex_number, HEXES, "st louis", "C18"),
        (names.hex_number, HEXES, "Springfield MO", "E12"),
        (names.corporation_number, CORPORATIONS, "GM&O", "GMO"),
        (names.corporation_number, CORPORATIONS, "\uff2d\uff2b\uff34.", "MKT"),
        (names.corporation_number, CORPORATIONS, "frisco", "SLSF"),
        (names.private_number, PRIVATES, "bridge", "MRBC"),
        (names.train_number, TRAINS, 5.0, "5"),
        (names.train_number, TRAINS, "10-train", "10"),
        (names.train_number, TRAINS, "diesel", "D"),
    ],
)
def test_friendly_spellings(read, names, word, meant):
    assert names[read(word)] == meant


@pytest.mark.parametrize(
    ("read", "word", "hint"),
    [
        (names.hex_number, "B12", "did you mean 'B11'"),
        (names.hex_number, "Topeca", "did you mean 'Topeka'"),
        (names.hex_number, "Springfield", r"IL \(B19\) or Springfield, MO"),
        (names.corporation_number, "MTK", "did you mean 'MKT'"),
        (names.train_number, 7, "did you mean '6'"),
        (names.train_number, 1.2, "unknown train"),
        (names.train_number, -5, "unknown train"),
        (names.train_number, True, "expected a word or a number"),
        (names.tile_number, "1700", "did you mean '170'"),
    ],
)
def test_a_wrong_word_gets_the_nearest_right_one(read, word, hint):
    with pytest.raises(InputError, match=hint):
        read(word)


@pytest.mark.parametrize(
    "text",
    ["57/1", "#57 r1", "57 / 1", "57 W-E", "57 west", "57: b9, b13", "57 from Topeka to B13"],
)
def test_ways_to_say_how_a_tile_lies(text):
    assert lay("B11", text) == "57/1"


def test_a_tile_that_lies_one_way_needs_no_rotation():
    assert lay("D5", "63") == "63/0"
    assert lay("N17", "170") == "170/5"


def test_southwest_is_the_place_where_that_is_a_neighbor():
    assert lay("N3", "9 Southwest") == lay("N3", "9 W")
    assert lay("E4", "9 southwest") == lay("E4", "9 SW")


def test_every_tile_is_found_again_from_its_edges():
    for name, data in DATA["tiles"].items():
        for rotation in range(BOARD.tiles[TILES.index(name)].turns):
            pieces = data.get("stops") or data["tracks"]
            edges = ["-".join(EDGES[(edge + rotation) % 6] for edge in piece) for piece in pieces]
            assert lay("E6", f"{name} {', '.join(edges)}") == f"{name}/{rotation}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("57/6", "a rotation is 0 to 5"),
        ("57/-1", "a rotation is 0 to 5"),
        ("57", r"more than one way; choose from 57/0 \(C10-A12\)"),
        ("57 B9 A12", "cannot join those"),
        ("57 Dallas", "'dallas' is no neighbor of B11"),
        ("", "expected a tile"),
    ],
)
def test_an_unclear_tile_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        lay("B11", text)
