"""Running tasks here or in other processes, and taking their results in order."""

import contextlib
import functools
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from sim.experiments.batches import Scenario, warm_up
from sim.trials import GameFailed

# Forked workers inherit the compiled code; where forking is unsafe they load the cache.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
MOST_ON_WINDOWS = 61  # it cannot wait for more at once
_AHEAD = 8  # how many results a worker may leave waiting behind a slow one


class Task(NamedTuple):
    numbers: Sequence[int]  # its games, to name if it takes its worker down
    call: Callable[[], Any]


def outcome(call: Callable[[], Any]) -> Any:
    """The result, or else the exception, to raise when the task's turn comes."""
    try:
        return call()
    except Exception as error:
        return error


def lost(task: Task) -> GameFailed:
    first, last = task.numbers[0], task.numbers[-1]
    games = f"game {first}" if first == last else f"games {first} to {last}"
    return GameFailed(f"a worker ended while playing {games}")


class Workers(ABC):
    @property
    @abstractmethod
    def capacity(self) -> int:
        """How many tasks may be under way at once."""

    @abstractmethod
    def submit(self, ticket: int, task: Task) -> None: ...

    @abstractmethod
    def finished(self) -> tuple[int, Any]:
        """Wait for any one task, and give its ticket and its outcome."""

    @abstractmethod
    def close(self) -> None: ...

    def prepare(self, scenarios: Sequence[Scenario]) -> None:
        warm_up(scenarios)

    def in_order(self, tasks: Iterable[Task]) -> Iterator[Any]:
        """The results in the tasks' order. A task is drawn only when a worker is free for it."""
        waiting = iter(tasks)
        ready: dict[int, Any] = {}
        sent = taken = 0
        while True:
            while sent - taken - len(ready) < self.capacity and len(ready) < _AHEAD * self.capacity:
                if (task := next(waiting, None)) is None:
                    break
                self.submit(sent, task)
                sent += 1
            if taken in ready:
                result = ready.pop(taken)
                taken += 1
                if isinstance(result, Exception):
                    raise result
                yield result
            elif taken == sent:
                return
            else:
                ticket, ready[ticket] = self.finished()


class ThisProcess(Workers):
    capacity = 1

    def submit(self, ticket: int, task: Task) -> None:
        self.next = ticket, task

    def finished(self) -> tuple[int, Any]:
        ticket, task = self.next
        return ticket, outcome(task.call)

    def close(self) -> None:
        pass


class Processes(Workers):
    """Unlike the standard pools, names the task that a worker died on, and stops at once."""

    def __init__(self, count: int) -> None:
        self.count = min(count, MOST_ON_WINDOWS) if sys.platform == "win32" else count
        self.processes: list[Any] = []
        self.idle: list[Any] = []
        self.busy: dict[Any, tuple[int, Task]] = {}

    @property
    def capacity(self) -> int:
        return len(self.idle) + len(self.busy)

    def prepare(self, scenarios: Sequence[Scenario]) -> None:
        warm_up(scenarios)
        context: Any = multiprocessing.get_context(_START_METHOD)
        while len(self.processes) < self.count:
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            with _starting_deaf():
                process.start()
                self.processes.append(process)
            theirs.close()
            self.idle.append(ours)
        if _START_METHOD != "fork":
            self._warm_up_each(scenarios)

    def _warm_up_each(self, scenarios: Sequence[Scenario]) -> None:
        """Importing and loading take a second or two, which must not count as time for games."""
        while self.idle:
            self.submit(0, Task([1], functools.partial(_warm_up_quietly, scenarios)))
        while self.busy:
            before = self.capacity
            result = self.finished()[1]
            if self.capacity < before:
                raise ChildProcessError(
                    "a worker ended as it started; a script that uses several jobs must do its "
                    'work under `if __name__ == "__main__":`'
                )
            if isinstance(result, Exception):
                raise result

    def submit(self, ticket: int, task: Task) -> None:
        connection = self.idle.pop()
        self.busy[connection] = ticket, task
        with contextlib.suppress(OSError):  # `finished` will find it dead
            connection.send(task.call)

    def finished(self) -> tuple[int, Any]:
        connection: Any = wait(list(self.busy))[0]
        ticket, task = self.busy.pop(connection)
        try:
            result = connection.recv()
        except (EOFError, OSError):
            connection.close()
            return ticket, lost(task)
        self.idle.append(connection)
        return ticket, result

    def close(self) -> None:
        for process in self.processes:
            process.kill()
            process.join()
        for connection in [*self.idle, *self.busy]:
            connection.close()


@contextlib.contextmanager
def _starting_deaf() -> Iterator[None]:
    """A process started in this block does not hear Ctrl-C, even while it is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        import ctypes

        ignore_ctrl_c = vars(ctypes)["windll"].kernel32.SetConsoleCtrlHandler
        ignore_ctrl_c(None, True)
        try:
            yield
        finally:
            ignore_ctrl_c(None, False)
        return
    if _START_METHOD != "fork":
        resource_tracker.ensure_running()  # now, since starting it unblocks the signal
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _warm_up_quietly(scenarios: Sequence[Scenario]) -> None:
    with warnings.catch_warnings(action="ignore"):  # the parent has given the same ones
        warm_up(scenarios)


def _serve(connection: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        while True:
            connection.send(outcome(connection.recv()))


def _end_with_parent() -> None:
    """A worker that outlived a killed run would keep its folder locked."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
