"""The position file: a map and its trains, with no players. A full state starts with the same."""

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import resources
from typing import TYPE_CHECKING, Any, NamedTuple

from routes.search.solving import Watch, never
from sim.errors import Fault, InputError
from sim.files.documents import FORMAT_VERSION, Document
from sim.files.fields import Faults, flag, listed, whole_number
from sim.game import Setup
from sim.game1870.board import Board
from sim.game1870.components import (
    CATTLE,
    CORPORATION_COUNT,
    CORPORATIONS,
    HEX_COUNT,
    HEXES,
    NONE,
    PHASES,
    PORT,
    PRIVATES,
    RULE_SETS,
    TILES,
    TRAINS,
)
from sim.game1870.files.setup import read_setup
from sim.game1870.files.track_keys import read_track
from sim.game1870.map.best_run import PricedRun, find_run
from sim.game1870.map.editing import put_station, put_trains
from sim.game1870.map.layout import Layout, clear_layout, set_token, train_count
from sim.game1870.map.plausibility import layout_warnings
from sim.game1870.map.track_graph import track_graph
from sim.game1870.notation import names
from sim.game1870.notation.tokens import TOKEN_KEYS, placed_tokens
from sim.game1870.rules.powers import takes_token
from sim.game1870.settings import MAX_MONEY
from sim.game1870.variants import make_board

if TYPE_CHECKING:
    import networkx as nx

_LAYOUT_KEYS = ("phase", "tiles", "lines", "corporations", "cattle", "port", "new_token")
_SETUP_KEYS = ("game", "format_version", "rules", "options", "settings")
_NOTE_KEYS = ("name", "id", "note", "comment")
_POSITION_KEYS = ("operating", "connection_run")
_CORPORATION_KEYS = ("trains", "stations", "destination_token")
SYNONYMS = {
    "title": "game",
    "companies": "corporations",
    "train": "trains",
    "station": "stations",
    "tokens": "stations",
    "destination": "destination_token",
    "city": "hex",
    "line": "lines",
    "path": "lines",
    "paths": "lines",
}
_PLAYERS = 4  # a position has none, and no run depends on their number
_SETUPS: dict[str, tuple[Setup, Board]] = {}
_SETUPS_KEPT = 200


@dataclass(frozen=True)
class Position:
    """`board` is shared between positions, so read it only. The mappings hold what was given."""

    setup: Setup
    board: Board
    layout: Layout
    operating: int | None
    connection_run: bool = False
    cash: Mapping[int, int] = field(default_factory=dict)  # by corporation
    privates: Mapping[int, int] = field(default_factory=dict)  # each one's corporation

    def runner(self, corporation: int | str | None = None) -> int:
        """The number of this corporation or, with none, of the operating one."""
        if isinstance(corporation, int) and 0 <= corporation < CORPORATION_COUNT:
            return corporation
        if corporation is not None:
            return names.corporation_number(corporation)
        if self.operating is None:
            raise InputError("no corporation is about to run; name one")
        return self.operating

    def best_run(
        self,
        corporation: int | str | None = None,
        fixed: Sequence[tuple[str, Sequence[str]]] = (),
        time_limit: float | None = None,
        cancelled: Callable[[], bool] = never,
        watch: Watch | None = None,
    ) -> PricedRun:
        """`fixed` holds routes to keep, each a train and the hexes of its stops."""
        number = self.runner(corporation)
        connection = self.connection_run and number == self.operating
        return find_run(
            self.board,
            self.layout,
            number,
            connection=connection,
            fixed=fixed,
            time_limit=time_limit,
            cancelled=cancelled,
            watch=watch,
        )

    def present(self) -> list[int]:
        """The corporations that have a station or their destination token on the map."""
        placed = 0
        for there in (*self.layout.stations.tolist(), *self.layout.destination_tokens.tolist()):
            placed |= there
        return [number for number in range(CORPORATION_COUNT) if placed >> number & 1]

    def track_graph(self, corporation: int | str | None = None) -> "nx.MultiGraph[str]":
        """The stops and stretches of track as this corporation sees them, for `routes.best_run`."""
        return track_graph(self.board, self.layout, self.runner(corporation))

    def to_content(self) -> dict[str, Any]:
        """The content of a position file, in the plain form."""
        content: dict[str, Any] = {"format_version": FORMAT_VERSION, "game": self.setup.title}
        optional = {
            "rules": self.setup.rules != RULE_SETS[0] and self.setup.rules,
            "options": list(self.setup.options),
            "settings": dict(self.setup.settings),
            "operating": self.operating is not None and CORPORATIONS[self.operating],
            "connection_run": self.connection_run,
        }
        content |= {key: value for key, value in optional.items() if value}
        content |= layout_content(self.board, self.layout)
        tables = content["corporations"]
        empty: dict[str, Any] = {"trains": [], "stations": []}
        for corporation, cash in self.cash.items():
            tables.setdefault(CORPORATIONS[corporation], dict(empty))["cash"] = cash
        for private, corporation in self.privates.items():
            table = tables.setdefault(CORPORATIONS[corporation], dict(empty))
            table["privates"] = [*table.get("privates", ()), PRIVATES[private]]
        return content


class InspectedPosition(NamedTuple):
    """As much of a position as could be read, and what is wrong or unusual in it."""

    position: Position
    faults: list[Fault]
    warnings: list[Fault]


@dataclass(frozen=True)
class LayoutReading:
    """A layout, and the tables that it came from under their keys' plain spellings."""

    layout: Layout
    top: dict[str, Any]
    corporations: dict[int, dict[str, Any]]


def template() -> str:
    """A commented position that runs as it is."""
    return resources.files(__package__).joinpath("position.toml").read_text(encoding="utf-8")


def read_position(document: Document) -> Position:
    """Raises InputError with every fault; what is only unusual gives an InputWarning."""
    faults = Faults(document)
    position = _read_position(document, faults)
    faults.check()
    return position


def inspect_position(document: Document) -> InspectedPosition:
    """Raises nothing and gives no warning: whatever has a fault is left out of the position."""
    faults = Faults(document, give_up=False)
    return InspectedPosition(_read_position(document, faults), faults.found, faults.warnings)


def _read_position(document: Document, faults: Faults) -> Position:
    setup, board = _read_setup(document, faults)
    reading = read_layout(document, board, faults, _POSITION_KEYS, ("cash", "privates"))
    layout, top = reading.layout, reading.top
    with_trains = [c for c in reading.corporations if train_count(layout, c)]
    operating = with_trains[0] if len(with_trains) == 1 else None
    connection_run = False
    if "operating" in top:
        with faults.at("operating"):
            operating = names.corporation_number(top["operating"])
    with faults.at("connection_run"):
        connection_run = flag(top.get("connection_run", False))
    cash, privates = _read_holdings(reading.corporations, faults)
    faults.warn_of(layout_warnings(board, layout))
    return Position(setup, board, layout, operating, connection_run, cash, privates)


def read_layout(
    document: Document,
    board: Board,
    faults: Faults,
    extra_keys: Collection[str] = (),
    corporation_keys: Collection[str] = (),
    homes: bool = True,
) -> LayoutReading:
    """The phase, tiles, tokens and trains. Use the layout only if `faults.check()` passes.

    The caller reads its own `extra_keys`, at the top, and `corporation_keys`. With `homes`, a
    corporation that lists no `stations` has its home station.
    """
    keys = (*_SETUP_KEYS, *_LAYOUT_KEYS, *extra_keys, *_NOTE_KEYS)
    top = faults.table("", document.content, keys, SYNONYMS)
    layout = _empty_layout().copy()
    unread = read_track(top, board, layout, faults)
    tables: dict[int, dict[str, Any]] = {}
    for word, value in faults.entries("corporations", top.get("corporations", {})):
        place = f"corporations.{word}"
        table = faults.table(place, value, (*_CORPORATION_KEYS, *corporation_keys), SYNONYMS)
        with faults.at(place):
            corporation = names.corporation_number(word)
            if corporation in tables:
                raise InputError(f"{CORPORATIONS[corporation]} is given twice")
            tables[corporation] = table
            home = [HEXES[board.charters[corporation].home]] * homes
            table = {"stations": home} | table
            _read_corporation(place, table, corporation, board, layout, unread, faults)
    for private, key in TOKEN_KEYS.items():
        if top.get(key):
            _read_token(private, top[key], board, layout, faults)
    with faults.at("phase"):
        if "phase" in top:
            layout.phase = names.phase_number(top["phase"])
        else:
            layout.phase = _earliest_phase(board, layout)
            faults.warn("phase", f"missing; taken as {PHASES[layout.phase]} from trains and tiles")
    return LayoutReading(layout, top, tables)


def layout_content(board: Board, layout: Layout) -> dict[str, Any]:
    """The layout's part of a position file, in the plain form."""
    tiles = zip(HEXES, layout.tile.tolist(), layout.rotation.tolist(), strict=True)
    content: dict[str, Any] = {
        "phase": PHASES[layout.phase],
        "tiles": {name: f"{TILES[tile]}/{turn}" for name, tile, turn in tiles if tile != NONE},
        "corporations": {},
    }
    for corporation, charter in enumerate(board.charters):
        counts = zip(TRAINS, layout.trains.tolist()[corporation], strict=True)
        hex_indexes = [
            n for n, mask in enumerate(layout.stations.tolist()) if mask >> corporation & 1
        ]
        hex_indexes.sort(key=lambda hex_index: hex_index != charter.home)
        table: dict[str, Any] = {
            "trains": [name for name, count in counts for _ in range(count)],
            "stations": [HEXES[hex_index] for hex_index in hex_indexes],
        }
        if layout.destination_tokens[charter.destination] >> corporation & 1:
            table["destination_token"] = True
        if any(table.values()):
            content["corporations"][CORPORATIONS[corporation]] = table
    for token in placed_tokens(board, layout):
        content[token.key] = _token_content(token.hex_index, token.owner)
        if token.name == "port":
            content[token.key]["open"] = token.is_open
    return content


def _token_content(hex_index: int, owner: int) -> dict[str, Any]:
    return {"hex": HEXES[hex_index]} | ({} if owner == NONE else {"owner": CORPORATIONS[owner]})


def _read_setup(document: Document, faults: Faults) -> tuple[Setup, Board]:
    """A batch repeats its setup, which takes longer to make than a position takes to read."""
    given = repr([document.get(key) for key in ("rules", "options", "settings", "phase")])
    if given not in _SETUPS:
        known = len(faults.found), len(faults.warnings)
        setup = read_setup(document, _PLAYERS, faults)
        made = setup, make_board(setup)
        if len(_SETUPS) == _SETUPS_KEPT or known != (len(faults.found), len(faults.warnings)):
            return made
        _SETUPS[given] = made
    return _SETUPS[given]


@functools.cache
def _empty_layout() -> Layout:
    layout = Layout()
    clear_layout(layout)
    return layout


def _read_corporation(
    place: str,
    table: dict[str, Any],
    corporation: int,
    board: Board,
    layout: Layout,
    unread: set[int],
    faults: Faults,
) -> None:
    if table.get("trains"):
        with faults.at(f"{place}.trains"):
            put_trains(layout, corporation, table["trains"])
    with faults.at(f"{place}.stations"):
        stations = table["stations"]
        if isinstance(stations, str):
            stations = [HEXES[city] for city in names.hex_numbers(stations)]
        for word in listed(stations):
            with faults.at(f"{place}.stations"):
                if (city := names.hex_number(word)) not in unread:
                    put_station(board, layout, corporation, city)
                elif board.hexes[city].slots:  # it may well have room once its tile is mended
                    layout.stations[city] |= 1 << corporation
    if "destination_token" in table:
        with faults.at(f"{place}.destination_token"):
            if flag(table["destination_token"]):
                destination = board.charters[corporation].destination
                layout.destination_tokens[destination] |= 1 << corporation


def _read_token(private: int, value: object, board: Board, layout: Layout, faults: Faults) -> None:
    name, power, known = TOKEN_KEYS[private], board.privates[private].power, len(faults.found)
    if power not in (CATTLE, PORT):
        faults.add(name, "needs a variant in which privates.NEW.power is cattle or port")
        return
    keys = ("hex", "owner", "open") if power == PORT else ("hex", "owner")
    table = faults.table(name, value, keys, SYNONYMS)
    hex_index, owner, is_open = NONE, NONE, True
    if "hex" in table:
        with faults.at(f"{name}.hex"):
            city = names.hex_number(table["hex"])
            if not takes_token(board, city, power):
                cities = [n for n in range(HEX_COUNT) if takes_token(board, n, power)]
                choices = ", ".join(map(names.hex_label, cities))
                cause = f"it cannot lie on {names.hex_label(city)}; try {choices}"
                raise InputError(Fault(cause, hexes=(HEXES[city],)))
            hex_index = city
    elif len(faults.found) == known:
        faults.add(f"{name}.hex", "missing; say where the token lies")
    if "owner" in table:
        with faults.at(f"{name}.owner"):
            owner = names.corporation_number(table["owner"])
    with faults.at(f"{name}.open"):
        is_open = flag(table.get("open", True))
    set_token(layout, private, hex_index, owner, int(is_open and power == PORT))


def _earliest_phase(board: Board, layout: Layout) -> int:
    color = max((board.tiles[t].color for t in layout.tile.tolist() if t != NONE), default=0)
    phases = [next(n for n, phase in enumerate(board.phases) if phase.color >= color)]
    for corporation in range(CORPORATION_COUNT):
        phases += [kind for kind in range(len(TRAINS)) if layout.trains[corporation, kind]]
    return max(phases)


def _read_holdings(
    tables: Mapping[int, dict[str, Any]], faults: Faults
) -> tuple[dict[int, int], dict[int, int]]:
    cash: dict[int, int] = {}
    privates: dict[int, int] = {}
    for corporation, table in tables.items():
        place = f"corporations.{CORPORATIONS[corporation]}"
        if "cash" in table:
            with faults.at(f"{place}.cash"):
                cash[corporation] = whole_number(table["cash"], 0, MAX_MONEY)
        if "privates" in table:
            with faults.at(f"{place}.privates"):
                for private in map(names.private_number, listed(table["privates"])):
                    if privates.setdefault(private, corporation) != corporation:
                        owner = CORPORATIONS[privates[private]]
                        raise InputError(f"{owner} owns {PRIVATES[private]} too")
    return cash, privates
