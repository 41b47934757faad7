"""Tables that grow with the job, for the few that a record could hold only at their largest.

    class Relaxation(Record):
        nodes: Table[Node] = table(Node)

A table starts with no rows. Linux would lend a huge record only the pages that it touches, but
Windows charges all of them at once.
"""

import ctypes
import operator
from typing import Any, Generic, TypeVar

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from routes.jit.compiling import rule
from routes.jit.linking import OPTIONS
from routes.jit.records import Array, Record, free, records

Row = TypeVar("Row", bound=Record)

_allocate = ctypes.CFUNCTYPE(ctypes.c_ssize_t, ctypes.c_size_t, ctypes.c_size_t)(
    ("PyMem_RawCalloc", ctypes.pythonapi)
)


class Table(Record, Generic[Row]):
    """Index it with a variable: numba takes `[0]` to mean a record's first field."""

    owned = (0,)
    address: int
    room: int  # in rows

    def __getitem__(self, index: int) -> Row:
        if not 0 <= index < self.room:
            raise IndexError(index)
        kind = vars(type(self))["kind"].field.element
        size = kind.dtype.itemsize
        row = (ctypes.c_char * size).from_address(self.address + index * size)
        return kind(memoryview(row).cast("B"))


def table(kind: type[Record]) -> Any:
    # The empty field tells compiled code what a row is.
    fields = {"__annotations__": Table.__annotations__ | {"kind": list}, "kind": records(kind, 0)}
    return Array(type(f"{kind.__name__}Table", (Table,), fields), ())


@rule
def make_room(table: Table[Row], rows: int) -> None:
    """New rows are all zero. The old ones may move, so hold none of them across this call."""
    if rows > table.room:
        room = max(rows, 2 * table.room)
        address = _moved(table, room)
        if not address:
            raise MemoryError
        table.address, table.room = address, room


def _moved(table: Table[Row], room: int) -> int:
    """The rows' address in a new block of this size; 0, with nothing moved, if there is none."""
    size = table.dtype["kind"].base.itemsize
    if address := _allocate(room, size):
        ctypes.memmove(address, table.address, table.room * size)
        free(table.address)
    return address


@overload(operator.getitem, jit_options=OPTIONS, strict=False)
def _compiled_row(table: Any, index: Any) -> Any:
    if isinstance(table, types.Record) and list(table.fields) == ["address", "room", "kind"]:
        return lambda table, index: _row(table, table.address, table.room, index)
    return None


@intrinsic
def _row(_: Any, table: Any, address: Any, room: Any, index: Any) -> Any:
    kind = table.typeof("kind").dtype

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        _, address, room, index = values
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, index, room)
        return builder.gep(builder.inttoptr(address, context.get_value_type(kind)), [index])

    return kind(table, address, room, types.int64), build


@intrinsic
def _copy(_: Any, target: Any, source: Any, size: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        ends = [builder.inttoptr(address, cgutils.voidptr_t) for address in values[:2]]
        cgutils.raw_memcpy(builder, *ends, values[2], 1)
        return context.get_dummy_value()

    return types.none(target, source, size), build


@overload(_moved, jit_options=OPTIONS, strict=False)
def _compiled_moved(table: Any, room: Any) -> Any:
    size, word = table.typeof("kind").dtype.size, types.int64
    allocate = types.ExternalFunction("PyMem_RawCalloc", word(word, word))
    release = types.ExternalFunction("PyMem_RawFree", types.void(word))

    def moved(table: Any, room: int) -> int:
        address = allocate(room, size)
        if address:
            _copy(address, table.address, table.room * size)
            release(table.address)
        return address

    return moved
