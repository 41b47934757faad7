import hashlib

import pytest

from tests.released.using import pinned, rows, trunkline

GAMES = pinned("games")
# What play decides. Other columns may be added, and counts of work done may fall.
COLUMNS = {
    "games": ("game", "end", "operating_rounds", "phase"),
    "players": ("game", "seat", "bot", "worth", "win"),
    "progress": ("game", "round", "seat", "worth"),
}


def played(line):
    trunkline(f"simulate {line} --jobs 1 --out played")
    cells = [
        row[column]
        for table, columns in COLUMNS.items()
        for row in rows(f"played/{table}.csv")
        for column in columns
    ]
    return {
        "first_worths": [int(r["worth"]) for r in rows("played/players.csv") if r["game"] == "1"],
        "checksum": hashlib.sha256(",".join(cells).encode()).hexdigest()[:16],
    }


@pytest.mark.parametrize("line", GAMES)
def test_a_released_bot_plays_as_it_did(line):
    assert played(line) == GAMES[line]
