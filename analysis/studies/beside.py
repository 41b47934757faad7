"""Two result folders side by side, such as recorded games and simulated ones."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from analysis.output import charts
from analysis.studies.findings import (
    Chart,
    Findings,
    Sheet,
    Shown,
    percent,
    variant_in_words,
)
from analysis.studies.statistics import share
from analysis.studies.stats import by_player_count, group_findings
from sim.errors import InputError
from sim.experiments.result_folder import ResultFolder
from sim.wording import series

_ORDINARY = {"stats": "Recorded", "simulate": "Simulated"}  # these two give the same tables
_FEWEST = 30  # games on each side; in fewer, equal values make an interval far too narrow
_NAMED = 3  # of the differences, in a headline
# Shares of games, which have no row for what never happened.
_SHARES = (("How games ended", "Games"), ("Started in the first stock round", "Started first"))
_PRICES = ("Items", "Price")  # these come first, as what players know best

Figures = dict[tuple[str, str], dict[str, Shown]]  # by a table's title and column, then by row


class _Side(NamedTuple):
    games: int  # that are finished
    figures: Figures

    def figure(self, key: tuple[str, str], row: str) -> Shown | None:
        never = Shown(share(0, self.games), percent) if key in _SHARES else None
        return self.figures[key].get(row, never)


def add_beside(
    findings: Findings, results: ResultFolder, other: ResultFolder, other_findings: Findings
) -> None:
    """Put the comparison in front of a folder's own findings."""
    commands = [folder.manifest["command"] for folder in (results, other)]
    if results.manifest["game"] != other.manifest["game"]:
        raise _refusal(results, other, "holds {}", "game")
    is_mixed = commands[0] != commands[1]
    if is_mixed and not set(commands) <= set(_ORDINARY):
        raise _refusal(results, other, "comes from `{}`", "command")
    ours, theirs = _groups(results, findings), _groups(other, other_findings)
    if not (counts := sorted(ours.keys() & theirs.keys())):
        held, wanted = (series(map(str, groups)) for groups in (theirs, ours))
        raise InputError(
            f"{other.path}: has games of {held} players, but {results.path} of {wanted}"
        )
    names = [results.path.resolve().name, other.path.resolve().name]
    if names[0] == names[1]:
        names = ["This", "The other"]
    if is_mixed:
        names = [_ORDINARY[command] for command in commands]
    both = Findings("", [], "", [], {})
    for players in counts:
        _compare(both, players, names, ours[players], theirs[players])
    both.headlines += _unlike(results, other, names)
    findings.title += f", beside {names[1].lower()} ones" if is_mixed else f", beside {names[1]}"
    findings.basis = f"{names[0]}: {findings.basis} {names[1]}: {other_findings.basis}"
    findings.headlines[:0], findings.charts[:0] = both.headlines, both.charts
    findings.sheets[:0] = both.sheets
    findings.method.append(
        f"Side by side, two figures differ where their intervals do not overlap and each side has "
        f"at least {_FEWEST} games. Among a hundred figures, one may do so by chance. A dash "
        f"stands for what never happened. The tables after those are of {results.path} alone."
    )


def _refusal(results: ResultFolder, other: ResultFolder, words: str, key: str) -> InputError:
    ours, theirs = (words.format(folder.manifest[key]) for folder in (results, other))
    return InputError(f"{other.path}: {theirs}, but {results.path} {ours}; they share no table")


def _groups(results: ResultFolder, findings: Findings) -> dict[int, _Side]:
    """By player count."""
    if results.manifest["command"] != "stats":
        return {results.manifest["players"]: _Side(results.games, _figures(findings))}
    found = {players: group_findings(group) for players, group in by_player_count(results).items()}
    return {players: _Side(own.data["finished"], _figures(own)) for players, own in found.items()}


def _figures(findings: Findings) -> Figures:
    figures: Figures = {}
    for sheet in findings.sheets:
        title = sheet.title.removesuffix(", continued")
        for first, *rest in sheet.rows:
            label = f"{sheet.columns[0]} {first}" if isinstance(first, int) else str(first)
            label = " ".join([label, *map(str, takewhile(lambda c: isinstance(c, str), rest))])
            for column, cell in zip(sheet.columns[1:], rest, strict=True):
                if isinstance(cell, Shown):
                    figures.setdefault((title, column), {})[label] = cell
    return figures


def _compare(both: Findings, players: int, names: list[str], ours: _Side, theirs: _Side) -> None:
    """A table for each column, which is narrow enough for a phone."""
    is_enough, compared, differences = min(ours.games, theirs.games) >= _FEWEST, 0, []
    shared = [key for key in ours.figures if key in theirs.figures]
    for title, column in sorted(shared, key=lambda key: key != _PRICES):
        sides = ours.figures[title, column], theirs.figures[title, column]
        rows: list[list[object]] = []
        for row in sides[0] | sides[1]:
            own, other = (side.figure((title, column), row) for side in (ours, theirs))
            differ = bool(is_enough and own and other and _are_apart(own, other))
            compared += bool(own and other)
            differences += [f"{row}, {column.lower()}: {own} against {other}."] * differ
            rows.append([row, own, other, *["yes" * differ] * is_enough])
        name = re.sub(r"\W+", "-", f"beside {title} {column} {players} players".lower())
        heading = f"{players} players, side by side: {title}, {column.lower()}"
        both.sheets.append(Sheet(name, heading, ["", *names, *["Differ"] * is_enough], rows))
        if (title, column) == _PRICES:
            estimates = ({row: cell.estimate for row, cell in side.items()} for side in sides)
            drawn = dict(zip(names, estimates, strict=True))
            draw = partial(charts.intervals, drawn, "Price, $", 1, None)
            both.charts.append(Chart(f"{players} players: What the auction's buyers paid.", draw))
    one, two = (name.lower() if name in _ORDINARY.values() else f"“{name}”" for name in names)
    games = f"{ours.games:,} {one} and {theirs.games:,} {two} games with {players} players"
    if not is_enough:
        both.headlines.append(f"The {games} are too few to tell whether they differ.")
    elif differences:
        both.headlines.append(f"The {games} differ in {len(differences)} of {compared} figures.")
        both.headlines.append(" ".join(differences[:_NAMED]))
    else:
        both.headlines.append(f"The {games} agree on all {compared} figures, to within luck.")


def _are_apart(one: Shown, other: Shown) -> bool:
    (_, low, high), (_, other_low, other_high) = one.estimate, other.estimate
    if low is None or high is None or other_low is None or other_high is None:
        return False
    return low > other_high or other_low > high


def _unlike(results: ResultFolder, other: ResultFolder, names: list[str]) -> Iterator[str]:
    """What else may explain a difference."""

    def facts(folder: ResultFolder) -> dict[str, str]:
        manifest = folder.manifest
        return {
            "rules": manifest["rules"],
            "options": ", ".join(manifest["options"]) or "none",
            "variants": variant_in_words(manifest["variant"]) or "none",
            "starting points": (manifest.get("start") or {}).get("round", "a new game"),
        }

    for (what, ours), theirs in zip(facts(results).items(), facts(other).values(), strict=True):
        if ours != theirs:
            yield f"The {what} are not the same. {names[0]}: {ours}. {names[1]}: {theirs}."
