"""The looks that a review takes at one turn. Each is one worker's task, and can be stored."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from analysis.studies.moments.estimate import Estimator, stated_chance
from analysis.studies.moments.lines import Line, likely_line, turn_in_words
from analysis.studies.moments.reasons import reasons
from analysis.studies.statistics import Estimate, exactly, mean
from analysis.titles import ExactLoss, title_analysis
from sim.experiments.bot_turns import distinct
from sim.experiments.playout_results import PlayoutResults
from sim.turns import Actions, Turn, after

_NOTHING = exactly(0.0)
_PLANS = 3  # lines of the player's own follow-up, each against other rivals
_CHECKED = 0.01  # the least loss in chance to win that is worth a check on how it comes about


class Look(NamedTuple):
    """The turn played, against another. Without `other` it is what the bot or advice would play."""

    played: Line
    other: Line | None = None
    gains: Sequence[Estimate] = ()  # of the other turn, in each seat's chance to win
    worth: Estimate = _NOTHING  # its gain in the player's final worth, on his average rival
    reasons: Sequence[str] = ()
    is_forced: bool = False
    exact: Sequence[ExactLoss] = ()
    playouts: int = 0
    stalled: int = 0

    @classmethod
    def read(cls, stored: Any) -> Self:
        """From its JSON. Raises TypeError or ValueError where that is damaged."""
        played, other, gains, worth, said, is_forced, exact, playouts, stalled = stored
        return cls(
            _read_line(*played),
            other and _read_line(*other),
            list(map(read_estimate, gains)),
            read_estimate(worth),
            _texts(said),
            bool(is_forced),
            [
                ExactLoss(int(a), r, p, k, int(d), str(w), _texts(t))
                for a, r, p, k, d, w, t in exact
            ],
            int(playouts),
            int(stalled),
        )


def read_estimate(stored: Any) -> Estimate:
    return Estimate(*(None if part is None else float(part) for part in stored))


def _read_line(turn: Any, words: Any, following: Any, log: Any, win: Any) -> Line:
    return Line(_texts(turn), str(words), _texts(following), _texts(log), read_estimate(win))


def _texts(stored: Any) -> tuple[str, ...]:
    return tuple(map(str, stored))


def first_look(estimator: Estimator, turn: Turn, playouts: int) -> Look:
    """The exact losses, and the turn against the bot's own."""
    game, analysis = turn.game, title_analysis(turn.game.setup.title)
    look = Look(_named(turn, turn.actions), exact=analysis.exact_losses(turn))
    if len(turn.actions) == 1 and analysis.is_run(turn.actions[0]) and not look.exact:
        return look._replace(is_forced=True)
    own = estimator.bot.whole_turn(game)
    if len(distinct(game, [own, turn.actions])) > 1:
        return against(estimator, turn, own, playouts)._replace(exact=look.exact)
    first, *others = game.legal_actions()
    has_choice = others or len(own) > 1 or len(set(first.prices or ())) > 1
    return look._replace(is_forced=not has_choice)


def against(
    estimator: Estimator, turn: Turn, other: Actions, playouts: int, is_fresh: bool = False
) -> Look:
    estimator.playouts.details, lines = False, [turn.actions, other]
    results = (estimator.measure if is_fresh else estimator.play)(lines, playouts)
    return _compared(estimator, _named(turn, turn.actions), _named(turn, other), *results)


def close_look(estimator: Estimator, turn: Turn, plan: Sequence[Turn]) -> Look:
    """Against the turn that advice would give, measured anew. `plan` is how the player went on.

    The better turn must hold against the rivals who answer it best, and against the played turn
    with the player's own follow-up, which the bot may not know.
    """
    game, played, bot = turn.game, turn.actions, estimator.bot
    proposed = estimator.candidates()
    turns = distinct(game, [*proposed, played])
    if len(turns) > len(proposed):  # so advice cannot have given it
        turns = distinct(game, [*turns, *bot.variations(game, played), played])
    rounds = estimator.choose(turns, played)
    if any(each.leader == played for each in rounds):
        return _counted(estimator, Look(_named(turn, played)))
    better, follow_up = rounds[-1].leader, Actions()
    tables = list(map(estimator.bots_of, estimator.playouts.lineups[:_PLANS]))
    ours, theirs = estimator.measure([played, better])
    if plan and theirs.gains(ours, turn.seat).mean() >= _CHECKED:
        plans = [table.following_plan(after(game, played), plan) for table in tables]
        followed = (
            estimator.measure_mixed([played + each for each in plans]) if any(plans) else ours
        )
        if mean(followed.gains(ours, turn.seat)).sign > 0:
            ours, follow_up = followed, plans[0]
    lines = [
        likely_line(tables[0], game, actions, stated_chance(results.chances[:, turn.seat]), forced)
        for actions, forced, results in ((played, follow_up, ours), (better, (), theirs))
    ]
    look = _compared(estimator, lines[0], lines[1], ours, theirs)
    return look._replace(reasons=reasons(game, better, played, theirs, ours))


def _named(turn: Turn, actions: Actions) -> Line:
    return Line(actions, turn_in_words(turn.game, actions))


def _compared(
    estimator: Estimator, played: Line, other: Line, ours: PlayoutResults, theirs: PlayoutResults
) -> Look:
    gains = [mean(theirs.gains(ours, seat)) for seat in range(len(estimator.game.players))]
    worth = mean(theirs.lead(estimator.seat) - ours.lead(estimator.seat))
    return _counted(estimator, Look(played, other, gains, worth))


def _counted(estimator: Estimator, look: Look) -> Look:
    return look._replace(playouts=estimator.playouts.played, stalled=estimator.playouts.stalled)
