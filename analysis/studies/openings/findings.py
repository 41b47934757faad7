"""What a race of openings found, in words, tables and figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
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
from analysis.studies.openings.book import NO_LINE
from analysis.studies.openings.book_findings import add_book
from analysis.studies.openings.edges import scores, seat_rows
from analysis.studies.openings.lines import BASELINE, FEWEST_TO_NAME, OFTEN, SELDOM, Final, Line
from analysis.studies.statistics import UNKNOWN
from sim.experiments.result_folder import ResultFolder

FINALISTS = 4

_METHOD = [
    "One seat follows the line as far as it goes, and then its bot takes over. Games in which the "
    "line could not be carried out count all the same. All lines play on the same random numbers.",
    "Each heat keeps the better half of the lines, judged by the seat's worth against its best "
    f"rival's. Of lines that always play alike, it keeps one. At most {FINALISTS} finalists then "
    "play new games beside the baseline, and only those count for them. The best is the one that "
    "led the heats, unless the final clearly shows another to be better. So its figure is not "
    "flattered by luck, and need not be the highest.",
    "The other lines keep their figures from the heats. Those tend to be low, since bad luck "
    "helped to put them out, so a line that still shows a higher rate than every finalist is given "
    "more games.",
]


def seat_results(results: ResultFolder, last: int | None = None) -> pd.DataFrame:
    """One row for each game of the race, with the result of the seat that followed the plan."""
    games = results.read("games", ["game", "line", "final", "stream", "carried_out"], last)
    seats = seat_rows(results, last)
    return games[games["line"] != NO_LINE].merge(seats[seats["seat"] == results.manifest["seat"]])


def heat_scores(games: pd.DataFrame, lines: Sequence[int]) -> pd.DataFrame:
    """A column for each line, and a row for each stream that they all played in the heats."""
    heats = games[games["final"] == 0]
    scored = heats.assign(score=scores(heats)).pivot(index="stream", columns="line", values="score")
    return scored.reindex(columns=list(lines)).dropna()


def in_order(games: pd.DataFrame, lines: Sequence[int]) -> list[int]:
    """By the heats, the best first. A line that is seldom carried out only shows how its bot plays,
    so it comes after the others."""
    merit = heat_scores(games, lines).mean()
    if merit.isna().any():  # the first releases gave two lines no heat
        merit = games.groupby("line")["win"].mean()
    done = games[games["final"] == 0].groupby("line")["carried_out"].agg(["mean", "size"])
    seldom = set(done.index[(done["mean"] < SELDOM) & (done["size"] >= FEWEST_TO_NAME)])
    return sorted(lines, key=lambda line: (line in seldom, -merit[line]))


def _lines(results: ResultFolder, rows: pd.DataFrame) -> tuple[dict[int, Line], Line | None]:
    """The user's lines by their places in the list, and the baseline once it has games."""
    plans, notes = results.manifest["lines"], results.notes
    lines, baseline = {}, None
    for key, games in rows.set_index("stream").groupby("line"):
        heats, final = games[games["final"] == 0], games[games["final"] == 1]
        if (index := int(str(key))) == len(plans):
            baseline = Line(BASELINE, heats, final)
            continue
        name, cell = plans[index]["name"], plans[index]["cell"]
        does, obstacle = notes.get("does", {}).get(name, ()), notes.get("obstacles", {}).get(name)
        lines[index] = Line(name, heats, final, cell and (cell[0], cell[1]), does, obstacle)
    finalists = {line.name: line for line in lines.values() if line.is_finalist}
    for index, line in lines.items():
        if twin := line.twin(list(finalists.values())):
            lines[index] = replace(line, played_as=finalists[twin])
    return lines, baseline


def _final(lines: Mapping[int, Line], rows: pd.DataFrame, baseline: Line | None) -> Final | None:
    """Of the finalists that could be played."""
    places = [
        n for n, line in lines.items() if line.is_finalist and line.was_played and not line.obstacle
    ]
    return Final([lines[n] for n in in_order(rows, places)], baseline) if places else None


def openings_findings(results: ResultFolder) -> Findings:
    manifest, even = results.manifest, 1 / results.manifest["players"]
    causes = results.read("failures", ["game", "cause"]).astype({"game": int})
    rows = seat_results(results).merge(causes, "left", on="game")
    by_place, baseline = _lines(results, rows)
    lines, final = list(by_place.values()), _final(by_place, rows, baseline)
    ranked = sorted(
        lines,
        key=lambda line: (
            bool(line.obstacle) or not line.was_played,
            -line.counted["win"].mean(),
            -line.counted["worth"].mean(),
            not line.is_finalist,
        ),
    )
    finalists = [line for line in ranked if line.is_finalist]
    best = final.best if final else (finalists or ranked)[0]
    finalists.sort(key=lambda line: line is not best)
    described = [
        line.described(best, baseline) | {"same_as": line.twin([*finalists, *ranked])}
        for line in ranked
    ]
    who, start = results.notes.get("player", f"seat {manifest['seat']}"), manifest.get("start")
    whose = f"{who}, from {start['round']}" if start else f"{who} of {manifest['players']}"
    if has_book := "book" in results.notes:
        whose = f"{manifest['players']} players"
    if final:
        said = list(_headlines(final, ranked[0], who, even, has_book))
    elif finalists or baseline:
        said = ["No line could be played, so none is the best."]
    else:
        said = ["The race has not reached its final, so there is no best line yet."]
    findings = Findings(
        f"{manifest['game']}: openings for {whose}{variant_title(results)}",
        [*said, *_warnings(ranked, results)],
        basis(results.games, bots_in_words(manifest["bots"]), manifest["seed"]),
        [],
        {key: manifest[key] for key in ("game", "games", "seed", "seat", "players", "bots")},
        method=list(_METHOD),
    )
    usual = baseline.described(best, baseline) if baseline else None
    findings.data |= {
        "best": final and best.name,
        "as_good": [line.name for line in final.as_good] if final else [],
        "verdict": " ".join(said),
        "openings": described,
        "baseline": usual,
    }
    labels = {line.name: line.label for line in lines} | {BASELINE: f"Baseline: {BASELINE}"}
    described = sorted(described, key=lambda line: line["name"] != findings.data["best"])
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
    if has_book:
        add_book(findings, results, causes)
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
        "All of these played the same new seeds. The figures cover every game, carried out or not. "
        "The best was named before these games, so another may show a higher rate by luck."
    )
    yield Sheet("finalists", "Finalists", columns, rows, note)
    note = "A first look only, from fewer games. A line that played as a finalist has its figures."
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


def _headlines(final: Final, top: Line, who: str, even: float, has_book: bool) -> Iterator[str]:
    best, others = final.best, list(final.comparisons())
    rate = f"wins {Shown(best.rate(), percent)} of games, where {percent(even)} is an even share"
    if len(best.final) < FEWEST_TO_NAME:
        games = counted(len(best.final), "game")
        yield f"“{best.label}” leads for {who}, but its {games} in the final show next to nothing."
        return
    others += final.against_baseline()
    if ((done := best.rate("carried_out")).value or 0) < OFTEN:
        others.append(f"The line could be carried out in only {Shown(done, percent)} of its games.")
    if not (top.is_finalist or top.played_as) and (top.rate().low or 0) > (best.rate().high or 0):
        games = counted(len(top.heats), "game")
        others.append(f"“{top.name}” missed the final, but shows a higher rate in its {games}.")
    first = f"best line for {who} is “{best.label}”. It {rate}."
    if final.against_bot < 0:
        first = f"bot's own play beats these lines for {who}. The best, “{best.label}”, {rate}."
    if has_book:
        yield " ".join([f"Before the auction, the {first}", *others])
    else:
        yield from (f"The {first}", *others)


def _warnings(lines: Sequence[Line], results: ResultFolder) -> Iterator[str]:
    for line in lines:
        if line.obstacle:
            yield f"“{line.name}” can never be played: {line.obstacle}."
    for seat, parts in results.notes.get("rivals", {}).items():
        yield f"In every game, seat {seat} follows its own line: {'; '.join(parts) or 'none'}."
