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
from sim.game1870.files.state_file.sections import MOST_MONEY, StateFile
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


def read_assets(file: StateFile) -> None:
    for section, player in zip(file.players, file.state.players, strict=False):
        player.cash = section.number("cash")
        if "cash" not in section:
            section.fault("cash", "missing; a state gives each player's cash")
    for corporation, railway in enumerate(file.state.corporations):
        if railway.cell != NONE:
            _read_corporation(file, corporation)
    _check_homes(file)
    _read_privates(file)
    _read_tokens(file)
    _read_trains(file)
    _count_tiles(file)


def _read_corporation(file: StateFile, corporation: int) -> None:
    section, railway = file.corporations[corporation], file.state.corporations[corporation]
    layout, charter = file.state.layout, file.board.charters[corporation]
    bit = 1 << corporation
    on_map = bool(layout.destination_tokens[charter.destination] & bit)
    railway.cash, railway.revenue = section.number("cash"), section.number("revenue")
    count, trains = stations_of(layout, corporation), train_count(layout, corporation)
    railway.connected = section.flag("connected", on_map or count > charter.stations)
    in_business = count or trains or railway.connected or railway.treasury or railway.revenue
    capital = 10 * (railway.par or file.board.price[railway.cell])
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
        with file.faults.at(section.where("stations")):
            put_station(file.board, layout, corporation, charter.home)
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


def _check_homes(file: StateFile) -> None:
    layout = file.state.layout
    for corporation, railway in enumerate(file.state.corporations):
        home = file.board.charters[corporation].home
        full = layout.stations[home].bit_count() >= slot_count(file.board, layout, home)
        if full and not (railway.stations_placed or railway.closed or railway.operated):
            cause = f"{hex_label(home)} is full, but a slot there is reserved for its home"
            file.corporations[corporation].fault("", f"{cause}; if it has closed, say so")


def _read_privates(file: StateFile) -> None:
    board, state = file.board, file.state
    owners = [*enumerate(file.players), *enumerate(file.corporations, CORPORATION_OWNER)]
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
            file.top.warn("players", "no one lists `privates`, so all are taken as closed")
    state.bridge_used = file.top.flag("bridge_used")
    state.new_bridge_used = file.top.flag("new_bridge_used")
    for private, data in enumerate(board.privates):
        if state.private_owner[private] != UNSOLD and not data.removed:
            state.auction_prices[private] = data.price
    for private, place, value in file.top.entries("auction_prices", private_number):
        with file.faults.at(place):
            state.auction_prices[private] = whole_number(value, 0, MOST_MONEY)


def _read_tokens(file: StateFile) -> None:
    """A token on the map shows who owns its private, unless that has closed."""
    state, layout = file.state, file.state.layout
    for private, key, name, _, owner, port_is_open in placed_tokens(file.board, layout):
        if layout.phase >= TOKENS_LEAVE_IN:
            file.top.fault(key, "the token left the map with the first 6-train")
        elif owner == NONE:
            file.top.fault(f"{key}.owner", "missing; name the corporation that placed it")
        elif not (state.corporations[owner].floated or state.corporations[owner].closed):
            file.top.fault(f"{key}.owner", f"{CORPORATIONS[owner]} has not floated")
        else:
            is_open = not has_closed_by(file.board, private, layout.phase)
            is_open = is_open and bool(state.corporations[owner].floated)
            is_open = is_open and (name == "cattle" or port_is_open)
            holder = CORPORATION_OWNER + owner if is_open else CLOSED
            if state.private_owner[private] not in (holder, CLOSED):
                fate = f"belongs to {CORPORATIONS[owner]}" if is_open else "has closed"
                file.top.fault(key, f"this token shows that {PRIVATES[private]} {fate}")
            if not file.board.privates[private].removed:
                state.private_owner[private] = holder


def _read_trains(file: StateFile) -> None:
    board, state, phase = file.board, file.state, file.state.layout.phase
    with file.faults.at("pool_trains"):
        for word in listed(file.top.table.get("pool_trains", [])):
            state.pool_trains[train_number(word)] += 1
    file.faults.warn_of(train_warnings(board, state.layout, state.pool_trains.tolist()))
    for kind, in_pool in enumerate(state.pool_trains.tolist()):
        state.bank_trains[kind] = trains_left(board, state.layout, kind, in_pool)
    for kind, place, value in file.top.entries("bank_trains", train_number):
        with file.faults.at(place):
            # Only the kind on sale can run short, since each later one starts a phase.
            most = state.bank_trains[kind]
            state.bank_trains[kind] = whole_number(
                value, most if kind > phase or most == UNLIMITED else 0, most
            )


def _count_tiles(file: StateFile) -> None:
    """The supply may fall below 0, since older downloads lay more tiles than the box holds."""
    for tile in file.state.layout.tile.tolist():
        if tile != NONE:
            file.state.supply[tile] -= 1
    file.faults.warn_of(tile_warnings(file.board, file.state.layout))
    closed = [number for number, each in enumerate(file.state.corporations) if each.closed]
    file.faults.warn_of(loose_track(file.board, file.state.layout, closed))


def read_bank(file: StateFile) -> None:
    state, left = file.state, money_left(file.board, file.state)
    state.bank = file.top.number("bank", left, low=-100 * MOST_MONEY)
    state.broken = int(state.bank < 0 or file.top.flag("bank_broken"))
