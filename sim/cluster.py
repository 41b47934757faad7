"""The same tasks on a Dask cluster."""

import functools
import time
import warnings
from collections.abc import Sequence
from typing import Any

from sim.batches import Source, program_version, warm_up
from sim.errors import InputError
from sim.workers import Task, Workers, lost, outcome

CONNECT_SECONDS = 10
IDLE_SECONDS = 120  # how long to wait while the cluster has no worker


def _versions(sources: Sequence[Source]) -> str:
    return f"trunkline {program_version()} with rules version {sources[0].title.rules_version}"


def _checked(versions: str, sources: Sequence[Source], call: Any) -> Any:
    """Checked with every task, since a worker may join at any time."""
    if _versions(sources) != versions:
        return InputError(f"--scheduler: a worker has {_versions(sources)}, but this is {versions}")
    return outcome(call)


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'trunkline[cluster]'") from None
        self.dask, self.address = distributed, address
        try:
            self.client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"--scheduler: cannot reach {address}: {error}") from error
        self.running: dict[Any, tuple[int, Task]] = {}
        self.threads, self.counted = 0, 0.0

    @property
    def capacity(self) -> int:
        if time.monotonic() - self.counted > 2:
            self.threads, self.counted = sum(self.client.nthreads().values()), time.monotonic()
        return 2 * max(self.threads, 1)  # one task to work on and one on its way

    def prepare(self, sources: Sequence[Source]) -> None:
        self.check = functools.partial(_checked, _versions(sources), sources[:1])
        call = functools.partial(warm_up, sources)
        for address in self.client.nthreads() or [None]:
            place = {"workers": [address], "allow_other_workers": True} if address else {}
            future = self.client.submit(self.check, call, pure=False, **place)
            self.running[future] = 0, Task([1], call)
        while self.running:
            if isinstance(result := self.finished()[1], Exception):
                raise result

    def submit(self, ticket: int, task: Task) -> None:
        future = self.client.submit(self.check, task.call, pure=False, priority=-ticket)
        self.running[future] = ticket, task

    def finished(self) -> tuple[int, Any]:
        future = self._any_done()
        ticket, task = self.running.pop(future)
        try:
            return ticket, future.result()
        except self.dask.KilledWorker:  # Dask has tried it on several workers by now
            return ticket, lost(task)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            return ticket, ConnectionError(f"the cluster at {self.address} failed: {cause}")

    def _any_done(self) -> Any:
        idle = 0
        while True:
            if done := [future for future in self.running if future.done()]:
                return done[0]
            try:
                self.dask.wait(list(self.running), timeout=1, return_when="FIRST_COMPLETED")
            except TimeoutError:
                idle = 0 if self.client.nthreads() else idle + 1
            except Exception as error:
                raise ConnectionError(f"lost the scheduler at {self.address}") from error
            if idle == 3:
                warnings.warn(f"{self.address} has no workers; waiting for one", stacklevel=1)
            if idle > IDLE_SECONDS:
                raise ConnectionError(f"{self.address} had no workers for {IDLE_SECONDS} s")

    def close(self) -> None:
        self.client.close()
