"""Reading a state that was typed in from the table, or saved."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from sim.chicago_express.components import (
    AUCTION_DIAL,
    COMPANIES,
    DETROIT,
    DIALS,
    HEX_COUNT,
    INDUSTRIAL,
    MAX_ROUNDS,
    NONE,
    OPENING,
    OPENING_SHARES,
    OVER,
    PITTSBURGH,
    PLACE_NAMES,
    PLAYING,
    WABASH,
    WHEELING,
    hex_label,
)
from sim.chicago_express.files.plausibility import state_warnings
from sim.chicago_express.game import ChicagoExpress
from sim.chicago_express.moves import DEVELOP, offer_move, plain_move
from sim.chicago_express.notation.actions import read_company, read_hex, split_hexes
from sim.chicago_express.notation.refusals import placement_refusal, refusal
from sim.chicago_express.rules.auction import check_offer, minimum_bid, set_auction
from sim.chicago_express.rules.development import check_development, develop
from sim.chicago_express.rules.dividends import ending
from sim.chicago_express.rules.legal_moves import occupied
from sim.chicago_express.rules.reasons import LEGAL
from sim.chicago_express.rules.track import check_room, open_company, place_locomotive
from sim.chicago_express.rules.turns import red_dials
from sim.chicago_express.state import round_number, unsold
from sim.errors import InputError, quoted
from sim.files.fields import Faults, listed, text, whole_number
from sim.files.players import find_seat

STATE_KEYS = (
    *("round", "turn", "dials", "houses", "developed", "detroit", "wheeling", "pittsburgh"),
    *("auction", "companies"),
)
# Low enough that no player's cash outgrows the price that a move can hold.
_MAX_CASH, _MAX_INCOME = 100_000, 2_000
_COMPANY_KEYS = ("cash", "hexes", "income", "unsold", "locomotives")
_SYNONYMS = {"treasury": "cash", "money": "cash", "track": "hexes"}


def read_state(
    game: ChicagoExpress, top: Mapping[str, Any], holdings: Mapping[str, Any], faults: Faults
) -> None:
    """Turn a game at its start into the state that the file gives. `holdings` is by player."""
    reader = _Reader(game, faults)
    reader.round(top)
    reader.dials(top.get("dials", {}))
    for seat, name in enumerate(game.players):
        reader.player(seat, holdings[name])
    companies = reader.company_tables(top.get("companies", {}))
    for company in range(len(COMPANIES)):
        reader.company(company, companies.get(company, {}))
    reader.developments(top)
    with faults.at("turn"):
        if "turn" in top:
            game.state.turn = find_seat(top["turn"], game.players)
        elif game.state.stage != OVER:
            faults.warn("turn", f"missing, so {game.players[0]} is taken to be next")
    if faults.found:
        return  # what follows compares the parts, and would only repeat their faults
    for company, table in companies.items():
        reader.markers(company, table)
    if game.state.stage == OPENING:
        reader.opening()
    if top.get("auction"):
        reader.auction(top["auction"])
    reader.order_of_play()
    faults.warn_of(state_warnings(game.board, game.state, game.players))


def _hexes(value: object) -> list[str]:
    items = [value] if isinstance(value, str) else [text(item) for item in listed(value, HEX_COUNT)]
    return listed([word for item in items for word in split_hexes(item)], HEX_COUNT)


def _share_counts(value: object) -> Iterator[tuple[str, object]]:
    """From {PRR = 2, NYC = 1} or ["PRR", "PRR", "NYC"]."""
    if isinstance(value, dict):
        yield from value.items()
    else:
        yield from ((text(item), 1) for item in listed(value))


class _Reader:
    def __init__(self, game: ChicagoExpress, faults: Faults) -> None:
        self.board, self.state, self.players = game.board, game.state, game.players
        self.faults = faults

    def round(self, top: Mapping[str, Any]) -> None:
        state, number = self.state, None
        state.stage = PLAYING
        set_auction(state, NONE)
        with self.faults.at("round"):
            word = text(top.get("round", "")).casefold()
            if word in ("opening", "end"):
                state.stage = OPENING if word == "opening" else OVER
            elif found := re.fullmatch(rf"(?:round)? *([1-{MAX_ROUNDS}])", word):
                number = int(found[1])
            elif word or "detroit" not in top:
                given = f"not {quoted(word)}" if word else "but it is missing"
                raise InputError(f'expected "opening", 1 to {MAX_ROUNDS} or "end", {given}')
        with self.faults.at("detroit"):
            detroit = whole_number(top.get("detroit", number or 1), 1, MAX_ROUNDS)
            if number not in (None, detroit):
                raise InputError(f"Detroit stands at {number} in round {number}, not at {detroit}")
            for _ in range(detroit - 1):
                develop(self.board, state, DETROIT)

    def dials(self, value: object) -> None:
        for name, steps in self.faults.table("dials", value, DIALS).items():
            with self.faults.at(f"dials.{name}"):
                dial = DIALS.index(name)
                self.state.dials[dial] = whole_number(steps, 0, self.board.dials[dial])

    def player(self, seat: int, value: object) -> None:
        place, player = f"players.{self.players[seat]}", self.state.players[seat]
        table = self.faults.table(place, value, ("cash", "shares"), _SYNONYMS)
        with self.faults.at(f"{place}.cash"):
            if "cash" in table:
                player.cash = whole_number(table["cash"], 0, _MAX_CASH)
            elif isinstance(value, dict):
                raise InputError("missing")
        with self.faults.at(f"{place}.shares"):
            for name, count in _share_counts(table.get("shares", {})):
                with self.faults.at(f"{place}.shares.{name}"):
                    company = read_company(name)
                    number = whole_number(count, 0, self.board.charters[company].shares)
                    player.shares[company] += number
                    self.state.companies[company].held += number

    def company_tables(self, value: object) -> dict[int, dict[str, Any]]:
        tables: dict[int, dict[str, Any]] = {}
        if not isinstance(value, dict):
            self.faults.add("companies", f"expected a table by company, not {quoted(value)}")
            return tables
        for name, item in value.items():
            with self.faults.at(f"companies.{name}"):
                if (company := read_company(name)) in tables:
                    raise InputError(f"{COMPANIES[company]} is given twice")
                place = f"companies.{COMPANIES[company]}"
                tables[company] = self.faults.table(place, item, _COMPANY_KEYS, _SYNONYMS)
        return tables

    def company(self, company: int, table: Mapping[str, Any]) -> None:
        board, state, faults = self.board, self.state, self.faults
        place, railway = f"companies.{COMPANIES[company]}", state.companies[company]
        hexes: set[int] = set()
        with faults.at(f"{place}.hexes"):
            for word in _hexes(table.get("hexes", [])):
                with faults.at(f"{place}.hexes"):
                    hexes.add(read_hex(word))
        hexes.discard(board.charters[company].home)
        with faults.at(f"{place}.cash"):
            railway.cash = whole_number(table.get("cash", 0), 0, _MAX_CASH)
        if unsold(board, state, company) < 0:
            shares = f"{railway.held} {COMPANIES[company]} shares"
            faults.add("players", f"they hold {shares} of {board.charters[company].shares}")
        if company == WABASH:
            if any(other.open and other.distance == 0 for other in state.companies):
                open_company(board, state, WABASH)
            elif hexes or railway.cash or railway.held:
                faults.add(place, "the Wabash has no track, cash or shareholders before Chicago")
                return
        elif not railway.held and state.stage != OPENING:
            faults.warn("players", f"nobody holds a {COMPANIES[company]} share")
        with faults.at(f"{place}.hexes"):
            self._lay_track(company, hexes)

    def _lay_track(self, company: int, hexes: set[int]) -> None:
        board, state, railway = self.board, self.state, self.state.companies[company]
        if len(hexes) > railway.locomotives:
            most = board.charters[company].locomotives
            raise InputError(f"{len(hexes) + 1} hexes with its home, but it has {most} locomotives")
        causes = []
        while near := [h for h in hexes if railway.reach[board.hexes[h].word] & board.hexes[h].bit]:
            for hex_index in sorted(near):
                if (reason := check_room(board, state, company, hex_index)) != LEGAL:
                    causes.append(placement_refusal(company, hex_index, reason))
                place_locomotive(board, state, company, hex_index)
                hexes.remove(hex_index)
        if hexes:
            names = ", ".join(map(hex_label, sorted(hexes)))
            causes.append(f"no track joins {names} to its home")
        if causes:
            raise InputError(*causes)

    def developments(self, top: Mapping[str, Any]) -> None:
        board, state, faults = self.board, self.state, self.faults
        cash = [company.cash for company in state.companies]
        with faults.at("developed"):
            for word in _hexes(top.get("developed", [])):
                with faults.at("developed"):
                    if board.hexes[hex_index := read_hex(word)].kind == INDUSTRIAL:
                        key = PLACE_NAMES[hex_index].lower()
                        raise InputError(
                            f"{hex_label(hex_index)} takes no house; set `{key}` instead"
                        )
                    self._develop(hex_index)
        for company, amount in zip(state.companies, cash, strict=True):
            company.cash = amount  # the forests' grants are in the treasuries already
        for hex_index in (WHEELING, PITTSBURGH):
            key, land = PLACE_NAMES[hex_index].lower(), board.hexes[hex_index]
            track = land.income.tolist()[: land.steps + 1]
            with faults.at(key):
                income = whole_number(top.get(key, track[0]), track[0], track[-1])
                if income not in track:
                    raise InputError(f"expected one of {track}, not {income}")
                for _ in range(track.index(income)):
                    self._develop(hex_index)
        with faults.at("houses"):
            left = whole_number(top.get("houses", state.houses), 0, state.houses)
            if left != state.houses:
                faults.warn("houses", f"`developed` leaves {state.houses}; using {left}")
            state.houses = left

    def _develop(self, hex_index: int) -> None:
        if (reason := check_development(self.board, self.state, hex_index)) != LEGAL:
            move = plain_move(DEVELOP, hex_index)
            raise InputError(refusal(self.board, self.state, self.players, move, reason))
        develop(self.board, self.state, hex_index)

    def markers(self, company: int, table: Mapping[str, Any]) -> None:
        """The figures that follow from the rest, where the file gives them too."""
        place, railway = f"companies.{COMPANIES[company]}", self.state.companies[company]
        if not railway.open:
            return
        with self.faults.at(f"{place}.income"):
            income = whole_number(table.get("income", railway.income), 0, _MAX_INCOME)
            if income != railway.income:
                cause = f"its hexes and their houses give {railway.income}; using {income}"
                self.faults.warn(f"{place}.income", cause)
            railway.income = income
        for key, due, source in (
            ("unsold", unsold(self.board, self.state, company), "the players' shares"),
            ("locomotives", railway.locomotives, "its hexes"),
        ):
            with self.faults.at(f"{place}.{key}"):
                if (given := whole_number(table.get(key, due), 0, 100)) != due:
                    raise InputError(f"{source} leave {due}, not {given}")

    def opening(self) -> None:
        state = self.state
        held = [company.held for company in state.companies]
        sold = sum(held)
        if sold >= OPENING_SHARES or held[:sold] != [1] * sold:
            order = ", ".join(COMPANIES[:OPENING_SHARES])
            self.faults.add("round", f"the opening sells one share each of {order}, then ends")
            return
        built = any(len(occupied(state, company)) > 1 for company in range(OPENING_SHARES))
        if built or any(state.dials.tolist()) or round_number(state) > 1:
            self.faults.add("round", "no track is built and no marker moves during the opening")
        set_auction(state, sold)

    def auction(self, value: object) -> None:
        board, state, auction = self.board, self.state, self.state.auction
        table = self.faults.table(
            "auction", value, ("company", "bidder", "bid", "leader", "passed")
        )
        with self.faults.at("auction"):
            company = read_company(text(table.get("company", "")))
            if state.stage == OVER:
                raise InputError("the game is over")
            if state.stage == OPENING and company != auction.company:
                raise InputError(f"the opening share due is {COMPANIES[auction.company]}")
            if (reason := check_offer(board, state, company)) != LEGAL:
                raise InputError(refusal(board, state, self.players, offer_move(company), reason))
            set_auction(state, company)
            for name in listed(table.get("passed", [])):
                auction.passed |= 1 << find_seat(name, self.players)
            if ("bid" in table) != ("leader" in table):
                raise InputError("give both `bid` and `leader`, or neither")
            if "leader" in table:
                auction.leader = find_seat(table["leader"], self.players)
                cash = state.players[auction.leader].cash
                auction.bid = whole_number(table["bid"], minimum_bid(board, state, company), cash)
                if auction.passed >> auction.leader & 1:
                    raise InputError("the leader cannot have passed")
            if "bidder" in table:
                auction.bidder = find_seat(table["bidder"], self.players)
            if auction.bidder == auction.leader or auction.passed >> auction.bidder & 1:
                raise InputError("`bidder` must name a player who neither leads nor has passed")

    def order_of_play(self) -> None:
        board, state = self.board, self.state
        red, on_sale = red_dials(board, state), state.auction.company
        if state.stage == OVER and ending(board, state) == NONE:
            self.faults.add("round", "the game cannot be over: none of the four endings holds")
        if state.stage != PLAYING:
            return
        if red > 1 + (on_sale != NONE):
            self.faults.add("dials", "two red dials end the round: pay it and reset them first")
        if on_sale not in (NONE, WABASH) and not state.dials[AUCTION_DIAL]:
            self.faults.add("dials.auction", "the auction under way has moved this dial")
