"""The events of a game of 1870, in words."""

from collections.abc import Callable, Sequence
from typing import Any

from sim.events import BANK_ACCOUNT, Log, Payment
from sim.game1870 import happenings
from sim.game1870 import moves as move
from sim.game1870 import state as states
from sim.game1870.board import Board
from sim.game1870.components import (
    COLORS,
    CORPORATIONS,
    DATA,
    HEXES,
    NONE,
    PHASES,
    PORT,
    PRIVATES,
    SHARES,
    TRAINS,
    ZONES,
)
from sim.game1870.map.layout import token_of, train_count
from sim.game1870.map.pricing import PricedRoute, PricedRun
from sim.game1870.moves import Move, is_bank_or_pool
from sim.game1870.notation.display import round_name
from sim.game1870.notation.names import hex_label
from sim.game1870.notation.tiles import lay_in_words
from sim.game1870.notation.tokens import placed_tokens
from sim.game1870.rules import auction
from sim.game1870.rules.engine import acting_seat, consenting_seat, deciding_corporation
from sim.game1870.rules.operating.dividends import to_holder, to_treasury, withheld
from sim.game1870.rules.powers import private_used
from sim.game1870.rules.stock.redemption import reissue_par
from sim.game1870.state import CLOSED, CORPORATION_OWNER, STEPS, State, current_step, operating
from sim.wording import dollars, series

_SKIPPED_STEPS = {
    states.TRACK_STEP: "may lay no more track",
    states.STATION_STEP: "skips its station step, since it can place none",
    states.TRAINS_STEP: "skips the rest of its trains step, since it can buy none",
    states.PRIVATES_STEP: "skips its privates step, since it can buy or use none",
}


def _private(private: int) -> str:
    data = DATA["privates"][PRIVATES[private]]
    if "share" in data or PRIVATES[private] == "NEW":
        return f"the {PRIVATES[private]} private"
    return f"{data['name']} ({PRIVATES[private]})"


def _train(kind: str) -> str:
    return "diesel" if kind == "D" else f"{kind}-train"


def _a_train(kind: int) -> str:
    return f"{'an' if TRAINS[kind] == '8' else 'a'} {_train(TRAINS[kind])}"


def _block(corporation: int, shares: int) -> str:
    return f"{shares}0% of {CORPORATIONS[corporation]}"


def _route(route: PricedRoute) -> str:
    """From the same end, whichever way it was typed."""
    first, last = sorted(HEXES.index(stop.hex) for stop in (route.stops[0], route.stops[-1]))
    way = f"from {hex_label(first)} to {hex_label(last)}"
    return f"{_train(route.train)} {way}, {len(route.stops)} stops, {dollars(route.revenue)}"


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:]


class Log1870(Log):
    corporation_ids, hex_ids = CORPORATIONS, HEXES

    def __init__(self, board: Board, state: State, players: Sequence[str], action: int) -> None:
        super().__init__(players, action, round_name(state))
        self.board, self.state = board, state
        self.chosen = Move(move.CHECK)  # the move whose effects are being told
        self.is_leaving_step = False

    def hear(self, happening: int, *details: Any) -> None:
        _HEARD[happening](self, *details)

    def by_player(self, kind: str, seat: int, deed: str, *payments: Payment) -> None:
        self.write(kind, f"{self.players[seat]} {deed}.", seat, payments=payments)

    def by_corporation(self, kind: str, corporation: int, deed: str, **more: Any) -> None:
        president = self.state.corporations[corporation].president
        self.write(kind, f"{CORPORATIONS[corporation]} {deed}.", president, corporation, **more)

    def befalls(self, kind: str, corporation: int, what: str, **more: Any) -> None:
        self.write(kind, f"{CORPORATIONS[corporation]} {what}.", None, corporation, **more)

    def owner(self, private: int) -> tuple[str, str]:
        """His or its name and account."""
        owner = self.state.private_owner[private]
        if states.is_player(owner):
            return self.players[owner], self.purse(owner)
        return CORPORATIONS[owner - CORPORATION_OWNER], self.treasury(owner - CORPORATION_OWNER)

    # Moves whose effects the rules do not tell

    def move_chosen(self, chosen: Move) -> None:
        board, state, (kind, what, which, price) = self.board, self.state, chosen
        self.chosen, seat = chosen, acting_seat(board, state)
        if (other := consenting_seat(board, state, kind, what, which)) != NONE:
            self._offer(seat, other)
        elif kind in (move.ACCEPT, move.REFUSE):
            self.by_player("offer", seat, "accepts" if kind == move.ACCEPT else "refuses")
        elif kind == move.PASS:
            self._pass(seat)
        elif kind == move.BID and not auction.is_purchase(board, state, what):
            self.by_player("bid", seat, f"bids {dollars(price)} for {_private(what)}")
        elif kind == move.REISSUE:
            par, shares = reissue_par(board, state, what), state.corporations[what].treasury
            deed = f"reissues its redeemed {shares}0% at a par of {dollars(par)}"
            self.by_corporation("shares", what, deed)
        elif kind in (move.PLACE_CATTLE, move.PLACE_PORT):
            token = "cattle token" if kind == move.PLACE_CATTLE else "port"
            deed = f"places its {token} in {hex_label(what)}"
            self.by_corporation("token", operating(state), deed, hexes=[what])
        elif kind == move.CLOSE_PORT:
            port, _, _ = token_of(state.layout, private_used(PORT, which))
            deed = f"closes its port in {hex_label(port)} to the other corporations"
            self.by_corporation("token", operating(state), deed, hexes=[port])
        elif kind == move.DISCARD:
            deed = f"is over the train limit, and discards {_a_train(what)} to the pool"
            self.by_corporation("train", which, deed)
        elif kind == move.DESTINATION:
            token = "places its destination token there"
            self._connection(token if what == move.ON_MAP else "keeps the token as a station")
        elif kind == move.BANKRUPT:
            train = f"a train for {CORPORATIONS[operating(state)]}"
            self.by_player("bankruptcy", seat, f"cannot pay for {train}, and is bankrupt")

    def _offer(self, seat: int, other: int) -> None:
        (kind, what, which, price), state = self.chosen, self.state
        if kind == move.REDEEM:
            deed = f"asks to redeem 10% from {self.players[other]}"
            self.by_corporation("offer", what, deed)
            return
        is_train = kind == move.BUY_TRAIN
        thing = f"{_a_train(what)} of {CORPORATIONS[which]}" if is_train else _private(what)
        deed = f"offers {self.players[other]} {dollars(price)} for {thing}"
        if state.round == states.STOCK_ROUND:
            self.by_player("offer", seat, deed)
        else:
            self.by_corporation("offer", operating(state), deed)

    def step_left(self) -> None:
        self.is_leaving_step = True

    def _pass(self, seat: int) -> None:
        state, step = self.state, current_step(self.state)
        if step == states.BID_STEP and (private := auction.contested(self.board, state)) != NONE:
            self.by_player("bid", seat, f"drops out of the bidding for {_private(private)}")
        elif step == states.PROTECTION_STEP:
            self.by_player("shares", seat, f"does not protect {self._sold_block()}")
        elif step == states.DESTINATION_STEP:
            self._connection("puts off its connection run")
        elif state.round != states.OPERATING_ROUND:
            self.by_player("pass", seat, "ends the turn" if state.turn.actions_taken else "passes")
        else:
            kind, self.is_leaving_step = "skip" if self.is_leaving_step else "pass", False
            self.by_corporation(kind, operating(state), f"passes at its {STEPS[step]} step")

    def _sold_block(self) -> str:
        sale = self.state.sales[0]
        return f"the {_block(sale.corporation, sale.shares)} that was sold"

    def _connection(self, choice: str) -> None:
        corporation = deciding_corporation(self.state)
        goal = self.board.charters[corporation].destination
        deed = f"has connected to its destination, {hex_label(goal)}, and {choice}"
        self.by_corporation("token", corporation, deed, hexes=[goal])

    def run_chosen(self, run: PricedRun) -> None:
        verb = "makes its connection run" if self.state.connecting_count else "runs"
        routes = sorted(run.routes, key=lambda route: (-route.revenue, _route(route)))
        deed = f"{verb} for {dollars(run.revenue)}"
        deed += f": {'; '.join(map(_route, routes))}" if routes else ""
        hexes = sorted(HEXES.index(name) for route in routes for name in route.hexes)
        self.by_corporation("run", deciding_corporation(self.state), deed, hexes=hexes)

    # Privates

    def private_awarded(self, seat: int, private: int, price: int) -> None:
        data, name = self.board.privates[private], self.players[seat]
        prize = f"{_private(private)} for {dollars(price)}"
        if data.share != NONE:
            share = "the president's share" if data.presidency else "10%"
            prize += f", and with it {share} of {CORPORATIONS[data.share]}"
        paid = Payment(self.purse(seat), BANK_ACCOUNT, price)
        if self.state.players[seat].bids[private]:
            self.write("auction", f"{name} wins {prize}.", payments=[paid])
        elif self.chosen.kind == move.BID:
            self.by_player("auction", seat, f"buys {prize}", paid)
        else:
            self.write("auction", f"{name} must take {prize}.")

    def private_discounted(self, private: int) -> None:
        price = dollars(auction.listed_price(self.board, self.state, private))
        self.write("auction", f"All have passed, so {_private(private)} falls to {price}.")

    def private_pays(self, private: int, revenue: int) -> None:
        if revenue:
            name, account = self.owner(private)
            owner = self.state.private_owner[private]
            corporation = None if states.is_player(owner) else owner - CORPORATION_OWNER
            text = f"{name} collects {dollars(revenue)} from {_private(private)}."
            paid = Payment(BANK_ACCOUNT, account, revenue)
            self.write("income", text, None, corporation, payments=[paid])

    def private_bought(self, private: int, price: int) -> None:
        (seller, account), state = self.owner(private), self.state
        deed = f"buys {_private(private)} from {seller} for {dollars(price)}"
        if state.round == states.STOCK_ROUND:
            paid = Payment(self.purse(state.seat), account, price)
            self.by_player("private", state.seat, deed, paid)
        else:
            paid = Payment(self.treasury(operating(state)), account, price)
            self.by_corporation("private", operating(state), deed, payments=[paid])

    def private_closes(self, private: int) -> None:
        if self.state.private_owner[private] != CLOSED:
            text = f"{_capitalized(_private(private))}, owned by {self.owner(private)[0]}, closes."
            self.write("closing", text)

    def tokens_leave(self) -> None:
        for token in placed_tokens(self.board, self.state.layout):
            lost = f"loses its {token.name} token in {hex_label(token.hex_index)}"
            self.befalls("closing", token.owner, lost, hexes=[token.hex_index])

    # Shares

    def corporation_started(self, seat: int, corporation: int, par: int, cost: int) -> None:
        deed = f"starts {CORPORATIONS[corporation]} at a par of {dollars(par)}"
        deed += f", and buys the president's 20% for {dollars(cost)}" if cost else ""
        self.by_player("shares", seat, deed, Payment(self.purse(seat), BANK_ACCOUNT, cost))

    def shares_bought(
        self, seat: int, corporation: int, source: int, shares: int, cost: int, is_reissue: bool
    ) -> None:
        block, price = _block(corporation, shares), dollars(cost)
        if self.chosen.kind == move.PROTECT:
            deed = f"protects the price, and buys {block} from the pool for {price}"
        else:
            place = "initial offering" if source == move.IPO else "pool"
            deed = f"buys {block} from the {place} for {price}"
        deed += ", paid to its treasury" * is_reissue
        payee = self.treasury(corporation) if is_reissue else BANK_ACCOUNT
        self.by_player("shares", seat, deed, Payment(self.purse(seat), payee, cost))

    def shares_sold(self, seat: int, corporation: int, shares: int, proceeds: int) -> None:
        deed = f"sells {_block(corporation, shares)} for {dollars(proceeds)}"
        self.by_player("shares", seat, deed, Payment(BANK_ACCOUNT, self.purse(seat), proceeds))

    def share_redeemed(self, corporation: int, source: int, cost: int) -> None:
        from_pool = source == move.POOL
        seller = "the pool" if from_pool else self.players[source]
        payee = BANK_ACCOUNT if from_pool else self.purse(source)
        paid = Payment(self.treasury(corporation), payee, cost)
        deed = f"redeems 10% from {seller} for {dollars(cost)}"
        self.by_corporation("shares", corporation, deed, payments=[paid])

    def president_changed(self, corporation: int, former: int) -> None:
        name = self.players[self.state.corporations[corporation].president]
        text = f"{name} becomes president of {CORPORATIONS[corporation]}"
        self.write("president", f"{text}, in place of {self.players[former]}.", None, corporation)

    def corporation_floats(self, corporation: int, capital: int) -> None:
        paid = Payment(BANK_ACCOUNT, self.treasury(corporation), capital)
        what = f"floats, and gets {dollars(capital)} from the bank"
        home = self.board.charters[corporation].home
        self.befalls("float", corporation, what, hexes=[home], payments=[paid])

    def corporation_closes(self, corporation: int, cash: int) -> None:
        what = "closes. Its shares are void and its stations leave the map"
        what += f". Its {dollars(cash)} goes to the bank" if cash else ""
        if train_count(self.state.layout, corporation):
            what += ". Its trains go to the pool"
        paid = Payment(self.treasury(corporation), BANK_ACCOUNT, cash)
        self.befalls("closing", corporation, what, payments=[paid])

    def sold_out(self, corporation: int) -> None:
        self.befalls("price", corporation, "has no share left in the initial offering or the pool")

    def marker_moves(self, corporation: int, cell: int) -> None:
        board, before = self.board, self.state.corporations[corporation].cell
        if before == NONE:
            return
        old, new = board.price[before], board.price[cell]
        if old == new:
            change = f"stays at {dollars(new)}" + ", in another cell" * (cell != before)
        else:
            change = f"{'rises' if new > old else 'falls'} from {dollars(old)} to {dollars(new)}"
        if board.zone[cell] != board.zone[before] and ZONES[board.zone[cell]] in COLORS:
            change += f", in the {ZONES[board.zone[cell]]} zone"
        self.write("price", f"{CORPORATIONS[corporation]}'s price {change}.", None, corporation)

    # Operating

    def tile_laid(self, hex_index: int, tile: int, rotation: int, bridge: bool, cost: int) -> None:
        corporation = operating(self.state)
        deed = "lays track in" if self.state.layout.tile[hex_index] == NONE else "upgrades"
        deed += f" {lay_in_words(self.board, hex_index, tile, rotation)}"
        deed += ", with the bridge" * bridge + f", for {dollars(cost)}" * (cost > 0)
        paid = Payment(self.treasury(corporation), BANK_ACCOUNT, cost)
        self.by_corporation("track", corporation, deed, hexes=[hex_index], payments=[paid])

    def station_placed(self, hex_index: int, cost: int) -> None:
        corporation, city = operating(self.state), hex_label(hex_index)
        if not self.state.corporations[corporation].stations_placed:
            what = f"places its home station in {city}"
            self.befalls("station", corporation, what, hexes=[hex_index])
            return
        paid = Payment(self.treasury(corporation), BANK_ACCOUNT, cost)
        deed = f"places a station in {city} for {dollars(cost)}"
        self.by_corporation("station", corporation, deed, hexes=[hex_index], payments=[paid])

    def revenue_shared(self, corporation: int, revenue: int, choice: int) -> None:
        board, state = self.board, self.state
        if not revenue and not state.connecting_count:
            what = "skips its dividend: it earned nothing, which counts as withholding"
            self.befalls("skip", corporation, what)
            return
        holdings = [state.players[seat].shares[corporation] for seat in range(board.players)]
        parts, paid = self.dividends([to_holder(board, revenue, choice, n) for n in holdings])
        kept = withheld(board, revenue, choice)
        own = to_treasury(board, state, corporation, revenue, choice)
        paid.append(Payment(BANK_ACCOUNT, self.treasury(corporation), own))
        if choice == move.WITHHOLD or not revenue:
            deed = f"withholds {dollars(revenue)}"
        else:
            whole, tenths = divmod(revenue - kept, SHARES)
            deed = f"pays out {dollars(revenue - kept)}"
            if choice == move.HALF:
                deed = f"pays half: it withholds {dollars(kept)} and {deed}"
            deed += f", {dollars(whole)}{f'.{tenths}0' * (tenths > 0)} a share"
            parts += [f"{dollars(own)} to its treasury{' in all' * (kept > 0)}"] * (own > kept)
            deed += f": {series(parts)}" if parts else ""
        self.by_corporation("dividend", corporation, deed, payments=paid)

    def train_bought(self, kind: int, source: int, price: int, from_president: int) -> None:
        corporation = operating(self.state)
        president = self.state.corporations[corporation].president
        if is_bank_or_pool(source):
            seller, payee = "the pool" if source == move.POOL else "the bank", BANK_ACCOUNT
        else:
            seller, payee = CORPORATIONS[source], self.treasury(source)
        deed = f"buys {_a_train(kind)} from {seller} for {dollars(price)}"
        if self.chosen.kind == move.TRADE_IN:
            deed += f", and trades in {_a_train(self.chosen.what)}"
        if from_president:
            deed += f". {self.players[president]} pays {dollars(from_president)} of that"
            deed += f", and its treasury {dollars(price - from_president)}"
        paid = [
            Payment(self.treasury(corporation), payee, price - from_president),
            Payment(self.purse(president), payee, from_president),
        ]
        self.by_corporation("train", corporation, deed, payments=paid)

    def phase_begins(self, phase: int) -> None:
        old, new = self.board.phases[self.state.layout.phase], self.board.phases[phase]
        changes = {
            f"{COLORS[new.color]} tiles may be laid": new.color != old.color,
            f"the train limit is {new.train_limit}": new.train_limit != old.train_limit,
            f"later sets have {new.operating_rounds} operating rounds": (
                new.operating_rounds != old.operating_rounds
            ),
            "off-boards pay their next value": new.offboard_step != old.offboard_step,
        }
        news = [change for change, is_new in changes.items() if is_new]
        self.write("phase", f"Phase {PHASES[phase]} begins{f': {series(news)}' if news else ''}.")

    def trains_rust(self, kind: int) -> None:
        counts = {name: self.state.layout.trains[n, kind] for n, name in enumerate(CORPORATIONS)}
        losses = [f"{name} loses {count}" for name, count in counts.items() if count]
        text = f"The {_train(TRAINS[kind])}s rust"
        self.write("rust", f"{text}: {series(losses)}." if losses else f"{text}.")

    def cash_forfeited(self, seat: int, cash: int) -> None:
        text = f"{self.players[seat]} forfeits {dollars(cash)} to the bank."
        self.write("bankruptcy", text, payments=[Payment(self.purse(seat), BANK_ACCOUNT, cash)])

    # The flow of play

    def bank_runs_out(self) -> None:
        if not self.state.broken:
            which = "this" if self.state.round == states.OPERATING_ROUND else "the next"
            text = f"The bank breaks, so the game ends with {which} set of operating rounds."
            self.write("bank", text)

    def round_begun(self) -> None:
        self.round = round_name(self.state)
        text = f"{self.round} begins."
        if self.state.round == states.STOCK_ROUND:
            text += f" {self.players[self.state.priority]} has the priority deal."
        self.write("round", text)

    def operating_turn_begins(self) -> None:
        corporation = operating(self.state)
        railway = self.state.corporations[corporation]
        what = f"operates, with {self.players[railway.president]} as president"
        self.befalls("turn", corporation, f"{what} and {dollars(railway.cash)} in its treasury")

    def stock_turn_skipped(self) -> None:
        seat = self.state.seat
        name, cash = self.players[seat], dollars(self.state.players[seat].cash)
        if self.state.turn.actions_taken:
            self.write("skip", f"{name} can do no more, so the turn ends without a pass.")
        else:
            self.write("skip", f"{name} is skipped, having {cash} and nothing to buy or sell.")

    def step_skipped(self) -> None:
        state, step, corporation = self.state, self.state.turn.step, operating(self.state)
        no_privates = all(owner == CLOSED for owner in state.private_owner.tolist())
        if state.corporations[corporation].closed or (step == states.PRIVATES_STEP and no_privates):
            return
        if step == states.RUN_STEP:
            lack = "route" if train_count(state.layout, corporation) else "train"
            self.befalls("skip", corporation, f"skips its run, since it has no {lack}")
        elif step in _SKIPPED_STEPS:
            self.befalls("skip", corporation, _SKIPPED_STEPS[step])

    def protection_skipped(self) -> None:
        name = self.players[self.state.sales[0].president]
        self.write("skip", f"{name} is skipped, being unable to protect {self._sold_block()}.")


_HEARD: dict[int, Callable[..., None]] = {
    happenings.MOVE_CHOSEN: Log1870.move_chosen,
    happenings.RUN_CHOSEN: Log1870.run_chosen,
    happenings.STEP_LEFT: Log1870.step_left,
    happenings.PRIVATE_AWARDED: Log1870.private_awarded,
    happenings.PRIVATE_DISCOUNTED: Log1870.private_discounted,
    happenings.PRIVATE_PAYS: Log1870.private_pays,
    happenings.PRIVATE_BOUGHT: Log1870.private_bought,
    happenings.PRIVATE_CLOSES: Log1870.private_closes,
    happenings.CORPORATION_STARTED: Log1870.corporation_started,
    happenings.SHARES_BOUGHT: Log1870.shares_bought,
    happenings.SHARES_SOLD: Log1870.shares_sold,
    happenings.SHARE_REDEEMED: Log1870.share_redeemed,
    happenings.PRESIDENT_CHANGED: Log1870.president_changed,
    happenings.CORPORATION_FLOATS: Log1870.corporation_floats,
    happenings.CORPORATION_CLOSES: Log1870.corporation_closes,
    happenings.SOLD_OUT: Log1870.sold_out,
    happenings.MARKER_MOVES: Log1870.marker_moves,
    happenings.TILE_LAID: Log1870.tile_laid,
    happenings.STATION_PLACED: Log1870.station_placed,
    happenings.REVENUE_SHARED: Log1870.revenue_shared,
    happenings.TRAIN_BOUGHT: Log1870.train_bought,
    happenings.PHASE_BEGINS: Log1870.phase_begins,
    happenings.TRAINS_RUST: Log1870.trains_rust,
    happenings.TOKENS_LEAVE: Log1870.tokens_leave,
    happenings.CASH_FORFEITED: Log1870.cash_forfeited,
    happenings.BANK_RUNS_OUT: Log1870.bank_runs_out,
    happenings.ROUND_BEGUN: Log1870.round_begun,
    happenings.OPERATING_TURN_BEGINS: Log1870.operating_turn_begins,
    happenings.STOCK_TURN_SKIPPED: Log1870.stock_turn_skipped,
    happenings.STEP_SKIPPED: Log1870.step_skipped,
    happenings.PROTECTION_SKIPPED: Log1870.protection_skipped,
}
