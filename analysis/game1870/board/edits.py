"""The page's commands that change a position. Each says what is to be there, not what to toggle."""

from dataclasses import replace

from analysis.board.views import argument, not_here, texts
from analysis.board.widgets import Command
from routes.jit.bits import copy_into, excluding, including
from sim.errors import InputError
from sim.game1870.components import CORPORATION_COUNT, CORPORATIONS, DIESEL, NONE, PHASE_D, TRAINS
from sim.game1870.files.position_file import Position
from sim.game1870.map import editing
from sim.game1870.map.layout import free_slots
from sim.game1870.map.lines import draw_lines
from sim.game1870.notation import names
from sim.game1870.notation.display import train_names
from sim.game1870.notation.tiles import read_tile
from sim.game1870.rules.operating.trains import phase_of, start_phase
from sim.game1870.rules.rounds import new_state
from sim.game1870.variants import make_board


class Edit:
    """A copy of a position after one command. `notes` tell what else it did, or could not do."""

    def __init__(self, position: Position, command: Command) -> None:
        self.command, self.board, self.layout = command, position.board, position.layout.copy()
        self.position = replace(position, layout=self.layout)
        self.notes: list[str] = []
        match argument(command, "do", str):
            case "tile":
                self._tile(self._hex(), argument(command, "tile", str))
            case "draw":
                self._draw([names.hex_number(name) for name in texts(command, "hexes")])
            case "station":
                self._station(self._hex(), self._corporation())
            case "destination":
                self._destination(self._corporation())
            case "cattle" | "port" as token:
                self._token(token)
            case "open port":
                self.layout.port_open = argument(command, "on", bool)
            case "add train":
                self._add_train(self._corporation(), self._train())
            case "remove train":
                corporation, kind = self._corporation(), self._train()
                self.layout.trains[corporation, kind] -= self.layout.trains[corporation, kind] > 0
            case "phase":
                self.layout.phase = names.phase_number(argument(command, "phase", str))
            case "connection run":
                self.position = replace(
                    self.position, operating=self._corporation(), connection_run=self._on()
                )
            case _:
                raise not_here(command)
        if self.layout.phase == PHASE_D:
            self._allow_diesels()

    def _hex(self) -> int:
        return names.hex_number(argument(self.command, "hex", str))

    def _corporation(self) -> int:
        return names.corporation_number(argument(self.command, "corporation", str))

    def _train(self) -> int:
        return names.train_number(argument(self.command, "train", str))

    def _on(self) -> bool:
        return argument(self.command, "on", bool)

    def _tile(self, hex_index: int, spelled: str) -> None:
        board, layout = self.board, self.layout
        present, layout.stations[hex_index] = layout.stations[hex_index], 0
        if spelled:
            editing.put_tile(board, layout, hex_index, *read_tile(board, hex_index, spelled))
        else:
            layout.tile[hex_index], layout.rotation[hex_index] = NONE, 0
        holders = [number for number in range(CORPORATION_COUNT) if present >> number & 1]
        holders.sort(key=lambda number: board.charters[number].home != hex_index)
        slots = editing.slot_count(board, layout, hex_index)
        for number in holders[:slots]:
            editing.put_station(board, layout, number, hex_index)
        for number in holders[slots:]:
            self.notes.append(f"{CORPORATIONS[number]}'s station had no room, and was taken off.")

    def _draw(self, line: list[int]) -> None:
        for need in draw_lines(self.board, self.layout, [line]):
            if not need.choices:
                place = names.hex_label(need.hex_index)
                self.notes.append(f"No tile holds the old track and the new on {place}.")

    def _station(self, hex_index: int, corporation: int) -> None:
        self.layout.stations[hex_index] = excluding(self.layout.stations[hex_index], corporation)
        if self._on():
            editing.put_station(self.board, self.layout, corporation, hex_index)

    def _destination(self, corporation: int) -> None:
        tokens, city = self.layout.destination_tokens, self.board.charters[corporation].destination
        tokens[city] = (including if self._on() else excluding)(tokens[city], corporation)

    def _token(self, token: str) -> None:
        city = self._hex() if self.command.get("hex") else NONE
        if city != NONE and not getattr(self.board.hexes[city], token):
            raise InputError(f"the {token} cannot lie on {names.hex_label(city)}")
        owner = self._corporation() if city != NONE and self.command.get("corporation") else NONE
        if token == "port" and city != self.layout.port_hex:
            self.layout.port_open = city != NONE
        setattr(self.layout, f"{token}_hex", city)
        setattr(self.layout, f"{token}_owner", owner)

    def _add_train(self, corporation: int, kind: int) -> None:
        """As at the table: a first train comes with the home station, a new kind with a phase."""
        board, layout, home = self.board, self.layout, self.board.charters[corporation].home
        if phase_of(kind) > layout.phase:
            self._start_phases(kind)
        owned = train_names(layout.trains.tolist()[corporation])
        editing.put_trains(layout, corporation, [*owned, TRAINS[kind]])
        is_new = not any(mask >> corporation & 1 for mask in layout.stations.tolist())
        if is_new and free_slots(board, layout, home) > 0:
            editing.put_station(board, layout, corporation, home)

    def _start_phases(self, kind: int) -> None:
        if kind == DIESEL:
            self._allow_diesels()
        board = self.position.board
        state, had = new_state(board), self.layout.trains.tolist()
        copy_into(state.layout, self.layout)
        for passed in range(self.layout.phase + 1, kind + 1):
            start_phase(board, state, phase_of(passed))
        copy_into(self.layout, state.layout)
        owners = zip(CORPORATIONS, had, self.layout.trains.tolist(), strict=True)
        if losers := [name for name, before, after in owners if before != after]:
            self.notes.append(f"The new phase rusted trains of {', '.join(losers)}.")

    def _allow_diesels(self) -> None:
        setup = self.position.setup
        setup = replace(setup, options=tuple(sorted({*setup.options, "diesels"})))
        self.position = replace(self.position, setup=setup, board=make_board(setup))
