"""The network's arithmetic, which gives the same bits interpreted, compiled and on any processor.

It uses only additions, multiplications and divisions, in a fixed order and never fused.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from routes.jit.compiling import rule
from routes.jit.records import Floats

# A narrow layer keeps several partial sums, so that no addition waits for the one before it.
_SUMS_AT_ONCE = 64
_MOST_PARTS = 4


def _parts(width: int) -> int:
    return min(_MOST_PARTS, _SUMS_AT_ONCE // width)


def layer(
    out: Floats,
    row: int,
    base: Floats,
    base_row: int,
    inputs: Floats,
    input_row: int,
    count: int,
    weights: Floats,
    rectified: int,
) -> None:
    """out[row] = base[base_row] + inputs[input_row, :count] @ weights, and no less than 0 if
    `rectified`. All four are `singles`; `count` is a multiple of 4.

    The weights are read as rows as wide as `out`, whatever their own shape.
    """
    target, given = np.asarray(out), np.asarray(inputs)[input_row]
    width = target.shape[1]
    rows, sums = np.asarray(weights).reshape(-1, width), np.zeros((_parts(width), width), "f")
    sums[0] = np.asarray(base)[base_row]
    for index in range(count):
        sums[index % len(sums)] += given[index] * rows[index]
    for part in sums[1:]:
        sums[0] += part
    target[row] = np.where(sums[0] > 0, sums[0], 0) if rectified else sums[0]


@intrinsic
def _layer(_: Any, out, row, base, base_row, inputs, input_row, count, weights, rectified):  # type: ignore[no-untyped-def]
    """As vector instructions whose sums stay in registers, which a plain loop does not get."""
    whole, width = types.int64, out.shape[1]
    vector, parts = ir.VectorType(ir.FloatType(), width), _parts(width)
    zeros = ir.Constant(vector, None)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def number(value: int) -> Any:
            return context.get_constant(whole, value)

        def address(argument: int, row: Any, length: int) -> Any:
            array = context.make_array(signature.args[argument])(context, builder, values[argument])
            return builder.gep(array.data, [builder.mul(row, number(length))])

        def line(argument: int, row: Any) -> Any:
            return builder.bitcast(address(argument, row, width), vector.as_pointer())

        sums = [cgutils.alloca_once(builder, vector) for _ in range(parts)]
        for part, total in enumerate(sums):
            builder.store(zeros if part else builder.load(line(2, values[3]), align=4), total)
        given = address(4, values[5], inputs.shape[1])
        with cgutils.for_range_slice(builder, number(0), values[6], number(parts)) as (first, _):
            for part, total in enumerate(sums):
                index = builder.add(first, number(part))
                factor = builder.load(builder.gep(given, [index]))
                factors = builder.shuffle_vector(
                    builder.insert_element(zeros, factor, number(0)),
                    zeros,
                    ir.Constant(ir.VectorType(ir.IntType(32), width), None),
                )
                term = builder.fmul(factors, builder.load(line(7, index), align=4))
                builder.store(builder.fadd(builder.load(total), term), total)
        result = builder.load(sums[0])
        for total in sums[1:]:
            result = builder.fadd(result, builder.load(total))
        positive = builder.select(builder.fcmp_ordered(">", result, zeros), result, zeros)
        result = builder.select(cgutils.is_true(builder, values[8]), positive, result)
        builder.store(result, line(0, values[1]), align=4)
        return context.get_dummy_value()

    return types.none(out, whole, base, whole, inputs, whole, whole, weights, whole), build


@overload(layer, strict=False, jit_options={"_nrt": False}, inline="always")
def _compiled_layer(out, row, base, base_row, inputs, input_row, count, weights, rectified):  # type: ignore[no-untyped-def]
    def call(out, row, base, base_row, inputs, input_row, count, weights, rectified):  # type: ignore[no-untyped-def]
        _layer(out, row, base, base_row, inputs, input_row, count, weights, rectified)

    return call


@rule
def exponential(power: float) -> float:
    """e to a power from -40 to 40, to five digits. The system's own differs between machines."""
    small = max(-40.0, min(40.0, power)) / 256.0
    value = 1.0 + small * (1.0 + small * (0.5 + small * (1 / 6 + small * (1 / 24 + small / 120))))
    for _ in range(8):
        value *= value
    return value
