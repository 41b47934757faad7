"""The best builds of a turn: every order of legal lays, each with every station and token."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from routes.jit.bits import copy_into
from sim.game1870.best_build.choices import JOINED, Choices, list_lays, list_stations
from sim.game1870.best_build.connection_run import connection_revenue
from sim.game1870.best_build.revenues import RevenueFinder, SearchStopped
from sim.game1870.best_build.turn import BuildingTurn
from sim.game1870.board import Board
from sim.game1870.components import CATTLE, DOUBLE_TOWN, HEX_COUNT, NONE, PORT
from sim.game1870.map.layout import TOKEN_PRIVATES, Layout, printed_value
from sim.game1870.moves import (
    BRIDGE_LAY,
    LAY,
    PLACE_CATTLE,
    PLACE_PORT,
    STATION,
    Move,
    rotation_of,
    tile_of,
)
from sim.game1870.rules import powers
from sim.game1870.rules.operating import stations, track
from sim.game1870.rules.operating.tiles import is_in_phase, placement_refusal
from sim.game1870.rules.scratch import Scratch
from sim.game1870.state import STATION_STEP, TRACK_STEP, State, operating

Moves = tuple[Move, ...]
_CONNECTING_KEPT = 3  # of those that are equally good


class Build(NamedTuple):
    revenue: int
    cost: int
    moves: Moves  # in an order that can be played: tiles, station, cattle, port

    @property
    def lays(self) -> list[Move]:
        return [move for move in self.moves if move.kind in (LAY, BRIDGE_LAY)]

    def hex_of(self, kind: int) -> int | None:
        return next((move.what for move in self.moves if move.kind == kind), None)

    @property
    def footprint(self) -> frozenset[tuple[int, int]]:
        """Where it lays and where its station goes, whatever the tiles."""
        station = [(STATION, move.what) for move in self.moves if move.kind == STATION]
        return frozenset([(LAY, move.what) for move in self.lays] + station)

    @property
    def rank(self) -> tuple[int, int, int, list[Move]]:
        """Richest, then cheapest, then shortest; the moves themselves settle what is left."""
        return -self.revenue, self.cost, len(self.moves), sorted(self.moves)


def play_build(board: Board, state: State, moves: Iterable[Move]) -> None:
    """Make legal building moves, and nothing that would follow from them."""
    for kind, hex_index, which, _ in moves:
        if kind == STATION:
            stations.place_station(board, state, hex_index)
        elif kind == PLACE_CATTLE:
            powers.place_token(state, CATTLE, which, hex_index)
        elif kind == PLACE_PORT:
            powers.place_token(state, PORT, which, hex_index)
        else:
            track.lay(
                board, state, hex_index, tile_of(which), rotation_of(which), kind == BRIDGE_LAY
            )


def revenue_ceiling(board: Board, layout: Layout, corporation: int) -> int:
    """No build earns more: each train at the map's richest stops, as this phase may tile them."""
    values = []
    for hex_index, land in enumerate(board.hexes):
        fitting = [
            tile.value
            for number, tile in enumerate(board.tiles)
            if is_in_phase(board, layout, number)
            and not placement_refusal(board, hex_index, number)
        ]
        value = max([printed_value(board, layout, hex_index), *fitting])
        values += [value] * (1 + (land.kind == DOUBLE_TOWN))
    values.sort(reverse=True)
    tokens = {CATTLE: board.cattle_bonus, PORT: max(board.port_bonus, board.open_port_bonus)}
    bonuses = values[0] + sum(tokens.get(private.power, 0) for private in board.privates)
    return sum(
        layout.trains[corporation, kind] * (sum(values[: train.stops]) + bonuses)
        for kind, train in enumerate(board.trains)
    )


def find_builds(
    turn: BuildingTurn, scratch: Scratch, revenues: RevenueFinder, count: int
) -> tuple[list[Build], bool]:
    """The best few, and whether all were tried. None repeats a better one's footprint, or adds
    to it: so the list ends at the build that does nothing. The best that connect are added."""
    search, complete = _Search(turn, scratch, revenues), True
    try:
        search.extend(())
    except (SearchStopped, KeyboardInterrupt):
        revenues.stop()
        complete = False
    kept: list[Build] = []
    for build in sorted(search.best.values(), key=lambda build: build.rank):
        if len(kept) < count and not any(other.footprint <= build.footprint for other in kept):
            kept.append(build)
    if connecting := search.best_connecting()[:_CONNECTING_KEPT]:
        kept = sorted({*kept, *connecting}, key=lambda build: build.rank)
    return kept, complete


def _token_moves(board: Board, state: State, private: int) -> list[Move]:
    if not powers.can_place_token(board, state, private):
        return []
    power, which = board.privates[private].power, powers.which_token(private)
    kind = PLACE_PORT if power == PORT else PLACE_CATTLE
    return [Move(kind, n, which) for n in range(HEX_COUNT) if powers.takes_token(board, n, power)]


class _Search:
    def __init__(self, turn: BuildingTurn, scratch: Scratch, revenues: RevenueFinder) -> None:
        self.board, self.scratch, self.revenues = turn.board, scratch, revenues
        self.corporation, self.step = operating(turn.state), turn.state.turn.step
        self.cash = turn.state.corporations[self.corporation].cash
        self.choices = Choices()
        self.states = [turn.state.copy() for _ in self.choices.laid.tolist()]  # by lays made
        self.with_station, self.with_tokens = State(), State()
        self.token_moves = [_token_moves(self.board, turn.state, p) for p in TOKEN_PRIVATES]
        self.tried: set[frozenset[Move]] = set()
        self.runs: dict[bytes, tuple[int, Moves]] = {}  # by network: revenue, and tokens placed
        self.best: dict[tuple[frozenset[int], int], Build] = {}  # by footprint
        # The richest that connect so far, each with what its connection run pays.
        self.connecting: list[tuple[Build, int]] = []
        self.can_connect = not turn.state.corporations[self.corporation].connected

    def extend(self, lays: Moves, joined: bool = True) -> None:
        """Weigh these lays, which `states` holds, and all that can follow them."""
        board, state, choices = self.board, self.states[len(lays)], self.choices
        if joined:
            self._weigh_stations(state, lays)
        if self.step != TRACK_STEP or not track.track_step_is_open(board, state):
            return
        choices.laid_count = len(lays)
        for index, lay in enumerate(lays):
            choices.laid[index] = lay.what
        list_lays(board, state, self.scratch, choices, NONE)
        for kind, hex_index, which, ends in choices.rows():
            longer = (*lays, Move(kind, hex_index, which))
            if (unordered := frozenset(longer)) in self.tried:
                continue
            if self.revenues.must_stop():
                raise SearchStopped
            self.tried.add(unordered)
            copy_into(self.states[len(longer)], state)
            play_build(board, self.states[len(longer)], longer[-1:])
            self.extend(longer, ends == JOINED)

    def _weigh_stations(self, state: State, lays: Moves) -> None:
        hexes = frozenset(lay.what for lay in lays)
        self._weigh(state, lays, (hexes, NONE))
        if self.step > STATION_STEP:
            return
        list_stations(self.board, state, self.scratch, self.choices)
        for hex_index, *_ in self.choices.rows():
            copy_into(self.with_station, state)
            stations.place_station(self.board, self.with_station, hex_index)
            self._weigh(self.with_station, (*lays, Move(STATION, hex_index)), (hexes, hex_index))

    def _weigh(self, state: State, moves: Moves, footprint: tuple[frozenset[int], int]) -> None:
        network = self.revenues.survey(state.layout, self.corporation)
        arrives = self.can_connect and network and self.revenues.reaches_destination()
        if network not in self.runs:
            self.runs[network] = self._best_tokens(state) if network else (0, ())
        revenue, tokens = self.runs[network]
        known = self.best.get(footprint)
        if arrives or known is None or revenue >= known.revenue:
            cost = self.cash - state.corporations[self.corporation].cash
            build = Build(revenue, cost, moves + tokens)
            if known is None or build.rank < known.rank:
                self.best[footprint] = build
            if arrives:
                self._weigh_connection(state, build, tokens)

    def _weigh_connection(self, state: State, build: Build, tokens: Moves) -> None:
        richest = self.connecting[0][0].revenue if self.connecting else 0
        if build.revenue < richest:
            return
        copy_into(self.with_tokens, state)
        play_build(self.board, self.with_tokens, tokens)
        if (pays := connection_revenue(self.board, self.with_tokens, self.revenues)) is not None:
            if build.revenue > richest:
                self.connecting.clear()
            self.connecting.append((build, pays))

    def best_connecting(self) -> list[Build]:
        """By this turn's run, then the connection run, cost and length; one for each footprint."""
        merits = {build: (-pays, build.cost, len(build.moves)) for build, pays in self.connecting}
        best = min(merits.values(), default=None)
        equals: dict[frozenset[tuple[int, int]], Build] = {}
        for build in sorted(merits, key=lambda build: build.rank):
            if merits[build] == best:
                equals.setdefault(build.footprint, build)
        return list(equals.values())

    def _best_tokens(self, state: State) -> tuple[int, Moves]:
        """Cattle and port need no track, and pay only on a stop in the last survey."""
        reached = self.revenues.surveyed_hexes() if any(self.token_moves) else set()
        ways = [[(), *((m,) for m in moves if m.what in reached)] for moves in self.token_moves]
        builds = []
        for chosen in itertools.product(*ways):
            tokens: Moves = tuple(itertools.chain(*chosen))
            copy_into(self.with_tokens, state)
            play_build(self.board, self.with_tokens, tokens)
            revenue = self.revenues.revenue(self.with_tokens.layout, self.corporation)
            builds.append(Build(revenue, 0, tokens))
        best = min(builds, key=lambda build: build.rank)
        return best.revenue, best.moves
