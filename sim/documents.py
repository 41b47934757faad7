"""Users' JSON and TOML files, read and written in one place."""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from sim.errors import InputError


@dataclass(frozen=True)
class Document:
    """A parsed file. `name` starts every fault found in it."""

    name: str
    content: dict[str, Any]

    def fault(self, place: str, cause: str) -> str:
        return f"{self.name}: {place}: {cause}"


def read_document(path: str | Path) -> Document:
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        content = json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error
    return Document(str(path), content)


def write_document(path: str | Path, content: dict[str, Any]) -> None:
    """Write TOML or JSON, by the file's ending."""
    path = Path(path)
    text = tomlkit.dumps(content) if path.suffix == ".toml" else json.dumps(content, indent=1)
    path.write_text(text, encoding="utf-8")
