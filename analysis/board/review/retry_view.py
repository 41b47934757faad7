"""Trying a lesson's turn again, against bots. It is one page's own, and changes no file."""

from collections.abc import Sequence
from itertools import chain

from analysis.board.advice import KnownTurns
from analysis.board.game_view import BOTS_PLAYING, GameView
from analysis.board.review.lesson import OpenLesson
from analysis.board.shared_game import SharedGame, move_words
from analysis.board.stores import Store
from analysis.board.views import Back, Focus, NewFile, Notice, Outcome, Page, Work, texts
from analysis.board.widgets import Button, Buttons, Command, Text, do
from sim.bot_seats import PERSON
from sim.game import Game
from sim.turns import after

_TAB = "Answer"


class RetryView(GameView):
    shows_answer: bool

    def __init__(self, opened: OpenLesson, lead_in: Text, bot: str, page: str) -> None:
        """`lead_in` tells the events before the turn."""
        self.opened, self.card, self.lead_in, game = opened, opened.card, lead_in, opened.game
        seats = [PERSON if seat == game.acting else bot for seat in range(len(game.players))]
        super().__init__(SharedGame(Store(self.card.start), seats), page)
        self.focus, self._followed = Focus("Move"), self.shared.revision

    def resume(self) -> list[Command]:
        again = do("again", actions=[step.words for step in self.timeline.steps[1:]])
        answer = [do("answer")] * self.shows_answer
        return [do("try again", key=self.card.key), again, *super().resume(), *answer]

    def busy_with(self) -> str:
        return BOTS_PLAYING if self.shared.bots_are_playing else super().busy_with()

    def follow(self) -> None:
        super().follow()
        if self._followed != self.shared.revision:  # the bots may have a new turn
            self._followed, self.revision = self.shared.revision, self.revision + 1

    def go(self, index: int, game: Game | None = None) -> None:
        super().go(index, game)
        self.shows_answer = False

    def command(self, command: Command) -> Outcome:
        match command.get("do"):
            case "again":
                self._start_again(texts(command, "actions"))
            case "answer":
                self.go(0)
                self.shows_answer, self.focus = True, Focus(_TAB)
            case "weigh":
                self.go(0)
                self.focus = Focus("Advice")
                return super().command(do("advise"))
            case "keep":
                name = f"{self.card.start.name}-again.toml"
                return NewFile(name, self.store.document.content, self.shared.seats)
            case "drop":
                return Back()
            case _:
                return super().command(command)
        return None

    def _start_again(self, actions: Sequence[str]) -> None:
        words = move_words(self.opened.game.events_of(actions))  # refuses what is illegal
        self.shared = SharedGame(Store(self.card.start), self.shared.seats)
        if actions:
            self.shared.play(actions, self.owner, words)
        self.timeline, self.focus = self.shared.timeline, Focus("Move")
        self.go(self.timeline.last)

    def play(self, command: Command, actions: Sequence[str]) -> Notice | None:
        """Says so when the moves so far come to one of the lesson's turns."""
        notice, now = super().play(command, actions), self.shared.game.snapshot()
        for side, verdict in (
            (self.card.better, "That is the better turn."),
            (self.card.played, "That is the turn that was played."),
        ):
            if after(self.opened.game, side.turn).snapshot() == now:
                return Notice(f"{verdict} {notice.text}" if notice else verdict)
        return notice

    def known_turns(self) -> KnownTurns:
        """At the start, the user's own turn beside the one in the game."""
        own, played = super().known_turns(), tuple(self.card.played.turn)
        return own if self.index else lambda: (played, list(filter(None, own()[:1])))

    def work(self) -> Work:
        if self.shared.bots_are_playing:
            return self.shared.bots_work()
        rest, draws = super().work(), [self.opened.draw] * self.shows_answer
        return lambda cancelled: chain(*(each(cancelled) for each in [*draws, rest]))

    def latest(self) -> Text:
        return super().latest() if self.index else self.lead_in

    def own_tabs(self, page: Page) -> None:
        if self.shows_answer:
            play = Button("Play the better turn", do("again", actions=self.card.better.turn))
            weigh = Button("Weigh my turn", do("weigh") if self.timeline.last else None)
            page.long_tabs, page.tabs[_TAB] = [_TAB], [Buttons([play, weigh], style="fitted")]
            self.opened.show_on(page, _TAB)

    def page(self) -> Page:
        page, has_begun = super().page(), self.timeline.last or self.shows_answer
        page.title, page.unsaved = f"Trying again, {self.game.round}", "Not saved until you keep it"
        buttons = [
            Button("Back", do("drop"), name="Back to the review"),
            Button("Start again", do("again", actions=[]) if has_begun else None),
            Button("Show the answer", None if self.shows_answer else do("answer")),
        ]
        page.summary = [Buttons(buttons, style="fitted")]
        keep = Button("Keep", do("keep"), "every page plays on from here, in a new file")
        page.tabs["Move"].append(Buttons([keep], style="list"))
        return page
