"""One lesson on a page: Played and Better side by side, and each on the map."""

from collections.abc import Callable, Iterator
from functools import partial

from analysis.board.game_blocks import likely_text
from analysis.board.views import Cancelled, Page, Pieces
from analysis.board.widgets import Button, Buttons, Columns, Text
from analysis.studies.decisions.cards import Card
from analysis.titles import TitleAnalysis
from sim.loading import open_recording


class OpenLesson:
    def __init__(self, card: Card, analysis: TitleAnalysis) -> None:
        self.card, self.analysis = card, analysis
        self.game = open_recording(card.start).game
        self._sides = {"Played": card.played, "Better": card.better}
        self._drawn: list[tuple[str, Pieces]] = []  # for each side: alone, and on the map

    def draw(self, _: Cancelled) -> Iterator[Callable[[], None]]:
        if not self._drawn:
            turns = [side.turn for side in self._sides.values()]
            pictures = self.analysis.draw_turns(self.game, turns) or [""] * len(turns)
            pieces = [self.analysis.turn_pieces(self.game, turn) for turn in turns]
            yield partial(setattr, self, "_drawn", list(zip(pictures, pieces, strict=True)))

    def show_on(self, page: Page, tab: str) -> None:
        """Nothing until it is drawn, or the pictures would push the words aside."""
        if not self._drawn:
            return
        buttons = []
        for (name, side), (picture, pieces) in zip(self._sides.items(), self._drawn, strict=True):
            page.overlay = f"{tab}: {name}"
            page.overlays[page.overlay] = pieces
            buttons.append(Button(name, note=side.label, picture=picture, overlay=page.overlay))
        logs = [
            [Text(name, "heading"), Text("\n".join(side.events), "lines"), likely_text(side.likely)]
            for name, side in self._sides.items()
        ]
        page.tabs[tab] += [Buttons(buttons, style="card"), *map(Text, self.card.sentences)]
        page.tabs[tab].append(Columns(logs))
