"""The network's arithmetic, which gives the same bits interpreted, compiled and on any processor.

It uses only additions, multiplications and divisions, in a fixed order and never fused.
"""

import functools
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from routes.jit.compiling import rule
from routes.jit.records import Floats

BLOCK = 32  # a layer's width is a multiple of this, unless all of `out` is narrower


def layer(
    out: Floats,
    row: int,
    base: Floats,
    base_row: int,
    inputs: Floats,
    input_row: int,
    weights: Floats,
    count: int,
    width: int,
    rectified: int,
) -> None:
    """out[row, :width] = base[base_row] + inputs[input_row, :count] @ weights, and no less than 0
    if `rectified`. All four are `singles`. Inputs of zero cost next to nothing.

    The weights are read as rows as wide as `out`, whatever their own shape.
    """
    target, given = np.asarray(out), np.asarray(inputs)[input_row, :count]
    rows = np.asarray(weights).reshape(-1, target.shape[1])
    total = np.asarray(base)[base_row, :width].copy()
    for index in np.flatnonzero(given):
        total += given[index] * rows[index, :width]
    target[row, :width] = np.where(total > 0, total, 0) if rectified else total


def _line(context, builder, signature, values, argument, row, row_length, column, size):  # type: ignore[no-untyped-def]
    """A pointer to so many numbers of an argument, as one vector."""
    array = context.make_array(signature.args[argument])(context, builder, values[argument])
    first = builder.gep(array.data, [builder.mul(row, cgutils.intp_t(row_length))])
    kind = ir.VectorType(ir.FloatType(), size)
    return builder.bitcast(builder.gep(first, [column]), kind.as_pointer())


@intrinsic
def _layer(_: Any, out, row, base, base_row, inputs, input_row, weights, count, width, rectified):  # type: ignore[no-untyped-def]
    """As vector instructions whose sums stay in registers, which a plain loop does not get."""
    whole, number, stride, length = types.int64, cgutils.intp_t, out.shape[1], inputs.shape[1]
    word = ir.IntType(64)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        line = functools.partial(_line, context, builder, signature, values)

        def nonzero(first: int) -> Any:
            """The set of those among the 64 inputs from `first` on that count and are not zero."""
            size = min(64, length - first)
            given = builder.load(line(4, values[5], length, number(first), size), align=4)
            flags = builder.fcmp_unordered("!=", given, ir.Constant(given.type, None))
            found = builder.zext(builder.bitcast(flags, ir.IntType(size)), word)
            left = builder.sub(values[7], word(first))
            wanted = builder.sub(builder.shl(word(1), left), word(1))
            wanted = builder.select(builder.icmp_signed("<", left, word(64)), wanted, word(-1))
            return builder.select(
                builder.icmp_signed(">", left, word(0)), builder.and_(found, wanted), word(0)
            )

        def fill(column: Any, size: int) -> None:
            bias = builder.load(line(2, values[3], base.shape[1], column, size), align=4)
            total, zeros = cgutils.alloca_once_value(builder, bias), ir.Constant(bias.type, None)
            for first, members in sets.items():
                left = cgutils.alloca_once_value(builder, members)
                with cgutils.for_range(builder, builder.ctpop(members)):
                    now = builder.load(left)
                    builder.store(builder.and_(now, builder.sub(now, word(1))), left)
                    index = builder.add(builder.cttz(now, cgutils.true_bit), word(first))
                    factor = builder.load(line(4, values[5], length, index, 1), align=4)
                    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), size), None)
                    spread = builder.shuffle_vector(factor, factor, everywhere)
                    term = builder.load(line(6, index, stride, column, size), align=4)
                    builder.store(
                        builder.fadd(builder.load(total), builder.fmul(spread, term)), total
                    )
            result = builder.load(total)
            positive = builder.select(builder.fcmp_ordered(">", result, zeros), result, zeros)
            result = builder.select(cgutils.is_true(builder, values[9]), positive, result)
            builder.store(result, line(0, values[1], stride, column, size), align=4)

        sets, done = {first: nonzero(first) for first in range(0, length, 64)}, number(0)
        if stride >= 2 * BLOCK:  # two blocks at a time, as far as they go
            done = builder.and_(values[8], number(-2 * BLOCK))
            with cgutils.for_range_slice(builder, number(0), done, number(2 * BLOCK)) as (
                column,
                _,
            ):
                fill(column, 2 * BLOCK)
        with builder.if_then(builder.icmp_signed("<", done, values[8])):
            fill(done, min(BLOCK, stride))
        return context.get_dummy_value()

    return types.none(out, whole, base, whole, inputs, whole, weights, whole, whole, whole), build


@overload(layer, strict=False, jit_options={"_nrt": False}, inline="always")
def _compiled_layer(out, row, base, base_row, inputs, input_row, weights, count, width, rectified):  # type: ignore[no-untyped-def]
    def call(out, row, base, base_row, inputs, input_row, weights, count, width, rectified):  # type: ignore[no-untyped-def]
        _layer(out, row, base, base_row, inputs, input_row, weights, count, width, rectified)

    return call


def has_changed(seen: Floats, now: Floats, row: int) -> bool:
    """Whether a row of `singles` differs from the one that was seen, which it then replaces."""
    old, new = np.asarray(seen)[row], np.asarray(now)[row]
    differs, old[:] = bool((old != new).any()), new
    return differs


@intrinsic
def _has_changed(_: Any, seen: Any, now: Any, row: Any) -> Any:
    size = seen.shape[1]

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        line = functools.partial(_line, context, builder, signature, values)
        old, new = (line(each, values[2], size, cgutils.intp_t(0), size) for each in (0, 1))
        given = builder.load(new, align=4)
        flags = builder.fcmp_unordered("!=", builder.load(old, align=4), given)
        builder.store(given, old, align=4)
        return cgutils.is_true(builder, builder.bitcast(flags, ir.IntType(size)))

    return (types.boolean(seen, now, types.int64), build) if seen == now else None


overload(has_changed, strict=False, jit_options={"_nrt": False})(
    lambda seen, now, row: lambda seen, now, row: _has_changed(seen, now, row)
)


@rule
def exponential(power: float) -> float:
    """e to a power from -40 to 40, to five digits. The system's own differs between machines."""
    small = max(-40.0, min(40.0, power)) / 256.0
    value = 1.0 + small * (1.0 + small * (0.5 + small * (1 / 6 + small * (1 / 24 + small / 120))))
    for _ in range(8):
        value *= value
    return value
