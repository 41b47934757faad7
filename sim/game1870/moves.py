"""An action as four numbers: its kind, `what`, `which` and `price`.

| kind           | what                    | which                  | price         |
|----------------|-------------------------|------------------------|---------------|
| BID            | private                 |                        | dollars       |
| PAR            | corporation             |                        | par           |
| BUY            | corporation             | IPO or POOL            |               |
| SELL           | corporation             | tenths                 |               |
| REDEEM         | corporation             | POOL or a seat         |               |
| REISSUE        | corporation             |                        |               |
| BUY_PRIVATE    | private                 |                        | dollars       |
| LAY, BRIDGE_LAY| hex                     | `turned_tile`          |               |
| STATION        | hex                     |                        |               |
| PLACE_CATTLE   | hex                     | 0 or WITH_NEW          |               |
| PLACE_PORT     | hex                     | 0 or WITH_NEW          |               |
| CLOSE_PORT     |                         | 0 or WITH_NEW          |               |
| RUN            |                         |                        | revenue, BEST |
| DIVIDEND       | PAYOUT, HALF, WITHHOLD  |                        |               |
| BUY_TRAIN      | train                   | BANK, POOL or a seller | dollars       |
| TRADE_IN       | the train given         | BANK or POOL           |               |
| DISCARD        | train                   | corporation            |               |
| DESTINATION    | ON_MAP or ON_CHARTER    |                        |               |
| CHECK          | a set of corporations   |                        |               |

The other kinds, and all empty cells, take zeros.
"""

from typing import NamedTuple

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints
from sim.game1870.components import ROTATIONS

(
    PASS,
    BID,
    PAR,
    BUY,
    SELL,
    REDEEM,
    REISSUE,
    PROTECT,
    BUY_PRIVATE,
    LAY,
    BRIDGE_LAY,
    STATION,
    PLACE_CATTLE,
    PLACE_PORT,
    CLOSE_PORT,
    RUN,
    DIVIDEND,
    BUY_TRAIN,
    TRADE_IN,
    DISCARD,
    BANKRUPT,
    CHECK,
    DESTINATION,
    ACCEPT,
    REFUSE,
) = range(25)
KIND_COUNT = REFUSE + 1

IPO = BANK = -1
POOL = -2
BEST = -1  # in place of a revenue: run the best routes
EVERYONE, NO_ONE = -1, 0  # as sets of corporations to check
PAYOUT, HALF, WITHHOLD = range(3)
ON_MAP, ON_CHARTER = range(2)
WITH_NEW = 1  # the token is that of a variant's new private

# Above the number of ways to lay any tile on every hex at once.
MOVES_LIMIT = 8192


class Move(NamedTuple):
    kind: int
    what: int = 0
    which: int = 0
    price: int = 0


@rule
def turned_tile(tile: int, rotation: int) -> int:
    """A tile and its rotation as one number."""
    return tile * ROTATIONS + rotation


@rule
def tile_of(turned: int) -> int:
    return turned // ROTATIONS


@rule
def rotation_of(turned: int) -> int:
    return turned % ROTATIONS


@rule
def is_bank_or_pool(source: int) -> bool:
    """Any other source of a train is a corporation, and of a redeemed share a player."""
    return source == BANK or source == POOL


class Moves(Record):
    count: int
    rows: Ints = ints(MOVES_LIMIT, 5)  # kind, what, which, lowest and highest price


@rule
def add_move(moves: Moves, kind: int, what: int, which: int, low: int, high: int) -> None:
    row = moves.count
    moves.rows[row, 0], moves.rows[row, 1], moves.rows[row, 2] = kind, what, which
    moves.rows[row, 3], moves.rows[row, 4] = low, high
    moves.count = row + 1
