"""The best builds and the way to the connection, each of which can be shown on the map."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from analysis.board.views import Cancelled, Page, Pieces
from analysis.board.widgets import Block, Button, Buttons, Command, Text, do
from analysis.game1870.board import map_pieces
from analysis.game1870.run.answering import answer_run
from analysis.game1870.run.build_answer import BuildAnswer, ListedBuild
from analysis.game1870.run.connection_answer import connection_sentences
from analysis.game1870.run.train_answer import signed
from analysis.games.run_question import RunQuestion
from sim.errors import InputError
from sim.game1870.best_build.search import play_build
from sim.game1870.components import CORPORATIONS, HEXES, TILES
from sim.game1870.files.position_file import Position
from sim.game1870.game import Game1870
from sim.game1870.map.best_run import find_run
from sim.game1870.map.layout import Layout
from sim.game1870.moves import BRIDGE_LAY, LAY, Move, rotation_of, tile_of
from sim.game1870.notation.actions import spell
from sim.game1870.notation.names import hex_label
from sim.game1870.notation.tiles import lay_in_words


class Builds:
    def __init__(self, position: Position, corporation: int, game: Game1870 | None = None) -> None:
        self.position, self.corporation, self.game = position, corporation, game
        self.answer: BuildAnswer | None = None
        self.refusal = ""
        self.overlays: dict[str, Pieces] = {}

    def search(self, cancelled: Cancelled) -> Iterator[Callable[[], None]]:
        question = RunQuestion(corporation=CORPORATIONS[self.corporation], build=True)
        try:
            [answer] = answer_run(self.position, question, self.game, cancelled).answers
        except InputError as error:
            yield partial(setattr, self, "refusal", f"{error.details[0].cause.split(': ', 1)[-1]}.")
            return
        assert isinstance(answer, BuildAnswer)
        overlays = self._overlays(answer, cancelled)
        yield partial(vars(self).update, answer=answer, overlays=overlays)

    def listed(self) -> list[ListedBuild]:
        return [each for each in self.answer.builds if each.build.moves] if self.answer else []

    def chosen(self, command: Command) -> ListedBuild:
        for listed in self.listed():
            if listed.text == command.get("words"):
                return listed
        raise InputError("That build is no longer listed.")

    @staticmethod
    def words(listed: ListedBuild) -> str:
        return ", ".join(map(_words, listed.build.moves))

    def _lays_in_words(self, lays: Sequence[Move]) -> str:
        board = self.position.board
        return "; ".join(
            lay_in_words(board, lay.what, tile_of(lay.which), rotation_of(lay.which))
            for lay in lays
        )

    def _overlays(self, answer: BuildAnswer, cancelled: Cancelled) -> dict[str, Pieces]:
        board, overlays = self.position.board, {}
        for number, listed in enumerate((b for b in answer.builds if b.build.moves), 1):
            layout = listed.state.layout
            run = find_run(board, layout, self.corporation, cancelled=cancelled)
            routes = map_pieces.routes_piece(layout, run.routes)
            overlays[f"build {number}"] = self._changes(layout) | {"routes": routes}
        if answer.connection and (way := answer.connection.distance.way):
            state = answer.turn.state.copy()
            play_build(board, state, way.lays)
            routes = map_pieces.way_piece(way.hexes)
            overlays["connection"] = self._changes(state.layout) | {"routes": routes}
        return overlays

    def _changes(self, layout: Layout) -> Pieces:
        changed = map_pieces.changed_hexes(self.position.layout, layout)
        marks = map_pieces.change_marks(changed)
        return map_pieces.hex_pieces(self.position.board, layout, changed) | {"marks": marks}

    def draw_on(self, page: Page) -> None:
        """Until one is shown alone: the builds' numbers on their hexes, and the way, dotted."""
        numbers: dict[int, list[int]] = {}
        for number, listed in enumerate(self.listed(), 1):
            for hex_index in dict.fromkeys(move.what for move in listed.build.moves):
                numbers.setdefault(hex_index, []).append(number)
        page.map.pieces["marks"] += map_pieces.number_marks(numbers)
        page.map.pieces["routes"] += self.overlays.get("connection", {}).get("routes", "")
        page.overlays |= self.overlays

    def blocks(self, verb: str) -> Iterator[Block]:
        """`verb` says what applying one does."""
        if not (answer := self.answer):
            yield Text(self.refusal, "warning") if self.refusal else Text("Searching…", "lead")
            return
        if self.listed():
            yield Text(f"With no build, it runs for ${answer.unbuilt}.", "lead")
        for number, listed in enumerate(self.listed(), 1):
            label = f"{number}. {self.words(listed)}"
            shown = Button(label, note=_figures(answer, listed), overlay=f"build {number}")
            command = do("apply build", words=listed.text, closes=True)
            applied = Button(verb, command, name=f"{verb} build {number}", primary=number == 1)
            yield Buttons([shown, applied], style="row")
        if not self.listed():
            yield Text(answer.why_nothing(), "lead")
        note = " ".join(connection_sentences(answer.turn, answer.connection, self._lays_in_words))
        if "connection" in self.overlays:
            way = Button("The way to the connection", note=note, overlay="connection")
            yield Buttons([way], style="list")
        else:
            yield Text(note, "note")
        yield Text(" ".join(answer.turn.assumed), "note")


def _words(move: Move) -> str:
    place = hex_label(move.what)
    if move.kind in (LAY, BRIDGE_LAY):
        return f"tile {TILES[tile_of(move.which)]} on {place}" + " by the bridge" * (
            move.kind != LAY
        )
    return spell(move, ()).replace(HEXES[move.what], f"in {place}")


def _figures(answer: BuildAnswer, listed: ListedBuild) -> str:
    build, connection = listed.build, listed.connection
    parts = [f"runs for ${build.revenue} ({signed(build.revenue - answer.unbuilt)})"]
    parts += [f"costs ${build.cost}"] * bool(build.cost)
    if connection:
        parts.append("connects" + f" for ${connection.revenue}" * (connection.revenue is not None))
    parts += [f"rivals: {listed.rivals_text}"] * (listed.rivals != [])
    return "; ".join(parts)
