"""A position to edit, and a what-if: the same, but not saved until it is kept."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from analysis.board.stores import Store
from analysis.board.views import Back, Cancelled, Menu, Outcome, Page, View, Work, argument
from analysis.board.widgets import Block, Button, Buttons, Command, Text, do
from analysis.game1870.board import map_pieces
from analysis.game1870.board.builds import Builds
from analysis.game1870.board.edits import Edit
from analysis.game1870.board.hex_menu import hex_menu
from analysis.game1870.board.runs import Runs
from analysis.game1870.run.train_answer import signed
from sim.errors import InputError
from sim.files.documents import Document
from sim.game1870.components import CORPORATIONS, HEXES, NONE, PHASES, TRAINS
from sim.game1870.files.position_edits import edited_content
from sim.game1870.files.position_file import Position, inspect_position
from sim.game1870.notation.display import train_names
from sim.game1870.notation.names import corporation_number, hex_number

_HINT = (
    "Drag through hexes to draw track; on a phone, press Draw first, or hold a hex and then drag. "
    "Tap a hex for its tiles, stations and tokens."
)


class PositionView(View):
    def __init__(self, store: Store) -> None:
        self.store, self.shows_builds = store, False
        self._read()

    def _read(self) -> None:
        self.position, faults, warnings = inspect_position(self.store.document)
        self.faults = [*(replace(f, cause=f"{f.cause} (left out)") for f in faults), *warnings]
        operating = self.position.operating
        self.chosen = next(iter(self.position.present()), 0) if operating is None else operating
        self.runs = Runs(self.position, self.chosen)
        self.builds = Builds(self.position, self.chosen) if self.shows_builds else None
        self.notes: list[str] = []
        self.revision += 1

    def save(self, position: Position, is_step: bool = True) -> None:
        self.store.save(edited_content(self.store.document, position), is_step)
        self._read()

    def command(self, command: Command) -> Outcome:
        match argument(command, "do", str):
            case "undo" | "redo" as way:
                self.store.undo() if way == "undo" else self.store.redo()
                self._read()
            case "choose":
                chosen = corporation_number(argument(command, "corporation", str))
                if chosen != self.position.operating:
                    self.save(replace(self.position, operating=chosen, connection_run=False), False)
            case "builds":
                self.shows_builds = argument(command, "on", bool)
                self._read()
            case "apply build":
                self._apply_build(command)
            case "what if":
                return WhatIfView(self.position, self.chosen, self._keep)
            case _:
                edit = Edit(replace(self.position, operating=self.chosen), command)
                self.save(edit.position)
                self.notes = edit.notes
        return None

    def _keep(self, position: Position) -> Outcome:
        self.save(position)
        return Back()

    def _apply_build(self, command: Command) -> None:
        if not self.builds:
            raise InputError("The builds are no longer shown.")
        listed, cash = self.builds.chosen(command), dict(self.position.cash)
        if self.chosen in cash:
            cash[self.chosen] -= listed.build.cost
        self.shows_builds = False
        self.save(replace(self.position, layout=listed.state.layout, cash=cash))

    def work(self) -> Work:
        runs, builds = self.runs, self.builds

        def search(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            yield from runs.search(cancelled)
            yield from builds.search(cancelled) if builds else ()

        return search

    def menu(self, hex_id: str, memo: object) -> Menu:
        return hex_menu(self.position, self.chosen, hex_number(hex_id), memo, self.faults)

    def page(self) -> Page:
        board, layout = self.position.board, self.position.layout
        marked = dict.fromkeys(name for each in self.faults for name in each.hexes if name in HEXES)
        page = Page(
            f"1870, phase {PHASES[layout.phase]}",
            map_pieces.map_view(board, layout, self.runs.drawn(), map_pieces.fault_marks(marked)),
            headline=[self.runs.headline(), *(Text(note, "warning") for note in self.notes)],
            summary=[self.runs.corporations()],
            overlays=self.runs.overlays(),
            draws=True,
            can_undo=self.store.can_undo,
            can_redo=self.store.can_redo,
        )
        if self.faults:  # in the same line, so that no button moves when one comes or goes
            line = self.runs.headline()
            page.headline[0] = replace(
                line, text=f"{line.text}  \N{WARNING SIGN}{len(self.faults)}"
            )
        elif max(layout.tile.tolist()) == NONE and not self.position.present():
            page.headline[0] = Text("Tap a hex, or draw track, to begin", "headline")
        if self.builds:
            self.builds.draw_on(page)
            page.summary += [self._questions(), *self.builds.blocks("Apply")]
        else:
            page.summary += [*self._trains(), self._questions(), *self.runs.routes()]
        page.summary += [self._phases(), *self._faults(), Text(_HINT, "note")]
        return page

    def _trains(self) -> Iterator[Block]:
        name, counts = CORPORATIONS[self.chosen], self.position.layout.trains.tolist()[self.chosen]
        added = [
            Button(f"+{t}", do("add train", corporation=name, train=t), name=f"Add a {t}-train")
            for t in TRAINS
        ]
        owned = [
            Button(
                f"{train}-train \N{MULTIPLICATION X}",
                do("remove train", corporation=name, train=train),
                name=f"Remove a {train}-train",
            )
            for train in train_names(counts)
        ]
        yield Buttons(owned or [Button("none; add one below")], "Trains")
        yield Buttons(added, style="even")

    def _questions(self) -> Buttons:
        name, connects = CORPORATIONS[self.chosen], self.position.connection_run
        connection = do("connection run", corporation=name, on=not connects)
        builds = do("builds", on=not self.shows_builds)
        buttons = [
            Button("Best build", builds, pressed=self.shows_builds, key="b"),
            Button("Connection", connection, name="Connection run", pressed=connects),
        ]
        if not isinstance(self, WhatIfView):
            buttons.insert(1, Button("What if", do("what if"), key="w"))
        return Buttons(buttons, style="even")

    def _phases(self) -> Buttons:
        now = PHASES[self.position.layout.phase]
        buttons = [
            Button(phase, do("phase", phase=phase), name=f"Phase {phase}", pressed=phase == now)
            for phase in PHASES
        ]
        return Buttons(buttons, "Phase", "even")

    def _faults(self) -> list[Block]:
        buttons = [
            Button(
                ", ".join(f.hexes[:4]) or str(f.place),
                note=f.cause,
                hex=next((n for n in f.hexes if n in HEXES), None),
            )
            for f in self.faults
        ]
        return [Buttons(buttons, "Faults and loose track", "list")] if buttons else []


class WhatIfView(PositionView):
    def __init__(self, base: Position, chosen: int, keep: Callable[[Position], Outcome]) -> None:
        self.base, self.keep = base, keep
        super().__init__(Store(Document("what-if", replace(base, operating=chosen).to_content())))

    def _read(self) -> None:
        super()._read()
        connects = self.position.connection_run
        base = replace(self.base, operating=self.chosen, connection_run=connects)
        self.before = Runs(base, self.chosen)

    def command(self, command: Command) -> Outcome:
        if command.get("do") in ("keep", "drop"):
            return self.keep(self.position) if command["do"] == "keep" else Back()
        return super().command(command)

    def work(self) -> Work:
        own, before = super().work(), self.before

        def search(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            yield from before.search(cancelled, others=False)
            yield from own(cancelled)

        return search

    def page(self) -> Page:
        page, before, after = super().page(), self.before.run, self.runs.run
        page.title, page.saving = f"What if: {page.title}", "Not saved until you keep it"
        changed = map_pieces.changed_hexes(self.base.layout, self.position.layout)
        page.map.pieces["marks"] += map_pieces.change_marks(changed)
        label = "What if"
        if before and after and before.optimal and after.optimal:
            label += f": {signed(after.revenue - before.revenue)} on ${before.revenue}"
        choices = [Button("Keep", do("keep")), Button("Drop", do("drop"), key="w")]
        page.headline.append(Buttons(choices, label, "banner"))
        return page
