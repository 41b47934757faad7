"""Why a move is refused, in a sentence: the rule, and the figures that break it."""

from collections.abc import Sequence

from sim.game1870 import moves as move
from sim.game1870.board import Board
from sim.game1870.components import (
    COLORS,
    CORPORATION_COUNT,
    CORPORATIONS,
    PHASES,
    PRIVATES,
    SHARES,
    TILES,
    TRAINS,
    UNLIMITED,
)
from sim.game1870.map.layout import train_count
from sim.game1870.moves import Move, tile_of
from sim.game1870.rules import auction, privates
from sim.game1870.rules import reasons as why
from sim.game1870.rules.engine import acting_seat
from sim.game1870.rules.operating import emergency, stations, track, trains
from sim.game1870.rules.scratch import Scratch
from sim.game1870.rules.stock import shares
from sim.game1870.rules.stock.buying_and_selling import must_sell_down, presidency_cost
from sim.game1870.rules.stock.market import price as market_price
from sim.game1870.state import GAME_OVER, State, operating


def refusal_sentence(
    board: Board, state: State, scratch: Scratch, players: Sequence[str], chosen: Move, reason: int
) -> str:
    if state.round == GAME_OVER:
        return why.SENTENCES[reason]
    facts = _Facts(board, state, scratch, players, chosen)
    for area in (facts.cash, facts.privates, facts.holdings, facts.building, facts.trains):
        if figures := area(reason):
            return f"{why.SENTENCES[reason]} ({figures})"
    return why.SENTENCES[reason]


class _Facts:
    """Each method gives the figures for the reasons of one area, and None for any other."""

    def __init__(
        self, board: Board, state: State, scratch: Scratch, players: Sequence[str], chosen: Move
    ) -> None:
        self.board, self.state, self.scratch, self.chosen = board, state, scratch, chosen
        self.seat = acting_seat(board, state)
        self.player, self.name = state.players[self.seat], " ".join(players[self.seat].split())

    def _cost(self) -> int:
        board, state, (kind, what, which, price) = self.board, self.state, self.chosen
        match kind:
            case move.PAR:
                return presidency_cost(price)
            case move.BUY:
                return shares.share_cost(board, state, what, which)
            case move.REDEEM:
                return market_price(board, state, what)
            case move.LAY | move.BRIDGE_LAY:
                return track.lay_cost(board, state, what, kind == move.BRIDGE_LAY)
            case move.STATION:
                return stations.station_cost(board, state, operating(state))
            case move.TRADE_IN:
                return trains.trade_in_price(board)
        return price

    def _treasury(self, corporation: int) -> str:
        return f"{CORPORATIONS[corporation]} has ${self.state.corporations[corporation].cash:,}"

    def cash(self, reason: int) -> str | None:
        state, (kind, what, _, _) = self.state, self.chosen
        own = f"{self.name} has ${self.player.cash:,}"
        match reason:
            case why.PLAYER_CASH if kind == move.BUY_TRAIN:
                means = f"{self._treasury(operating(state))} and {own}"
            case why.PLAYER_CASH:
                means = own
            case why.CORPORATION_CASH:
                means = self._treasury(what if kind == move.REDEEM else operating(state))
            case why.ROUND_CASH:
                means = f"{CORPORATIONS[what]} had ${state.corporations[what].round_cash:,}"
            case why.BID_CASH:
                free = auction.free_cash(state, self.seat, what)
                means = own + f", of which ${free:,} is free" * (free < self.player.cash)
            case _:
                return None
        return f"it costs ${self._cost():,}; {means}"

    def privates(self, reason: int) -> str | None:
        board, state, what = self.board, self.state, self.chosen.what
        match reason:
            case why.LISTED_PRICE:
                return f"{PRIVATES[what]} costs ${auction.listed_price(board, state, what):,}"
            case why.BID_TOO_LOW:
                return f"at least ${auction.lowest_bid(board, state, what):,} on {PRIVATES[what]}"
            case why.PRIVATE_PRICE:
                low = privates.lowest_price(board, state, what)
                high = privates.price_cap(board, state, what)
                return f"${low:,} to ${high:,} for {PRIVATES[what]} in {self._phase()}"
        return None

    def _phase(self) -> str:
        return f"phase {PHASES[self.state.layout.phase]}"

    def _held(self, corporation: int) -> str:
        held = _percent(self.player.shares[corporation])
        return f"{self.name} holds {held} of {CORPORATIONS[corporation]}"

    def holdings(self, reason: int) -> str | None:
        board, state, (_, what, which, _) = self.board, self.state, self.chosen
        match reason:
            case why.CERTIFICATE_LIMIT | why.MUST_SELL:
                held = shares.certificates(board, state, self.seat, True)
                limit = shares.certificate_limit(board, state)
                return f"{self.name} holds {held}; the limit is {limit}"
            case why.HOLDING_LIMIT | why.NOT_HELD:
                return self._held(what)
            case why.MUST_SELL_DOWN:
                over = (n for n in range(CORPORATION_COUNT) if must_sell_down(board, state, n))
                return self._held(next(over))
            case why.SELL_DOWN:
                kept = _percent(self.player.shares[what] - which)
                return f"{self._held(what)}, and would keep {kept}"
            case why.NO_SUCCESSOR | why.STAYS_PRESIDENT | why.KEEP_PRESIDENCY:
                rival = shares.rival_holding(board, state, what, self.seat)
                return f"{self._held(what)}; the largest other holding is {_percent(rival)}"
            case why.POOL_LIMIT | why.POOL_FIRST:
                return f"it holds {_percent(state.corporations[what].pool)} of {CORPORATIONS[what]}"
            case why.IPO_NOT_EMPTY:
                return f"it holds {_percent(state.corporations[what].ipo)} of {CORPORATIONS[what]}"
            case why.NO_SHARE_THERE:
                ipo, pool = state.corporations[what].ipo, state.corporations[what].pool
                return f"the initial offering holds {_percent(ipo)} and the pool {_percent(pool)}"
            case why.SIX_REMAIN:
                return f"they hold {SHARES - shares.own_shares(state, what)}"
        return None

    def building(self, reason: int) -> str | None:
        board, state, tile = self.board, self.state, tile_of(self.chosen.which)
        match reason:
            case why.TILE_PHASE:
                color = board.tiles[tile].color
                first = [phase.color for phase in board.phases].index(color)
                return f"{COLORS[color]} comes in phase {PHASES[first]}; this is {self._phase()}"
            case why.NONE_LEFT:
                return f"this game has {board.tiles[tile].count} of tile {TILES[tile]}"
            case why.NO_STATION_LEFT:
                return f"it has placed {state.corporations[operating(state)].stations_placed}"
        return None

    def trains(self, reason: int) -> str | None:
        board, state, (_, what, which, _) = self.board, self.state, self.chosen
        match reason:
            case why.TRAIN_LIMIT | why.WITHIN_TRAIN_LIMIT:
                owner = operating(state) if reason == why.TRAIN_LIMIT else which
                limit = board.phases[state.layout.phase].train_limit
                count = train_count(state.layout, owner)
                return f"{CORPORATIONS[owner]} has {count}; the limit in {self._phase()} is {limit}"
            case why.NOT_ON_SALE:
                kind = trains.next_train(state)
                left = state.bank_trains[kind]
                stock = "" if left == UNLIMITED else f", with {left} left"
                return f"it is selling {TRAINS[kind]}-trains{stock}"
            case why.FACE_VALUE:
                return f"${board.trains[what].price:,}"
            case why.MUST_BUY_TRAIN | why.CHEAPEST_TRAIN | why.SOLD_FOR_TRAIN:
                cheapest = trains.cheapest_price(board, state)
                return f"the cheapest costs ${cheapest:,}; {self._treasury(operating(state))}"
            case why.MORE_THAN_NEEDED:
                each = market_price(board, state, what)
                return f"{self.name} lacks ${self._shortfall():,}; a share brings ${each:,}"
            case why.NOT_BANKRUPT if missing := self._shortfall():
                raised = emergency.cash_from_forced_sales(board, state, missing)
                return f"{self.name} lacks ${missing:,}, and can raise ${raised:,}"
        return None

    def _shortfall(self) -> int:
        return emergency.shortfall(self.board, self.state, self.scratch)


def _percent(count: int) -> str:
    return f"{100 * count // SHARES}%"
