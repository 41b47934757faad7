"""Writing a file so that a kill at any moment leaves the old one or the new one."""

import errno
import os
import shutil
from pathlib import Path

from sim.errors import InputError

_BAD_PATHS = {
    errno.ENOENT: "its folder does not exist",
    errno.ENOTDIR: "its folder does not exist",
    errno.EISDIR: "it is a folder",
    errno.ENAMETOOLONG: "the name is too long",
    errno.EACCES: "permission denied",
    errno.EROFS: "the folder is read-only",
}


def write_file(path: str | Path, data: str | bytes) -> None:
    """Text is written as UTF-8. A bad path is an InputError, any other failure an OSError."""
    try:
        _replace(Path(path), data.encode(errors="replace") if isinstance(data, str) else data)
    except OSError as error:
        if error.errno in _BAD_PATHS:
            raise InputError(f"{path}: cannot be written: {_BAD_PATHS[error.errno]}") from None
        raise OSError(f"{path}: cannot be written: {error.strerror}") from error


def check_output(path: str | Path, source: str | Path) -> None:
    """Refuse, before any long work, to write in a missing folder or over the file being read."""
    if not os.path.isdir(Path(path).parent):
        raise InputError(f"{path}: cannot be written: {_BAD_PATHS[errno.ENOENT]}")
    if os.path.exists(path) and os.path.exists(source) and os.path.samefile(path, source):
        raise InputError(f"{path}: is the file being read; write to another")


def _replace(path: Path, data: bytes) -> None:
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        path.write_bytes(data)  # a pipe or a device; a folder or a read-only file refuses
        return
    path = Path(os.path.realpath(path))  # a link stays a link
    draft = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
