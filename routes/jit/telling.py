"""How a rule says what is happening. Only interpreted rules are heard: compiled, it is no code."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from numba import types
from numba.extending import lower_builtin, type_callable

from routes.jit.records import Record


def tell(state: Record, *details: object) -> None:
    """Hand the details to whoever hears this very state. Nobody hears a copy of it."""
    if listener := vars(state).get("listener"):
        listener(*details)


@contextlib.contextmanager
def heard_by(state: Record, listener: Callable[..., None]) -> Iterator[None]:
    vars(state)["listener"] = listener
    try:
        yield
    finally:
        del vars(state)["listener"]


@type_callable(tell)
def _type_tell(_: object) -> Callable[..., Any]:
    return lambda state, a, b=None, c=None, d=None, e=None, f=None, g=None: types.none


@lower_builtin(tell, types.VarArg(types.Any))
def _lower_tell(context: Any, *_: object) -> Any:
    return context.get_dummy_value()
