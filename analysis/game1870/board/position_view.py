"""A position to edit, and a what-if: the same, but not saved until it is kept."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from analysis.board.stores import Store
from analysis.board.views import (
    Back,
    Cancelled,
    Menu,
    Notice,
    Outcome,
    Page,
    View,
    Work,
    argument,
    new_moment,
)
from analysis.board.widgets import Block, Button, Buttons, Command, Text, do
from analysis.game1870.board import map_pieces
from analysis.game1870.board.builds import Builds
from analysis.game1870.board.edits import Assumed, Edit
from analysis.game1870.board.hex_menu import hex_menu
from analysis.game1870.board.merging import merged, merged_content
from analysis.game1870.board.runs import Runs
from analysis.game1870.run.train_answer import signed
from sim.errors import Fault, InputError
from sim.files.documents import Document
from sim.game1870.components import CORPORATIONS, HEXES, NONE, PHASES, TRAINS
from sim.game1870.files.position_edits import edited_content
from sim.game1870.files.position_file import Position, inspect_position
from sim.game1870.map.layout import train_count
from sim.game1870.notation.display import train_names
from sim.game1870.notation.names import corporation_number, hex_label, hex_number
from sim.game1870.notation.tokens import placed_tokens

_HINT = (
    "Drag through hexes to draw track; on a phone, press Draw first, or hold a hex and then drag. "
    "Tap a hex for its tiles, stations and tokens."
)
_MOMENTS_KEPT = 20


class PositionView(View):
    def __init__(self, store: Store, page: str) -> None:
        self.store, self.owner = store, page
        self.moment, self.assumed, self.shows_builds = new_moment(), Assumed(), False
        self.token_keepers: set[int] = set()  # those said to have kept their destination token
        self._earlier: dict[str, Position] = {}  # by moment, before other pages' changes
        self._trial: tuple[object, Position] | None = None  # what is being tried, and on what
        self._read()
        operating = self.position.operating
        chosen = next(iter(self.position.present()), 0) if operating is None else operating
        self._ask(chosen, self.position.connection_run)

    def _read(self) -> None:
        self.position, faults, warnings = inspect_position(self.store.document)
        self.faults = [*(replace(f, cause=f"{f.cause} (left out)") for f in faults), *warnings]
        self.faults += [
            Fault(f"the {each.name} has no owner yet", hexes=(HEXES[each.hex_index],))
            for each in placed_tokens(self.position.board, self.position.layout)
            if each.owner == NONE
        ]
        self._followed = self.store.revision

    def _ask(self, chosen: int, connects: bool) -> None:
        self.chosen, self.connects = chosen, connects
        self.runs = self._runs_on(self.position)
        self.builds = Builds(self.runs.position, chosen) if self.shows_builds else None
        self.revision += 1

    def _runs_on(self, position: Position) -> Runs:
        asked = replace(position, operating=self.chosen, connection_run=self.connects)
        return Runs(asked, self.chosen, may_have_token=self.chosen not in self.token_keepers)

    def _reread(self) -> None:
        self._read()
        self._ask(self.chosen, self.connects)

    def follow(self) -> None:
        if self._followed != self.store.revision:
            self._earlier = dict([*self._earlier.items()][-_MOMENTS_KEPT:])
            self._earlier[self.moment], self.moment = self.position, new_moment()
            self._trial = None
            self._reread()

    def resume(self) -> list[Command]:
        asked = do("connection run", corporation=CORPORATIONS[self.chosen], on=self.connects)
        return [asked] + [do("builds", on=True)] * self.shows_builds

    def save(self, position: Position, words: str) -> None:
        """The file's `operating` is left alone, once it names a corporation that can run."""
        operating, layout = self.position.operating, position.layout
        if operating is None or not train_count(layout, operating):
            operating = self.chosen if train_count(layout, self.chosen) else operating
        position = replace(position, operating=operating)
        self.store.save(edited_content(self.store.document, position), self.owner, words)
        self._trial = None
        self._reread()

    def command(self, command: Command) -> Outcome:
        match argument(command, "do", str):
            case "undo" | "redo" as way:
                said, self._trial = self.store.reverse(self.owner, way, merged_content), None
                self._reread()
                return said
            case "choose":
                chosen = corporation_number(argument(command, "corporation", str))
                self._ask(chosen, self.connects and chosen == self.chosen)
            case "connection run":
                chosen = corporation_number(argument(command, "corporation", str))
                connects, self.shows_builds = argument(command, "on", bool), False
                self._ask(chosen, connects)
            case "keeps token":
                self.token_keepers ^= {self.chosen}
                self._ask(self.chosen, self.connects)
            case "builds":  # a connection run has none
                self.shows_builds = argument(command, "on", bool)
                self._ask(self.chosen, False)
            case "apply build":
                return self._apply_build(command)
            case "what if":
                return WhatIfView(self.runs.position, self._keep, self.token_keepers)
            case _:
                return self._edit(command)
        return None

    def _edit(self, command: Command) -> Notice | None:
        """Made in the position that the page showed, so that it cannot undo what it did not see."""
        seen = argument(command, "seen", str)
        # Trying one tile after another, or one phase, loses nothing to those in between.
        tried = command["do"] in ("tile", "phase") and (command["do"], command.get("hex"))
        if seen == self.moment:
            base = self._trial[1] if self._trial and self._trial[0] == tried else self.position
            edit = Edit(base, command, self.assumed)
            self.save(edit.position, edit.words)
            self._trial = (tried, base) if tried else None
        elif shown := self._earlier.get(seen):
            edit = Edit(shown, command, self.assumed)
            self._save_merged(shown, edit.position, edit.words, "That was not done.")
        else:
            raise InputError("The position had changed, so that was not done. Look again.")
        return Notice(" ".join(edit.notes), "undo") if edit.notes else None

    def _save_merged(self, start: Position, end: Position, words: str, refusal: str) -> None:
        try:
            position = merged(start, end, self.position)
        except InputError as error:
            raise InputError(f"{refusal} {error}") from None
        self.save(position, words)

    def _keep(self, base: Position, kept: Position) -> Back:
        self._save_merged(base, kept, "keep a what-if", "This what-if cannot be kept.")
        return Back(Notice("A what-if was kept.", "undo"))

    def _apply_build(self, command: Command) -> Notice:
        if not self.builds or command.get("seen") != self.moment:
            raise InputError("The position had changed, so that was not built. Look again.")
        listed, cash = self.builds.chosen(command), dict(self.position.cash)
        if self.chosen in cash:
            cash[self.chosen] -= listed.build.cost
        words, self.shows_builds = self.builds.words(listed), False
        self.save(replace(self.position, layout=listed.state.layout, cash=cash), words)
        return Notice(f"{CORPORATIONS[self.chosen]} built {words}.", "undo")

    def work(self) -> Work:
        runs, builds = self.runs, self.builds

        def search(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            yield from runs.search(cancelled)
            yield from builds.search(cancelled) if builds else ()

        return search

    def menu(self, hex_id: str, memo: object) -> Menu:
        return hex_menu(self.position, hex_number(hex_id), memo, self.faults)

    def page(self) -> Page:
        """All that changes its height comes last, so that it moves no button that edits."""
        board, layout, runs = self.position.board, self.position.layout, self.runs
        marked = dict.fromkeys(name for each in self.faults for name in each.hexes if name in HEXES)
        page = Page(
            f"1870, phase {PHASES[layout.phase]}",
            map_pieces.map_view(board, layout, runs.drawn(), map_pieces.fault_marks(marked)),
            headline=[runs.headline(), runs.subline()],
            summary=[runs.corporations(), *self._trains(), self._phases(), self._questions()],
            overlays=runs.overlays(),
            draws=True,
            undo=self.store.next_words(self.owner, "undo"),
            redo=self.store.next_words(self.owner, "redo"),
            moment=self.moment,
        )
        if self.faults:
            text = f"{runs.headline().text}  \N{WARNING SIGN}{len(self.faults)}"
            page.headline[0] = Text(text, "headline")
        elif max(layout.tile.tolist()) == NONE and not self.position.present():
            page.headline[0] = Text("Tap a hex, or draw track, to begin", "headline")
        if self.builds:
            self.builds.draw_on(page)
            page.summary += self.builds.blocks("Apply")
        else:
            page.summary += [*self._token_question(), *runs.dividends(), *runs.routes()]
        page.summary += [*self._faults(), Text(_HINT, "note")]
        return page

    def _trains(self) -> Iterator[Block]:
        name, counts = CORPORATIONS[self.chosen], self.position.layout.trains.tolist()[self.chosen]
        added = [
            Button(f"+{t}", do("add train", corporation=name, train=t), name=f"Add a {t}-train")
            for t in TRAINS
        ]
        owned = [
            Button(
                f"{train} \N{MULTIPLICATION X}",
                do("remove train", corporation=name, train=train),
                name=f"Remove a {train}-train",
            )
            for train in train_names(counts)
        ]
        yield Buttons(owned or [Button("none; add one below")], "Trains", "line")
        yield Buttons(added, style="even")

    def _phases(self) -> Buttons:
        now = PHASES[self.position.layout.phase]
        buttons = [
            Button(phase, do("phase", phase=phase), name=f"Phase {phase}", pressed=phase == now)
            for phase in PHASES
        ]
        return Buttons(buttons, "Phase", "even")

    def _questions(self) -> Buttons:
        name, builds = CORPORATIONS[self.chosen], do("builds", on=not self.shows_builds)
        connection = do("connection run", corporation=name, on=not self.connects)
        buttons = [
            Button("Best build", builds, pressed=self.shows_builds, key="b"),
            Button("Connection", connection, name="Connection run", pressed=self.connects),
        ]
        return Buttons([*buttons, *self._what_if_buttons()], style="even")

    def _what_if_buttons(self) -> list[Button]:
        return [Button("What if", do("what if"), key="w")]

    def _token_question(self) -> list[Block]:
        """For a corporation that connects, but whose destination token is not on the map."""
        is_kept = self.chosen in self.token_keepers
        if not self.runs.lacks_token or not (is_kept or self.runs.can_connect):
            return []
        name = CORPORATIONS[self.chosen]
        place = hex_label(self.position.board.charters[self.chosen].destination)
        buttons = [
            Button(
                f"On {place}", do("destination", corporation=name, on=True), primary=not is_kept
            ),
            Button("Kept as a station", do("keeps token"), pressed=is_kept),
        ]
        return [
            Text(f"Where is {name}'s destination token?", "heading"),
            Buttons(buttons, style="even"),
        ]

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
    def __init__(
        self,
        base: Position,
        keep: Callable[[Position, Position], Back],
        token_keepers: Collection[int],
    ) -> None:
        self.base, self.keep = base, keep
        super().__init__(Store(Document("what-if", base.to_content())), "")
        self.token_keepers.update(token_keepers)
        self._reread()

    def _ask(self, chosen: int, connects: bool) -> None:
        super()._ask(chosen, connects)
        self.before = self._runs_on(self.base)

    def command(self, command: Command) -> Outcome:
        match command.get("do"):
            case "keep":
                return self.keep(self.base, self.position)
            case "restore":
                self.base, tried = (
                    inspect_position(Document("what-if", argument(command, key, dict))).position
                    for key in ("base", "tried")
                )
                self.save(tried, "all of the what-if")
                return None
            case "drop":
                return Back()
        return super().command(command)

    def resume(self) -> list[Command]:
        restore = do("restore", base=self.base.to_content(), tried=self.position.to_content())
        return [do("what if"), restore, *super().resume()]

    def work(self) -> Work:
        own, before = super().work(), self.before

        def search(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            yield from before.search(cancelled, others=False)
            yield from own(cancelled)

        return search

    def _what_if_buttons(self) -> list[Button]:
        return [Button("Keep", do("keep"), primary=True), Button("Drop", do("drop"), key="w")]

    def page(self) -> Page:
        page, before, after = super().page(), self.before.run, self.runs.run
        page.title, page.unsaved = "What if", "Not saved until you keep it"
        if before and after and before.optimal and after.optimal:
            page.title += f": {signed(after.revenue - before.revenue)} on ${before.revenue}"
        changed = map_pieces.changed_hexes(self.base.layout, self.position.layout)
        page.map.pieces["marks"] += map_pieces.change_marks(changed)
        return page
