"""A reader that leaves early, as `head` does: the command ends, unless it has a file to write."""

import contextlib
import errno
import io
import sys
from collections.abc import Iterator
from typing import Any, TextIO

_CLOSED = (errno.EPIPE, errno.EINVAL)  # the second is Windows' word for it


@contextlib.contextmanager
def printing() -> Iterator[None]:
    """In this block, a closed pipe raises BrokenPipeError on every system."""
    try:
        yield
    except OSError as error:
        if error.errno in _CLOSED and error.filename is None:
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error
        raise


class _Pipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _CLOSED:
                raise
            return len(data)


def outlast_readers() -> None:
    """From now on, what is printed to a closed pipe is dropped."""
    sys.stdout, sys.stderr = _outlasting(sys.stdout), _outlasting(sys.stderr)


def _outlasting(stream: TextIO) -> TextIO:
    if not stream or stream not in (sys.__stdout__, sys.__stderr__) or stream.isatty():
        return stream
    stream.flush()
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(pipe, stream.encoding, stream.errors, line_buffering=True)
