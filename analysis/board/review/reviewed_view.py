"""One page's view of a game's file, with the tab of its review."""

from collections.abc import Iterator
from itertools import chain

from analysis.board.advice import KnownTurns
from analysis.board.game_blocks import latest
from analysis.board.game_view import GameView
from analysis.board.review.lesson import OpenLesson
from analysis.board.review.listing import Listing, linked
from analysis.board.review.retry_view import RetryView
from analysis.board.review.shared_review import SharedReview
from analysis.board.views import Focus, Outcome, Page, Work, argument
from analysis.board.widgets import Block, Button, Buttons, Command, Picture, Progress, Text, do
from sim.errors import InputError
from sim.game import Game

_TAB = "Review"


class ReviewedView(GameView):
    open: OpenLesson | None

    def __init__(self, review: SharedReview, page: str) -> None:
        super().__init__(review.game, page)
        self.review, self.listing = review, Listing(self.game.players)

    @property
    def has_room_for_arrows(self) -> bool:
        return super().has_room_for_arrows and not self.open

    def resume(self) -> list[Command]:
        lesson = [do("lesson", key=self.listing.last)] * bool(self.open)
        return [*super().resume(), self.listing.command(), *lesson]

    def follow(self) -> None:
        """A lesson stays open while the game goes on."""
        if self.open and self.shared.timeline.shares(self.timeline.actions) > self.index:
            self.timeline = self.shared.timeline
        super().follow()

    def go(self, index: int, game: Game | None = None) -> None:
        super().go(index, game)
        self.open = self.focus = None

    def command(self, command: Command) -> Outcome:
        match command.get("do"):
            case "review":
                self.review.let_grow(argument(command, "on", bool))
            case "list":
                self.listing.choose(command)
            case "lesson":
                self._open(self._lesson(command))
            case "see turn":
                self.go(self.timeline.index_at(argument(command, "action", int)))
                self.focus = Focus("Log")
            case "close lesson":
                self.go(self.timeline.last if self.shared.goes_on else self.index)
                self.focus = Focus(_TAB)
            case "try again":
                lesson = self._lesson(command)
                self.listing.last, self.focus = lesson.card.key, Focus(_TAB)
                before = latest(self.timeline, self.timeline.index_at(lesson.card.action - 1))
                return RetryView(lesson, before, self.shared.opponent, self.owner)
            case _:
                return super().command(command)
        return None

    def _lesson(self, command: Command) -> OpenLesson:
        key = argument(command, "key", str)
        if self.open and self.open.card.key == key:
            return self.open
        for card in self.review.found().cards:
            if card.key == key:
                return OpenLesson(card, self.shared.analysis)
        raise InputError("The review has changed, and no longer lists that turn.")

    def _open(self, opened: OpenLesson) -> None:
        self.go(self.timeline.index_at(opened.card.action - 1), opened.game)
        self.open, self.focus, self.listing.last = opened, Focus(_TAB), opened.card.key

    def known_turns(self) -> KnownTurns:
        played = self.open and tuple(self.open.card.played.turn)
        return (lambda: (played, [])) if played else super().known_turns()

    def work(self) -> Work:
        rest, opened = super().work(), self.open
        return lambda cancelled: chain(opened.draw(cancelled) if opened else (), rest(cancelled))

    def own_tabs(self, page: Page) -> None:
        page.long_tabs, page.tabs[_TAB] = [_TAB], []
        if self.open:
            self.open.show_on(page, _TAB)
        else:
            page.tabs[_TAB] += self._blocks()

    def page(self) -> Page:
        page, onward = super().page(), self.listing.next_button(self.review.found().cards)
        page.keys = [*page.keys, onward]
        if self.open:
            card = self.open.card
            again = Button("Try again", do("try again", key=card.key), primary=True)
            heading = f"{card.player}, {card.round}, action {card.action}. {card.brief}"
            buttons = [Button("The list", do("close lesson")), again, onward]
            page.headline = [Buttons(buttons, style="fitted"), Text(heading, "prompt")]
            page.lit = []
        return page

    def _blocks(self) -> Iterator[Block]:
        found = self.review.found()
        yield from map(linked, found.opening)
        yield from self._standing_of_review(self.review.covered)
        if self.review.covered:
            yield from self.listing.blocks(found.cards)
            if found.chart:
                yield from (Text("The chances to win", "heading"), Picture(found.chart))
            yield from map(linked, found.falls)
            yield Text(found.basis, "note")

    def _standing_of_review(self, covered: int) -> Iterator[Block]:
        """While the game goes on this keeps its height, so that the list stays in place."""
        review, last = self.review, self.timeline.last
        if review.trouble:
            yield Text(review.trouble, "warning")
        if not last:
            yield Text("Nothing has been played yet.", "note")
        elif review.grows and (review.is_behind or self.shared.goes_on):
            percent = review.run.percent if review.run else 100 * covered // last
            words = f"Reviewing: {percent}%" if review.is_behind else "Reviewed to the last move"
            yield Progress(words, percent / 100)
            label = "Cancel" if review.is_behind else "Stop reviewing"
            stop = Button(label, do("review", on=False), "what is done so far is kept")
            yield Buttons([stop], style="list")
        elif review.is_behind:
            label = "Review the rest" if covered else "Find the mistakes"
            note = "a whole game takes a few minutes, and you can go on meanwhile"
            yield Buttons([Button(label, do("review", on=True), note, primary=True)], style="list")
