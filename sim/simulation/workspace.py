"""The memory that a kernel plays in. Simulators share it, so that making one costs little."""

import contextlib
import functools
import itertools
import mmap
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from routes.jit.bits import copy_into
from sim.learning.judging import Judge, ValueNetworks
from sim.learning.model_file import fill_network, read_model
from sim.learning.network import ValueNetwork
from sim.title import Title

_idle = threading.local()
_identities = itertools.count(1)


@functools.lru_cache(maxsize=16)
def network_of(title: type[Title], name: str, data: bytes) -> ValueNetwork:
    """Raises InputError for a file that is no sound model.

    It goes by the title's class, since each task brings a new copy of the title itself.
    """
    assert title.curriculum
    network, model = ValueNetwork(), read_model(title.curriculum, name, data)
    fill_network(network, title.curriculum, model, next(_identities))
    return network


class Workspace:
    def __init__(self, loop: Any) -> None:
        self.loop, self.judge = loop, Judge()
        # Whole pages: a layer whose rows straddle the processor's cache lines is far slower.
        pages = mmap.mmap(-1, ValueNetworks.dtype.itemsize, access=mmap.ACCESS_COPY)
        self.networks = ValueNetworks(memoryview(pages))


@contextlib.contextmanager
def borrowed(new_loop: Callable[[], Any], networks: Sequence[ValueNetwork]) -> Iterator[Workspace]:
    """One that holds these networks. Each thread has its own, and a search's playouts a second."""
    spare = vars(_idle).setdefault(new_loop.__module__, [])
    space = spare.pop() if spare else Workspace(new_loop())
    try:
        for held, network in zip(space.networks.each, networks, strict=False):
            if held.identity != network.identity:
                copy_into(held, network)
        yield space
    finally:
        spare.append(space)
