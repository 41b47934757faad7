"""Sending tasks to a Dask scheduler, which may be killed or freeze at any moment."""

import contextlib
import functools
import logging
import pickle
import queue
import re
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from sim.errors import Argument, Fault, InputError, quoted
from sim.experiments.batches import Scenario, warm_up
from sim.experiments.cluster.worker import THIS_MODULE, fingerprint, unpacked
from sim.experiments.workers import Task, Workers, lost

_ADDRESS = re.compile(r"((tcp|tls|ws|wss|ucx)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>[0-9]{1,5})")
CONNECT_SECONDS = 10
ANSWER_SECONDS = 20  # how long to wait for a scheduler that has gone silent
IDLE_SECONDS = 120  # how long to wait while the cluster has no worker
_CLOSE_SECONDS = 3
_LOGS = ("distributed", "distributed.client", "tornado", "asyncio")
_SAME_EVERYWHERE = "install the same on every machine"


def _refusal(cause: str) -> InputError:
    return InputError(Fault(cause, Argument("scheduler")))


def _first_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0][:200]


def _ask_aside(call: Callable[[], Any], answers: "queue.SimpleQueue[Any]", about: Any) -> None:
    """Puts `about`, the call's answer and its error in `answers`, whenever it ends."""

    def ask() -> None:
        try:
            answers.put((about, call(), None))
        except BaseException as error:
            answers.put((about, None, error))

    threading.Thread(target=ask, daemon=True).start()


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """Most of Dask's calls would wait for ever. Raises TimeoutError, or ConnectionError."""
    answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
    _ask_aside(call, answers, None)
    try:
        _, answer, error = answers.get(timeout=seconds)
    except queue.Empty:
        raise TimeoutError(f"no answer in {seconds:g} s") from None
    if error:
        raise ConnectionError(_first_line(error)) from error
    return answer


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        if not (parts := _ADDRESS.fullmatch(address)) or int(parts["port"]) > 65_535:
            raise _refusal(f"expected tcp://HOST:PORT, not {quoted(address)}")
        try:
            import distributed
        except ImportError:
            raise _refusal("needs Dask: pip install 'trunkline[cluster]'") from None
        self.dask, self.address, self.is_lost = distributed, address, False
        self.running: dict[Any, tuple[int, Task]] = {}
        self.done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.threads, self.counted = 0, 0.0
        # Dask logs a traceback for each failure that is told here in one line.
        self.log_levels = {name: logging.getLogger(name).level for name in _LOGS}
        for name in _LOGS:
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        self.client: Any = None
        try:
            self._connect()
        except BaseException:
            self.close()
            raise

    def _connect(self) -> None:
        def connect() -> str:
            self.client = self.dask.Client(
                self.address, timeout=CONNECT_SECONDS, set_as_default=False
            )
            return str(self.client.sync(self.client.scheduler.versions)["packages"]["distributed"])

        ours = self.dask.__version__
        try:
            with warnings.catch_warnings(action="ignore"):  # a table of every library's versions
                theirs = _within(ANSWER_SECONDS, connect)
        except OSError as error:
            cause = f"cannot reach {self.address}: {error}"
            if not isinstance(
                error.__cause__ or error, OSError
            ):  # it answered, but not as expected
                cause = f"it seems to run another Dask than {ours} ({error}); {_SAME_EVERYWHERE}"
            raise _refusal(cause) from error
        if theirs != ours:
            raise _refusal(f"it runs Dask {theirs}, but this is Dask {ours}; {_SAME_EVERYWHERE}")

    @property
    def capacity(self) -> int:
        if time.monotonic() - self.counted > 2:
            self.threads, self.counted = sum(self._threads().values()), time.monotonic()
        return 2 * max(self.threads, 1)  # one task to work on and one on its way

    def prepare(self, scenarios: Sequence[Scenario]) -> None:
        self.has_users_bots = any(scenario.bot_code for scenario in scenarios)
        call = functools.partial(warm_up, scenarios)
        for address in list(self._threads()) or [""]:
            place = {"workers": [address], "allow_other_workers": True} if address else {}
            self.submit(0, Task([1], call), **place)
        while self.running:
            if isinstance(result := self.finished()[1], Exception):
                raise result

    def submit(self, ticket: int, task: Task, **place: Any) -> None:
        # Only text and bytes travel, so that nothing of ours is loaded before the worker's code
        # has been checked. Every task checks it, since a worker may join at any time.
        sent = {"code": fingerprint(), "task": pickle.dumps(task), "bots": self.has_users_bots}
        call = functools.partial(eval, f"{THIS_MODULE}.run_task(code, task, bots)", sent)
        key = f"trunkline-{uuid.uuid4().hex}"
        future = self._ask(lambda: self.client.submit(call, key=key, priority=-ticket, **place))
        self.running[future] = ticket, task
        # With no time limit: a result that was lost with its worker has to be played again.
        future_done = functools.partial(_ask_aside, future.result, self.done)
        self._ask(lambda: future.add_done_callback(future_done))

    def finished(self) -> tuple[int, Any]:
        future, result, error = self._any_done()
        ticket, task = self.running.pop(future)
        if error and future.status != "error":  # not the task's own, so Dask has given it up
            raise self._loss(error) from error
        if isinstance(error, self.dask.KilledWorker):  # Dask has tried several workers by now
            return ticket, lost(task)
        if isinstance(error, ImportError | AttributeError):
            cause = f"a worker lacks this version of Trunkline ({_first_line(error)})"
            return ticket, _refusal(f"{cause}; {_SAME_EVERYWHERE}")
        if error:
            cause = f"the cluster at {self.address} failed: {_first_line(error)}"
            return ticket, ConnectionError(cause)
        if result is None:
            cause = "a worker's Trunkline has other code or weights than this one"
            return ticket, _refusal(f"{cause}; {_SAME_EVERYWHERE}")
        return ticket, unpacked(result)

    def _any_done(self) -> Any:
        idle = 0
        while True:
            with contextlib.suppress(queue.Empty):
                return self.done.get(timeout=1)
            idle = 0 if self._threads() else idle + 1
            if idle == 3:
                warnings.warn(f"{self.address} has no workers; waiting for one", stacklevel=1)
            if idle > IDLE_SECONDS:
                raise ConnectionError(f"{self.address} had no workers for {IDLE_SECONDS} s")

    def _threads(self) -> dict[str, int]:
        return dict(self._ask(self.client.nthreads))

    def _ask(self, call: Callable[[], Any]) -> Any:
        try:
            return _within(ANSWER_SECONDS, call)
        except OSError as error:
            raise self._loss(error) from error

    def _loss(self, error: BaseException) -> ConnectionError:
        self.is_lost = True
        cause = error if isinstance(error, TimeoutError) else "the connection ended"
        return ConnectionError(f"lost the scheduler at {self.address}: {cause}")

    def close(self) -> None:
        with contextlib.suppress(OSError):
            if self.client is not None:
                _within(_CLOSE_SECONDS, self.client.close)
            if not self.is_lost:  # or else Dask's threads may have more to say
                for name, level in self.log_levels.items():
                    logging.getLogger(name).setLevel(level)
