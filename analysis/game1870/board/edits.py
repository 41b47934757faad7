"""The page's commands that change a position. Each says what is to be there, not what to toggle."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from analysis.board.views import argument, not_here, texts
from analysis.board.widgets import Command
from routes.jit.bits import copy_into, excluding, including
from sim.errors import InputError
from sim.game1870.components import (
    COLORS,
    CORPORATION_COUNT,
    CORPORATIONS,
    DIESEL,
    HEXES,
    NONE,
    PHASE_D,
    PHASES,
    PLAIN,
    TILES,
    TRAINS,
)
from sim.game1870.files.position_file import Position
from sim.game1870.map import editing
from sim.game1870.map.layout import free_slots, set_token, token_of
from sim.game1870.map.lines import check_line, draw_lines
from sim.game1870.map.plausibility import train_warnings
from sim.game1870.notation import names
from sim.game1870.notation.display import train_names
from sim.game1870.notation.tiles import read_tile
from sim.game1870.notation.tokens import TOKEN_KEYS, placed_tokens
from sim.game1870.rules.operating.trains import phase_of, start_phase
from sim.game1870.rules.rounds import new_state
from sim.game1870.variants import make_board


class Guess(NamedTuple):
    """A stop's tile that drawn lines did not settle. The next line there chooses it afresh."""

    laid: tuple[int, int]
    before: tuple[int, int]
    lines: list[list[int]]


@dataclass
class Assumed:
    """What a page's edits took for granted, and later ones may withdraw."""

    diesels: bool = False
    tiles: dict[int, Guess] = field(default_factory=dict)


class Edit:
    """A copy of a position after one command.

    `words` name the change, and `notes` tell what else it did, or could not do.
    """

    def __init__(self, position: Position, command: Command, assumed: Assumed) -> None:
        self.command, self.board, self.layout = command, position.board, position.layout.copy()
        self.position, self.assumed = replace(position, layout=self.layout), assumed
        self.notes: list[str] = []
        match argument(command, "do", str):
            case "tile":
                self.words = self._tile(self._hex(), argument(command, "tile", str))
            case "draw":
                self.words = self._draw([names.hex_number(n) for n in texts(command, "hexes")])
            case "station":
                self.words = self._station(self._hex(), self._corporation())
            case "destination":
                self.words = self._destination(self._corporation())
            case "cattle" | "port" as token:
                self.words = self._token(token)
            case "open port":
                self.layout.port_open = self._on()
                self.words = "open the port" if self._on() else "close the port"
            case "add train":
                self.words = self._add_train(self._corporation(), self._train())
            case "remove train":
                corporation, kind = self._corporation(), self._train()
                self.layout.trains[corporation, kind] -= self.layout.trains[corporation, kind] > 0
                self.words = f"remove a {TRAINS[kind]}-train from {CORPORATIONS[corporation]}"
            case "phase":
                self._go_to_phase(names.phase_number(argument(command, "phase", str)))
                self.words = f"go to phase {PHASES[self.layout.phase]}"
            case _:
                raise not_here(command)
        self._settle_diesels(self.layout.phase)

    def _hex(self) -> int:
        return names.hex_number(argument(self.command, "hex", str))

    def _corporation(self) -> int:
        return names.corporation_number(argument(self.command, "corporation", str))

    def _train(self) -> int:
        return names.train_number(argument(self.command, "train", str))

    def _on(self) -> bool:
        return argument(self.command, "on", bool)

    def _verb(self) -> str:
        return "place" if self._on() else "remove"

    def _tile(self, hex_index: int, spelled: str) -> str:
        board, layout, place = self.board, self.layout, names.hex_label(hex_index)
        present, layout.stations[hex_index] = layout.stations[hex_index], 0
        if spelled:
            editing.put_tile(board, layout, hex_index, *read_tile(board, hex_index, spelled))
        else:
            layout.tile[hex_index], layout.rotation[hex_index] = NONE, 0
        self.assumed.tiles.pop(hex_index, None)
        holders = [number for number in range(CORPORATION_COUNT) if present >> number & 1]
        holders.sort(key=lambda number: board.charters[number].home != hex_index)
        slots = editing.slot_count(board, layout, hex_index)
        for number in holders[:slots]:
            editing.put_station(board, layout, number, hex_index)
        for number in holders[slots:]:
            self.notes.append(f"{CORPORATIONS[number]}'s station had no room, and was taken off.")
        if not spelled:
            return f"remove the tile from {place}"
        return f"lay tile {TILES[layout.tile[hex_index]]} on {place}"

    def _draw(self, line: list[int]) -> str:
        board, layout, guesses = self.board, self.layout, self.assumed.tiles
        check_line(board, line)
        shown, lines = layout.copy(), [line]
        for hex_index in line:
            guess = guesses.get(hex_index)
            if guess and guess.laid == (layout.tile[hex_index], layout.rotation[hex_index]):
                layout.tile[hex_index], layout.rotation[hex_index] = guess.before
                lines += guess.lines
        before = layout.copy()
        for need in draw_lines(board, layout, lines, only=line):
            n, place = need.hex_index, names.hex_label(need.hex_index)
            if not need.choices:
                layout.tile[n], layout.rotation[n] = shown.tile[n], shown.rotation[n]
                self.notes.append(f"No tile holds the old track and the new on {place}.")
            elif board.hexes[n].kind != PLAIN:
                tile, guessed = layout.tile[n], not need.certain
                if guessed:
                    through = [each for each in lines if n in each]
                    guesses[n] = Guess(
                        need.choices[0], (before.tile[n], before.rotation[n]), through
                    )
                if color := board.tiles[tile].color:
                    self.notes.append(f"{place} now has {COLORS[color]} tile {TILES[tile]}.")
                elif guessed:
                    self.notes.append(f"Tile {TILES[tile]} on {place} is a guess.")
        return f"draw track from {HEXES[line[0]]} to {HEXES[line[-1]]}"

    def _station(self, hex_index: int, corporation: int) -> str:
        self.layout.stations[hex_index] = excluding(self.layout.stations[hex_index], corporation)
        if self._on():
            editing.put_station(self.board, self.layout, corporation, hex_index)
        return (
            f"{self._verb()} {CORPORATIONS[corporation]}'s station in {names.hex_label(hex_index)}"
        )

    def _destination(self, corporation: int) -> str:
        tokens, city = self.layout.destination_tokens, self.board.charters[corporation].destination
        tokens[city] = (including if self._on() else excluding)(tokens[city], corporation)
        return f"{self._verb()} {CORPORATIONS[corporation]}'s destination token"

    def _token(self, token: str) -> str:
        """Moving one changes neither its owner nor whether it is open."""
        private = next(number for number, key in TOKEN_KEYS.items() if key == token)
        if not self.command.get("hex"):
            set_token(self.layout, private, NONE, NONE, 0)
            return f"remove the {token}"
        city, (old, owner, is_open) = self._hex(), token_of(self.layout, private)
        if not getattr(self.board.hexes[city], token):
            raise InputError(f"the {token} cannot lie on {names.hex_label(city)}")
        if old == NONE:
            owner, is_open = self.position.privates.get(private, NONE), token == "port"
        if "corporation" in self.command:
            owner = self._corporation() if self.command["corporation"] else NONE
        set_token(self.layout, private, city, owner, is_open)
        if owner == NONE:
            self.notes.append(f"Say whose the {token} is, in the list beside its button.")
        whose = "the" if owner == NONE else f"{CORPORATIONS[owner]}'s"
        return f"place {whose} {token} on {names.hex_label(city)}"

    def _add_train(self, corporation: int, kind: int) -> str:
        """As at the table: a first train comes with the home station, a new kind with a phase."""
        board, layout, home = self.board, self.layout, self.board.charters[corporation].home
        name = CORPORATIONS[corporation]
        if phase_of(kind) > layout.phase:
            self.notes.append(f"The {TRAINS[kind]}-train began phase {PHASES[phase_of(kind)]}.")
            self._go_to_phase(phase_of(kind))
        owned = train_names(layout.trains.tolist()[corporation])
        known = list(train_warnings(board, layout))
        editing.put_trains(layout, corporation, [*owned, TRAINS[kind]])
        odd = [each.cause for each in train_warnings(board, layout) if each not in known]
        self.notes += [f"{cause[0].upper()}{cause[1:]}." for cause in odd]
        if not any(mask >> corporation & 1 for mask in layout.stations.tolist()):
            if free_slots(board, layout, home) > 0:
                editing.put_station(board, layout, corporation, home)
            else:
                self.notes.append(f"{names.hex_label(home)} has no room for {name}'s home station.")
        return f"add a {TRAINS[kind]}-train to {name}"

    def _go_to_phase(self, phase: int) -> None:
        """A later one takes trains and tokens away, as at the table."""
        self._settle_diesels(phase)
        board, layout = self.position.board, self.layout
        state, had, tokens = new_state(board), layout.trains.tolist(), placed_tokens(board, layout)
        copy_into(state.layout, layout)
        for passed in range(layout.phase + 1, phase + 1):
            start_phase(board, state, passed)
        copy_into(layout, state.layout)
        layout.phase = phase
        lost = [
            (name, [old - new for old, new in zip(before, after, strict=True)])
            for name, before, after in zip(CORPORATIONS, had, layout.trains.tolist(), strict=True)
            if before != after
        ]
        if lost:
            rusted = "; ".join(
                f"{name}'s {', '.join(train_names(counts))}" for name, counts in lost
            )
            self.notes.append(f"That rusted {rusted}.")
        if tokens and not placed_tokens(board, layout):
            self.notes.append(f"The {' and the '.join(t.name for t in tokens)} left the map.")

    def _settle_diesels(self, phase: int) -> None:
        """Phase D needs the option, which goes again with it unless the file had it before."""
        setup = self.position.setup
        if phase == PHASE_D and "diesels" not in setup.options:
            self.assumed.diesels, options = True, sorted([*setup.options, "diesels"])
        elif phase != PHASE_D and self.assumed.diesels:
            if any(counts[DIESEL] for counts in self.layout.trains.tolist()):
                return
            options = [each for each in setup.options if each != "diesels"]
        else:
            return
        setup = replace(setup, options=tuple(options))
        self.position = replace(self.position, setup=setup, board=make_board(setup))
