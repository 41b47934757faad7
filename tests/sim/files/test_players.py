"""Both titles find a player in the same way."""

import pytest

from sim.chicago_express.notation.actions import read_move
from sim.errors import InputError
from sim.files.documents import Document
from sim.files.players import find_seat, seat_words
from sim.game1870.notation.actions import read_words
from sim.loading import replay

NAMES = ["Ann", "ann", "Bo  B", "Bo B", "Zoë", "Market"]
READERS = {
    "1870": lambda name: read_words(f"Redeem ATSF FROM {name}", None, None, NAMES),
    "chicago-express": lambda name: read_move(f"Auction B & O 9 {name}", NAMES),
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_an_exact_name_wins_and_an_ambiguous_one_is_refused(read):
    seats = [read(f"seat {seat}") for seat in range(1, 7)]
    assert [seats.index(read(name)) for name in NAMES] == list(range(6))
    assert read("ZOE\u0308") == seats[4]
    for name, choice in {"ANN": "seat 1 or seat 2", "bo b": "seat 3 or seat 4"}.items():
        with pytest.raises(InputError, match=f"more than one player; write {choice}"):
            read(name)
    with pytest.raises(InputError, match="unknown player 'seat 7'"):
        read("seat 7")


@pytest.mark.parametrize("names", [NAMES, ["seat 2", "Ann", "ann"], ["A # 1", "B\tC", "Seat 1"]])
def test_a_written_player_reads_back(names):
    seats = range(len(names))
    assert [find_seat(seat_words(seat, names), names) for seat in seats] == list(seats)


@pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
@pytest.mark.parametrize("seller", ["Ann", "ann"])
def test_the_player_who_is_named_sells_the_redeemed_share(seller):
    holdings = {"Ann": 2, "ann": 2, "Cy": 4}
    content = {
        **{"game": "1870", "phase": 2, "round": "SR 3", "turn": "Cy"},
        "players": {name: {"cash": 100, "shares": {"ATSF": n}} for name, n in holdings.items()},
        "corporations": {"ATSF": {"price": 72, "row": 4, "par": 72, "cash": 420, "trains": [2]}},
        "actions": [f"redeem ATSF from {seller}", "accept"],
    }
    players = replay(Document("state", content))[0].snapshot()["players"]
    assert [name for name in holdings if players[name]["cash"] == 100 + 72] == [seller]
