"""Ctrl-C as a plain stop, also where it strikes a library that is still being imported."""

import _thread
import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from types import FrameType
from typing import Any

_RETRY_SECONDS = 0.02
_MOST_RETRIES = 150  # an import that hangs must not hold Ctrl-C off for ever


@contextlib.contextmanager
def plain_interrupts() -> Iterator[None]:
    """Ctrl-C waits for an import to end, and is repeated if Python had to drop it.

    A library that is interrupted as it loads may crash, swallow the interrupt, or turn it into
    an error of its own.
    """
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    usual_hook, retries = sys.unraisablehook, list[threading.Timer]()
    outermost = _import_depth(sys._getframe())

    def retry() -> None:
        retries.append(timer := threading.Timer(_RETRY_SECONDS, _thread.interrupt_main))
        timer.daemon = True
        timer.start()

    def on_signal(_: int, frame: FrameType | None) -> None:
        if _import_depth(frame) == outermost or len(retries) > _MOST_RETRIES:
            raise KeyboardInterrupt
        retry()

    def on_dropped(event: Any) -> None:  # in a destructor, or in a callback from the compiler
        retry() if isinstance(event.exc_value, KeyboardInterrupt) else usual_hook(event)

    signal.signal(signal.SIGINT, on_signal)
    sys.unraisablehook = on_dropped
    try:
        yield
    finally:
        for timer in retries:
            timer.cancel()
        sys.unraisablehook = usual_hook
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _import_depth(frame: FrameType | None) -> int:
    depth = 0
    while frame:
        depth += frame.f_code.co_name == "_find_and_load"
        frame = frame.f_back
    return depth
