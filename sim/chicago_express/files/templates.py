"""The commented files that `trunkline new` writes."""

from collections.abc import Sequence

from sim.files.formatting import toml_value

_MOVES = """\
#   auction PRR          offer a share; then `bid 9` or `pass` for each player in turn
#   auction PRR 9 Ann    or the whole auction at once: company, price, buyer
#   auction PRR unsold
#   expand PRR Q5 P4 O4
#   develop O4
#   decline expand
"""

_RECORD = """\
# A game of Chicago Express. Add moves with `trunkline play FILE MOVE...`, or below.
game = "chicago-express"
format_version = 1

# Clockwise. The first player opens the auction of the first PRR share.
players = {players}

{moves}moves = []
"""

_STATE = f"""\
# A game of Chicago Express as it stands on the table. Edit it, then try
#   trunkline show FILE --map map.png
#   trunkline run FILE
#   trunkline advise FILE
# Hexes are a column (A to S, from the west) and a row (from 0 in the north), as on that map.
game = "chicago-express"
format_version = 1

round = 2       # Detroit's marker shows it
turn = "Cy"     # who acts next
dials = {{ auction = 1, develop = 0, expand = 1 }}   # steps taken this round

developed = ["O4", "Q3"]   # the hexes with a house
wheeling = 3               # 3, 4, 5 or 6
pittsburgh = 4             # 4, 6 or 8

# Moves made since then, if any:
{_MOVES}moves = []

# Clockwise.
[players]
Ann = {{ cash = 14, shares = {{ PRR = 1 }} }}
Bo = {{ cash = 9, shares = {{ "B&O" = 1, PRR = 1 }} }}
Cy = {{ cash = 19, shares = {{ "C&O" = 1 }} }}
Di = {{ cash = 6, shares = {{ NYC = 2 }} }}

# Income, unsold shares and locomotives follow from the rest. Add the Wabash once it is open.
[companies]
PRR = {{ cash = 17, hexes = ["R5", "Q5", "P4", "O4", "N4", "M4", "L4"] }}
"B&O" = {{ cash = 11, hexes = ["Q7", "P6", "O6", "N6"] }}
"C&O" = {{ cash = 9, hexes = ["Q9", "P9", "O10", "N9"] }}
NYC = {{ cash = 22, hexes = ["S3", "R3", "Q3", "P3"] }}
"""


def template(players: Sequence[str] | None) -> str:
    return _STATE if players is None else _RECORD.format(players=toml_value(players), moves=_MOVES)
