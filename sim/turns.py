"""A record as whole turns, which are what advice and reviews judge."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from sim.errors import IllegalAction, InputError
from sim.files.documents import Document
from sim.game import Game, Recording
from sim.loading import open_recording

Actions = tuple[str, ...]  # in words, to be played in this order


@dataclass(frozen=True, eq=False)
class Turn:
    """A stock turn, a build, a run, a dividend, a purchase of trains, a bid or a pass."""

    action: int  # the record's, in which it begins
    game: Game  # at its start, without its past
    actions: Actions
    automatic: bool = False  # the site began it, on a standing order
    begins_action: bool = True  # not so inside another's action, or inside a recorded auction

    @property
    def seat(self) -> int:
        return self.game.acting or 0

    @property
    def player(self) -> str:
        return self.game.players[self.seat]

    @property
    def round(self) -> str:
        return self.game.round

    @property
    def corporation(self) -> str | None:
        return decision.corporation if (decision := self.game.decision) else None


def after(game: Game, actions: Iterable[str]) -> Game:
    """A copy in which they have been played. Raises IllegalAction."""
    game = game.copy()
    for action in actions:
        game.apply(action)
    return game


def spelled(game: Game, actions: Iterable[str]) -> Actions:
    """In their plain spelling. Raises IllegalAction."""
    return tuple(map(game.copy().apply, actions))


def record_turns(recording: Recording, last: int) -> list[Turn]:
    """Of a fresh recording, those that are over by the action with that number.

    Of a player's bids in one contest only the last is kept, since it decided his part.
    """
    turns = list(_whole_turns(_decisions(recording, 0, last)))
    kept = list[Turn]()
    for contest, group in itertools.groupby(turns, lambda turn: turn.game.contest):
        some = list(group)
        lasts = {turn.seat: turn for turn in some}
        kept += [turn for turn in some if not contest or lasts[turn.seat] is turn]
    return kept


def turn_played(document: Document, game: Game, last: int) -> Actions | None:
    """What the player to act in `game`, the state after action `last`, really did from there."""
    with contextlib.suppress(InputError):  # an illegal action spoils nothing before it
        turns = _whole_turns(_decisions(open_recording(document), last, None))
        _, first = next(itertools.groupby(turns, lambda turn: turn.action), (0, ()))
        for turn in first:
            if turn.seat == game.acting:
                return spelled(game, turn.actions)
    return None


def _decisions(recording: Recording, skipped: int, last: int | None) -> Iterator[Turn]:
    """Each as a turn of one action."""
    for index, number in enumerate(recording.numbers):
        if last is not None and number > last:
            return
        if number <= skipped:
            recording.play(index)
            continue
        before, played = recording.game.copy(), recording.logged(index)
        if before.is_over:
            return
        found = before.decisions(played.all_words)
        typed = len(before.decisions(played.words)) if played.automatic else len(found)
        for place, (game, words) in enumerate(found):
            if not game.is_over:
                is_start = not place and game.fingerprint() == before.fingerprint()
                yield Turn(number, game.packed()(), (words,), place >= typed, is_start)


def _whole_turns(decisions: Iterable[Turn]) -> Iterator[Turn]:
    """Leaves out a turn that today's rules refuse, as an older download may hold."""
    turn, game = None, None
    for decision in decisions:
        if turn is None or game is None:
            turn, game = replace(decision, actions=()), decision.game.copy()
        actions = [*turn.actions]
        try:
            if _is_offer(game) and not _is_offer(decision.game):
                actions.append(game.apply("accept"))  # a download asks for nobody's consent
                if not game.goes_on_with(turn.game):
                    yield replace(turn, actions=tuple(actions))
                    turn, game, actions = decision, decision.game.copy(), []
            actions.append(game.apply(decision.actions[0]))
        except IllegalAction:
            turn = None
            continue
        turn = replace(turn, actions=tuple(actions))
        if not game.goes_on_with(turn.game):
            yield turn
            turn = None


def _is_offer(game: Game) -> bool:
    return bool((decision := game.decision) and decision.step == "offer")
