"""One source, run two ways: `rule` for code that kernels call, `kernel` for the way in."""

import contextlib
import functools
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from routes.jit import cache
from routes.jit.linking import OPTIONS, register
from routes.jit.notices import announce
from routes.jit.records import Record

Function = TypeVar("Function", bound=Callable[..., Any])

_SETTLED = (Record, int, float)  # the class of such an argument settles its type in numba


def rule(function: Function) -> Function:
    """Leave a function as plain Python, and let compiled code call it too."""
    register(function, function)
    return function


def kernel(label: str) -> Callable[[Function], Function]:
    """Run a function compiled when Python calls it. `label` names it while it compiles.

    Records go in as they are. A kernel is also a rule, and `kernel.__wrapped__` is its
    interpreted form.
    """

    def decorate(function: Function) -> Function:
        entries: dict[tuple[Any, ...], Callable[..., Any]] = {}

        @functools.wraps(function)
        def call(*arguments: Any) -> Any:
            if not (entry := entries.get(tuple(map(type, arguments)))):
                if numba.config.DISABLE_JIT:
                    _warn_of_plain_python()
                    return function(*arguments)
                kinds = tuple(
                    type(each) if isinstance(each, _SETTLED) else numba.typeof(each)
                    for each in arguments
                )
                if not (entry := entries.get(kinds)):
                    entry = entries[kinds] = _compile(function, label, arguments)
            # numba wants only a record's address, and numpy takes some 10 microseconds to
            # describe a nested one.
            return entry(*[getattr(argument, "octets", argument) for argument in arguments])

        register(call, function)
        return cast(Function, call)

    return decorate


@functools.cache
def _warn_of_plain_python() -> None:
    cause = "NUMBA_DISABLE_JIT is set, so nothing is compiled and all is hundreds of times slower"
    warnings.warn(cause, RuntimeWarning, stacklevel=1)


class _Notice(event.Listener):
    """Says why the user waits. Loading from the cache raises no compile event."""

    def __init__(self, label: str) -> None:
        self.label, self.said = label, False

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            announce(self.label, False)

    def on_end(self, _: object) -> None:
        pass

    def close(self) -> None:
        if self.said:
            announce(self.label, True)


_dispatchers: list[Any] = []  # they own the machine code


def _compile(function: Function, label: str, arguments: Sequence[Any]) -> Callable[..., Any]:
    """The kernel's machine code for such arguments: from the cache, or else made and kept there."""
    signature = tuple(numba.typeof(getattr(argument, "raw", argument)) for argument in arguments)
    dispatcher = folder = None
    # numba's lock comes first, so that the notice hears no other thread's compile.
    with (
        global_compiler_lock,
        contextlib.closing(_Notice(label)) as notice,
        event.install_listener("numba:compile", notice),
    ):
        try:
            folder = cache.kernel_folder(function)
            with cache.opened(folder):
                dispatcher = _dispatcher(function, folder)
                dispatcher.compile(signature)
        except OSError as error:
            _warn_of_no_cache(folder.parents[1] if folder else cache.usual_folder(), error.strerror)
            if not (dispatcher and dispatcher.signatures):
                dispatcher = _dispatcher(function, None)
        _dispatchers.append(dispatcher)
        return cast(Callable[..., Any], dispatcher.compile(signature))


def _dispatcher(function: Callable[..., Any], folder: Path | None) -> Any:
    config = numba.config
    usual = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(folder), f"{cache.__name__}.Locator"
    try:
        return numba.njit(cache=bool(folder), nogil=True, **OPTIONS)(function)
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = usual


@functools.cache
def _warn_of_no_cache(folder: Path, cause: str | None) -> None:
    warnings.warn(
        f"{folder}: compiled code cannot be kept here ({cause}), so every run compiles again; "
        "set TRUNKLINE_CACHE to a folder with room",
        RuntimeWarning,
        stacklevel=1,
    )
