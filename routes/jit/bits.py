"""Small sets held as the bits of one number, and copying a record, in Python and compiled."""

from typing import Any, TypeVar

from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, overload

from routes.jit.compiling import rule
from routes.jit.records import Record

Flat = TypeVar("Flat", bound=Record)


@rule
def contains(members: int, member: int) -> bool:
    return members >> member & 1 == 1


@rule
def including(members: int, member: int) -> int:
    return members | 1 << member


@rule
def excluding(members: int, member: int) -> int:
    return members & ~(1 << member)


@rule
def set_of(member: int) -> int:
    return 1 << member


def count_bits(mask: int) -> int:
    return (mask & (1 << 64) - 1).bit_count()


def lowest_bit(mask: int) -> int:
    """The index of the lowest set bit of a mask that is not 0."""
    return (mask & -mask).bit_length() - 1


def copy_into(target: Flat, source: Flat) -> None:
    target.buffer[:] = source.buffer


@intrinsic
def _population(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic
def _copy_record(_: Any, target: Any, source: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        from numba.core import cgutils

        cgutils.raw_memmove(builder, *values, context.get_constant(types.intp, target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), build) if target == source else None


overload(count_bits, strict=False)(lambda mask: lambda mask: _population(mask))
overload(lowest_bit, strict=False)(lambda mask: lambda mask: trailing_zeros(mask))
overload(copy_into, strict=False)(
    lambda target, source: lambda target, source: _copy_record(target, source)
)
