"""Summing up ordinary games, a piece of the result folder at a time, so that memory stays flat."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analysis.output import charts
from analysis.studies.findings import (
    Chart,
    Findings,
    Sheet,
    Shown,
    basis,
    bots_in_words,
    counted,
    money,
    number,
    percent,
    variant_title,
)
from analysis.studies.statistics import Estimate, amount_of_sums, exactly, share
from sim.experiments.result_folder import ResultFolder
from sim.trials import UNFINISHED
from sim.wording import series, who_wins

_COMMON_TABLES = ("games", "players", "items", "progress", "failures", "starts")
# Columns of the games table that say which game it was, or what it cost, not how it went.
_NOT_RESULTS = {"game", "seed", "searches", "cut_short"}
_NOT_RESULTS |= {"arm", "block", "dealt", "line", "stage", "final", "stream", "state"}
_NOT_RESULTS |= {"players", "rules", "options", "file"}
_ROUGH = 0.1  # a win rate that is known no better than this shows little
_SETTLED_EARLY = ("items", "trains")  # an unfinished game's rows in these will not change


class _Tally:
    """Running sums of each column by group, from one value a game."""

    def __init__(self) -> None:
        self.sums: pd.DataFrame | None = None

    def add(self, values: pd.DataFrame, groups: Any) -> None:
        values = values.astype(float)
        parts = {"n": values.notna(), "sum": values, "squares": values**2}
        parts["other"] = values.notna() & ~values.isin((0, 1))
        sums = pd.concat(parts, axis=1).groupby(np.asarray(groups), sort=False).sum()
        self.sums = pd.concat([self.sums, sums]).groupby(level=0, sort=False).sum()

    @property
    def groups(self) -> list[Any]:
        return [] if self.sums is None else self.sums.index.tolist()

    def _get(self, part: str, group: Any, column: str) -> float:
        assert self.sums is not None
        return float(self.sums[part, column][group])

    def count(self, group: Any, column: str) -> int:
        return int(self._get("n", group, column))

    def share(self, group: Any, column: str, comparisons: int = 1) -> Estimate:
        return share(self._get("sum", group, column), self.count(group, column), comparisons)

    def mean(self, group: Any, column: str) -> Estimate:
        total, squares = (self._get(part, group, column) for part in ("sum", "squares"))
        return amount_of_sums(self.count(group, column), total, squares)

    def is_yes_or_no(self, column: str) -> bool:
        assert self.sums is not None
        return bool(self.sums["sum", column].any() and not self.sums["other", column].any())


def summarise(results: ResultFolder) -> Findings:
    manifest = results.manifest
    name, start = manifest["game"], manifest.get("start")
    what = f"game {manifest['only']}" if manifest["only"] else counted(results.games, "game")
    named = variant_title(results) if "variant_name" in results.notes else ""
    findings = Findings(
        f"{name}: {what}" + (f", played on from {start['round']}" if start else "") + named,
        [],
        basis(results.games, bots_in_words(manifest["bots"]), manifest["seed"]),
        [],
        {"game": name, "games": results.games, "seed": manifest["seed"]},
        method=[
            "The bots move one seat on from each game to the next. A tie splits the win. "
            "Chances have Wilson intervals and averages have t intervals, with a game as the unit."
        ],
    )
    add_summary(findings, results)
    if results.games == 1:
        findings.basis = findings.basis.replace(" Brackets hold 95% intervals.", "")
    return findings


def add_summary(findings: Findings, results: ResultFolder, groups: int = 1) -> None:
    """`groups` is the number of such summaries that are read together."""
    unfinished = {
        game
        for chunk in results.chunks("games", ["game", "end"])
        for game in chunk["game"][chunk["end"] == UNFINISHED]
    }

    def chunks(table: str, columns: list[str] | None = None) -> Iterator[pd.DataFrame]:
        for chunk in results.chunks(table, columns):
            counts = ~chunk["game"].isin(unfinished) | (table in _SETTLED_EARLY)
            if counts.any():
                yield chunk[counts]

    if finished := results.games - len(unfinished):
        players = chunks("players", ["game", "seat", "bot", "worth", "win"])
        _add_players(findings, players, results.manifest["bots"], finished, groups)
        _add_games(findings, chunks("games"), results.tables["games"]["text"], finished)
    sold = (chunk[chunk["seat"] > 0].drop(columns="seat") for chunk in chunks("items"))
    _add_table(findings, "items", "item", sold, finished, unfinished)
    if "corporations" in results.tables and not results.manifest.get("start"):
        _add_first_corporations(findings, results)
    for table, facts in results.tables.items():
        if table not in _COMMON_TABLES and facts["text"]:
            _add_table(findings, table, facts["text"][0], chunks(table), finished, unfinished)
    if results.games == 1:
        findings.sheets = [_without_intervals(sheet) for sheet in findings.sheets]


def _without_intervals(sheet: Sheet) -> Sheet:
    """One game is a result, and no estimate of anything."""

    def bare(cell: object) -> object:
        if isinstance(cell, Shown) and cell.estimate.value is not None:
            return Shown(exactly(cell.estimate.value), cell.unit)
        return cell

    return sheet._replace(rows=[[bare(cell) for cell in row] for row in sheet.rows])


def _add_players(
    findings: Findings,
    chunks: Iterable[pd.DataFrame],
    lineup: Sequence[str],
    games: int,
    groups: int,
) -> None:
    seats, bots, winners = _Tally(), _Tally(), _Tally()
    for chunk in chunks:
        seats.add(chunk[["win", "worth"]], chunk["seat"])
        # A bot's seats in one game are not independent, so they make one value.
        teams = chunk.groupby(["game", "bot"], sort=False).agg({"win": "sum", "worth": "mean"})
        bots.add(teams, teams.index.get_level_values("bot"))
        best = chunk.groupby("game")[["worth"]].max()
        winners.add(best, np.zeros(len(best)))
    held, even = Counter(lineup), 1 / len(seats.groups)

    def per_seat(bot: str, comparisons: int = 1) -> Estimate:
        if len(held) == 1:
            return exactly(even)
        return bots.share(bot, "win", comparisons).scaled(1 / held[bot])

    by_seat = {seat: (seats.share(seat, "win"), seats.mean(seat, "worth")) for seat in seats.groups}
    by_bot = {bot: (per_seat(bot), bots.mean(bot, "worth")) for bot in held}
    findings.data |= {
        "seats": [{"seat": s, "win_rate": win, "worth": w} for s, (win, w) in by_seat.items()],
        "bots": [
            {"bot": bot, "seats": held[bot], "win_rate": win, "worth": worth}
            for bot, (win, worth) in by_bot.items()
        ],
        "winner_worth": winners.mean(0, "worth"),
    }
    for kind, table, rate in (
        ("bot", by_bot, per_seat),
        ("seat", by_seat, lambda seat, comparisons: seats.share(seat, "win", comparisons)),
    ):
        if not table:  # recorded games have no bots
            continue
        rows = [[key, Shown(win, percent), Shown(w, money)] for key, (win, w) in table.items()]
        columns = [kind.title(), "Win rate" + " per seat" * (kind == "bot"), "Final worth"]
        # One bot's own table says little, so the seats' then comes first.
        place = 0 if len(by_bot) == 1 else len(findings.sheets)
        findings.sheets.insert(place, Sheet(f"{kind}s", f"By {kind}", columns, rows))
        if games == 1 and kind == "seat":
            findings.headlines.append(_result(by_seat))
        if len(table) == 1 or games == 1:
            continue
        names = {key: f"Seat {key}" if kind == "seat" else key for key in table}
        rates = {names[key]: rate(key, 1) for key in table}
        signs = {names[key]: rate(key, groups * len(table)).scaled(1, -even).sign for key in table}
        findings.headlines.append(_standing(kind, rates, signs, even))
        wins = {"": {names[key]: table[key][0] for key in table}}
        draw = partial(charts.intervals, wins, "Win rate, %", 100, even)
        findings.charts.append(Chart(f"Win rate by {kind}; the line is an even share.", draw))


def _result(seats: dict[int, tuple[Estimate, Estimate]]) -> str:
    worths = [round(worth.value or 0) for _, worth in seats.values()]
    return who_wins([f"Seat {seat}" for seat in seats], worths)


def _standing(kind: str, rates: dict[str, Estimate], signs: dict[str, int], even: float) -> str:
    """`signs` tell which are clearly above or below an even share."""
    ranked = sorted(rates, key=lambda name: rates[name].value or 0)
    for name, sign, how in ((ranked[-1], 1, "most"), (ranked[0], -1, "least")):
        if signs[name] == sign:
            rate = Shown(rates[name], percent)
            return (
                f"{name} wins {how}: {rate} of its games, where {percent(even)} is an even share."
            )
    if (reach := max(rate.reach for rate in rates.values())) > _ROUGH:
        known = f"only to within {math.ceil(100 * reach)} points either way"
        return f"So few games show little: a {kind}'s chance to win is known {known}."
    least, most = (percent(rates[name].value or 0) for name in (ranked[0], ranked[-1]))
    return (
        f"The {kind}s are even, as far as these games can tell. They win {least} to {most} of "
        "their games, and luck alone could spread them so far."
    )


def _add_games(
    findings: Findings, chunks: Iterable[pd.DataFrame], text: Sequence[str], games: int
) -> None:
    counts: dict[str, Counter[Any]] = defaultdict(Counter)
    work = Counter[str]()
    for chunk in chunks:
        for column in chunk:
            if column in ("searches", "cut_short"):
                work[str(column)] += int(chunk[column].sum())
            elif column not in _NOT_RESULTS:
                counts[str(column)].update(chunk[column].value_counts().to_dict())
    kinds = [column for column in text if column in counts]
    shares = {
        column: {key: share(n, games) for key, n in counts.pop(column).most_common()}
        for column in kinds
    }
    averages = {column: _described(values) for column, values in counts.items() if values}
    endings = shares.pop("end")
    findings.data |= {"endings": endings, "length": averages["operating_rounds"]["mean"]}
    findings.data |= {"shares": shares, "averages": averages, **work}

    rows: list[list[object]] = [
        [_heading(column), key, Shown(rate, percent)]
        for column, rates in ({"end": endings} | shares).items()
        for key, rate in rates.items()
    ]
    findings.sheets.append(Sheet("endings", "How games ended", ["", "Kind", "Games"], rows))
    rows = [
        [_heading(column), Shown(facts["mean"], number), *(facts[k] for k in _RANKS)]
        for column, facts in averages.items()
    ]
    rows.append(["Winner's worth", Shown(findings.data["winner_worth"], money), None, None, None])
    columns = ["", "Average", *map(_heading, _RANKS)]
    findings.sheets.append(Sheet("course", "The course of a game", columns, rows))
    if games > 1:
        end, rate = next(iter(endings.items()))
        findings.headlines.append(
            f"A game lasts {Shown(findings.data['length'], number)} operating rounds on average. "
            f"The commonest ending is “{end}”: {Shown(rate, percent)} of games."
        )
        draw = partial(charts.histogram, counts["operating_rounds"], "Operating rounds")
        findings.charts.append(Chart("How long the games lasted.", draw))
    if "searches" in work:
        findings.basis += (
            f" {work['cut_short']:,} of {work['searches']:,} route searches were cut short."
        )


_RANKS = ("median", "least", "most")


def _described(counts: Counter[Any]) -> dict[str, Any]:
    values, weights = (np.array(side) for side in zip(*sorted(counts.items()), strict=True))
    total, exact = weights.sum(), values.astype(float)
    middle = values[np.searchsorted(weights.cumsum(), total / 2)]
    ranks = (value.item() for value in (middle, values[0], values[-1]))
    average = amount_of_sums(total, weights @ exact, weights @ exact**2)
    return {"mean": average, **dict(zip(_RANKS, ranks, strict=True))}


def _add_first_corporations(findings: Findings, results: ResultFolder) -> None:
    """In the games whose first stock round is over."""
    games, too_short = 0, set[int]()
    for chunk in results.chunks("games", ["game", "end", "operating_rounds"]):
        is_short = (chunk["end"] == UNFINISHED) & (chunk["operating_rounds"] == 0)
        games += int((~is_short).sum())
        too_short.update(chunk["game"][is_short])
    pars = _Tally()
    for chunk in results.chunks("corporations", ["game", "corporation", "stock_round", "par"]):
        first = chunk[(chunk["stock_round"] == 1) & ~chunk["game"].isin(too_short)]
        if len(first):
            pars.add(first[["par"]], first["corporation"])
    found = {
        name: (share(pars.count(name, "par"), games), pars.mean(name, "par"))
        for name in sorted(pars.groups, key=lambda name: (-pars.count(name, "par"), name))
    }
    findings.data["first_corporations"] = [
        {"corporation": name, "started": rate, "par": par} for name, (rate, par) in found.items()
    ]
    rows = [[name, Shown(rate, percent), Shown(par, money)] for name, (rate, par) in found.items()]
    if usual := [name for name, (rate, _) in found.items() if (rate.value or 0) > 0.5]:
        how = "usually starts" if games > 1 else "started"
        findings.headlines.append(f"The first stock round {how} the {series(usual)}.")
    title, columns = "Started in the first stock round", ["Corporation", "Started first", "Par"]
    findings.sheets.append(Sheet("first-corporations", title, columns, rows))


def _add_table(
    findings: Findings,
    name: str,
    key: str,
    chunks: Iterable[pd.DataFrame],
    finished: int,
    unfinished: set[int],
) -> None:
    """Average each numeric column by `key`, over the games in which that key has a row."""
    tally, games, finished_games = _Tally(), Counter[str](), Counter[str]()
    columns: Sequence[str] = ()
    for chunk in chunks:
        values = chunk.select_dtypes("number").drop(columns="game")
        by_game = values.groupby([chunk["game"], chunk[key]], sort=False).mean()
        tally.add(by_game, groups := by_game.index.get_level_values(key))
        games.update(groups.tolist())
        finished_games.update(groups[~by_game.index.isin(unfinished, level="game")].tolist())
        columns = list(values.columns)
    if not games or not columns:
        return

    def cell(group: str, column: str) -> Shown:
        if column == "appears":
            return Shown(share(finished_games[group], finished), percent)
        if name not in _SETTLED_EARLY and tally.is_yes_or_no(column):
            return Shown(tally.share(group, column), percent)
        return Shown(tally.mean(group, column), money if name == "items" else number)

    findings.data[name] = [
        {key: group, "games": games[group]}
        | {column: cell(group, column).estimate for column in ("appears", *columns)}
        for group in tally.groups
    ]
    note = ""
    if min(finished_games[group] for group in games) < finished:
        columns, note = ["appears", *columns], "Each is averaged over the games that it appears in."
    # A few columns at a time, so that each figure keeps its interval on one line.
    for part, first in enumerate(range(0, len(columns), 3), 1):
        some = columns[first : first + 3]
        rows = [[group, *(cell(group, column) for column in some)] for group in tally.groups]
        sheet = Sheet(name, _heading(name), [*map(_heading, (key, *some))], rows, note)
        more = sheet._replace(name=f"{name}-{part}", title=f"{sheet.title}, continued", note="")
        findings.sheets.append(more if first else sheet)


def _heading(column: str) -> str:
    return column.replace("_", " ").capitalize()
