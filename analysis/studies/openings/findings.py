"""What a race of openings found, in words, tables and figures."""

import math
from collections.abc import Iterator, Mapping, Sequence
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
    money,
    percent,
    points,
    variant_title,
)
from analysis.studies.statistics import UNKNOWN, Estimate, amount, mean, paired_share, share
from sim.experiments.playouts import leads
from sim.experiments.result_folder import ResultFolder
from sim.wording import series

FINALISTS = 4
FEWEST_FOR_TWINS = 50  # equal results in this many games make two lines the same line
BASELINE = "the bot left to itself"

_METHOD = [
    "One seat follows the line as far as it goes, and then its bot takes over. Games in which the "
    "line could not be carried out count all the same. All lines play on the same random numbers.",
    "Each heat keeps the better half of the lines, judged by the seat's worth against its best "
    f"rival's. Of lines that always play alike, it keeps one. At most {FINALISTS} finalists then "
    "play new games beside the baseline, and only those count for them. The other lines keep their "
    "figures from the heats. Those tend to be low, since bad luck helped to put them out, so a "
    "line that still shows a higher rate than the best finalist is given more games.",
]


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
    does: Sequence[str] = ()
    obstacle: str | None = None

    @property
    def label(self) -> str:
        """Its name, and whatever it does that the name leaves out."""
        rest = [part for part in self.does if part.casefold() != self.name.casefold()]
        return f"{self.name} [{'; '.join(rest)}]" if rest else self.name

    @property
    def is_finalist(self) -> bool:
        return len(self.final) > 0

    @property
    def was_played(self) -> bool:
        return bool(self.heats["carried_out"].any() or self.final["carried_out"].any())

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

    def behind(self, other: "_Line", comparisons: int = 1) -> tuple[Estimate, Estimate]:
        """Wins and worth less those of the other line, on the streams that both played."""
        if self is other:
            return Estimate(0.0, 0.0, 0.0), Estimate(0.0, 0.0, 0.0)
        theirs = other.final if self.is_finalist else other.heats
        gaps = (self.counted[["win", "worth"]] - theirs[["win", "worth"]]).dropna()
        return paired_share(gaps["win"], comparisons), mean(gaps["worth"])

    def described(self, best: "_Line", baseline: "_Line | None") -> dict[str, Any]:
        done = self.counted[self.counted["carried_out"] == 1]
        causes = self.counted["cause"].dropna()
        return {
            "name": self.name,
            "does": self.does,
            "win_rate": self.rate(),
            "worth": amount(self.counted["worth"]),
            "carried_out": self.rate("carried_out"),
            "win_rate_carried_out": share(done["win"].sum(), len(done)),
            "usual_failure": causes.mode().iloc[0] if len(causes) else None,
            "obstacle": self.obstacle,
            "win_difference": self.behind(best)[0],
            "worth_difference": self.behind(best)[1],
            "win_over_baseline": self.behind(baseline)[0] if baseline else UNKNOWN,
            "games": len(self.counted),
            "games_played": len(self.heats) + len(self.final),
            "finalist": self.is_finalist,
        }


def _lines(results: ResultFolder) -> tuple[list[_Line], _Line | None]:
    """The user's lines, and the baseline once it has games."""
    plans, notes = results.manifest["lines"], results.notes
    rows = seat_results(results).merge(
        results.read("failures", ["game", "cause"]).astype({"game": int}), "left", on="game"
    )
    lines, baseline = [], None
    for index, games in rows.set_index("stream").groupby("line"):
        heats, final = games[games["final"] == 0], games[games["final"] == 1]
        if index == len(plans):
            baseline = _Line(BASELINE, None, heats, final)
            continue
        name, cell = plans[index]["name"], plans[index]["cell"]
        does, obstacle = notes.get("does", {}).get(name, ()), notes.get("obstacles", {}).get(name)
        lines.append(
            _Line(name, (cell[0], cell[1]) if cell else None, heats, final, does, obstacle)
        )
    return lines, baseline


def openings_findings(results: ResultFolder) -> Findings:
    manifest, (lines, baseline) = results.manifest, _lines(results)
    ranked = sorted(
        lines,
        key=lambda line: (
            bool(line.obstacle) or not line.was_played,
            -line.counted["win"].mean(),
            -line.counted["worth"].mean(),
        ),
    )
    finalists = [line for line in ranked if line.is_finalist]
    contenders = [line for line in finalists if line.was_played and not line.obstacle]
    best, even = (contenders or finalists or ranked)[0], 1 / manifest["players"]
    described = [
        line.described(best, baseline) | {"same_as": line.twin([*finalists, *ranked])}
        for line in ranked
    ]
    is_over = bool(finalists or baseline)
    findings = Findings(
        f"{manifest['game']}: openings for seat {manifest['seat']} of {manifest['players']}"
        + variant_title(results),
        [*_headlines(contenders, ranked[0], baseline, even, is_over), *_warnings(ranked, results)],
        basis(results.games, bots_in_words(manifest["bots"]), manifest["seed"]),
        [],
        {key: manifest[key] for key in ("game", "games", "seed", "seat", "players", "bots")},
        method=list(_METHOD),
    )
    usual = baseline.described(best, baseline) if baseline else None
    findings.data |= {"best": best.name if contenders else None, "openings": described}
    findings.data["baseline"] = usual
    labels = {line.name: line.label for line in lines} | {BASELINE: f"Baseline: {BASELINE}"}
    findings.sheets += _sheets(described, usual, labels, findings.data["best"])
    if finalists:
        rates = {"": {line.name: line.rate() for line in [*finalists, *filter(None, [baseline])]}}
        draw = partial(charts.intervals, rates, "Win rate, %", 100, even)
        findings.charts.append(Chart("The finalists' win rates; the line is an even share.", draw))
    if cells := {
        each.cell: each.rate() if each.was_played else UNKNOWN for each in lines if each.cell
    }:
        framed = {line.cell for line in finalists if line.cell}
        caption = (
            "Win rate in %, over its 95% interval; blue is above an even share. Finalists "
            "are framed, and the rest come from fewer games."
        )
        findings.charts.append(Chart(caption, partial(charts.heat_map, cells, framed, even)))
    return findings


def _sheets(
    lines: Sequence[dict[str, Any]],
    baseline: dict[str, Any] | None,
    labels: Mapping[str, str],
    best: str | None,
) -> Iterator[Sheet]:
    def whole(rate: float) -> str:
        return f"{rate:.0%}"

    def row(line: dict[str, Any], *gaps: Shown | None) -> list[object]:
        label = labels[line["name"]] + f" (played as {line.get('same_as')})" * bool(
            line.get("same_as")
        )
        done = None if line is baseline else Shown(line["carried_out"], whole)
        figures = Shown(line["win_rate"], percent), Shown(line["worth"], money)
        return [label, *figures, *gaps, done, line["games"]]

    rows = [
        row(
            line,
            None if line is baseline else Shown(line["win_over_baseline"], points),
            Shown(line["win_difference"], points, "best" * (line["name"] == best))
            if best
            else None,
        )
        for line in [*(line for line in lines if line["finalist"]), *filter(None, [baseline])]
    ]
    first, last = ["Line", "Win rate", "Final worth"], ["Carried out", "Games"]
    columns = [*first, "Against the baseline, points", "Wins against best, points", *last]
    note = (
        "All of these played the same new seeds. The figures cover every game, carried out or not."
    )
    yield Sheet("finalists", "Finalists", columns, rows, note)
    note = "A first look only, from fewer games and on other seeds than the finalists'."
    rows = [row(line) for line in lines if not line["finalist"]]
    yield Sheet("others", "Dropped in the heats", [*first, *last], rows, note)
    rows = [
        [
            line["name"],
            Shown(line["carried_out"], whole),
            Shown(line["win_rate_carried_out"], percent),
            line["obstacle"] or line["usual_failure"],
        ]
        for line in lines
        if line["carried_out"].value < 1
    ]
    note = (
        "This win rate is from only those of a line's games in which it was carried out. They are "
        "the games in which the rivals allowed it, so it is no fair measure of the line."
    )
    columns = ["Line", "Carried out", "Win rate when it was", "Usual cause when not"]
    yield Sheet("failures", "Lines that were not always carried out", columns, rows, note)


def _headlines(
    finalists: Sequence[_Line], top: _Line, baseline: _Line | None, even: float, is_over: bool
) -> list[str]:
    if not is_over:
        return ["The race has not reached its final, so there is no best line yet."]
    if not finalists:
        return ["No line could be played, so none is the best."]
    best, *others = finalists
    pairs = max(1, math.comb(len(finalists), 2))  # any of them might have come out best
    level = [line.name for line in others if line.behind(best, pairs)[0].sign >= 0]
    rate = f"it wins {Shown(best.rate(), percent)} of games, where {percent(even)} is even"
    if level:
        said = [f"“{best.label}” leads: {rate}."]
        rivals = series(f"“{name}”" for name in level)
        said.append(f"Allowing for the luck of leading, these games cannot tell it from {rivals}.")
    else:
        said = [f"“{best.label}”{' beats the other finalists' * bool(others)}: {rate}."]
    if baseline:
        sign = best.behind(baseline, len(finalists))[0].sign
        verdict = {1: "does better", -1: "does worse", 0: "is not shown to do better"}[sign]
        usual = Shown(baseline.rate(), percent)
        said.append(f"Left to itself, the bot wins {usual} in this seat, so the line {verdict}.")
    if (best.rate("carried_out").value or 0) < 0.8:
        done = Shown(best.rate("carried_out"), percent)
        said.append(f"It could be carried out in only {done} of its games.")
    if top is not best:
        games = counted(len(top.heats), "game")
        said.append(f"“{top.name}” missed the final, but shows a higher rate in its {games}.")
    return said


def _warnings(lines: Sequence[_Line], results: ResultFolder) -> Iterator[str]:
    for line in lines:
        if line.obstacle:
            yield f"“{line.name}” can never be played: {line.obstacle}."
    for seat, parts in results.notes.get("rivals", {}).items():
        yield f"In every game, seat {seat} follows its own line: {'; '.join(parts) or 'none'}."
