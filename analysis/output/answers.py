"""What every command gives back: one result in two forms, JSON and for people."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from rich.console import RenderableType


class Answer(Protocol):
    def to_json(self) -> dict[str, Any]: ...

    def render(self) -> Iterable["RenderableType"]: ...
