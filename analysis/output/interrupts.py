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


@contextlib.contextmanager
def plain_interrupts() -> Iterator[None]:
    """A library that is interrupted as it loads may swallow the interrupt, or fail in its own way.

    In this block the first is repeated, and the second is raised as the interrupt that it was.
    """
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    usual_hook, retries = sys.unraisablehook, list[threading.Timer]()
    outermost, struck_an_import, is_over = _import_depth(sys._getframe()), False, False

    def retry() -> None:
        if not is_over:
            retries.append(timer := threading.Timer(_RETRY_SECONDS, _thread.interrupt_main))
            timer.daemon = True
            timer.start()

    class InAnImport(KeyboardInterrupt):
        def __del__(self) -> None:  # while the block goes on, only if it was swallowed
            retry()

    def on_signal(_: int, frame: FrameType | None) -> None:
        nonlocal struck_an_import
        if _import_depth(frame) == outermost:
            raise KeyboardInterrupt
        struck_an_import = True
        raise InAnImport

    def on_dropped(event: Any) -> None:  # in a destructor, or in a callback from the compiler
        if not isinstance(event.exc_value, KeyboardInterrupt):
            usual_hook(event)
        elif not isinstance(event.exc_value, InAnImport):
            retry()

    signal.signal(signal.SIGINT, on_signal)
    sys.unraisablehook = on_dropped
    try:
        yield
    except Exception as error:
        if struck_an_import:
            raise KeyboardInterrupt from error
        raise
    finally:
        is_over = True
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
