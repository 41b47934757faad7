"""A moment of an 1870 game: the map, the market, and each played run beside the best."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from analysis.board.views import (
    SCALE,
    Back,
    Cancelled,
    Menu,
    Moment,
    MomentView,
    NewFile,
    Outcome,
    Page,
    Play,
    Work,
    argument,
    not_here,
)
from analysis.board.widgets import Block, Button, Buttons, Command, Grid, Picture, Text, do
from analysis.game1870.board import map_pieces
from analysis.game1870.board.builds import Builds
from analysis.game1870.board.moves import Moves
from analysis.game1870.board.played_runs import PlayedRuns
from analysis.game1870.board.position_view import WhatIfView
from analysis.game1870.board.runs import Runs
from analysis.game1870.drawing.pictures import draw_market
from analysis.output.shapes import to_svg
from sim.errors import InputError
from sim.game1870.components import CORPORATIONS
from sim.game1870.files.loading import position_of
from sim.game1870.files.position_file import Position
from sim.game1870.game import Game1870
from sim.game1870.notation.display import by_price
from sim.game1870.notation.names import corporation_number, hex_label, hex_number
from sim.game1870.rules.engine import deciding_corporation
from sim.game1870.state import OPERATING_ROUND, STATION_STEP, TRACK_STEP, current_step


class Moment1870(MomentView):
    def __init__(self) -> None:
        self.played = PlayedRuns()

    def turn_to(self, moment: Moment) -> None:
        assert isinstance(moment.game, Game1870)
        assert isinstance(moment.last, Game1870)
        self.game, self.position = moment.game, position_of(moment.game)
        self.moves = Moves(moment.game) if moment.is_playing else None
        self.played.turn_to(moment.game, moment.last)
        if run := self.played.just_played:
            self.position = replace(
                self.position, operating=run.corporation, connection_run=run.connection
            )
        elif (corporation := self._deciding()) not in (None, self.position.operating):
            self.position = replace(self.position, operating=corporation, connection_run=False)
        self._choose(self.position.operating or 0, shows_builds=False)

    def _deciding(self) -> int | None:
        state = self.game.settled().state
        return deciding_corporation(state) if state.round == OPERATING_ROUND else None

    def _choose(self, corporation: int, shows_builds: bool) -> None:
        is_due = self.position.connection_run and corporation == self.position.operating
        may_have_token = is_due and corporation not in self._connected()
        self.chosen, self.runs = corporation, Runs(self.position, corporation, may_have_token)
        self.builds = Builds(self.position, corporation, self.game) if shows_builds else None
        self.revision += 1

    def resume(self) -> list[Command]:
        return [do("choose", corporation=CORPORATIONS[self.chosen])]

    def _connected(self) -> list[int]:
        return [n for n, each in enumerate(self.game.state.corporations) if each.connected]

    def _can_build(self) -> bool:
        """Whether the chosen corporation's build can be played now."""
        step = current_step(self.game.settled().state)
        is_building = self._deciding() == self.chosen and step in (TRACK_STEP, STATION_STEP)
        return bool(self.moves) and is_building

    def command(self, command: Command) -> Outcome:
        match argument(command, "do", str):
            case "choose":
                corporation = corporation_number(argument(command, "corporation", str))
                self._choose(corporation, bool(self.builds))
            case "builds":
                self._choose(self.chosen, argument(command, "on", bool))
            case "what if":
                return self._what_if()
            case "apply build":
                if not self.builds:
                    raise InputError("The builds are no longer shown.")
                listed = self.builds.chosen(command)
                if self._can_build():
                    return Play(listed.actions)
                view = self._what_if()
                view.save(replace(view.position, layout=listed.state.layout), Builds.words(listed))
                return view
            case _:
                raise not_here(command)
        return None

    def _what_if(self) -> WhatIfView:
        name = f"what-if-{self.game.round}.toml"

        def keep(_: Position, position: Position) -> Back:
            return Back(copy=NewFile(name, position.to_content()))

        connects = self.position.connection_run and self.chosen == self.position.operating
        base = replace(self.position, operating=self.chosen, connection_run=connects)
        return WhatIfView(base, keep, self._connected())

    def work(self) -> Work:
        runs, builds, review = self.runs, self.builds, self.played.work()

        def search(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            yield from runs.search(cancelled)
            yield from builds.search(cancelled) if builds else ()
            yield from review(cancelled)

        return search

    def menu(self, hex_id: str, memo: object) -> Menu:
        hex_index = hex_number(hex_id)
        blocks = list(self.moves.on_hex(hex_index)) if self.moves else []
        what_if = Buttons([Button("What if", do("what if"), "try any tile, without saving")])
        blocks = blocks or [Text("No move here now.", "note"), what_if]
        return Menu(hex_label(hex_index), blocks, pieces={"market": ""})

    def page(self) -> Page:
        game, runs = self.game, self.runs
        marks = map_pieces.move_marks(self.moves.hexes()) if self.moves else ""
        started = [
            n for n in by_price(game.board, game.state) if game.state.corporations[n].floated
        ]
        tables = list(map(Grid.of, game.tables()))
        is_runner = self.chosen == self.position.operating
        page = Page(
            "1870",
            map_pieces.map_view(game.board, self.position.layout, runs.drawn(), marks),
            tabs={"Move": [], "Runs": [], "State": [self._market(), *tables]},
            overlays=runs.overlays(),
        )
        building = self._building() if started else []
        if self.moves:
            best = runs.run.revenue if is_runner and runs.run and runs.run.optimal else None
            page.tabs["Move"] += self.moves.blocks(best)
            page.tabs["Move"] += building * self._can_build()
        if is_runner:
            page.tabs["Move"] += self.played.beside_best(page, runs.run)
        page.tabs["Move"] += tables[:2]
        if started:
            page.tabs["Runs"] += [runs.headline(), runs.subline(), runs.corporations(started)]
            page.tabs["Runs"] += [
                *building,
                *runs.dividends(),
                *runs.routes(),
                *self.played.listed(),
            ]
        else:
            page.tabs["Runs"] += [Text("No corporation has floated yet.", "note")]
        if self.builds:
            self.builds.draw_on(page)
        return page

    def _market(self) -> Picture:
        return Picture(to_svg(draw_market(self.game), "The market", SCALE))

    def _building(self) -> list[Block]:
        shown = bool(self.builds)
        questions = [
            Button("Best build", do("builds", on=not shown), pressed=shown, key="b"),
            Button("What if", do("what if"), key="w"),
        ]
        listed = self.builds.blocks("Play" if self._can_build() else "Try") if self.builds else ()
        return [Buttons(questions, style="even"), *listed]
