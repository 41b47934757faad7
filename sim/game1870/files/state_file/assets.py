"""The cash, privates, stations, trains and tiles of a state file."""

from sim.files.fields import listed, whole_number
from sim.game1870.board import Board
from sim.game1870.components import (
    CORPORATIONS,
    HEX_COUNT,
    NONE,
    PRIVATES,
    TRAINS,
    UNLIMITED,
)
from sim.game1870.files.state_file.draft import MOST_MONEY, Draft
from sim.game1870.map.editing import put_station, slot_count
from sim.game1870.map.layout import Layout, train_count
from sim.game1870.map.loose_track import loose_track
from sim.game1870.map.plausibility import tile_warnings, train_warnings
from sim.game1870.notation.names import hex_label, private_number, train_number
from sim.game1870.notation.tokens import placed_tokens
from sim.game1870.rules.operating.train_supply import trains_left
from sim.game1870.rules.operating.trains import first_train_of
from sim.game1870.rules.powers import TOKENS_LEAVE_IN
from sim.game1870.rules.privates import has_closed_by
from sim.game1870.state import AUCTION_ROUND, CLOSED, CORPORATION_OWNER, UNSOLD, State

KEYS = (
    "bank",
    "bank_broken",
    "bank_trains",
    "pool_trains",
    "bridge_used",
    "new_bridge_used",
    "auction_prices",
)
CORPORATION_KEYS = ("cash", "privates", "operated", "connected", "revenue")


def money_left(board: Board, state: State) -> int:
    """What the bank holds if no money has gone astray."""
    players = sum(player.cash for player in state.players)
    return board.bank - players - sum(railway.cash for railway in state.corporations)


def privates_can_be_open(board: Board, state: State) -> bool:
    return any(
        not (data.removed or data.presidency or has_closed_by(board, private, state.layout.phase))
        for private, data in enumerate(board.privates)
    )


def stations_of(layout: Layout, corporation: int) -> int:
    return sum(layout.stations[hex_index] >> corporation & 1 for hex_index in range(HEX_COUNT))


def read_assets(draft: Draft) -> None:
    for section, player in zip(draft.players, draft.state.players, strict=False):
        player.cash = section.number("cash")
        if "cash" not in section:
            section.fault("cash", "missing; a state gives each player's cash")
    for corporation, railway in enumerate(draft.state.corporations):
        if railway.cell != NONE:
            _read_corporation(draft, corporation)
    _check_homes(draft)
    _read_privates(draft)
    _read_tokens(draft)
    _read_trains(draft)
    _count_tiles(draft)


def _read_corporation(draft: Draft, corporation: int) -> None:
    section, railway = draft.corporations[corporation], draft.state.corporations[corporation]
    layout, charter = draft.state.layout, draft.board.charters[corporation]
    bit = 1 << corporation
    on_map = bool(layout.destination_tokens[charter.destination] & bit)
    railway.cash, railway.revenue = section.number("cash"), section.number("revenue")
    count, trains = stations_of(layout, corporation), train_count(layout, corporation)
    railway.connected = section.flag("connected", on_map or count > charter.stations)
    in_business = count or trains or railway.connected or railway.treasury or railway.revenue
    capital = 10 * (railway.par or draft.board.price[railway.cell])
    spent = "stations" not in section and "cash" in section and railway.cash != capital
    railway.operated = section.flag("operated", in_business or (railway.floated and spent))
    if not railway.floated:
        if in_business or railway.operated or railway.cash or section.table.get("privates"):
            cause = f"with {railway.ipo}0% unsold it has not floated, so can have no cash or trains"
            section.fault("", f"{cause}; give `pool` if some of those shares are there")
        return
    if railway.operated and "cash" not in section:
        section.warn("cash", "missing; taken as $0")
    if (in_business or railway.operated) and not layout.stations[charter.home] & bit:
        with draft.faults.at(section.where("stations")):
            put_station(draft.board, layout, corporation, charter.home)
            count += 1
            if section.table.get("stations"):
                section.warn("stations", f"its home, {hex_label(charter.home)}, has been added")
    kept = railway.connected and not on_map
    railway.stations_placed = count
    railway.spare_station = int(kept and count <= charter.stations)
    if count > charter.stations + kept:
        section.fault("stations", f"{count} stations, but it has only {charter.stations + kept}")
    if on_map and not railway.connected:
        section.fault("connected", "its destination token is on the map, so it has connected")
    if on_map and layout.stations[charter.destination] & bit:
        section.fault("stations", "leave the destination token out of these")


def _check_homes(draft: Draft) -> None:
    layout = draft.state.layout
    for corporation, railway in enumerate(draft.state.corporations):
        home = draft.board.charters[corporation].home
        full = layout.stations[home].bit_count() >= slot_count(draft.board, layout, home)
        if full and not (railway.stations_placed or railway.closed or railway.operated):
            cause = f"{hex_label(home)} is full, but a slot there is reserved for its home"
            draft.corporations[corporation].fault("", f"{cause}; if it has closed, say so")


def _read_privates(draft: Draft) -> None:
    board, state = draft.board, draft.state
    owners = [*enumerate(draft.players), *enumerate(draft.corporations, CORPORATION_OWNER)]
    owned: dict[int, str] = {}
    for private, data in enumerate(board.privates):
        for_sale = state.round == AUCTION_ROUND and not data.removed
        state.private_owner[private] = UNSOLD if for_sale else CLOSED
        if data.presidency and state.corporations[data.share].cell != NONE:
            state.private_owner[private] = CLOSED
    for owner, section in owners:
        for private in section.each("privates", private_number):
            name, data = PRIVATES[private], board.privates[private]
            if private in owned:
                section.fault("privates", f"{name} is also in {owned[private]}")
            elif data.removed:
                section.fault("privates", f"with these settings {name} is not in the game")
            elif has_closed_by(board, private, state.layout.phase):
                train = TRAINS[first_train_of(data.closes_in)]
                section.fault("privates", f"{name} closed with the first {train}-train")
            elif data.presidency and state.private_owner[private] != UNSOLD:
                section.fault("privates", f"{name} closes when its par is set; list its shares")
            else:
                state.private_owner[private], owned[private] = owner, section.place
    if state.round != AUCTION_ROUND and privates_can_be_open(board, state):
        if not any("privates" in section for _, section in owners):
            draft.top.warn("players", "no one lists `privates`, so all are taken as closed")
    state.bridge_used = draft.top.flag("bridge_used")
    state.new_bridge_used = draft.top.flag("new_bridge_used")
    for private, data in enumerate(board.privates):
        if state.private_owner[private] != UNSOLD and not data.removed:
            state.auction_prices[private] = data.price
    for private, place, value in draft.top.entries("auction_prices", private_number):
        with draft.faults.at(place):
            state.auction_prices[private] = whole_number(value, 0, MOST_MONEY)


def _read_tokens(draft: Draft) -> None:
    """A token on the map shows who owns its private, unless that has closed."""
    state, layout = draft.state, draft.state.layout
    for private, key, name, _, owner, port_is_open in placed_tokens(draft.board, layout):
        if layout.phase >= TOKENS_LEAVE_IN:
            draft.top.fault(key, "the token left the map with the first 6-train")
        elif owner == NONE:
            draft.top.fault(f"{key}.owner", "missing; name the corporation that placed it")
        elif not (state.corporations[owner].floated or state.corporations[owner].closed):
            draft.top.fault(f"{key}.owner", f"{CORPORATIONS[owner]} has not floated")
        else:
            is_open = not has_closed_by(draft.board, private, layout.phase)
            is_open = is_open and bool(state.corporations[owner].floated)
            is_open = is_open and (name == "cattle" or port_is_open)
            holder = CORPORATION_OWNER + owner if is_open else CLOSED
            if state.private_owner[private] not in (holder, CLOSED):
                fate = f"belongs to {CORPORATIONS[owner]}" if is_open else "has closed"
                draft.top.fault(key, f"this token shows that {PRIVATES[private]} {fate}")
            if not draft.board.privates[private].removed:
                state.private_owner[private] = holder


def _read_trains(draft: Draft) -> None:
    board, state, phase = draft.board, draft.state, draft.state.layout.phase
    with draft.faults.at("pool_trains"):
        for word in listed(draft.top.table.get("pool_trains", [])):
            state.pool_trains[train_number(word)] += 1
    draft.faults.warn_of(train_warnings(board, state.layout, state.pool_trains.tolist()))
    for kind, in_pool in enumerate(state.pool_trains.tolist()):
        state.bank_trains[kind] = trains_left(board, state.layout, kind, in_pool)
    for kind, place, value in draft.top.entries("bank_trains", train_number):
        with draft.faults.at(place):
            # Only the kind on sale can run short, since each later one starts a phase.
            most = state.bank_trains[kind]
            state.bank_trains[kind] = whole_number(
                value, most if kind > phase or most == UNLIMITED else 0, most
            )


def _count_tiles(draft: Draft) -> None:
    """The supply may fall below 0, since older downloads lay more tiles than the box holds."""
    for tile in draft.state.layout.tile.tolist():
        if tile != NONE:
            draft.state.supply[tile] -= 1
    draft.faults.warn_of(tile_warnings(draft.board, draft.state.layout))
    closed = [number for number, each in enumerate(draft.state.corporations) if each.closed]
    draft.faults.warn_of(loose_track(draft.board, draft.state.layout, closed))


def read_bank(draft: Draft) -> None:
    state, left = draft.state, money_left(draft.board, draft.state)
    state.bank = draft.top.number("bank", left, low=-100 * MOST_MONEY)
    state.broken = int(state.bank < 0 or draft.top.flag("bank_broken"))
