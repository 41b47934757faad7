"""What a race of openings found, in words, tables and figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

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
    gain,
    listed,
    money,
    percent,
    points,
    variant_in_words,
)
from analysis.studies.statistics import Estimate, mean, paired_share, share
from sim.experiments.playouts import leads
from sim.experiments.result_folder import ResultFolder

FINALISTS = 4
FEWEST_FOR_TWINS = 50  # equal results in this many games make two lines the same line


def seat_results(results: ResultFolder, last: int | None = None) -> pd.DataFrame:
    """One row a game, with the result of the seat that followed the plan."""
    seat, seats = results.manifest["seat"] - 1, results.manifest["players"]
    games = results.read("games", ["game", "line", "final", "stream", "carried_out"], last)
    players = results.read("players", ["game", "worth", "win"], last)
    wins, worths = (players[c].to_numpy(dtype=float).reshape(-1, seats) for c in ("win", "worth"))
    return games.assign(win=wins[:, seat], worth=worths[:, seat], lead=leads(worths, seat))


@dataclass(frozen=True)
class _Line:
    name: str
    cell: tuple[str, str] | None
    heats: pd.DataFrame  # by stream
    final: pd.DataFrame

    @property
    def is_finalist(self) -> bool:
        return len(self.final) > 0

    @property
    def counted(self) -> pd.DataFrame:
        """The heats picked the finalists for their luck too, so for them only the final counts."""
        return self.final if self.is_finalist else self.heats

    def twin(self, others: Sequence["_Line"]) -> str | None:
        """A line that ran longer, and gave the same result in every heat game that both played."""
        for other in [] if self.is_finalist else others:
            if other.is_finalist or len(other.heats) > len(self.heats):
                gaps = (self.heats["lead"] - other.heats["lead"]).dropna()
                if len(gaps) >= FEWEST_FOR_TWINS and not gaps.any():
                    return other.name
        return None

    def rate(self, column: str = "win") -> Estimate:
        return share(self.counted[column].sum(), len(self.counted))

    def behind(self, best: "_Line", comparisons: int = 1) -> tuple[Estimate, Estimate]:
        """Wins and worth less those of the best line, on the streams that both played."""
        if self is best:
            return Estimate(0.0, 0.0, 0.0), Estimate(0.0, 0.0, 0.0)
        theirs = best.final if self.is_finalist else best.heats
        gaps = (self.counted[["win", "worth"]] - theirs[["win", "worth"]]).dropna()
        return paired_share(gaps["win"], comparisons), mean(gaps["worth"])


def openings_findings(results: ResultFolder) -> Findings:
    manifest, lines = results.manifest, []
    for index, games in seat_results(results).set_index("stream").groupby("line"):
        plan, final = manifest["lines"][index], games["final"] == 1
        cell = (plan["cell"][0], plan["cell"][1]) if plan["cell"] else None
        lines.append(_Line(plan["name"], cell, games[~final], games[final]))
    ranked = sorted(
        lines, key=lambda line: (-line.counted["win"].mean(), -line.counted["worth"].mean())
    )
    finalists = [line for line in ranked if line.is_finalist]
    best, even = (finalists or ranked)[0], 1 / manifest["players"]
    changes = variant_in_words(manifest["variant"])
    described: list[dict[str, Any]] = [
        {
            "name": line.name,
            "win_rate": line.rate(),
            "worth": mean(line.counted["worth"]),
            "carried_out": line.rate("carried_out"),
            "win_difference": line.behind(best)[0],
            "worth_difference": line.behind(best)[1],
            "games": len(line.counted),
            "games_played": len(line.heats) + len(line.final),
            "finalist": line.is_finalist,
            "same_as": line.twin([*finalists, *ranked]),
        }
        for line in ranked
    ]
    findings = Findings(
        f"{manifest['game']}: openings for seat {manifest['seat']} of {manifest['players']}"
        + f" with {changes}" * bool(changes),
        _headlines(finalists, ranked[0], even),
        basis(results.games, bots_in_words(manifest["bots"]), manifest["seed"]),
        [],
        {key: manifest[key] for key in ("game", "games", "seed", "seat", "players", "bots")},
        method=[
            "One seat follows the line as far as it goes, and then its bot takes over. Games in "
            "which the line could not be carried out count all the same. All lines play on the "
            "same random numbers, and differences are taken game by game.",
            "Each heat keeps the better half of the lines, judged by the seat's worth against its "
            f"best rival's, and one of any that always play alike. At most {FINALISTS} finalists "
            "then play new games, and only those count for them. The others keep their figures "
            "from the heats, which tend to be low, since bad luck helped to drop them. One that "
            "shows a higher rate than the best finalist plays on for as long as it does.",
        ],
    )
    findings.data |= {"best": best.name if finalists else None, "openings": described}
    for finalist, name, title, note in (
        (True, "finalists", "Finalists", "Measured again on fresh seeds."),
        (False, "others", "Dropped in the heats", "A first look only, from fewer games."),
    ):
        rows = [
            [
                line["name"] + f" (played as {line['same_as']})" * bool(line["same_as"]),
                Shown(line["win_rate"], percent),
                Shown(line["worth"], money),
                Shown(line["win_difference"], points, "best" * (line["name"] == best.name)),
                Shown(line["worth_difference"], gain, "best" * (line["name"] == best.name)),
                Shown(line["carried_out"], lambda rate: f"{rate:.0%}"),
                line["games"],
            ]
            for line in described
            if line["finalist"] == finalist
        ]
        columns = ["Line", "Win rate", "Final worth", "Wins against best, points"]
        columns += ["Worth against best", "Carried out", "Games"]
        findings.sheets.append(Sheet(name, title, columns, rows, note))
    if finalists:
        rates = {"": {line.name: line.rate() for line in finalists}}
        draw = partial(charts.intervals, rates, "Win rate, %", 100, even)
        findings.charts.append(Chart("The finalists' win rates; the line is an even share.", draw))
    if cells := {line.cell: line.rate() for line in lines if line.cell}:
        framed = {line.cell for line in finalists if line.cell}
        caption = (
            "Win rate in %, over its 95% interval; blue is above an even share. Finalists "
            "are framed, and the rest come from fewer games."
        )
        findings.charts.append(Chart(caption, partial(charts.heat_map, cells, framed, even)))
    return findings


def _headlines(finalists: Sequence[_Line], top: _Line, even: float) -> list[str]:
    if not finalists:
        return ["The race has not reached its final, so there is no best line yet."]
    best, *others = finalists
    pairs = max(1, math.comb(len(finalists), 2))  # any of them might have come out best
    level = [line.name for line in others if line.behind(best, pairs)[0].sign >= 0]
    rate = f"it wins {Shown(best.rate(), percent)} of games, where {percent(even)} is even"
    if level:
        said = [f"“{best.name}” leads: {rate}."]
        rivals = listed(f"“{name}”" for name in level)
        said.append(f"Allowing for the luck of leading, these games cannot tell it from {rivals}.")
    else:
        said = [f"“{best.name}”{' beats the other finalists' * bool(others)}: {rate}."]
    if (best.rate("carried_out").value or 0) < 0.8:
        done = Shown(best.rate("carried_out"), percent)
        said.append(f"It could be carried out in only {done} of its games.")
    if top is not best:
        games = counted(len(top.heats), "game")
        said.append(f"“{top.name}” missed the final, but shows a higher rate in its {games}.")
    return said
