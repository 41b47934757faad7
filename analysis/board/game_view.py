"""One page's view of a game of any title: stepping through it, playing on and branching off."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from analysis.board import game_blocks
from analysis.board.advice import Adviser, KnownTurns
from analysis.board.shared_game import SharedGame, move_words
from analysis.board.stores import Store
from analysis.board.views import (
    Focus,
    LogPlace,
    Menu,
    Moment,
    NewFile,
    Notice,
    Outcome,
    Page,
    Play,
    View,
    Work,
    argument,
    new_moment,
    texts,
)
from analysis.board.widgets import Block, Button, Buttons, Command, Entry, Text, do
from sim.errors import InputError
from sim.events import Event
from sim.game import Game
from sim.turns import turn_played

# The kinds of event that change more than the thing tapped.
_FAR_REACHING = ("phase", "rust", "closing", "president", "float", "chicago", "bank", "bankruptcy")
BOTS_PLAYING = "The bots are playing…"


class GameView(View):
    moment: str
    focus: Focus | None = None

    def __init__(self, shared: SharedGame, page: str) -> None:
        self.shared, self.owner = shared, page
        self.title_view = shared.analysis.moment_view()
        self.timeline, self.adviser = shared.timeline, Adviser(shared.analysis)
        self.go(self.timeline.last)

    @property
    def store(self) -> Store:
        return self.shared.store

    @property
    def name(self) -> str:
        return Path(self.store.document.name).name

    @property
    def has_room_for_arrows(self) -> bool:
        """A game that is being played has none above its moves."""
        return not self.shared.goes_on

    @property
    def is_at_end(self) -> bool:
        return self.index == self.timeline.last

    @property
    def is_playing(self) -> bool:
        """Whether a person's move made now goes into the file."""
        return self.is_at_end and self.shared.goes_on and not self.shared.waits_for_bots

    def busy_with(self) -> str:
        return self.adviser.busy_with() or super().busy_with()

    def log(self) -> Sequence[Event]:
        return self.timeline.events()

    def resume(self) -> list[Command]:
        number = self.timeline.steps[self.index].number
        return [do("go", number=number)] * (not self.is_at_end) + self.title_view.resume()

    def follow(self) -> None:
        """A page at the end stays at the end, and one that looks back stays where it is."""
        if self.timeline is not self.shared.timeline:
            was_at_end, self.timeline = self.is_at_end, self.shared.timeline
            moment, game = self.moment, self.game
            self.go(self.timeline.last if was_at_end else self.index)
            if self.game is game and not self.is_at_end:
                self.moment = moment
        elif self.was_playing != self.is_playing:
            self.go(self.index)

    def go(self, index: int, game: Game | None = None) -> None:
        """`game` is a moment within the next action."""
        steps = self.timeline.steps
        self.index = min(max(index, 0), self.timeline.last)
        self.game, self.was_playing = game or steps[self.index].game, self.is_playing
        self.adviser.turn_to(self.game)
        self.title_view.turn_to(Moment(self.game, steps[-1].game, self.is_playing))
        self.picked: int | None = None  # the line of the log that was tapped
        self.revision += 1
        self.moment = new_moment()

    def command(self, command: Command) -> Outcome:
        match argument(command, "do", str):
            case "step":
                self.go(self.index + argument(command, "by", int))
            case "step round":
                self._step_round(argument(command, "by", int))
            case "go":
                self.go(self.timeline.index_at(argument(command, "number", int)))
            case "event":
                self._pick(argument(command, "line", int))
            case "play":
                return self.play(command, _actions(command))
            case "undo" | "redo" | "take back" as way:
                return self._reverse(command, way)
            case "seat":
                self.shared.seat(argument(command, "seat", int), argument(command, "bot", str))
            case "pause":
                self.shared.pause(argument(command, "on", bool))
            case "advise" if not self.game.is_over:
                self.adviser.ask(bool(command.get("longer")), self.known_turns())
                self.revision += 1
            case "stop thinking":
                self.adviser.stop()
                self.revision += 1
            case "show advice":
                self.adviser.show(texts(command, "turn"))
            case "branch":
                return self._branch()
            case _:
                before, outcome = self.title_view.revision, self.title_view.command(command)
                self.revision += self.title_view.revision - before
                return self.play(command, outcome.actions) if isinstance(outcome, Play) else outcome
        return None

    def _pick(self, line: int) -> None:
        self.go(sum(step.lines.stop <= line for step in self.timeline.steps))
        self.picked = line if line in self.timeline.steps[self.index].lines else None

    def _step_round(self, by: int) -> None:
        starts = [*self.timeline.round_starts().values(), self.timeline.last]
        if by < 0:
            self.go(max((start for start in starts if start < self.index), default=0))
        else:
            self.go(min((start for start in starts if start > self.index), default=self.index))

    def _check_seen(self, command: Command) -> None:
        if command.get("seen") != self.moment:
            raise InputError("The game had moved on, so that was not done. Look again.")

    def play(self, command: Command, actions: Sequence[str]) -> Notice | None:
        self._check_seen(command)
        if not self.is_playing:
            raise InputError("No person is to act here. Branch off to play from this moment.")
        events = self.game.events_of(actions)  # refuses without naming the file
        self.shared.play(actions, self.owner, move_words(events))
        far = [event.text for event in events if event.kind in _FAR_REACHING]
        return Notice(" ".join(far), "undo") if far else None

    def _reverse(self, command: Command, way: str) -> Notice:
        if self.shared.is_download:
            raise InputError("A download is never changed. Branch off to try something else.")
        if not self.is_at_end:
            self.go(self.timeline.last)
            return Notice("Nothing was changed. This is the end of the game; now press it again.")
        if way == "take back" or (way == "undo" and self._undoes_any_move()):
            self._check_seen(command)
            return self.shared.take_back(self.owner)
        return self.shared.reverse(self.owner, way)

    def _undoes_any_move(self) -> bool:
        """Moves that no page made, such as those typed in the file, are anyone's to take back."""
        return not self.store.history.has_changes

    def _branch(self) -> NewFile:
        shared, index = self.shared, self.index
        content = self.game.to_content() if shared.is_download else self.timeline.content_at(index)
        stem = Path(self.name.removesuffix(".gz")).stem[:24]
        return NewFile(
            f"{stem}-from-{self.timeline.steps[index].number}.toml", content, shared.seats
        )

    def known_turns(self) -> KnownTurns:
        """Those that advice is to weigh beside the bot's."""
        document, (number, _, game, *_) = self.timeline.document, self.timeline.steps[self.index]
        is_at_end = self.is_at_end
        return lambda: (None if is_at_end else turn_played(document, game, number), [])

    def work(self) -> Work:
        title_work, advice = self.title_view.work(), self.adviser.work()
        return lambda cancelled: chain(title_work(cancelled), advice(cancelled))

    def latest(self) -> Text:
        return game_blocks.latest(self.timeline, self.index)

    def own_tabs(self, page: Page) -> None:
        """For a subclass to add its own, after "Advice"."""

    def menu(self, hex_id: str, memo: object) -> Menu:
        return self.title_view.menu(hex_id, memo)

    def page(self) -> Page:
        page, timeline, shared = self.title_view.page(), self.timeline, self.shared
        page.title += f", {self.game.round}"
        page.moment, page.focus = self.moment, self.focus
        page.tabs["Move"] = [*self._standing(), *page.tabs["Move"]]
        if self.is_playing:
            play = Button("Play", do("play", actions=[]))
            page.tabs["Move"].append(Entry("Or type an action", "pass", [play]))
        page.tabs["Move"] += [Text(each, "warning") for each in timeline.warnings]
        if threats := game_blocks.threats(shared.analysis.threats(self.game)):
            page.tabs["Threats"] = threats
        self.adviser.show_on(page, self.is_playing)
        self.own_tabs(page)
        self._add_log(page)
        self._add_stepping(page)
        if shared.is_download:
            page.saving = f"Read only: {self.name}"
            return page
        page.tabs["Seats"] = game_blocks.seats(self.game.players, shared.seats, shared.bots)
        page.undo, page.redo = (self.store.next_words(self.owner, way) for way in ("undo", "redo"))
        if last_move := shared.last_move():
            page.undo = last_move.words if self._undoes_any_move() else page.undo
            button = Button("Take back the last move", do("take back"), last_move.words)
            page.tabs["Seats"].append(Buttons([button], "Whichever page played it", "list"))
        return page

    def _add_log(self, page: Page) -> None:
        step = self.timeline.steps[self.index]
        if self.picked is None:  # a run is on the map already
            lines, shown = step.lines, [each for each in step.events if each.kind != "run"]
        else:
            lines = range(self.picked, self.picked + 1)
            shown = [step.events[self.picked - step.lines.start]]
        page.tabs["Log"] = []
        page.log = LogPlace(self.timeline.name, lines.start, lines.stop, self.picked is not None)
        page.lit = [name for event in shown for name in event.hexes]

    def _add_stepping(self, page: Page) -> None:
        stepping = game_blocks.stepping(self.timeline, self.index)
        page.headline = [Text(self.game.prompt(), "prompt")]
        page.keys = [each for each in stepping.buttons if isinstance(each, Button)]
        if self.has_room_for_arrows:
            page.headline.insert(0, stepping)
            return
        page.tabs["Log"].insert(0, stepping)
        if not self.is_at_end:
            page.tabs["Move"].insert(0, stepping)
            page.headline = [Text(f"Earlier: {self.game.prompt()}", "prompt")]

    def _standing(self) -> Iterator[Block]:
        """What has just happened, and how to go on where no move is offered."""
        if self.timeline.fault:
            yield Text(f"The record ends early. {self.timeline.fault}", "warning")
        yield self.latest()
        if not (self.is_at_end and self.shared.goes_on):
            back = Button("Back to the game", do("step", by=self.timeline.last), primary=True)
            branch = Button("Branch off", do("branch"), "every page plays on in a new file")
            if not self.game.is_over:
                yield Buttons([*[back] * self.shared.goes_on, branch], style="even")
        elif not self.is_playing:
            is_paused = self.shared.is_paused
            label = "Let the bots play" if is_paused else "Stop the bots"
            yield Buttons([Button(label, do("pause", on=not is_paused))])


def _actions(command: Command) -> list[str]:
    actions = [argument(command, "text", str)] if "text" in command else texts(command, "actions")
    if not actions:
        raise InputError("actions: none is given")
    if "price" in command:
        actions[-1] += f" {argument(command, 'price', int)}"
    return actions
