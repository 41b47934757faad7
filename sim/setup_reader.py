"""The `rules`, `options` and `settings` with which any game's file may start."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sim.errors import InputError, quoted
from sim.files.fields import Faults, listed
from sim.game import Setup
from sim.title import find_title, make_setup


@dataclass(frozen=True)
class SetupReader:
    """`rule_set` and `option` give a word's plain spelling, or raise InputError."""

    title: str
    usual_rules: str
    rule_set: Callable[[object], str]
    option: Callable[[object], str]

    def read(
        self,
        value_of: Callable[[str], Any],
        players: int,
        faults: Faults,
        implied_options: Sequence[str] = (),
    ) -> Setup:
        """A part with a fault stays standard, so that the rest of the file is still checked."""
        rules, options = self.usual_rules, set(implied_options)
        with faults.at("rules"):
            rules = self.rule_set(value_of("rules") or rules)
        with faults.at("options"):
            for word in listed(value_of("options") or []):
                with faults.at("options"):
                    options.add(self.option(word))
        chosen = tuple(sorted(options))
        with faults.at("settings"):
            # Only settings need the title, which would slow the start of a plain `run`.
            if settings := dict(dotted_settings(value_of("settings") or {})):
                title = find_title(self.title)
                return make_setup(title, players, rules, chosen, settings, faults.warn_of_setting)
        return Setup(self.title, players, rules, chosen)


def dotted_settings(settings: object) -> Iterator[tuple[str, Any]]:
    """TOML reads `privates.SCC.price = 60` as tables within tables."""
    if not isinstance(settings, dict):
        raise InputError(f"expected a table of keys and values, not {quoted(settings)}")
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from ((f"{key.strip()}.{inner}", item) for inner, item in dotted_settings(value))
        else:
            yield key.strip(), value
