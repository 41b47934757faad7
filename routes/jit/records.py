"""Flat records: one typed class gives numba a structured record and Python a fast view of it.

    class Player(Record):
        cash: int
        shares: Ints = ints(10)

Compiled code gets `record.raw`. Python reads the same bytes through memoryviews, which give plain
ints, far faster than numpy's field access and free of its narrow-integer overflow. Every field is
64 bits wide, so that numba compiles each rule for one signature only.

Code that runs both ways indexes arrays one element at a time (`a[i]`, `a[i, j]`): no slices.
"""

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


class _Array(NamedTuple):
    element: Any
    shape: tuple[int, ...]


def ints(*shape: int) -> Any:
    return _Array(int, shape)


def floats(*shape: int) -> Any:
    return _Array(float, shape)


def singles(rows: int, columns: int) -> Any:
    """32-bit floats, for the one place where their speed counts: a network's layers."""
    return _Array(np.float32, (rows, columns))


def records(kind: type["Record"], count: int) -> Any:
    return _Array(kind, (count,))


def _scalar(kind: type, index: int) -> property:
    words = "_ints" if kind is int else "_floats"

    def get(self: "Record") -> Any:
        return self.__dict__[words][index]

    def put(self: "Record", value: Any) -> None:
        self.__dict__[words][index] = value

    return property(get, put)


class _View:
    """An array or inner record, made on first use and then found in the instance."""

    def __init__(self, name: str, field: _Array, start: int, size: int) -> None:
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

    def __init_subclass__(cls) -> None:
        layout: list[tuple[Any, ...]] = []
        start = 0
        for name, annotation in cls.__annotations__.items():
            field = cls.__dict__.get(name, _Array(annotation, ()))
            plain = field.element in _CODES
            base = np.dtype(_CODES[field.element]) if plain else field.element.dtype
            size = base.itemsize * int(np.prod(field.shape))
            layout.append((name, base, field.shape))
            if plain and not field.shape:
                setattr(cls, name, _scalar(field.element, start // 8))
            else:
                setattr(cls, name, _View(name, field, start, size))
            start += size
        cls.dtype = np.dtype(layout, align=True)

    def __init__(self, buffer: memoryview | None = None) -> None:
        if buffer is None:
            buffer = _zeros(self.dtype.itemsize)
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
        twin = type(self)()
        twin.buffer[:] = self.buffer
        return twin

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.buffer == other.buffer

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), bytes(self.buffer))


def _zeros(size: int) -> memoryview:
    if size < 1 << 22:
        return np.zeros(size, np.uint8).data
    # A workspace is mostly never touched. numpy's huge pages would make much of it count.
    return memoryview(mmap.mmap(-1, size, access=mmap.ACCESS_COPY))


def _restore(kind: type[Record], content: bytes) -> Record:
    record = kind()
    record.buffer[:] = content
    return record
