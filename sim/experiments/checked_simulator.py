"""What every title's simulator does around its compiled loop, which itself checks nothing."""

import functools
from abc import abstractmethod
from collections.abc import Callable, Sequence

from sim.errors import InputError, unknown
from sim.experiments.search_bot import SearchBot
from sim.experiments.trials import Simulator, Trial
from sim.experiments.user_bots import SEARCH, UserBot, is_user_bot, plays_in_python, steps_asked
from sim.game import Game, Setup
from sim.randomness import MAX_SEED, stream_key


class CheckedSimulator(Simulator):
    start: Game
    steps: Sequence[str]  # the kinds of decision, as the compiled loop numbers them
    search_steps: Sequence[str]  # those at which `search` thinks...
    search_playouts: int  # ...and its budget for each

    def __init__(self, setup: Setup, seed: int, start: Game | None, bots: Sequence[str]) -> None:
        """`bots` are the names of the title's own."""
        if not 0 <= seed <= MAX_SEED:
            raise InputError(f"the seed must lie between 0 and {MAX_SEED}")
        self.players = start.players if start else [f"Player {n + 1}" for n in range(setup.players)]
        if len(self.players) != setup.players:
            raise InputError(f"the game has {len(self.players)} players, not {setup.players}")
        self.seed, self.bots = seed, list(bots)
        self._checked_lineups: set[tuple[str, ...]] = set()

    def check(self, trials: Sequence[Trial]) -> None:
        """Raises InputError for a stream or a lineup that cannot be played."""
        streams = [trial.stream for trial in trials]
        if streams and not 0 <= min(streams) <= max(streams) <= MAX_SEED:
            raise InputError(f"a game's number must lie between 0 and {MAX_SEED}")
        for lineup in dict.fromkeys(trial.bots for trial in trials):
            if lineup not in self._checked_lineups:
                if len(lineup) != len(self.players):
                    raise InputError(f"{len(lineup)} bots for {len(self.players)} seats")
                for bot in lineup:
                    self.check_bot(bot)
                self._checked_lineups.add(lineup)

    def check_bot(self, bot: str) -> None:
        if is_user_bot(bot):
            steps_asked(bot, self.steps)
        elif bot not in self.bots:
            raise InputError(unknown("bot", bot, self.bots))

    def candidates(self, bot: str) -> list[str]:
        if self.start.acting is None:
            return []
        trial = self.trial_of(bot)
        self.check([trial])
        if not plays_in_python(bot):
            return list(dict.fromkeys(self.built_in_candidates(bot)))
        decision, own = self.start.decision, None
        if decision and self.asks(bot) >> self.steps.index(decision.step) & 1:
            seated = self.python_bots(trial, lambda seat: stream_key(self.seed, seat))
            own = seated(self.start.acting).act(self.start.copy())
        others = self.built_in_candidates(self.default_bot)
        return list(dict.fromkeys([own or others[0], *others]))

    @property
    @abstractmethod
    def default_bot(self) -> str:
        """Who decides where a user's bot or `search` does not."""

    def asks(self, bot: str) -> int:
        """The set of steps at which a seat that plays in Python is asked."""
        if is_user_bot(bot):
            return steps_asked(bot, self.steps)
        return sum(1 << self.steps.index(step) for step in self.search_steps)

    def python_bots(
        self, trial: Trial, seat_key: Callable[[int], int]
    ) -> Callable[[int], UserBot | SearchBot]:
        """One game's, by seat. Each starts when it is first asked for, from its own key."""

        @functools.cache
        def seated(seat: int) -> UserBot | SearchBot:
            if trial.bots[seat] == SEARCH:
                return SearchBot(seat_key(seat), self.search_playouts, self.model_files)
            return UserBot(trial.bots[seat], seat_key(seat), trial.number)

        return seated

    @abstractmethod
    def built_in_candidates(self, bot: str) -> list[str]:
        """As `candidates`, for one of the title's own bots in a game that is not over."""

    def trial_of(self, bot: str) -> Trial:
        """A game with this bot in every seat, for asking it about the start state."""
        return Trial(0, 0, (bot,) * len(self.players))
