"""Who holds which certificate, train and tile, by the site's ids. The rules only count them."""

from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATION_COUNT,
    DATA,
    MKT,
    NONE,
    TILES,
    TRAIN_KINDS,
    UNLIMITED,
)
from sim.game1870.moves import BANK, IPO, POOL, Move, tile_of
from sim.game1870.state import State

TREASURY = -3
PRESIDENTS = 0  # the number of the president's certificate
_SHARE_MOVES = (move.PAR, move.BUY, move.SELL, move.PROTECT, move.REDEEM, move.BANKRUPT)


class OnlineIds:
    """Each holder's certificates and trains stand in their order of arrival."""

    def __init__(self, board: Board) -> None:
        holders = [TREASURY, POOL, *range(board.players)]
        self.certificates: list[dict[int, list[int]]] = [
            {IPO: list(range(9))} | {holder: [] for holder in holders}
            for _ in range(CORPORATION_COUNT)
        ]
        self.trains: list[dict[int, list[int]]] = [
            {BANK: list(range(40 if train.count == UNLIMITED else train.count))}
            | {holder: [] for holder in (POOL, *range(CORPORATION_COUNT))}
            for train in board.trains
        ]
        self.tiles: dict[int, tuple[int, int]] = {}  # by hex: the tile and its copy
        self._marker_moves = 0
        self._first_copies = [
            DATA["tiles"][name]["count"] - tile.count
            for name, tile in zip(TILES, board.tiles, strict=True)
        ]

    def certificate_holder(self, corporation: int, number: int) -> int:
        return next(h for h, held in self.certificates[corporation].items() if number in held)

    def train_holder(self, kind: int, copy: int) -> int | None:
        return next((holder for holder, held in self.trains[kind].items() if copy in held), None)

    def free_copy(self, tile: int) -> int:
        copy = self._first_copies[tile]
        while (tile, copy) in self.tiles.values():
            copy += 1
        return copy

    def record(self, chosen: Move, seat: int, buyer: int, ids: list[int], after: State) -> None:
        """Follow a move that `seat` made, for the corporation `buyer` if it bought a train.

        `ids` are the certificates named, or the copy of the tile, or that of the train and then
        that of the train traded in. For a protection, `chosen` holds the sale's `what` and `which`.
        """
        kind, what, which, _ = chosen
        if kind == move.BUY:
            self._give(what, ids, seat)
        elif kind == move.PROTECT:
            pool = self.certificates[what][POOL]
            named = [number for number in ids if number in pool]
            self._give(what, list(dict.fromkeys(named + pool))[:which], seat)
        elif kind == move.SELL:
            self._give(what, ids, POOL)
        elif kind == move.REDEEM:
            self._give(what, ids, TREASURY)
        elif kind == move.REISSUE:
            self._give(what, list(self.certificates[what][TREASURY]), IPO)
        elif kind in (move.LAY, move.BRIDGE_LAY):
            self.tiles[what] = (tile_of(which), ids[0])
        elif kind == move.BUY_TRAIN:
            self._give_train(what, ids[0], buyer)
        elif kind == move.TRADE_IN:
            self._give_train(what, ids[1], POOL)
            self._give_train(TRAIN_KINDS - 1, ids[0], buyer)
        elif kind == move.DISCARD:
            self._give_train(what, ids[0], POOL)
        # Past the auction, a presidency moves only with shares, and a closing only with a marker.
        if kind in _SHARE_MOVES or after.stock_rounds < 2 or after.arrivals != self._marker_moves:
            self._marker_moves = after.arrivals
            self._follow(after)
        if kind == move.SELL and len(ids) + (PRESIDENTS in ids) > which:
            self._give(what, self.certificates[what][POOL][:1], seat)

    def _follow(self, state: State) -> None:
        """What changed hands unnamed: the MKT private's share, presidencies, a closing's trains."""
        if state.stock_rounds < 2 and 1 in self.certificates[MKT][IPO]:
            for seat, player in enumerate(state.players):
                if player.shares[MKT] % 2:
                    self._give(MKT, [1], seat)
        for corporation, railway in enumerate(state.corporations):
            held = self.certificates[corporation]
            if railway.president != NONE and PRESIDENTS not in held[railway.president]:
                holder = self.certificate_holder(corporation, PRESIDENTS)
                if holder != IPO:
                    self._give(corporation, held[railway.president][:2], holder)
                self._give(corporation, [PRESIDENTS], railway.president)
            if railway.closed:
                for owned in self.trains:
                    owned[POOL] += owned[corporation]
                    owned[corporation].clear()

    def _give(self, corporation: int, numbers: list[int], holder: int) -> None:
        held = self.certificates[corporation]
        for number in numbers:
            held[self.certificate_holder(corporation, number)].remove(number)
            held[holder].append(number)

    def _give_train(self, kind: int, copy: int, holder: int) -> None:
        for held in self.trains[kind].values():
            if copy in held:
                held.remove(copy)
        self.trains[kind][holder].append(copy)
