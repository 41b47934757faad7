"""Users' JSON and TOML files, read and written in one place."""

import contextlib
import gzip
import io
import json
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.errors import Fault, InputError, Place, quoted, warn
from sim.files.formatting import edited_toml, json_text, toml_text
from sim.files.parsing import (
    COPYING,
    decode,
    has_json_comments,
    is_json,
    parse,
    repaired,
)
from sim.files.writing import expanded, keep_backup, write_file

FORMAT_VERSION = 1
NEWEST_VERSION = 2  # which only 1870's records and states have
MAX_FILE_BYTES = 16_000_000
MAX_LINE_CHARACTERS = 1_000_000

_GZIP = b"\x1f\x8b"
# A number of four digits is more likely the name of a game, such as 1830.
_ON_THE_SITE = re.compile(r"(?i)(?:https?:[/\\]+)?(?:www\.)?18xx\.games(?:[/\\].*)?|#?[0-9]{5,9}")
_NOTHING = re.compile(r"\s*+(?:(?://|#|```).*\s*+)?")  # a blank line, a comment or a code fence


@dataclass(frozen=True)
class Document:
    """A parsed file. `name` starts every fault found in it."""

    name: str
    content: dict[str, Any]
    warnings: tuple[Fault, ...] = ()  # about its text; `Faults` starts with them

    def fault(self, place: Place, cause: str) -> Fault:
        return Fault(cause, place, self.name)

    def get(self, key: str) -> Any:
        """The value of a lower-case key at the top, however the user cased it; else None."""
        if key in self.content:
            return self.content[key]
        return next((v for k, v in self.content.items() if k.strip().lower() == key), None)


def read_document(path: str | Path) -> Document:
    """A JSON or TOML file, told apart by its content. "-" is standard input."""
    return _document(str(path), _unpacked(path), one_line=False)


def document_of(source: object, name: str) -> Document:
    """A file, or the same content as Python values, which then go by this name in a message."""
    if isinstance(source, str | Path):
        return read_document(source)
    if not isinstance(source, Mapping):
        raise InputError(f"{name}: expected a file's name or a dict, not {quoted(source)}")
    try:
        return checked_document(name, json.loads(json.dumps(dict(source), default=_plain_number)))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: may hold only text, numbers, lists and dicts; {error}") from None


def _plain_number(value: Any) -> Any:
    """One of numpy's, as comes out of a DataFrame."""
    if not hasattr(value, "item"):
        raise TypeError(f"found a {type(value).__name__}")
    return value.item()


def refuse_site_address(path: str | Path) -> None:
    """We never fetch a game, since the site's robots.txt asks programs to stay off."""
    if _ON_THE_SITE.fullmatch(str(path).strip()) and not os.path.exists(path):
        address = re.sub(r":[/\\]+", "://", str(path), count=1)  # a Path drops one slash
        raise InputError(f"{address}: Trunkline does not fetch games from 18xx.games; {COPYING}")


def is_batch(path: str | Path) -> bool:
    return str(path).lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))


def read_batch(path: str | Path) -> Iterator[tuple[int, Document | InputError]]:
    """Each line's number and its document or its fault, read one at a time."""
    with _opened(path) as file:
        # Bytes that are no UTF-8 pass through, so that each line is decoded as a file would be.
        lines = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), "surrogateescape")
        for number, line in enumerate(iter(lambda: lines.readline(MAX_LINE_CHARACTERS), ""), 1):
            name = f"{path}: line {number}"
            if len(line) == MAX_LINE_CHARACTERS:
                limit = f"{MAX_LINE_CHARACTERS:,} characters"
                raise InputError(f"{name}: over {limit}, which is the limit; read no further")
            if number == 1 and (line.strip() == "{" or line.lstrip().startswith("[")):
                raise InputError(f"{name}: a batch has one whole object a line, with no [ ] around")
            if _NOTHING.fullmatch(line):
                continue
            try:
                yield number, _document(name, line.rstrip().encode(errors="surrogateescape"), True)
            except InputError as error:
                yield number, error


def count_lines(path: str | Path) -> int | None:
    """For a progress bar; None for a pipe, which can be read only once, or a damaged file."""
    with contextlib.suppress(InputError, OSError):
        if expanded(path).is_file():
            with _opened(path) as file:
                return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
    return None


def write_document(path: str | Path, content: dict[str, Any]) -> None:
    write_file(path, document_bytes(path, content))


def document_bytes(
    path: str | Path, content: dict[str, Any], source: str | Path | None = None
) -> bytes:
    """TOML or JSON, by the file's ending. TOML keeps the comments of a `source` in TOML."""
    if Path(path).suffix.lower() != ".toml":
        return _packed(path, json_text(content))
    if source and expanded(source).is_file() and not is_json(old := decode(_unpacked(source)).text):
        return _packed(path, edited_toml(repaired(old), content))
    return _packed(path, toml_text(content))


def stored_bytes(path: str | Path) -> bytes:
    """A file as it lies on disk; nothing if it is no plain file, or cannot be read."""
    with contextlib.suppress(OSError):
        if expanded(path).is_file():
            with expanded(path).open("rb") as file:
                return file.read(MAX_FILE_BYTES + 1)
    return b""


def rewrite_document(
    path: str | Path,
    content: dict[str, Any],
    replacing: bytes | None = None,
    tell: Callable[[Fault], object] = warn,
) -> bytes:
    """Change a user's file, atomically. It keeps its language and, in TOML, its comments.

    Where something cannot be kept, a copy of the old file is, and `tell` gets a warning.
    `replacing` is as in `write_file`. Gives what the file now holds.
    """
    stored, (old, doubt) = stored_bytes(path), decode(_unpacked(path))
    text = json_text(content) if is_json(old) else edited_toml(repaired(old), content)
    loss = f"{doubt}, and is now UTF-8" if doubt else ""
    if is_json(old) and has_json_comments(old):
        loss = "its comments cannot be kept in JSON, as they are in TOML"
    from_windows = b"\r\n" in stored and not stored.startswith(_GZIP)
    data = _packed(path, text.replace("\n", "\r\n") if from_windows else text)
    backup = keep_backup(path, stored) if loss else None
    write_file(path, data, replacing)
    if backup:
        tell(Fault(f"{loss}; the old file is now {backup}", file=str(path)))
    return data


def _packed(path: str | Path, text: str) -> bytes:
    data = text.encode(errors="replace")
    return gzip.compress(data, mtime=0) if Path(path).suffix.lower() == ".gz" else data


def _document(name: str, data: bytes, one_line: bool) -> Document:
    doubt = ""
    try:
        text, doubt = decode(data)
        document = Document(name, parse(text, one_line))
    except InputError as error:
        causes = filter(None, (str(error), doubt))
        raise InputError(*(Fault(cause, file=name) for cause in causes)) from None
    format_version(document)
    if doubt and not json.dumps(document.content, ensure_ascii=False).isascii():
        cause = f"{doubt}; if a name looks wrong, save the file as UTF-8"
        return replace(document, warnings=(Fault(cause, file=name),))
    return document


def checked_document(name: str, content: dict[str, Any]) -> Document:
    document = Document(name, content)
    format_version(document)
    return document


def format_version(document: Document, newest: int = NEWEST_VERSION) -> int:
    """Refuses a format newer than ours. A file that gives none is version 1."""
    if (version := document.get("format_version")) is None:
        return 1
    number = re.fullmatch(r"([1-9][0-9]{0,8})(\.0)?", str(version).strip())
    if not number:
        cause = f"expected a whole number from 1, not {quoted(version)}"
        raise InputError(document.fault("format_version", cause))
    if int(number[1]) > newest:
        cause = f"{version} is newer than this Trunkline reads ({newest}); upgrade it"
        raise InputError(document.fault("format_version", cause))
    return int(number[1])


def _unpacked(path: str | Path) -> bytes:
    with _opened(path) as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than {MAX_FILE_BYTES // 10**6} MB, which is the limit")
    return data


@contextlib.contextmanager
def _opened(path: str | Path) -> Iterator[Any]:
    """The file's bytes, unpacked if they are gzip."""
    refuse_site_address(path)
    try:
        with contextlib.ExitStack() as stack:
            file: Any = sys.stdin.buffer
            if str(path) != "-":
                file = stack.enter_context(expanded(path).open("rb"))
            if hasattr(file, "peek") and file.peek(2).startswith(_GZIP):
                file = stack.enter_context(gzip.open(file))
            yield file
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path}: the gzip data is cut off or damaged") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: the {error.encoding} text is cut off or damaged") from None
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {str(error.strerror).lower()}") from None
