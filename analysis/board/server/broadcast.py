"""The latest screen, of one page, for its requests to wait for."""

import asyncio
import contextlib
import dataclasses
import json
import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sim.errors import printable


def to_json(value: object) -> str:
    return json.dumps(_plain(value), ensure_ascii=False, separators=(",", ":"))


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() and value.isprintable() else printable(value)
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if dataclasses.is_dataclass(value):
        return _plain({each.name: getattr(value, each.name) for each in dataclasses.fields(value)})
    return value


class Broadcast:
    """Any thread may call these methods."""

    def __init__(self, compiling: Sequence[str]) -> None:
        """`compiling` is kept up to date by its owner, who then calls `wake`."""
        self.name = secrets.token_hex(6)  # versions count only within it
        self.version = 0
        self.is_closed = False
        self._fields, self._status, self._compiling = "", "Opening…", compiling
        self._lock = threading.Lock()
        self._waiting: set[Callable[[], object]] = set()

    def publish(self, fields: Mapping[str, object], status: str) -> None:
        text = to_json(fields)
        with self._lock:
            self._fields, self._status = text, status
            self._wake()

    def wake(self) -> None:
        with self._lock:
            self._wake()

    def close(self) -> None:
        with self._lock:
            self.is_closed = True
            self._wake()

    def screen(self) -> str:
        with self._lock:
            status = self._status
            for label in self._compiling[:1]:
                status = f"Compiling {label}, once…"
            head = to_json({"visit": self.name, "version": self.version, "status": status})
            return f"{head[:-1]},{self._fields[1:]}" if self._fields else head

    async def changed(self, version: int, seconds: float) -> bool:
        """Waits for a screen other than this version."""
        loop, event = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            loop.call_soon_threadsafe(event.set)

        with self._lock:
            has_screen = self._fields or self._compiling
            if (has_screen and version != self.version) or self.is_closed:
                return True
            self._waiting.add(wake)
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(event.wait(), seconds)
        finally:
            with self._lock:
                self._waiting.discard(wake)
        return event.is_set()

    def _wake(self) -> None:
        self.version += 1
        for wake in self._waiting:
            wake()
