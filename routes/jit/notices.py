"""Telling whoever waits that a kernel is being compiled."""

import contextlib
import sys
from collections.abc import Callable, Iterator

# Called with a kernel's label: with False as its compile begins, and with True when that is over.
Listener = Callable[[str, bool], None]

_listeners: list[Listener] = []


@contextlib.contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Hear of the compiles in every thread. Only while nobody listens are they printed."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def announce(label: str, is_over: bool) -> None:
    for listener in list(_listeners) or [_print]:
        listener(label, is_over)


def _print(label: str, is_over: bool) -> None:
    if not is_over:
        print(f"Compiling {label}, once; later runs start at once.", file=sys.stderr)
