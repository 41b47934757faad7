"""Flat records: one typed class gives numba a structured record and Python a fast view of it.

    class Player(Record):
        cash: int
        shares: Ints = ints(10)

Compiled code gets `record.raw`. Python reads the same bytes through memoryviews, which give plain
ints, far faster than numpy's field access and free of its narrow-integer overflow. Every field is
64 bits wide, so that numba compiles each rule for one signature only.

Code that runs both ways indexes arrays one element at a time (`a[i]`, `a[i, j]`): no slices.
"""

import ctypes
import functools
import mmap
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np


class Ints(Protocol):
    def __getitem__(self, index: int | tuple[int, ...]) -> int: ...
    def __setitem__(self, index: int | tuple[int, ...], value: int) -> None: ...
    def __len__(self) -> int: ...
    def tolist(self) -> list[Any]: ...


class Floats(Protocol):
    def __getitem__(self, index: int | tuple[int, ...]) -> float: ...
    def __setitem__(self, index: int | tuple[int, ...], value: float) -> None: ...
    def __len__(self) -> int: ...
    def tolist(self) -> list[Any]: ...


_CODES: dict[type, Any] = {int: "q", float: "d", np.float32: "f"}

free = ctypes.CFUNCTYPE(None, ctypes.c_ssize_t)(("PyMem_RawFree", ctypes.pythonapi))


class Array(NamedTuple):
    element: Any
    shape: tuple[int, ...]


def ints(*shape: int) -> Any:
    return Array(int, shape)


def floats(*shape: int) -> Any:
    return Array(float, shape)


def singles(rows: int, columns: int) -> Any:
    """32-bit floats, for the one place where their speed counts: a network's layers."""
    return Array(np.float32, (rows, columns))


def records(kind: type["Record"], count: int) -> Any:
    return Array(kind, (count,))


def _scalar(kind: type, index: int) -> property:
    words = "_ints" if kind is int else "_floats"

    def get(self: "Record") -> Any:
        return self.__dict__[words][index]

    def put(self: "Record", value: Any) -> None:
        self.__dict__[words][index] = value

    return property(get, put)


class _View:
    """An array or inner record, made on first use and then found in the instance."""

    def __init__(self, name: str, field: Array, start: int, size: int) -> None:
        self.name, self.field, self.start, self.size = name, field, start, size

    def __get__(self, record: "Record", _: type) -> Any:
        element, shape = self.field
        part = record.buffer[self.start : self.start + self.size]
        view: Any
        if element in _CODES:
            view = part.cast(_CODES[element], shape)
        elif shape:
            step = element.dtype.itemsize
            view = [element(part[at : at + step]) for at in range(0, self.size, step)]
        else:
            view = element(part)
        record.__dict__[self.name] = view
        return view


class Record:
    """Fields are `int`, `float`, another record, or `ints`, `floats`, `records`. All start at 0."""

    dtype: ClassVar[np.dtype[np.void]]
    owned: ClassVar[tuple[int, ...]] = ()  # the words that hold the addresses of its tables

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        layout: list[tuple[Any, ...]] = []
        start = 0
        for name, annotation in cls.__annotations__.items():
            field = cls.__dict__.get(name, Array(annotation, ()))
            plain = field.element in _CODES
            base = np.dtype(_CODES[field.element]) if plain else field.element.dtype
            size = base.itemsize * int(np.prod(field.shape))
            layout.append((name, base, field.shape))
            if plain and not field.shape:
                setattr(cls, name, _scalar(field.element, start // 8))
            else:
                setattr(cls, name, _View(name, field, start, size))
            if not plain and field.element.owned:
                firsts = range(start // 8, (start + size) // 8, base.itemsize // 8)
                cls.owned += tuple(at + word for at in firsts for word in field.element.owned)
            start += size
        cls.dtype = np.dtype(layout, align=True)

    def __init__(self, buffer: memoryview | None = None) -> None:
        if buffer is None:
            buffer = _zeros(self.dtype.itemsize, self.owned)
        self.buffer = buffer
        self._ints = buffer.cast("q")
        self._floats = buffer.cast("d")

    @property
    def raw(self) -> np.void:
        """The same bytes as a numpy record."""
        if "_raw" not in self.__dict__:
            self._raw: np.void = np.frombuffer(self.buffer, self.dtype)[0]
        return self._raw

    @functools.cached_property
    def octets(self) -> np.ndarray:
        """The same bytes as a plain array."""
        return np.frombuffer(self.buffer, np.uint8)

    def copy(self) -> Self:
        assert not self.owned, "two records cannot share a table"
        twin = type(self)()
        twin.buffer[:] = self.buffer
        return twin

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.buffer == other.buffer

    def __reduce__(self) -> tuple[Any, ...]:
        assert not self.owned, "two records cannot share a table"
        return _restore, (type(self), bytes(self.buffer))


class _Workspace(mmap.mmap):
    """Frees the tables of the record that it holds, once the last view of that is gone."""

    owned: tuple[int, ...] = ()

    def __del__(self, free: Any = free) -> None:  # a module's names may be gone at exit
        for word in self.owned:
            free(memoryview(self).cast("q")[word])


def _zeros(size: int, owned: tuple[int, ...]) -> memoryview:
    if size < 1 << 22 and not owned:
        return np.zeros(size, np.uint8).data
    # A workspace is mostly never touched. numpy's huge pages would make much of it count.
    workspace = _Workspace(-1, size, access=mmap.ACCESS_COPY)
    workspace.owned = owned
    return memoryview(workspace)


def _restore(kind: type[Record], content: bytes) -> Record:
    record = kind()
    record.buffer[:] = content
    return record
