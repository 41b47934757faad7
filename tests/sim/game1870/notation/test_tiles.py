import pytest

from sim.errors import InputError
from sim.game1870.components import EDGES, HEXES, TILES
from sim.game1870.notation.tiles import pieces_of, read_lay, read_tile, tiles_that_fit
from sim.game1870.variants import printed_board
from tests.sim.game1870.best_build.grown_maps import floated_game, laid

BOARD = printed_board()


def lay(spelled, layout=None):
    hex_index, tile, rotation = read_lay(BOARD, spelled, layout)
    return f"{HEXES[hex_index]}={TILES[tile]}/{rotation}"


@pytest.mark.parametrize(
    ("spelled", "plain"),
    [
        ("H7=NW SE", "H7=9/2"),
        ("h7 = northwest to southeast", "H7=9/2"),
        ("Topeka=B7 Kansas City", "B9=57/1"),
        ("B7=W-E", "B7=4/1"),
        ("Topeka=W E NW SE", "B9=14/1"),
        ("Kansas City 170P/2", "B11=170/2"),
        ("B11=#170p 2", "B11=170/2"),
        ("B11=SW W NW NE E SE", "B11=171K/0"),
    ],
)
def test_spellings_of_a_lay(spelled, plain):
    assert lay(spelled) == plain


@pytest.mark.parametrize(
    ("spelled", "cause"),
    [
        ("H7=W E SE", r"more than one tile has those exits; choose from 2[0-9]/[0-5] \(.*; "),
        ("Topeka=W E SE", "no tile for Topeka .B9. has just that track"),
        ("H7=W B9", "'b9' is no neighbor of H7"),
        ("Denver=E SE", "no tile for Denver"),
        ("H7", "expected HEX=TILE/ROTATION"),
    ],
)
def test_exits_that_settle_no_tile_are_refused(spelled, cause):
    with pytest.raises(InputError, match=cause):
        lay(spelled)


@pytest.mark.parametrize("name", ["H7", "B7", "E20", "F5", "B11", "C18"])
def test_every_tile_is_known_by_its_pieces_of_track(name):
    hex_index = HEXES.index(name)
    fitting = list(tiles_that_fit(BOARD, hex_index))
    assert len(fitting) > 5
    for each in fitting:
        pieces = [[EDGES[e] for e in range(6) if piece >> e & 1] for piece in pieces_of(*each)]
        assert read_tile(BOARD, hex_index, ", ".join(map("-".join, pieces))) == each


def test_in_a_game_exits_mean_the_one_tile_that_keeps_the_track():
    game = laid(floated_game(["ATSF"]), H7="9/1")
    with pytest.raises(InputError, match="more than one"):
        lay("H7=W E NW NE")
    assert lay("H7=W E NW NE", game.state.layout) == lay("H7=W-E, NW-NE")
    assert game.apply("lay Topeka=W E") == "lay B9=57/1"
