"""A variant file: `--set` keys, flat or nested, with perhaps a game, rules, options and players."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sim.errors import InputError
from sim.files.documents import Document
from sim.files.fields import Faults, listed, text, whole_number
from sim.loading import title_of
from sim.setup_reader import dotted_settings
from sim.title import Title, make_setup

_HEADING = ("format_version", "game", "name", "rules", "options", "players")
_WRAPPERS = ("settings", "set", "variant")


class Variant(NamedTuple):
    title: Title
    players: int | None = None
    rules: str | None = None
    options: tuple[str, ...] = ()
    settings: Mapping[str, Any] = {}
    name: str | None = None


def read_variant(document: Document, title: Title | None, players: int) -> Variant:
    """`title` is the one that the command names. Values are checked for `players` by default."""
    faults = Faults(document)
    if title is None or document.get("game") is not None:
        if (own := title_of(document)) is not title and title is not None:
            raise InputError(document.fault("game", f"is {own.name}, not {title.name}"))
        title = own
    variant = Variant(title, settings=dict(_settings(document.content)))
    with faults.at("players"):
        if isinstance(count := document.get("players"), list | dict):
            raise InputError("expected a number; this should be a variant file, not a game")
        variant = variant._replace(players=None if count is None else whole_number(count, 1, 99))
    with faults.at("rules"):
        variant = variant._replace(rules=text(document.get("rules") or "") or None)
    with faults.at("options"):
        variant = variant._replace(options=tuple(map(text, listed(document.get("options") or []))))
    variant = variant._replace(name=variant_name(document))
    faults.check()
    with faults.at(""):
        make_setup(title, variant.players or players, *variant[2:5], on_idle=_ignore)
    faults.refuse()
    return variant


def variant_name(document: Document) -> str | None:
    name = document.get("name")
    return " ".join(text(name).split())[:80] or None if isinstance(name, str) else None


def _ignore(key: str, sentence: str) -> None:
    """The command's flags may yet give a setting its effect, so `Study` is the one to warn."""


def _settings(content: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in content.items():
        word = key.strip().casefold()
        if word in _WRAPPERS and isinstance(value, dict):
            yield from dotted_settings(value)
        elif word not in _HEADING:
            yield from dotted_settings({key: value})
