"""The runs that were played in a game, each beside the best."""

from collections.abc import Callable, Iterator
from functools import partial

from analysis.board.views import Cancelled, Page, Work
from analysis.board.widgets import Block, Button, Buttons, Choice, Text, do
from analysis.game1870.board.map_pieces import routes_piece
from analysis.game1870.board.runs import route_buttons, route_overlays
from sim.errors import InputError
from sim.game1870.components import CORPORATIONS
from sim.game1870.game import Game1870, PlayedRun
from sim.game1870.map.best_run import find_run
from sim.game1870.map.pricing import PricedRun


class PlayedRuns:
    def __init__(self) -> None:
        self.best: dict[tuple[bytes, int, bool], int | None] = {}  # by all that a run depends on

    def turn_to(self, game: Game1870, last: Game1870) -> None:
        self.board, self.runs = last.board, last.runs
        is_new = bool(game.runs) and game.runs[-1].action == game.action_number
        self.just_played = game.runs[-1] if is_new else None

    def work(self) -> Work:
        board, unknown = self.board, [run for run in self.runs if _key(run) not in self.best]

        def best_of(run: PlayedRun, cancelled: Cancelled) -> int | None:
            try:
                best = find_run(
                    board,
                    run.layout,
                    run.corporation,
                    connection=run.connection,
                    cancelled=cancelled,
                )
            except InputError:  # a connection that an older download announced without a route
                return None
            return best.revenue

        def review(cancelled: Cancelled) -> Iterator[Callable[[], None]]:
            # What a cancelled search found is never stored, so these are all proven.
            if found := {_key(run): best_of(run, cancelled) for run in unknown if not cancelled()}:
                yield partial(self.best.update, found)

        return review

    def beside_best(self, page: Page, best: PricedRun | None) -> list[Block]:
        """If the last action was a run. The page then opens on the played routes."""
        if not (played := self.just_played) or not best or not best.optimal:
            return []
        run, missed = played.run, best.revenue - played.run.revenue
        page.overlays["best"] = {}
        if run.routes:
            page.overlays["played"] = {"routes": routes_piece(played.layout, run.routes)}
            page.overlays |= route_overlays(played.layout, run, "played")
            page.overlay = "played"
        verdict = f"${missed} more" if missed > 0 else "no better"
        note = None if run.routes else "no routes recorded"
        buttons = [
            Button(f"Played: ${run.revenue}", note=note, overlay="played" if run.routes else None),
            Button(f"Best: ${best.revenue}", note=verdict, overlay="best"),
        ]
        blocks: list[Block] = [Buttons(buttons, style="even")]
        for heading, each, prefix in (("Played", run, "played"), ("Best", best, "route")):
            if each.routes and (missed or each is run or not run.routes):
                blocks += [Text(heading, "heading"), route_buttons(each, prefix)]
        return blocks

    def listed(self) -> list[Block]:
        """To go to any run, or straight to one that fell short."""
        options = [Button("choose one")]
        short = []
        for run in self.runs:
            verb = "made its connection run for" if run.connection else "ran"
            words = f"{run.round}: {CORPORATIONS[run.corporation]} {verb} ${run.run.revenue}"
            go, best = do("go", number=run.action), self.best.get(_key(run))
            options.append(Button(words, go, pressed=run is self.just_played))
            if best is not None and best > run.run.revenue:
                short.append(
                    Button(words, go, f"the best was ${best}", pressed=run is self.just_played)
                )
        blocks: list[Block] = [Choice("Played runs", options)] if self.runs else []
        return blocks + [Buttons(short, "Runs that fell short", "list")] * bool(short)


def _key(run: PlayedRun) -> tuple[bytes, int, bool]:
    return bytes(run.layout.buffer), run.corporation, bool(run.connection)
