"""Bytes to plain data: JSON or TOML, as people, editors and chat windows leave them."""

import contextlib
import json
import math
import re
import tomllib
from collections import Counter
from typing import Any, NamedTuple

import rapidjson

from sim.errors import InputError, quoted

MAX_TOML_CHARACTERS = 1_000_000
MAX_DEPTH = 32
MAX_NUMBER = 2**63 - 1
COPYING = (
    "open the game there, press the Copy button on its Tools tab, paste that into a file such as "
    "game.json, and give that file"
)

_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep, which is the limit"
_FENCE = re.compile(r"^[ \t]*+(?:```|~~~)\w*+[ \t]*+$", re.MULTILINE)
# A bracket opens a JSON list only before an object or its own end; otherwise it is TOML's [table].
_STARTS_AS_JSON = re.compile(r"\s*+(?:\{|//|/\*|(?:\[\s*+)++[{\]]|(?:\[\s*+){3})")
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]{0,99}"|'[^'\n]{0,99}')[ \t]*+){64}""")
_DOWNLOAD_KEY = re.compile(r'"(?:entity_type|optional_rules|description|title)"\s*+:')
_SURROGATE = re.compile("[\ud800-\udfff]")
_LOOKALIKES = {
    **dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " "),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\x1a"), ""),
    **dict.fromkeys(map(ord, "\u2013\u2212"), "-"),
    **{0xFEE0 + code: chr(code) for code in range(0x21, 0x7F)},  # full-width forms
}
# Sound strings and comments are matched first, so that nothing inside them is touched.
_TOKEN = re.compile(
    r"""
    (?P<kept> "(?:[^"\\\n]|\\.)*+"? | '[^'\n]*+'? | (?:\#|//).* | /\*(?s:.*?)(?:\*/|\Z) )
  | [\u201c-\u201f\u00ab] (?P<curly> [^"\u201c-\u201f\u00bb\n]*+ ) ["\u201c-\u201f\u00bb]?
  | [\u2018\u2019] (?P<single> [^\u2018\u2019"\n]*+ ) [\u2018\u2019]?
  | [^\x20-\x7e\n]
    """,
    re.VERBOSE,
)
_LAST_WORD = re.compile(r'[\w.\\-]{0,6}|"(?:[^"\\]|\\.)*+\\?')  # or a string that never ends


class Decoded(NamedTuple):
    text: str
    doubt: str = ""  # why letters beyond ASCII may have been read wrongly


def decode(data: bytes) -> Decoded:
    import charset_normalizer

    # Latin-1 has the five bytes that Windows-1252 lacks. Judging by more than the first character
    # would take sound UTF-8 with a few unusual names for Windows-1252.
    encodings = [json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"]
    found = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=encodings,
        preemptive_behaviour=False,
    ).best()
    if found is None or "\0" in (text := str(found)):
        raise InputError("not a text file; expected JSON or TOML")
    doubt = "is not UTF-8, so it was read as Windows-1252" * (found.encoding in encodings[1:])
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), doubt)


def has_json_comments(text: str) -> bool:
    return any(token[0].startswith("/") for token in _TOKEN.finditer(text))


def is_json(text: str) -> bool:
    return bool(_STARTS_AS_JSON.match(_FENCE.sub("", text[:4096]).translate(_LOOKALIKES)))


def parse(text: str, one_line: bool = False) -> dict[str, Any]:
    """The content of a file, or with `one_line` of a batch's line. Faults give place and cause."""
    try:
        content = _load_json(text, one_line) if one_line or is_json(text) else _load_toml(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except InputError:
        raise
    except ValueError:  # Python's own limit on digits
        raise InputError("holds a number that is far too long") from None
    if not isinstance(content, dict):
        hint = "; for a batch, write one position a line in a .jsonl file"
        raise InputError("expected one object, {...}" + hint * isinstance(content, list))
    if not content:
        raise InputError("is empty")
    _check(content, ())
    return content


def repaired(text: str) -> str:
    """Without code fences, curly quotes or odd spaces; lines keep their numbers."""
    return _TOKEN.sub(_repair, _FENCE.sub("", text))


def _repair(token: re.Match[str]) -> str:
    if token.lastgroup == "kept":
        return token[0]
    if token.lastgroup:
        return f'"{token[token.lastgroup]}"'
    return token[0].translate(_LOOKALIKES)


class _Repeating(dict[str, Any]):
    """An object that gave a key twice, marked until its place is known."""

    key: str


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    if len(content) == len(pairs):
        return content
    marked = _Repeating(content)
    marked.key = Counter(key for key, _ in pairs).most_common(1)[0][0]
    return marked


class _CommentedJson(rapidjson.Decoder):
    start_object, end_object = list, staticmethod(_object)


def _load_json(text: str, one_line: bool) -> Any:
    for spelling in (str, repaired):
        text = spelling(text)
        with contextlib.suppress(json.JSONDecodeError):  # rapidjson refuses half an emoji in a chat
            return json.loads(text, object_pairs_hook=_object, strict=False)
    try:
        return _CommentedJson(parse_mode=rapidjson.PM_COMMENTS | rapidjson.PM_TRAILING_COMMAS)(text)
    except rapidjson.JSONDecodeError as error:
        offset, _, cause = str(error).removeprefix("Parse error at offset ").partition(": ")
    before = text.encode()[: int(offset)].decode(errors="ignore")
    rest, lines = text[len(before) :].rstrip(), before.split("\n")
    is_after_the_end = cause.startswith("The document root")
    if is_after_the_end and rest.startswith("{"):
        cause = "a second object starts here; a batch has one a line, in a .jsonl file"
    elif not is_after_the_end and _LAST_WORD.fullmatch(rest):
        cause = "the JSON stops before its end; is it cut off, or a bracket or quote missing?"
        if _DOWNLOAD_KEY.search(text) and '"game"' not in text[:200]:
            cause += f" A download from 18xx.games can break off at a # in the chat: {COPYING}"
    else:
        near = quoted(rest[:30].partition("\n")[0])
        cause = f"not valid JSON: {cause.lower().rstrip('.')} at {near}"
    raise InputError(
        f"line {len(lines)}, " * (not one_line) + f"column {len(lines[-1]) + 1}: {cause}"
    )


def _load_toml(text: str) -> Any:
    if text.lstrip().startswith("<"):
        raise InputError("is a web page, not JSON or TOML; save the game's data instead")
    if len(text) > MAX_TOML_CHARACTERS:
        raise InputError(f"TOML of over {MAX_TOML_CHARACTERS:,} characters, which is the limit")
    if _LONG_KEY.search(text):  # tomllib takes quadratic time over these
        raise InputError(_TOO_DEEP)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        text = repaired(text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_toml_fault(str(error), text.split("\n"))) from None


def _toml_fault(message: str, lines: list[str]) -> str:
    cause, _, where = message.rpartition(" (at ")
    number = re.match(r"line (\d+)", where)
    row = int(number[1]) if number else len("\n".join(lines).rstrip().split("\n"))
    line = lines[row - 1].strip()
    if cause.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        cause = "this key is given twice"
    elif re.search(r"=\s*(#|$)", line):
        cause = "the value is missing"
    elif cause.startswith(("Invalid value", "Expected newline", "Unclosed array")) and re.match(
        r"""[^=]*=[^"'#]*[A-Za-z/$]""", line
    ):
        cause = 'text needs quotes, as in B11 = "57/1" or stations = ["B11"]'
    elif not number:
        cause = "the TOML stops before its end; is it cut off, or a bracket or quote missing?"
    elif cause.startswith("Expected '='"):
        cause = 'expected key = value; a key with spaces needs quotes, as in "Kansas City" = "57/1"'
    else:
        cause = f"not valid TOML: {cause[:1].lower()}{cause[1:100]}"
    return f"line {row}: {quoted(line, 60)}: {cause}"


def _check(holder: Any, path: tuple[object, ...]) -> None:
    """Refuse what no reader should meet, and mend half characters, which cannot be printed."""
    if len(path) >= MAX_DEPTH:
        raise InputError(_TOO_DEEP)
    if isinstance(holder, _Repeating):
        raise InputError(f"{_place((*path, holder.key))}: this key is given twice")
    if isinstance(holder, dict) and not "".join(holder).isascii():
        mended = {_SURROGATE.sub("\ufffd", key): value for key, value in holder.items()}
        holder.clear()
        holder.update(mended)
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, str):
            if not value.isascii():
                holder[key] = _SURROGATE.sub("\ufffd", value)
        elif isinstance(value, dict | list):
            _check(value, (*path, key))
        elif isinstance(value, int | float):
            if not abs(value) <= MAX_NUMBER:
                odd = isinstance(value, float) and not math.isfinite(value)
                cause = f"{value} is not a usable number" if odd else "the number is too large"
                raise InputError(f"{_place((*path, key))}: {cause}")
        elif value is not None:
            holder[key] = value.isoformat()  # a TOML date; readers meet JSON's types only


def _place(path: tuple[object, ...]) -> str:
    parts = [f"[{key}]" if isinstance(key, int) else f".{str(key)[:40]}" for key in path]
    return "".join(parts).removeprefix(".")
