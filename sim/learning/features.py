"""A network's inputs as records of named `float` fields, which a title fills and then stores."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from routes.jit.records import Floats, Record
from sim.input_names import InputNames


def input_names(*parts: type[Record]) -> InputNames:
    return InputNames(*(_names(part.dtype, "") for part in parts))


def _names(kind: np.dtype[Any], path: str) -> list[str]:
    if kind.shape:
        return [f"{path}[{index}]" for index in range(kind.shape[0])]
    if not kind.names:
        return [path]
    return [name for key in kind.names for name in _names(kind[key], f"{path}.{key}".lstrip("."))]


def store(rows: Floats, row: int, named: Record) -> None:
    """Move the named inputs into a row of `singles`, and leave them all zero for the next."""
    values = np.frombuffer(named.buffer, float)
    np.asarray(rows)[row, : len(values)] = values
    values[:] = 0.0


@intrinsic
def _store(_: Any, rows: Any, row: Any, named: Any) -> Any:
    count = named.size // 8
    doubles, singles = ir.VectorType(ir.DoubleType(), count), ir.VectorType(ir.FloatType(), count)

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        array = context.make_array(rows)(context, builder, values[0])
        start = builder.gep(array.data, [builder.mul(values[1], cgutils.intp_t(rows.shape[1]))])
        source = builder.bitcast(values[2], doubles.as_pointer())
        narrowed = builder.fptrunc(builder.load(source, align=8), singles)
        builder.store(narrowed, builder.bitcast(start, singles.as_pointer()), align=4)
        builder.store(ir.Constant(doubles, None), source, align=8)
        return context.get_dummy_value()

    return (types.none(rows, types.int64, named), build) if count <= rows.shape[1] else None


overload(store, strict=False, jit_options={"_nrt": False})(
    lambda rows, row, named: lambda rows, row, named: _store(rows, row, named)
)
