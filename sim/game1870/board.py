"""All that is fixed during a game: map, tiles, market, prices, rule set and options."""

from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.game1870.components import (
    COLUMNS,
    CORPORATION_COUNT,
    HEX_COUNT,
    MOST_STATIONS,
    PRIVATE_COUNT,
    ROWS,
    TILE_COUNT,
    TRAIN_KINDS,
)


@rule
def opposite(edge: int) -> int:
    """The same edge, as the neighbor across it counts."""
    return (edge + 3) % 6


class Hex(Record):
    """Sets of edges are bit masks."""

    kind: int
    neighbor: Ints = ints(6)  # NONE where track may not go
    open_edges: int  # the edges that have a neighbor; an off-board's exits
    cost: int
    p_city: int
    gray_tile: int
    mississippi: int
    banks: Ints = ints(2)
    cattle: int
    port: int
    slots: int  # before any tile is laid
    values: Ints = ints(3)  # an off-board's


class Tile(Record):
    kind: int
    color: int
    count: int
    value: int
    slots: int
    p_label: int
    upgrades: int  # a set of tiles
    turns: int  # rotations from this one on repeat an earlier one
    exits: Ints = ints(6)  # by rotation
    stop_exits: Ints = ints(6, 2)  # by rotation and stop
    links: Ints = ints(6, 6)  # by rotation and edge: the edges joined to it with no stop between


class Charter(Record):
    home: int
    destination: int
    stations: int
    station_costs: Ints = ints(MOST_STATIONS)
    float_shares: int
    destination_fills_slot: int


class Private(Record):
    price: int
    revenue: int
    removed: int
    power: int  # BRIDGE, CATTLE, PORT or NONE
    share: int  # the corporation of which it brings a share, or NONE
    presidency: int  # that share is the president's: the private closes when the par is set
    resale_low: int  # the dollars that a corporation may pay for it
    resale_high: int
    closes_in: int  # a phase, or NONE


class Train(Record):
    stops: int
    price: int
    count: int
    rusts_in: int  # a phase, or NONE


class Phase(Record):
    train_limit: int
    operating_rounds: int
    color: int
    offboard_step: int


class Rules(Record):
    """Each point on which the rule sets or options differ; all 0 is the printed game."""

    ledge_turns_payout: int
    ledge_lets_withhold: int
    half_rounds_down: int
    reissue_rounds_up: int
    connection_compulsory: int
    redeem_with_new_cash: int
    reissue_after_trading: int
    bridge_after_lays: int
    protect_own_forced_sale: int
    bankrupt_keeps_prices: int
    may_keep_over_60: int
    brown_buys_any_time: int
    lowest_bid_acts_first: int
    reissue_repeatedly: int
    bankruptcy_ends_at_once: int
    top_price_ends_at_once: int
    waits_as_online: int  # where a step stays open for a pass, which a record must match
    diesels: int
    finish_on_400: int
    station_wars: int
    max_reissue_200: int
    can_protect_if_sold: int
    original_market: int
    # What older downloads need.
    connection_keeps_order: int
    connection_ignores_length: int


class Board(Record):
    players: int
    bank: int
    starting_cash: int  # each player's
    certificate_limits: Ints = ints(3)  # by the number of closed corporations
    cattle_bonus: int
    port_bonus: int
    open_port_bonus: int
    bridge_discount: int
    trade_in_discount: int
    rules: Rules
    hexes: list[Hex] = records(Hex, HEX_COUNT)
    tiles: list[Tile] = records(Tile, TILE_COUNT)
    charters: list[Charter] = records(Charter, CORPORATION_COUNT)
    privates: list[Private] = records(Private, PRIVATE_COUNT)
    trains: list[Train] = records(Train, TRAIN_KINDS)
    phases: list[Phase] = records(Phase, TRAIN_KINDS)
    price: Ints = ints((ROWS + 1) * COLUMNS)  # by cell; the spare row ends every column
    zone: Ints = ints((ROWS + 1) * COLUMNS)  # NONE where there is no cell
