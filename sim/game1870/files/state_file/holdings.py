"""Who holds the shares in a state file, and who is president."""

import re

from sim.errors import InputError, quoted
from sim.files.fields import text
from sim.game1870.board import Board
from sim.game1870.components import CORPORATION_COUNT, CORPORATIONS, NONE
from sim.game1870.files.state_file.sections import StateFile
from sim.game1870.notation.names import corporation_number
from sim.game1870.rules.stock.market import allows_over_60
from sim.game1870.rules.stock.redemption import IN_PUBLIC_HANDS
from sim.game1870.rules.stock.shares import HOLDING_LIMIT, POOL_LIMIT
from sim.game1870.state import State

# Each holder but the players, with the other words for it. The first left out takes the rest.
_HOLDERS = {"ipo": "unsold", "pool": "market", "treasury": "redeemed"}
KEYS = ("president", *_HOLDERS, *_HOLDERS.values())


def over_60_in_zone(board: Board, state: State, seat: int) -> int:
    """The stocks that a player holds more than 60% of while they are green or brown, as bits."""
    return sum(
        1 << number
        for number, railway in enumerate(state.corporations)
        if state.players[seat].shares[number] > HOLDING_LIMIT
        and allows_over_60(board, railway.cell)
    )


def read_holdings(file: StateFile) -> None:
    state, faults = file.state, file.faults
    entries = [list(section.entries("shares", corporation_number)) for section in file.players]
    in_percent = any(
        re.fullmatch(r"[2-9]0(\.0)?|100(\.0)?", str(value).strip())
        for listed in entries
        for _, _, value in listed
    )
    unread = set()
    for player, listed in zip(state.players, entries, strict=False):
        for corporation, place, value in listed:
            known = len(faults.found)
            with faults.at(place):
                player.shares[corporation] = _tenths(value, in_percent)
            if len(faults.found) > known:
                unread.add(corporation)
    for corporation in range(CORPORATION_COUNT):
        held = [player.shares[corporation] for player in state.players[: len(file.names)]]
        railway = state.corporations[corporation]
        if railway.cell == NONE:
            _read_unstarted(file, corporation, sum(held))
        elif corporation in unread:
            railway.president, railway.floated = 0, 1
        else:
            _read_rest(file, corporation, sum(held), in_percent)
            _read_president(file, corporation, held)
    for seat, section in enumerate(file.players):
        player = state.players[seat]
        player.bought_over_60 = over_60_in_zone(file.board, state, seat)
        if "bought_over_60" in section:
            player.bought_over_60 = section.bits("bought_over_60")


def _tenths(value: object, in_percent: bool) -> int:
    """A file counts in shares or, if any holding is 20 or more, in percent."""
    found = re.fullmatch(r"([0-9]{1,3}) ?(%)?", text(value))
    if found and (found[2] or in_percent):
        if int(found[1]) in range(0, 101, 10):
            return int(found[1]) // 10
        raise InputError(f"expected 0 to 100 percent in steps of 10, not {quoted(value)}")
    if found and int(found[1]) <= 10:
        return int(found[1])
    raise InputError(f'expected 0 to 10 shares, or a percentage like "60%", not {quoted(value)}')


def _read_unstarted(file: StateFile, corporation: int, held: int) -> None:
    section, railway = file.corporations[corporation], file.state.corporations[corporation]
    name = CORPORATIONS[corporation]
    if railway.closed:
        if held:
            section.fault("closed", f"players still hold {held}0% of {name}")
    elif held > _attached_shares(file.board, corporation):
        section.fault("price", f"missing, but players hold {held}0% of {name}")
    elif given := [key for key, value in section.table.items() if value and key != "ipo"]:
        section.fault("price", f"missing; a corporation with `{given[0]}` needs one")
    else:
        railway.ipo -= held


def _attached_shares(board: Board, corporation: int) -> int:
    return any(data.share == corporation and not data.presidency for data in board.privates)


def _read_rest(file: StateFile, corporation: int, held: int, in_percent: bool) -> None:
    section, railway = file.corporations[corporation], file.state.corporations[corporation]
    known, given = len(file.faults.found), {}
    for holder, other in _HOLDERS.items():
        if holder in section and other in section:
            section.fault(other, f"means the same as `{holder}`; give one of them")
        for key in (holder, other):
            if key in section:
                given[holder] = section.read(key, lambda value: _tenths(value, in_percent), 0)
    total = held + sum(given.values())
    left_out = [holder for holder in _HOLDERS if holder not in given]
    railway.ipo, railway.floated = 0, 1
    if len(file.faults.found) > known:
        return
    if total > 10 or (total < 10 and not left_out):
        section.fault("", f"its shares add up to {total}0%, of which the players hold {held}0%")
        return
    given |= dict.fromkeys(left_out[:1], 10 - total)
    railway.ipo, railway.pool, railway.treasury = (given.get(holder, 0) for holder in _HOLDERS)
    railway.floated = int(10 - railway.ipo >= file.board.charters[corporation].float_shares)
    if railway.pool > POOL_LIMIT:
        section.fault("pool", f"holds {railway.pool}0%, but the limit is {POOL_LIMIT}0%")
    if railway.treasury and held + railway.pool < IN_PUBLIC_HANDS:
        section.fault("treasury", "a redemption leaves six shares with the players and the pool")


def _read_president(file: StateFile, corporation: int, held: list[int]) -> None:
    section, railway = file.corporations[corporation], file.state.corporations[corporation]
    largest = [seat for seat, shares in enumerate(held) if shares == max(held)]
    railway.president = section.read("president", file.seat, largest[0])
    names = " and ".join(file.names[seat] for seat in largest)
    if max(held) < 2:
        name = CORPORATIONS[corporation]
        section.fault("president", f"no player holds the 20% of {name} that a president needs")
    elif railway.president not in largest:
        section.fault("president", f"must be a largest holder: {names}")
    elif len(largest) > 1 and "president" not in section:
        section.fault("president", f"missing; {names} hold {max(held)}0% each, so say which")
