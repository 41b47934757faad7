"""A user's own bot: a Python file with a class `Bot` that has one method, `choose`."""

import contextlib
import functools
import random
import signal
import sys
import threading
import traceback
import types
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from sim.errors import IllegalAction, InputError, unknown
from sim.files.writing import expanded
from sim.game import Game
from sim.trials import GameFailed

MAX_BOT_BYTES = 1_000_000
DECISION_SECONDS = 60.0
SEARCH = "search"

_sent: dict[str, bytes] = {}
_one_at_a_time = threading.RLock()


class _TooSlow(BaseException):
    """Not an Exception, so that a bot's own `except Exception` does not swallow it."""


def is_user_bot(name: str) -> bool:
    return name.lower().endswith(".py")


def plays_in_python(name: str) -> bool:
    """Such a bot may leave any decision to the default bot."""
    return name == SEARCH or is_user_bot(name)


def read_bot(path: str) -> bytes:
    try:
        with expanded(path).open("rb") as file:
            code = file.read(MAX_BOT_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if len(code) > MAX_BOT_BYTES:
        raise InputError(f"{path}: a bot's file may hold at most {MAX_BOT_BYTES:,} bytes")
    return code


@contextlib.contextmanager
def bots_from(code: Mapping[str, bytes]) -> Iterator[None]:
    """Use this code for these paths, which a cluster's worker does not have.

    Threads take turns, because bots share the global random generators.
    """
    if not code:
        yield
        return
    with _one_at_a_time:
        _sent.update(code)
        try:
            yield
        finally:
            _sent.clear()


def load_bot_class(path: str) -> Any:
    return _bot_class(path, _sent[path] if path in _sent else read_bot(path))


@functools.cache
def _bot_class(path: str, code: bytes) -> Any:
    # Registered like any module, because dataclasses look their module up.
    module = sys.modules.setdefault(name := f"user_bot_{id(code)}", types.ModuleType(name))
    module.__file__ = path
    try:
        with contextlib.redirect_stdout(sys.stderr):
            exec(compile(code, path, "exec"), module.__dict__)
    except (Exception, SystemExit) as error:
        raise InputError(f"{path}: cannot be loaded: {_cause(error, path)}") from error
    found = getattr(module, "Bot", None)
    if not callable(getattr(found, "choose", None)):
        raise InputError(f"{path}: needs a class Bot with a method choose(self, game, actions)")
    return found


def steps_asked(path: str, steps: Sequence[str]) -> int:
    """The set of a title's steps at which this bot decides: all, unless it lists its `steps`."""
    if (given := getattr(load_bot_class(path), "steps", None)) is None:
        return (1 << len(steps)) - 1
    try:
        names = {given} if isinstance(given, str) else set(given)
    except TypeError:
        raise InputError(f"{path}: Bot.steps: expected a list of names, not {given!r}") from None
    for name in sorted(names - set(steps), key=str):
        raise InputError(f"{path}: Bot.steps: {unknown('step', name, steps)}")
    return sum(1 << steps.index(name) for name in names)


def _cause(error: BaseException, path: str) -> str:
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    place = f"line {own[-1].lineno}: " if own else ""
    return f"{place}{type(error).__name__}: {error}"


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    """Only a main thread on Unix can be interrupted; elsewhere there is no limit."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return

    def interrupt(*_: object) -> None:
        raise _TooSlow

    usual = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, DECISION_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)


class UserBot:
    """One seat's bot for one game, with the global generators seeded so that it repeats."""

    def __init__(self, path: str, key: int, number: int) -> None:
        self.bot_class = load_bot_class(path)  # first, as loading may draw random numbers
        random.seed(key)
        np.random.seed(key & 0xFFFFFFFF)
        self.path, self.number = path, number
        self.bot: Any = None

    def act(self, game: Game) -> str | None:
        """Let the bot choose on a copy, apply its choice to `game` and return it in words.

        None leaves the decision to the default bot.
        """
        who = f"game {self.number}: {self.path}"
        try:
            with contextlib.redirect_stdout(sys.stderr), _time_limit():
                if self.bot is None:
                    self.bot = self.bot_class()
                choice = self.bot.choose(game.copy(), game.legal_actions())
                words = None if choice is None else str(choice)
        except _TooSlow:
            raise GameFailed(f"{who} did not decide within {DECISION_SECONDS:g} s") from None
        except (Exception, SystemExit) as error:
            raise GameFailed(f"{who} failed: {_cause(error, self.path)}") from error
        try:
            return None if words is None else game.apply(words)
        except IllegalAction as error:
            raise GameFailed(f"{who} chose badly: {error}") from error
