"""Plain data as JSON or TOML text that a person can read: short things on one line."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from typing import Any

_WIDTH = 100
# Strings are matched too, so that a # inside one is not taken for a comment.
_STRING_OR_COMMENT = re.compile(
    r'"""(?s:[^\\]|\\.)*?"{3,5}'
    r"|'{3}(?s:.)*?'{3,5}"
    r'|"(?:[^"\\\n]|\\.)*+"'
    r"|'[^'\n]*+'|(#.*)"
)


def json_text(content: Mapping[str, Any]) -> str:
    return _json(content, "", 0) + "\n"


def _json(value: Any, indent: str, used: int) -> str:
    flat = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list | tuple) or (indent and used + len(flat) < _WIDTH):
        return flat
    inner = indent + " "
    if isinstance(value, dict):
        keys = [f"{inner}{json.dumps(str(key), ensure_ascii=False)}: " for key in value]
        rows = [k + _json(v, inner, len(k)) for k, v in zip(keys, value.values(), strict=True)]
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    rows = [inner + json.dumps(item, ensure_ascii=False) for item in value]
    return "[\n" + ",\n".join(rows) + f"\n{indent}]"


def toml_text(content: Mapping[str, Any]) -> str:
    """TOML has no null, so a key whose value is None is left out."""
    import tomlkit

    return tomlkit.dumps(_laid_out(_without_nulls(content), is_top=True))


def _laid_out(content: dict[str, Any], is_top: bool = False) -> dict[str, Any]:
    items: dict[str, Any] = {}
    for key, value in content.items():
        items[key] = item = _inline(value)
        is_long = len(f"{key} = {item.as_string()}") > _WIDTH
        if isinstance(value, dict) and value and (is_top or is_long):
            items[key] = _laid_out(value)
        elif isinstance(value, list) and is_long:
            item.multiline(True)
    return items


def _inline(value: Any) -> Any:
    import tomlkit

    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return tomlkit.item(value)


def toml_value(value: Any) -> str:
    return _inline(value).as_string()


def _without_nulls(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_without_nulls(item) for item in value]
    return value


def edited_toml(text: str, content: Mapping[str, Any]) -> str:
    """The TOML text changed to hold this content, with its comments and layout kept."""
    import tomlkit

    wanted = _without_nulls(content)
    try:
        document = tomlkit.parse(text)
        _edit_table(document, wanted)
        edited = document.as_string()
        if tomllib.loads(edited) == wanted:
            # A comment whose key has gone stays, at the end.
            lost = _lost_comments(text, edited)
            return "\n".join([edited.rstrip("\n"), *lost, ""]) if lost else edited
    except (ValueError, tomlkit.exceptions.TOMLKitError):
        pass
    # The content matters more than the layout: start afresh, under the old comments.
    return "".join(f"{comment}\n" for comment in _comments(text)) + toml_text(wanted)


def _comments(toml: str) -> list[str]:
    return [comment.rstrip() for comment in _STRING_OR_COMMENT.findall(toml) if comment]


def _lost_comments(before: str, after: str) -> list[str]:
    old, new = (Counter(f"# {c[1:].strip()}" for c in _comments(toml)) for toml in (before, after))
    return list((old - new).elements())


def _edit_table(table: Any, wanted: dict[str, Any]) -> None:
    import tomlkit

    for key in [key for key in table if key not in wanted]:
        del table[key]
    added = [key for key in wanted if key not in table]
    for key, value in wanted.items():
        if key not in table:
            table[key] = [] if isinstance(value, list) else value
        if table[key] == value:
            continue
        if isinstance(value, dict) and isinstance(table[key], dict):
            _edit_table(table[key], value)
        elif isinstance(value, list) and isinstance(table[key], list):
            _edit_list(table[key], value)
        elif isinstance(value, str) and "\n" in value:
            # The space becomes the line break after the opening quotes, which TOML drops.
            written = tomlkit.string(f" {value}", multiline=True).as_string()
            table[key] = tomlkit.value(written.replace(" ", "\n", 1))
        else:
            table[key] = value
    _before_last_comments(table, added)


def _before_last_comments(table: Any, added: list[str]) -> None:
    """Move new values above the comments that end a table, which speak of the next table."""
    from tomlkit.items import AoT, Table

    if not added or not isinstance(table, Table):
        return
    body = table.value.body
    if any(isinstance(item, Table | AoT) for _, item in body):
        return
    old = [n for n, (key, _) in enumerate(body) if key is not None and key.key not in added]
    if old:
        body[old[-1] + 1 :] = sorted(body[old[-1] + 1 :], key=lambda entry: entry[0] is None)


def _edit_list(items: Any, wanted: list[Any]) -> None:
    pairs = enumerate(zip(items, wanted, strict=False))
    kept = next((n for n, (old, new) in pairs if old != new), min(len(items), len(wanted)))
    if not items:
        items.multiline(True)
    if len(items) > kept:
        before = items.as_string()
        while len(items) > kept:
            del items[len(items) - 1]
        for comment in _lost_comments(before, items.as_string()):
            items.multiline(True).add_line(comment=comment[1:].strip())
    for value in wanted[kept:]:
        items.append(value)
