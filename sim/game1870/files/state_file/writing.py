"""A game's state as the content of a file, less all that the reader would take for granted."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from sim.game import Setup
from sim.game1870 import state as states
from sim.game1870.board import Board
from sim.game1870.components import COLUMNS, CORPORATIONS, PRIVATES, TRAINS
from sim.game1870.files.position_file import layout_content
from sim.game1870.files.state_file import assets, turns
from sim.game1870.files.state_file.holdings import over_60_in_zone
from sim.game1870.files.state_file.market import cells_of
from sim.game1870.files.state_file.pending import ACTIONS_TAKEN, CONNECTION_STEPS
from sim.game1870.notation.actions import offered_move, spell
from sim.game1870.notation.display import by_price, privates_of, round_name, train_names
from sim.game1870.rules.operating.train_supply import trains_left
from sim.game1870.rules.stock.buying_and_selling import par_price
from sim.game1870.rules.stock.market import par_cell
from sim.game1870.state import (
    AUCTION_ROUND,
    CORPORATION_OWNER,
    GAME_OVER,
    OPERATING_ROUND,
    STOCK_ROUND,
)

GAME_VERSION = 2  # of the records and states that are written


class SavedGame(Protocol):
    """The parts of a game that its file holds."""

    setup: Setup
    players: Sequence[str]
    board: Board
    state: states.State


def setup_content(setup: Setup) -> dict[str, Any]:
    content = {"format_version": GAME_VERSION, "game": setup.title, "rules": setup.rules}
    return content | _filled({"options": list(setup.options), "settings": dict(setup.settings)})


def state_content(game: SavedGame) -> dict[str, Any]:
    layout = layout_content(game.board, game.state.layout)
    on_map, tiles = layout.pop("corporations"), layout.pop("tiles")
    corporations = {
        CORPORATIONS[number]: _corporation(game, number, on_map.get(CORPORATIONS[number], {}))
        for number in by_price(game.board, game.state)
    }
    for name, railway in zip(CORPORATIONS, game.state.corporations, strict=True):
        if railway.closed:
            corporations[name] = {"closed": True}
    return {
        **setup_content(game.setup),
        "round": round_name(game.state),
        "phase": layout.pop("phase"),
        **_turn(game),
        **_bank(game),
        # A list, since seat order must survive tools that reorder keys.
        "players": [_player(game, seat) for seat in range(len(game.players))],
        **_filled({"corporations": corporations, **layout, "tiles": tiles}),
    }


def _filled(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value}


def _unusual(**values: tuple[Any, Any]) -> dict[str, Any]:
    """Of pairs of a value and its default, the values that differ."""
    return {key: value for key, (value, usual) in values.items() if value != usual}


def _named(bits: int, names: Sequence[str] = CORPORATIONS) -> list[str]:
    return [name for number, name in enumerate(names) if bits >> number & 1]


def _player(game: SavedGame, seat: int) -> dict[str, Any]:
    board, state, player = game.board, game.state, game.state.players[seat]
    holdings = {
        "shares": _filled(dict(zip(CORPORATIONS, player.shares.tolist(), strict=True))),
        "privates": privates_of(state, seat),
        "bids": _filled(dict(zip(PRIVATES, player.bids.tolist(), strict=True))),
        "sold": _named(player.sold) if state.round == STOCK_ROUND else [],
    }
    table = {"name": game.players[seat], "cash": player.cash} | _filled(holdings)
    all_closed = max(state.private_owner.tolist()) == states.CLOSED
    if all_closed and assets.privates_can_be_open(board, state):
        table["privates"] = []  # or the reader would ask if they were forgotten
    if board.rules.may_keep_over_60:
        return table
    over_60 = _named(player.bought_over_60), _named(over_60_in_zone(board, state, seat))
    return table | _unusual(bought_over_60=over_60)


def _corporation(game: SavedGame, number: int, on_map: Mapping[str, Any]) -> dict[str, Any]:
    board, state, railway = game.board, game.state, game.state.corporations[number]
    price, held = board.price[railway.cell], [player.shares[number] for player in state.players]
    table: dict[str, Any] = {"price": price}
    on_its_par = railway.cell == par_cell(board, railway.par)
    if len(cells_of(board, price)) > 1 and not on_its_par:
        table["row"] = railway.cell // COLUMNS
    stack = [n for n in by_price(board, state) if state.corporations[n].cell == railway.cell]
    if len(stack) > 1:
        table["stack"] = stack.index(number) + 1
    table["par"] = railway.par
    if held.count(max(held)) > 1:
        table["president"] = game.players[railway.president]
    table |= _filled({"pool": railway.pool, "treasury": railway.treasury})
    if not railway.floated:
        return table
    table |= {"cash": railway.cash, "trains": [], "stations": [], **on_map}
    table |= _filled(
        {"privates": privates_of(state, CORPORATION_OWNER + number), "revenue": railway.revenue}
    )
    table |= _unusual(
        operated=(bool(railway.operated), bool(railway.stations_placed)),
        connected=(bool(railway.connected), "destination_token" in on_map),
        reissued=(bool(railway.reissued), railway.par > par_price(board, 0)),
    )
    if state.round == STOCK_ROUND:
        table |= _filled(
            {"has_redeemed": bool(railway.redeemed), "has_reissued": bool(railway.reissue_used)}
        )
        if railway.operated and not board.rules.redeem_with_new_cash:
            table |= _unusual(round_cash=(railway.round_cash, railway.cash))
    return table


def _bank(game: SavedGame) -> dict[str, Any]:
    board, state = game.board, game.state
    bank_trains = {
        name: state.bank_trains[kind]
        for kind, name in enumerate(TRAINS)
        if state.bank_trains[kind]
        != trains_left(board, state.layout, kind, state.pool_trains[kind])
    }
    paid = {
        name: state.auction_prices[private]
        for private, (name, data) in enumerate(zip(PRIVATES, board.privates, strict=True))
        if state.private_owner[private] != states.UNSOLD and not data.removed
        if state.auction_prices[private] != data.price
    }
    return _unusual(
        bank=(state.bank, assets.money_left(board, state)),
        bank_broken=(bool(state.broken), False),
        bank_trains=(bank_trains, {}),
        pool_trains=(train_names(state.pool_trains.tolist()), []),
        bridge_used=(bool(state.bridge_used), False),
        new_bridge_used=(bool(state.new_bridge_used), False),
        auction_prices=(paid, {}),
    )


def _turn(game: SavedGame) -> dict[str, Any]:
    board, state, turn = game.board, game.state, game.state.turn
    content: dict[str, Any] = {"priority": game.players[state.priority]}
    content |= _unusual(
        operating_rounds=(state.operating_rounds, turns.fewest_operating_rounds(state))
    )
    if state.round == GAME_OVER or state.stock_rounds > turns.LONGEST_GAME:
        content["operating_rounds"] = state.operating_rounds
    if state.round == GAME_OVER:
        return content | {"ending": states.ENDINGS[state.ending]}
    step = turns.TURN_STEPS[turn.step]
    if state.round == OPERATING_ROUND:
        order = [CORPORATIONS[number] for number in state.order.tolist()[: state.order_length]]
        content |= {"operating": order[state.order_index], "step": step}
        content |= _unusual(
            order=(order, [CORPORATIONS[number] for number in turns.usual_order(board, state)]),
            set_length=(state.set_length, turns.usual_set_length(board, state)),
        )
        if turn.step == states.TRACK_STEP:
            content |= _filled({"lays": turn.lays, "bridged_home": bool(turn.bridged_home)})
    else:
        content["turn"] = game.players[state.seat]
        content |= _filled({"passes": state.passes, "discount": state.discount})
        if state.round != AUCTION_ROUND:
            content |= _unusual(step=(step, turns.TURN_STEPS[states.SHARES_STEP]))
    return content | _filled({"this_turn": _this_turn(game), "connection": _connection(game)})


def _this_turn(game: SavedGame) -> dict[str, Any]:
    state, turn, names = game.state, game.state.turn, game.players
    sales = [
        {"corporation": CORPORATIONS[sale.corporation], "shares": sale.shares}
        | {"seller": names[sale.seller], "president": names[sale.president]}
        for sale in state.sales[: state.sales_count]
    ]
    return _filled(
        {
            "deeds": _named(turn.actions_taken, ACTIONS_TAKEN),
            "bought_last": bool(turn.bought_last),
            "bought": _named(turn.bought),
            "sales": sales,
            "protector": turn.protector and names[turn.protector - 1],
            "offer": state.offer.to and spell(offered_move(state), names),
            "refusals": turn.refusals,
            "refused_by": _named(turn.refused_by, names),
            "ending": states.ENDINGS[turn.ending],
        }
    )


def _connection(game: SavedGame) -> dict[str, Any]:
    state = game.state
    if not (waiting := state.connecting.tolist()[: state.connecting_count]):
        return {}
    return {
        "corporations": [CORPORATIONS[number] for number in waiting],
        "step": CONNECTION_STEPS[state.connection_step - states.DESTINATION_STEP],
    } | _filled({"revenue": state.connection_revenue})
