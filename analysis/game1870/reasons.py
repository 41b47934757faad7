"""What the rules alone show to be better after one turn of 1870 than after another."""

from collections.abc import Iterator
from typing import NamedTuple

from analysis.titles import Reason
from sim.game1870.best_build.connection_run import connection_revenue
from sim.game1870.best_build.revenues import RevenueFinder
from sim.game1870.components import CORPORATIONS, NONE, PRIVATES, SHARES, TRAINS
from sim.game1870.game import Game1870
from sim.game1870.memory import MEMORY
from sim.game1870.rules.operating.trains import next_train
from sim.game1870.rules.stock.market import price
from sim.game1870.state import (
    AUCTION_ROUND,
    CONNECTION_RUN_STEP,
    DIVIDEND_STEP,
    OPERATING_ROUND,
    RUN_STEP,
    STOCK_ROUND,
    State,
    current_step,
    operating,
)
from sim.game1870.threats import forced_purchases, handovers, rustings
from sim.wording import dollars

# Rough weights, which only order the reasons.
_ROUNDS = 3  # for which a better run counts
_RISK = 0.4  # of a dollar that is not yet paid, or that lies in a treasury
_CONTROL, _PRIORITY = 120, 50  # dollars
_SOON = 3  # trains that the bank must sell before a rusting that is worth a mention


class _Bill(NamedTuple):
    """What a corporation's president must add to its treasury for a train."""

    president: int
    dollars: int
    when: str


_NO_BILL = _Bill(NONE, 0, "")


class Comparison:
    """`one` and `other` are the games after two turns from `start`."""

    def __init__(self, start: Game1870, one: Game1870, other: Game1870) -> None:
        self.board, self.players, self.seat = start.board, start.players, start.acting or 0
        self.start, self.one, self.other = start.settled().state, one.state, other.state
        self.games, self.revenues = (one, other), RevenueFinder(self.board, None)
        self.bills = self._bills(self.one), self._bills(self.other)

    def reasons(self) -> Iterator[Reason]:
        if self.start.round == AUCTION_ROUND:
            yield from self._privates()
            return
        for corporation, name in enumerate(CORPORATIONS):
            if self.one.corporations[corporation].cell != NONE:
                yield from self._runs(corporation, name)
                yield from self._standing(corporation, name)
            yield from self._bill(corporation, name)
        yield from self._shares() if self.start.round == STOCK_ROUND else self._money()

    def _edge(self, corporation: int) -> float:
        """The player's part of it, less his average rival's."""
        held = [self.one.players[seat].shares[corporation] for seat in range(len(self.players))]
        return (held[self.seat] - (sum(held) - held[self.seat]) / (len(held) - 1)) / SHARES

    def _run(self, state: State, corporation: int) -> int:
        return self.revenues.revenue(state.layout, corporation)

    def _privates(self) -> Iterator[Reason]:
        for private, name in enumerate(PRIVATES):
            mine = [state.private_owner[private] == self.seat for state in (self.one, self.other)]
            bids = [state.players[self.seat].bids[private] for state in (self.one, self.other)]
            paid = [state.auction_prices[private] for state in (self.one, self.other)]
            if mine[0] and not mine[1]:
                yield Reason(paid[0], f"You get the {name} for {dollars(paid[0])}.")
            elif bids[0] and not bids[1] and not mine[1]:
                yield Reason(bids[0], f"You stay in the bidding for the {name}.")
            elif not mine[0] and not bids[0] and (kept := bids[1] or paid[1] * mine[1]):
                yield Reason(kept, f"You keep the {dollars(kept)} that the {name} would take.")

    def _runs(self, corporation: int, name: str) -> Iterator[Reason]:
        start, step, edge = self.start, current_step(self.start), self._edge(corporation)
        is_own = start.round == OPERATING_ROUND and corporation == operating(start)
        now, otherwise = self._run(self.one, corporation), self._run(self.other, corporation)
        if is_own and step in (RUN_STEP, CONNECTION_RUN_STEP) and all(g.runs for g in self.games):
            now, otherwise = (game.runs[-1].priced for game in self.games)
        amounts = f"{dollars(now)}, not {dollars(otherwise)}"
        if now > otherwise:
            verb = "runs" if is_own and step < DIVIDEND_STEP else "can run"
            weight = _ROUNDS * (now - otherwise) * (max(edge, 0.3) if is_own else edge)
            yield Reason(weight, f"The {name} {verb} for {amounts}.")
        elif now < otherwise and self.one.corporations[corporation].president != self.seat:
            weight = _ROUNDS * (now - otherwise) * edge
            yield Reason(weight, f"It holds the run of the {name}, a rival, to {amounts}.")
        if is_own and not self.other.corporations[corporation].connected:
            pays = self._connection(self.one, corporation)
            if pays and not self._connection(self.other, corporation):
                words = f"The {name} connects this turn, for an extra run of {dollars(pays)}."
                yield Reason(_ROUNDS * pays, words)

    def _connection(self, state: State, corporation: int) -> int | None:
        state = state.copy()
        state.order[state.order_index] = corporation
        return connection_revenue(self.board, state, self.revenues)

    def _standing(self, corporation: int, name: str) -> Iterator[Reason]:
        """Its presidency, its float and its price."""
        was, now, otherwise = (
            s.corporations[corporation] for s in (self.start, self.one, self.other)
        )
        edge, is_sound = self._edge(corporation), corporation not in self.bills[0]
        if now.president == self.seat != otherwise.president and is_sound:
            verb = "keep" if was.president == self.seat else "take"
            if was.president != NONE:
                yield Reason(_CONTROL, f"You {verb} the presidency of the {name}.")
            elif not self._starts_one(self.other):
                capital = dollars(SHARES * now.par)
                words = f"You start the {name}, which brings {capital} of new capital as it floats."
                yield Reason(_CONTROL, words)
        elif now.floated and not otherwise.floated and edge > 0:
            yield Reason(_CONTROL, f"The {name} floats, with {dollars(now.cash)}.")
        if was.cell == NONE and otherwise.cell != NONE:
            more, less = (dollars(SHARES * each.par) for each in (now, otherwise))
            words = f"The {name} gets {more} as it floats, not {less}."
            yield Reason(_RISK * SHARES * (now.par - otherwise.par), words)
        elif otherwise.cell != NONE and self.one.round == self.other.round:
            high, low = (price(self.board, state, corporation) for state in (self.one, self.other))
            words = f"The {name}'s price is {dollars(high)}, not {dollars(low)}"
            words += "." if high > low else ", which costs your rivals more than you."
            yield Reason(SHARES * edge * (high - low), words)

    def _starts_one(self, state: State) -> bool:
        pairs = zip(self.start.corporations, state.corporations, strict=True)
        return any(was.cell == NONE != now.cell for was, now in pairs)

    def _bills(self, state: State) -> dict[int, _Bill]:
        """Those that are due now, or with the next rusting."""
        due = [(each, "") for each in forced_purchases(self.board, state, MEMORY.scratch)]
        coming = next(rustings(self.board, state, MEMORY.scratch), None)
        if coming and coming.bought_before <= _SOON:
            when = f" once the first {TRAINS[coming.train]}-train is bought"
            due = [*((each, when) for each in coming.forced), *due]
        return {
            each.corporation: _Bill(each.president, each.from_president, when)
            for each, when in due
            if each.from_president
        }

    def _bill(self, corporation: int, name: str) -> Iterator[Reason]:
        now, otherwise = (bills.get(corporation, _NO_BILL) for bills in self.bills)
        owed = now.dollars * (now.president == self.seat)
        if otherwise.president == self.seat and otherwise.dollars > owed:
            words = f"Otherwise you would owe {dollars(otherwise.dollars)} for the {name}'s train"
            words += otherwise.when + f", and this way {dollars(owed)}" * (owed > 0)
            yield Reason((otherwise.dollars - owed) * (_RISK if otherwise.when else 1), f"{words}.")
        elif now.president not in (NONE, self.seat, otherwise.president):
            words = f"{self.players[now.president]} must find {dollars(now.dollars)} for the {name}"
            yield Reason(_RISK * now.dollars, f"{words}'s train{now.when}.")

    def _money(self) -> Iterator[Reason]:
        """In an operating round."""
        was, now, otherwise = (s.players[self.seat] for s in (self.start, self.one, self.other))
        is_alike = self.one.operating_rounds == self.other.operating_rounds
        if (gain := now.cash - otherwise.cash) > 0 and is_alike:
            paid, less = now.cash - was.cash, otherwise.cash - was.cash
            if now.shares.tolist() == otherwise.shares.tolist() and paid > 0:
                instead = f", not {dollars(less)}" * (less > 0)
                yield Reason(gain, f"It pays you {dollars(paid)} now{instead}.")
            elif now.shares.tolist() == was.shares.tolist():
                yield Reason(gain, f"It takes {dollars(gain)} less of your own cash.")
        for corporation, name in enumerate(CORPORATIONS):
            railway, cash = self.one.corporations[corporation], self.other.corporations[corporation]
            if railway.president == self.seat and (kept := railway.cash - cash.cash) > 0:
                words = f"The {name} has {dollars(railway.cash)} left, not {dollars(cash.cash)}"
                kind = next_train(self.one)
                if kind != NONE and cash.cash < self.board.trains[kind].price <= railway.cash:
                    yield Reason(kept, f"{words}: enough for the next {TRAINS[kind]}-train.")
                else:
                    yield Reason(_RISK * kept, f"{words}.")

    def _shares(self) -> Iterator[Reason]:
        """In a stock round."""
        now, otherwise = (
            sum(
                held * self._run(state, corporation) // SHARES
                for corporation, held in enumerate(state.players[self.seat].shares.tolist())
            )
            for state in (self.one, self.other)
        )
        words = (
            f"At today's runs your shares earn {dollars(now)} a round, not {dollars(otherwise)}."
        )
        yield Reason(_ROUNDS * (now - otherwise), words)
        dumps, more = (
            {
                each.corporation: bills[each.corporation].dollars
                for each in handovers(self.board, state)
                if each.successor == self.seat and each.corporation in bills
            }
            for state, bills in zip((self.one, self.other), self.bills, strict=True)
        )
        for corporation in more.keys() - dumps.keys():
            bill = dollars(more[corporation])
            words = f"The {CORPORATIONS[corporation]} cannot be dumped on you, with its train bill"
            yield Reason(_RISK * more[corporation], f"{words} of {bill}.")
        if self.one.sales_count and not self.other.sales_count:
            sale = self.one.sales[0]
            cost = sale.shares * price(self.board, self.one, sale.corporation)
            words = f"{self.players[sale.president]} must pay {dollars(cost)} to protect the "
            words += f"{CORPORATIONS[sale.corporation]}'s price, or see it fall."
            yield Reason(_RISK * cost * (sale.president != self.seat), words)
        if self.one.round == STOCK_ROUND != self.other.round:
            yield Reason(_CONTROL, "The stock round goes on, so that you get another turn in it.")
        is_settled = not self.one.sales_count + self.other.sales_count  # no protection is due
        if is_settled and self.one.priority == self.seat != self.other.priority:
            words = f"You {'keep' if self.start.priority == self.seat else 'get'} the priority deal"
            words += " if the others pass" * (self.one.round == STOCK_ROUND)
            if name := next((CORPORATIONS[each] for each in dumps), ""):
                words += f", and can sell before the {name} is dumped on you"
            yield Reason(_PRIORITY + _RISK * max(dumps.values(), default=0), f"{words}.")
