"""The same tasks on a Dask cluster."""

import contextlib
import functools
import queue
import re
import time
import warnings
from collections.abc import Sequence
from typing import Any

from sim.errors import Argument, InputError, quoted
from sim.experiments.batches import Scenario, program_version, warm_up
from sim.experiments.workers import Task, Workers, lost, outcome

_ADDRESS = re.compile(r"((tcp|tls|ws|wss|ucx)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>[0-9]{1,5})")
_SCHEDULER = Argument("scheduler")
CONNECT_SECONDS = 10
IDLE_SECONDS = 120  # how long to wait while the cluster has no worker


def _versions(scenarios: Sequence[Scenario]) -> str:
    return f"trunkline {program_version()} with rules version {scenarios[0].title.rules_version}"


def _checked(versions: str, scenarios: Sequence[Scenario], call: Any) -> Any:
    """Checked with every task, since a worker may join at any time."""
    if _versions(scenarios) != versions:
        return InputError(
            f"{_SCHEDULER}: a worker has {_versions(scenarios)}, but this is {versions}"
        )
    return outcome(call)


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        if not (parts := _ADDRESS.fullmatch(address)) or int(parts["port"]) > 65_535:
            raise InputError(f"{_SCHEDULER}: expected tcp://HOST:PORT, not {quoted(address)}")
        try:
            import distributed
        except ImportError:
            raise InputError(f"{_SCHEDULER} needs Dask: pip install 'trunkline[cluster]'") from None
        self.dask, self.address = distributed, address
        try:
            self.client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"{_SCHEDULER}: cannot reach {address}: {error}") from error
        self.running: dict[Any, tuple[int, Task]] = {}
        self.done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.threads, self.counted = 0, 0.0

    @property
    def capacity(self) -> int:
        if time.monotonic() - self.counted > 2:
            self.threads, self.counted = sum(self._threads().values()), time.monotonic()
        return 2 * max(self.threads, 1)  # one task to work on and one on its way

    def prepare(self, scenarios: Sequence[Scenario]) -> None:
        self.check = functools.partial(_checked, _versions(scenarios), scenarios[:1])
        call = functools.partial(warm_up, scenarios)
        for address in list(self._threads()) or [""]:
            place = {"workers": [address], "allow_other_workers": True} if address else {}
            self.submit(0, Task([1], call), **place)
        while self.running:
            if isinstance(result := self.finished()[1], Exception):
                raise result

    def submit(self, ticket: int, task: Task, **place: Any) -> None:
        future = self.client.submit(self.check, task.call, pure=False, priority=-ticket, **place)
        self.running[future] = ticket, task
        future.add_done_callback(self.done.put)

    def finished(self) -> tuple[int, Any]:
        future = self._any_done()
        ticket, task = self.running.pop(future)
        try:
            return ticket, future.result()
        except self.dask.KilledWorker:  # Dask has tried it on several workers by now
            return ticket, lost(task)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            return ticket, ConnectionError(f"the cluster at {self.address} failed: {cause}")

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
        try:
            return dict(self.client.nthreads())
        except Exception as error:
            raise ConnectionError(f"lost the scheduler at {self.address}") from error

    def close(self) -> None:
        self.client.close()
