"""Writing a file so that a kill at any moment leaves the old one or the new one."""

import contextlib
import errno
import itertools
import os
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from sim.errors import Fault, InputError

_BAD_PATHS = {
    errno.ENOENT: "its folder does not exist",
    errno.ENOTDIR: "its folder does not exist",
    errno.EISDIR: "it is a folder",
    errno.ENAMETOOLONG: "the name is too long",
    errno.ELOOP: "it is a link that leads in a circle",
    errno.EACCES: "permission denied",
    errno.EPERM: "permission denied",
    errno.EROFS: "the folder is read-only",
}
# A virus scanner or a sync client lets go of a file within moments; a spreadsheet does not.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7)
_LOCK_SECONDS = 5  # longer than all those pauses

Result = TypeVar("Result")


class FileInUse(OSError):
    """Another program holds the file open, which on Windows keeps it from being changed."""


def expanded(path: str | Path) -> Path:
    """With `~` as the home folder. A shell leaves it alone in `--out=~/results`."""
    return Path(os.path.expanduser(path))


def unwritable(path: str | Path, code: int) -> InputError:
    return InputError(Fault(f"cannot be written: {_BAD_PATHS[code]}", file=str(path)))


@contextlib.contextmanager
def writing_to(path: str | Path) -> Iterator[None]:
    """Give a failure in the block as a sentence with the path: a bad path as an InputError."""
    try:
        yield
    except (FileInUse, BrokenPipeError):
        raise
    except OSError as error:
        if error.errno in _BAD_PATHS:
            raise unwritable(path, error.errno) from None
        cause = str(error.strerror or error).lower()
        raise OSError(f"{path}: cannot be written: {cause}") from error


def when_free(path: str | Path, change: Callable[[], Result]) -> Result:
    """Replace or open a file, waiting a moment if another program holds it. Raises FileInUse."""
    for pause in (*_PAUSES, 0):
        try:
            return change()
        except OSError as error:
            if not isinstance(error, PermissionError) and error.errno != errno.EBUSY:
                raise
        time.sleep(pause)
    raise FileInUse(
        f"{path}: cannot be written while another program has it open; "
        "close it there, and give the same command again"
    )


def write_file(path: str | Path, data: str | bytes, replacing: bytes | None = None) -> None:
    """Text is written as UTF-8. A bad path is an InputError, any other failure an OSError.

    With `replacing`, the file must still hold those bytes, so that nobody's change is lost.
    """
    data = data.encode(errors="replace") if isinstance(data, str) else data
    with writing_to(path):
        target = expanded(path)
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            target.write_bytes(data)  # a pipe or a device; a folder or a read-only file refuses
            return
        target = Path(os.path.realpath(target))  # a link stays a link
        with _new_copy(target, data) as copy, contextlib.ExitStack() as stack:
            if replacing is not None:
                stack.enter_context(_locked(target))
                if target.read_bytes() != replacing:
                    cause = "was changed by another command or program meanwhile, so nothing "
                    cause += "was saved; look at it, and try again"
                    raise InputError(Fault(cause, file=str(path)))
            when_free(path, lambda: os.replace(copy, target))


def keep_backup(path: str | Path, data: bytes) -> str:
    """Write FILE.bak, or FILE.2.bak and so on, never in place of another. Gives its name."""
    for number in itertools.count(1):
        backup = expanded(name := f"{path}{f'.{number}' * (number > 1)}.bak")
        if not os.path.lexists(backup):
            break
        if backup.is_file() and not backup.samefile(expanded(path)) and backup.read_bytes() == data:
            return name
    write_file(name, data)
    shutil.copymode(expanded(path), backup)
    return name


@contextlib.contextmanager
def _new_copy(path: Path, data: bytes) -> Iterator[Path]:
    """The data on disk beside the file, ready to take its place."""
    copy = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with copy.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, copy)
        yield copy
    finally:
        with contextlib.suppress(OSError):
            copy.unlink()


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """A lock that leaves no file behind in the user's folder."""
    from filelock import SoftFileLock, Timeout

    lock = SoftFileLock(path.with_name(f".{path.name[:50]}.lock"), timeout=_LOCK_SECONDS)
    try:
        lock.acquire()
    except Timeout:  # it is only ever held for a moment, so its holder was killed
        Path(lock.lock_file).unlink(missing_ok=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
