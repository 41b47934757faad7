"""The few different moves that are worth playing out, from the many that are legal."""

from collections.abc import Iterator

from sim.game1870 import moves as move
from sim.game1870.bots.expert.operating_turn import middle_price
from sim.game1870.bots.memory import BotMemory, Weights
from sim.game1870.bots.standard.founding import home_value
from sim.game1870.bots.standard.selling import sale_loss
from sim.game1870.components import BRIDGE, NONE
from sim.game1870.game import Game1870
from sim.game1870.moves import IPO, POOL, Move
from sim.game1870.rules.engine import consenting_seat
from sim.game1870.rules.powers import is_river_corporation
from sim.game1870.rules.stock.buying_and_selling import lowest_par
from sim.game1870.rules.stock.shares import rival_holding, share_cost, shares_to_float
from sim.game1870.state import RUN_STEP, SHARES_STEP, TRACK_STEP, current_step

_HOMES = 4
MOST = 20


def candidate_moves(game: Game1870, memory: BotMemory, weights: Weights, own: Move) -> list[Move]:
    """`own` comes first. `memory` is as the bot left it when it chose that."""
    board, state = game.board, game.state
    legal = [
        (chosen, high)
        for chosen, high in game.legal_moves()
        if consenting_seat(board, state, *chosen[:3]) == NONE
    ]
    others = list(_pars(game, memory, weights, [m for m, _ in legal if m.kind == move.PAR]))
    if current_step(state) == TRACK_STEP and own.kind != move.BUY_PRIVATE:
        builds = memory.builder.builds.builds[: memory.builder.builds.count]
        lays = [Move(each.kinds[0], each.hexes[0], each.turned[0]) for each in builds]
        others += [lay for lay in lays if (lay, 0) in legal]
    allowed = {chosen for chosen, _ in legal}
    for chosen, high in legal:
        others += _variations(game, chosen, high, allowed)
    others = [chosen for chosen in dict.fromkeys(others) if chosen != own]
    if current_step(state) == SHARES_STEP:
        others.sort(key=lambda chosen: _doubt(game, memory, weights, chosen))
    # The best of each kind come before the second best of any, since the list may be cut.
    kinds = [chosen.kind for chosen in others]
    ranks = {chosen: kinds[:at].count(chosen.kind) for at, chosen in enumerate(others)}
    return [own, *sorted(others, key=ranks.__getitem__)][:MOST]


def club_moves(game: Game1870) -> list[Move]:
    """What a club player would think of, whatever a bot's reasoning makes of it."""
    board, state, seat = game.board, game.state, game.acting or 0
    legal, found = game.legal_moves(), []
    for chosen, high in legal:
        kind, what, which, low = chosen
        if consenting_seat(board, state, kind, what, which) != NONE:
            continue
        if kind == move.PAR and low == lowest_par(board) and _is_favoured(game, seat, what):
            found.append(chosen)
        elif kind == move.SELL and state.corporations[what].president == seat:
            kept = state.players[seat].shares[what] - which
            if kept < rival_holding(board, state, what, seat):
                if (chosen._replace(which=which + 1), 0) not in legal:
                    found.append(chosen)  # a dump
        elif kind == move.BUY_TRAIN and high > low:
            prices = {middle_price(board, state, kind, which, index) for index in range(2)}
            prices.add(board.trains[what].price)
            found += [chosen._replace(price=each) for each in sorted(prices) if low < each < high]
    return found


def _is_favoured(game: Game1870, seat: int, corporation: int) -> bool:
    """Whether one of the player's privates brings a share of it, or is a bridge that it can use."""
    owners, can_bridge = game.state.private_owner.tolist(), is_river_corporation(corporation)
    return any(
        owner == seat and (data.share == corporation or (can_bridge and data.power == BRIDGE))
        for owner, data in zip(owners, game.board.privates, strict=True)
    )


def _doubt(game: Game1870, memory: BotMemory, weights: Weights, chosen: Move) -> float:
    if chosen.kind == move.BUY:
        return -memory.value[chosen.what] / share_cost(game.board, game.state, *chosen[1:3])
    if chosen.kind == move.SELL:
        return sale_loss(game.board, game.state, memory, weights, *chosen[1:3]) / chosen.which
    return -99.0


def _pars(game: Game1870, memory: BotMemory, weights: Weights, pars: list[Move]) -> Iterator[Move]:
    """The best homes at the highest par that the player can float, then the first at others."""
    board, state = game.board, game.state
    corporations = sorted({chosen.what for chosen in pars})
    if len(corporations) == 1:
        yield from pars
        return
    corporations.sort(key=lambda c: -home_value(board, state, memory, weights, c))
    cash = state.players[memory.seat].cash
    for corporation in corporations[:_HOMES]:
        own = [chosen for chosen in pars if chosen.what == corporation]
        shares = shares_to_float(board, state, corporation)
        yield next((chosen for chosen in own if shares * chosen.price <= cash), own[-1])
    if corporations:
        own = [chosen for chosen in pars if chosen.what == corporations[0]]
        yield from (own[0], own[-1])


def _variations(game: Game1870, chosen: Move, high: int, allowed: set[Move]) -> list[Move]:
    board, state = game.board, game.state
    kind, what, which, _ = chosen
    if kind in (move.PAR, move.LAY, move.BRIDGE_LAY):
        return []
    if kind in (move.PLACE_CATTLE, move.PLACE_PORT) and current_step(state) < RUN_STEP:
        return []  # it can wait until the track is laid
    if kind == move.BUY_PRIVATE:
        return [chosen._replace(price=high)]
    if kind == move.BUY_TRAIN and which >= 0:
        return [chosen, chosen._replace(price=high)]
    if kind == move.SELL:  # one share, or as many as it can
        is_most = chosen._replace(which=which + 1) not in allowed
        return [chosen] if which == 1 or is_most else []
    if kind == move.BUY:
        other = chosen._replace(which=IPO + POOL - which)
        cost = share_cost(board, state, what, which)
        if other in allowed and share_cost(board, state, what, other.which) < cost:
            return []
    return [chosen]
