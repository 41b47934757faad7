"""Running tasks here or in other processes, and taking their results in order."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from sim.experiments.batches import Scenario, warm_up
from sim.experiments.trials import GameFailed

# Forked workers inherit the compiled code; where forking is unsafe they load the cache.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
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
        self.count = count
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
            process.start()
            theirs.close()
            self.processes.append(process)
            self.idle.append(ours)

    def submit(self, ticket: int, task: Task) -> None:
        connection = self.idle.pop()
        self.busy[connection] = ticket, task
        with contextlib.suppress(ConnectionError):  # `finished` will find it dead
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


def _serve(connection: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            connection.send(outcome(connection.recv()))


def _end_with_parent() -> None:
    """A worker that outlived a killed run would keep its folder locked."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
