"""Trials in, tables out: all that goes on around a title's kernel, which itself checks nothing."""

import contextlib
import functools
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from routes.jit.bits import copy_into
from sim.errors import IllegalAction, InputError, unknown
from sim.experiments.plan_files import Steps, steps_by_seat, with_failures
from sim.experiments.search_bot import SearchBot
from sim.experiments.user_bots import SEARCH, UserBot, is_user_bot, plays_in_python, steps_asked
from sim.game import Game
from sim.learning.judging import MAX_NETWORKS
from sim.learning.model_file import bot_model_bytes
from sim.learning.network import ValueNetwork
from sim.learning.samples import Taught, taught_by
from sim.learning.training_log import TrainingLog
from sim.randomness import MAX_SEED, stream_key
from sim.simulation import control
from sim.simulation.control import CHOOSE, FIRST_NETWORK, NEVER, RESUME, START, Seats, put
from sim.simulation.workspace import Workspace, borrowed, network_of
from sim.title import Title
from sim.trials import STALLED, GameFailed, Simulator, Tables, Trial, check_time

TitleGame = TypeVar("TitleGame", bound=Game)
Loop = TypeVar("Loop")
Move = TypeVar("Move")

# Of the choices in a short playout. Without some, all would follow one path for a round or two.
_SLIPS = 0.04
_NO_LOG = TrainingLog()  # never written to, so it takes no memory


class Driver(Simulator, Generic[TitleGame, Loop, Move]):
    """A title supplies what is abstract here. Its `Loop` is the record that its kernel plays in,
    with a `control`, and a `result` that has a `state` and an `estimate`."""

    kernel: Callable[..., int]  # of an order, the board, the networks, a judge, a log and the loop
    built_in: Sequence[str]  # the bots, as the kernel numbers them
    steps: Sequence[str]  # the kinds of decision, likewise
    search_steps: Sequence[str]  # those at which `search` thinks...
    search_playouts: int  # ...and its budget for each
    moves_between_looks: int  # at the clock, under a time limit

    def __init__(self, title: Title, seed: int, start: TitleGame, board: Any, round: int) -> None:
        """`round` is the start's, as the kernel counts them."""
        if not 0 <= seed <= MAX_SEED:
            raise InputError(f"the seed must lie between 0 and {MAX_SEED}")
        if len(start.players) != start.setup.players:
            raise InputError(
                f"the game has {len(start.players)} players, not {start.setup.players}"
            )
        assert title.curriculum
        self.title, self.curriculum, self.seed = title, title.curriculum, seed
        self.start, self.board, self.round = start, board, round
        self._networks: dict[str, ValueNetwork] = {}
        self._seats: dict[tuple[str, ...], Seats] = {}
        self._first_moves: dict[tuple[str, ...], Sequence[Move]] = {}
        self._log = _NO_LOG
        self._learner: str | None = None

    @abstractmethod
    def new_loop(self) -> Loop:
        """With all that is the same in every game. Other simulators will use it too."""

    @abstractmethod
    def set_up(self, loop: Loop, trial: Trial) -> Sequence[Move]:
        """Make `loop.result` that of the start. Returns the moves of a deal or a sale, if any."""

    @abstractmethod
    def set_plan(self, loop: Loop, seat: int, steps: Steps) -> None: ...

    @abstractmethod
    def plan_failure(self, loop: Loop, seat: int, steps: Steps) -> str | None:
        """The first thing that went otherwise in the game just played, if anything did."""

    @abstractmethod
    def game_in(self, loop: Loop) -> TitleGame:
        """A copy of the game where the kernel stopped."""

    @abstractmethod
    def moves_of(self, before: TitleGame, words: str, after: TitleGame) -> Sequence[Move]: ...

    @abstractmethod
    def numbers_of(self, move: Move) -> Sequence[int]: ...

    @abstractmethod
    def last_choice(self, loop: Loop) -> str:
        """In words, the move that the kernel chose or refused."""

    @abstractmethod
    def other_candidates(self, space: Workspace, bot: str) -> list[str]:
        """For one of the title's own bots, which has just chosen its move."""

    @abstractmethod
    def tables(self, trials: Sequence[Trial], results: Any, details: bool) -> Tables:
        """`results` is an array of the loop's `result` records."""

    @abstractmethod
    def playout_details(self, results: Any, seat: int) -> Mapping[str, Mapping[str, Any]]:
        """The seat's `events`, `holdings` and any `prospects`, in games played to a horizon."""

    @functools.cached_property
    def first_seat(self) -> int:
        return self.start.acting or 0

    def play(self, trials: Sequence[Trial], details: bool = True) -> Tables:
        if not trials and not self.start.is_over:
            self.choice(self.built_in[0])
        with self.workspace(trials) as space:
            loop, causes, rows = space.loop, [], bytearray()
            for trial in trials:
                self.play_one(space, trial)
                rows += loop.result.buffer
                plan = trial.plan
                causes.append(plan and self.plan_failure(loop, trial.plan_seat, plan.steps))
        results = np.frombuffer(rows, loop.result.dtype)
        tables = self.tables(trials, results, details and self.horizon is None)
        if self.horizon is None:
            return with_failures(tables, trials, causes)
        self._add_estimates(tables, results["estimate"])
        more = self.playout_details(results, self.first_seat) if details else {}
        return tables | {name: {"game": tables["games"]["game"], **more[name]} for name in more}

    def samples(
        self, trial: Trial, learner: str, log: TrainingLog, chance: np.random.Generator
    ) -> Taught:
        """Play one game, in which the learned bots explore and `learner` judges every state."""
        self._learner, self._log = learner, log
        log.is_kept, log.count, log.compared, log.regret.octets[:] = 1, 0, 0, 0
        try:
            tables = self.play([trial], details=False)
        finally:
            self._learner, self._log = None, _NO_LOG
        log.count *= tables["games"]["end"][0] != STALLED
        return taught_by(self.curriculum, log, tables["players"]["worth"], chance)

    def choice(self, bot: str) -> str:
        with self.workspace([trial := self._trial_of(bot)]) as space:
            return self._choose(space, trial)

    def candidates(self, bot: str) -> list[str]:
        if self.start.acting is None:
            return []
        if plays_in_python(bot):
            return list(dict.fromkeys([self.choice(bot), *self.candidates(self.title.styles[0])]))
        with self.workspace([trial := self._trial_of(bot)]) as space:
            own = self._choose(space, trial)
            return list(dict.fromkeys([own, *self.other_candidates(space, bot)]))

    @contextlib.contextmanager
    def workspace(self, trials: Sequence[Trial]) -> Iterator[Workspace]:
        """Raises InputError for a stream or a lineup that cannot be played."""
        streams = [trial.stream for trial in trials]
        if streams and not 0 <= min(streams) <= max(streams) <= MAX_SEED:
            raise InputError(f"a game's number must lie between 0 and {MAX_SEED}")
        for bots in dict.fromkeys(trial.bots for trial in trials):
            if bots not in self._seats:
                self._seats[bots] = self._seated(bots)
            self._estimator(bots)  # so that its network is among those held
        rate = self.curriculum.exploration_rate if self._learner else _SLIPS * bool(self.horizon)
        with borrowed(self.new_loop, list(self._networks.values())) as space:
            space.judge.exploration_rate = rate
            space.judge.training_tolerance = self.curriculum.tolerance if self._learner else 0.0
            space.loop.control.seed = self.seed
            horizon = NEVER if self.horizon is None else self.horizon
            space.loop.control.last_round = self.round + horizon
            yield space

    def run(self, space: Workspace, order: int, moves: int = NEVER) -> int:
        """Have the kernel play at most so many moves. Returns why it stopped."""
        loop = space.loop
        loop.control.pause_at = loop.control.played + moves
        return self.kernel(order, self.board, space.networks, space.judge, self._log, loop)

    def begin(self, space: Workspace, trial: Trial) -> None:
        """Get a trial ready for the order START."""
        loop, orders = space.loop, space.loop.control
        copy_into(orders.seats, self._seats[trial.bots])
        orders.stream, space.judge.estimator = trial.stream, self._estimator(trial.bots)
        orders.played = orders.queued = orders.taken = 0
        self.queue(space, self.set_up(loop, trial))
        if trial.plan:
            for seat, steps in steps_by_seat(trial.plan, trial.plan_seat, len(trial.bots)).items():
                self.set_plan(loop, seat, steps)
                orders.seats.planned |= 1 << seat

    def queue(self, space: Workspace, moves: Sequence[Move]) -> None:
        for move in moves:
            for number in self.numbers_of(move):
                put(space.loop.control, number)

    def play_one(self, space: Workspace, trial: Trial) -> dict[int, Sequence[Move]]:
        """Returns the actions that came from Python, by the number of moves before each."""
        self.begin(space, trial)
        given: dict[int, Sequence[Move]] = {}
        bots: dict[int, UserBot | SearchBot] = {}
        if trial.first_actions:
            given[0] = self.first_moves(*trial.first_actions)
            self.queue(space, given[0])
        order = START
        while True:
            stop = self.run(space, order, self.moves_between_looks if check_time() else NEVER)
            if stop == control.FINISHED:
                return given
            if stop == control.ILLEGAL:
                raise GameFailed(f"game {trial.number}: {self._refusal(space.loop)}")
            if stop == control.ASKING:
                before = self.game_in(space.loop)
                if (seat := before.acting or 0) not in bots:
                    bots[seat] = self._python_bot(trial, seat)
                if moves := self.ask(bots[seat], before):
                    given[space.loop.control.played] = moves
                    self.queue(space, moves)
                else:
                    self.run(space, CHOOSE)
            order = RESUME

    def ask(self, bot: UserBot | SearchBot, game: TitleGame) -> Sequence[Move]:
        """Empty where it leaves the decision to the default bot."""
        words = bot.act(after := game.copy())
        return () if words is None else self.moves_of(game, words, after)

    def first_moves(self, *actions: str) -> Sequence[Move]:
        if actions not in self._first_moves:
            moves, game = list[Move](), self.start
            for action in actions:
                before, game = game, game.copy()
                moves += self.moves_of(before, game.apply(action), game)
            self._first_moves[actions] = moves
        return self._first_moves[actions]

    def _choose(self, space: Workspace, trial: Trial) -> str:
        if plays_in_python(bot := trial.bots[0]) and (decision := self.start.decision):
            if self._asks(bot) >> self.steps.index(decision.step) & 1:
                if words := self._python_bot(trial, self.first_seat).act(self.start.copy()):
                    return words
        space.judge.exploration_rate = 0.0
        self.begin(space, trial)
        self.run(space, START, 0)
        self.run(space, CHOOSE)
        return self.last_choice(space.loop)

    def _trial_of(self, bot: str) -> Trial:
        """A game with this bot in every seat, for asking it about the start."""
        return Trial(0, 0, (bot,) * len(self.start.players))

    def _seated(self, bots: Sequence[str]) -> Seats:
        if len(bots) != len(self.start.players):
            raise InputError(f"{len(bots)} bots for {len(self.start.players)} seats")
        seats = Seats()
        for seat, bot in enumerate(bots):
            if plays_in_python(bot):
                seats.asks[seat], bot = self._asks(bot), self.title.styles[0]
            seats.bots[seat] = self._number(bot)
        return seats

    def _number(self, bot: str) -> int:
        if bot in self.built_in:
            return self.built_in.index(bot)
        if not self.curriculum.is_learned(bot):
            raise InputError(unknown("bot", bot, self.title.bots))
        if bot not in self._networks:
            if len(self._networks) == MAX_NETWORKS:
                raise InputError(f"at most {MAX_NETWORKS} different models play in one run")
            data = self.model_files.get(bot) or bot_model_bytes(self.curriculum, bot)
            self._networks[bot] = network_of(type(self.title), bot, data)
        return FIRST_NETWORK + list(self._networks).index(bot)

    def _estimator(self, bots: Sequence[str]) -> int:
        """The network that learns, or else the first learned bot's, to judge a stopped game."""
        bot = self._learner
        if self.horizon is not None:
            bot = next(filter(self.curriculum.is_learned, bots), self.title.styles[0])
        return self._number(bot) - FIRST_NETWORK if bot else 0

    def _asks(self, bot: str) -> int:
        """The set of steps at which a seat that plays in Python is asked."""
        if is_user_bot(bot):
            return steps_asked(bot, self.steps)
        return sum(1 << self.steps.index(step) for step in self.search_steps)

    def _python_bot(self, trial: Trial, seat: int) -> UserBot | SearchBot:
        key = stream_key(stream_key(self.seed, trial.stream), seat)
        if trial.bots[seat] == SEARCH:
            return SearchBot(key, self.search_playouts, self.model_files)
        return UserBot(trial.bots[seat], key, trial.number)

    def _refusal(self, loop: Loop) -> str:
        words = self.last_choice(loop)
        try:
            self.game_in(loop).apply(words)
        except IllegalAction as error:
            return f"{words!r} is illegal: {error}"
        return f"{words!r} is not the decision that is due"

    def _add_estimates(self, tables: Tables, estimates: Any) -> None:
        """In place of the results of the games that were stopped at the horizon."""
        players, unit, seats = tables["players"], self.curriculum.unit, len(self.start.players)
        is_over = np.repeat(estimates["spread"] == 0, seats)
        judged = {
            "standing": ("worth", unit * estimates["standing"]),
            "worth": ("worth", unit * estimates["values"]["worth"]),
            "win": ("win", estimates["values"]["win"]),
        }
        for column, (result, values) in judged.items():
            players[column] = np.where(is_over, players[result], values[:, :seats].ravel())
        tables["games"]["spread"] = unit * estimates["spread"]
