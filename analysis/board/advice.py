"""One page's advice: asked for at any moment, and drawn on the map before it is played."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from analysis.board.game_blocks import likely_text
from analysis.board.views import Cancelled, GivenUp, Page, Pieces, Work
from analysis.board.widgets import Block, Button, Buttons, Text, do
from analysis.titles import TitleAnalysis
from sim.game import Game
from sim.turns import Actions

SECONDS = (5, 20, 60)  # of thinking: at first, and each time that longer is asked for
_TAB = "Advice"
_TURNS_SHOWN = 5  # and always the one that was played, and the user's

# The turn that was played, and the user's own. Finding them may replay the record.
KnownTurns = Callable[[], tuple[Actions | None, Sequence[Actions]]]


class Option(NamedTuple):
    turn: Sequence[str]
    label: str
    note: str
    reason: str
    likely: Sequence[str]
    pieces: Pieces


@dataclass
class Advice:
    effort: int  # its place in SECONDS
    verdict: str
    options: Sequence[Option]
    basis: str
    shown: int = 0


class Adviser:
    def __init__(self, analysis: TitleAnalysis) -> None:
        self.analysis, self._given = analysis, dict[Game, Advice]()

    def turn_to(self, game: Game) -> None:
        if game is not getattr(self, "game", None):
            self.game = game
            self._asked: tuple[int, KnownTurns] | None = None

    def busy_with(self) -> str:
        return f"Thinking for {SECONDS[self._asked[0]]} seconds…" if self._asked else ""

    def ask(self, is_longer: bool, known: KnownTurns) -> None:
        effort = advice.effort + is_longer if (advice := self._given.get(self.game)) else 0
        self._asked = min(effort, len(SECONDS) - 1), known

    def stop(self) -> None:
        self._asked = None

    def show(self, turn: list[str]) -> None:
        if advice := self._given.get(self.game):
            turns = [list(each.turn) for each in advice.options]
            advice.shown = turns.index(turn) if turn in turns else 0

    def work(self) -> Work:
        game, asked = self.game, self._asked

        def think(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            with contextlib.suppress(GivenUp):
                if asked:
                    yield partial(self._take, self._advise(game, *asked, cancelled))

        return think

    def _take(self, advice: Advice) -> None:
        self._given[self.game], self._asked = advice, None

    def _advise(self, game: Game, effort: int, known: KnownTurns, cancelled: Cancelled) -> Advice:
        from analysis.board import opinions

        def look_up() -> None:
            if cancelled():
                raise GivenUp

        found = opinions.find_advice(game, *known(), SECONDS[effort], look_up)
        options = [
            Option(
                each["turn"],
                each["words"][:1].upper() + each["words"][1:],
                opinions.figures(each),
                opinions.reason(game, each),
                each["log"],
                self.analysis.turn_pieces(game, each["turn"]),
            )
            for place, each in enumerate(found.data["actions"])
            if place < _TURNS_SHOWN or each["played"] or each["tried"]
        ]
        return Advice(effort, opinions.verdict(found), options, found.basis)

    def show_on(self, page: Page, is_playing: bool) -> None:
        if self.game.is_over:
            page.tabs[_TAB] = [Text("The game is over. Step back to ask about a turn.", "note")]
            return
        if not (advice := self._given.get(self.game)):
            ask = Button("Ask for advice", do("advise"), f"takes {SECONDS[0]} seconds")
            page.tabs[_TAB] = [self._unless_thinking(ask)]
            return
        page.overlay = f"{_TAB}: {'; '.join(advice.options[advice.shown].turn)}"
        page.overlays[page.overlay] = advice.options[advice.shown].pieces
        page.tabs[_TAB] = list(self._blocks(advice, is_playing))

    def _unless_thinking(self, *buttons: Button) -> Buttons:
        stop = Button("Stop thinking", do("stop thinking"), "or step to another moment")
        return Buttons([stop] if self._asked else buttons, style="even")

    def _blocks(self, advice: Advice, is_playing: bool) -> Iterator[Block]:
        """Only the turn that is on the map can be played."""
        yield from [Text(advice.verdict)] * bool(advice.verdict)
        for place, option in enumerate(advice.options):
            is_shown, show = place == advice.shown, do("show advice", turn=option.turn)
            row = [Button(option.label, show, option.note, pressed=is_shown)]
            if is_shown and is_playing:
                play = do("play", actions=option.turn)
                row.append(Button("Play", play, name="Play this turn", primary=True))
            yield Buttons(row, style="row")
        shown = advice.options[advice.shown]
        yield from [Text(shown.reason)] * bool(shown.reason)
        seconds = [f"{each} seconds" for each in SECONDS[advice.effort :]]
        again = Button("Ask again", do("advise"), seconds[0])
        longer = [Button("Think longer", do("advise", longer=True), s) for s in seconds[1:2]]
        yield self._unless_thinking(again, *longer)
        yield likely_text(shown.likely)
        yield Text(advice.basis, "note")
