"""`report`: one self-contained page, and its tables as CSV, from a result folder."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from analysis.output import charts
from analysis.output.pages import render_page
from analysis.output.pictures import figure_svg
from analysis.output.spreadsheets import write_csv
from analysis.studies.balance.findings import balance_findings
from analysis.studies.findings import Chart, Findings, bots_in_words, counted, variant_in_words
from analysis.studies.odds import odds_findings
from analysis.studies.openings.findings import openings_findings
from analysis.studies.summary import summarise
from sim.errors import Fault, InputError, warn
from sim.experiments.result_folder import ResultFolder
from sim.files.writing import expanded, write_file
from sim.title import TITLES, find_title, make_setup

_READERS: dict[str, Callable[[ResultFolder], Findings]] = {
    "simulate": summarise,
    "balance": balance_findings,
    "openings": openings_findings,
    "odds": odds_findings,
}
_GAMES_FOR_WORTH = 2_000


@dataclass(frozen=True)
class Report:
    page: Path
    tables: list[Path]

    def to_json(self) -> dict[str, Any]:
        return {"page": str(self.page), "tables": [str(table) for table in self.tables]}

    def render(self) -> Iterator[str]:
        yield f"Wrote {self.page}, and {counted(len(self.tables), 'table')} as CSV beside it."


def write_report(folder: str | Path) -> Report:
    """Nothing is simulated, and the title's own code is loaded only to check a variant."""
    results = ResultFolder(expanded(folder))
    asked = results.manifest["games_asked"]
    if asked and not results.games:
        raise InputError(f"{folder}: holds no games yet; run its command again to play them")
    _warn_of_idle_settings(results)
    findings = _READERS[results.manifest["command"]](results)
    if results.games < asked:
        unfinished = f"This run is unfinished: it holds {results.games:,} of {asked:,} games."
        findings.headlines.insert(0, unfinished)
    findings.charts += _worth_chart(results)
    findings.sheets = [sheet for sheet in findings.sheets if sheet.rows]
    report = Report(
        results.path / "report.html",
        [results.path / f"report-{sheet.name}.csv" for sheet in findings.sheets],
    )
    write_file(report.page, _page(findings, _facts(results)))
    for sheet, path in zip(findings.sheets, report.tables, strict=True):
        write_csv(path, sheet.numbers())
    return report


def _warn_of_idle_settings(results: ResultFolder) -> None:
    def on_idle(key: str, sentence: str) -> None:
        warn(Fault(sentence, key, str(results.path)))

    manifest = results.manifest
    if manifest["variant"] and manifest["game"] in TITLES:
        title, players = find_title(manifest["game"]), manifest["players"]
        make_setup(
            title, players, manifest["rules"], manifest["options"], manifest["variant"], on_idle
        )


def _page(findings: Findings, facts: dict[str, object]) -> str:
    # Neighbours with one caption make one figure. matplotlib escapes the text in its pictures.
    pictures = [
        (caption, small, [Markup(figure_svg(chart.draw())) for chart in charts])
        for (caption, small), charts in itertools.groupby(
            findings.charts, lambda chart: (chart.caption, chart.small)
        )
    ]
    return render_page("studies/report.html", findings=findings, pictures=pictures, facts=facts)


def _facts(results: ResultFolder) -> dict[str, object]:
    manifest = results.manifest
    tables = manifest.get("arms") or [manifest]
    return {
        "Command": f"trunkline {manifest['command']}",
        "Game": manifest["game"],
        "Rules": f"{manifest['rules']} (version {manifest['rules_version']})",
        "Options": ", ".join(manifest["options"]) or "none",
        "Variant": variant_in_words(manifest["variant"]) or "none",
        "Bots": "; ".join(dict.fromkeys(bots_in_words(table["bots"]) for table in tables)),
        "Games": f"{results.games:,}",
        "Seed": manifest["seed"],
        "Trunkline": manifest["program_version"],
    }


def _worth_chart(results: ResultFolder) -> list[Chart]:
    """From the first games only: they draw the same picture, and this is the largest table."""
    last = (results.manifest["only"] or 0) + _GAMES_FOR_WORTH
    games, progress = results.read("games", None, last), results.read("progress", None, last)
    for group in {"arm", "state"} & set(games):
        games = games[games[group] == 0]
    if games.empty or progress.empty:
        return []
    players = results.read("players", ["game", "seat", "win"], last)
    rows = progress.merge(players[players["game"].isin(games["game"])], on=["game", "seat"])
    # In the last rounds only a few long games are left, which would pass for a trend.
    rows = rows[rows.groupby("round")["game"].transform("nunique") >= len(games) / 4]
    series = {}
    for name, own in (("The eventual winner", rows["win"] > 0), ("The others", rows["win"] == 0)):
        worths = rows[own].groupby("round")["worth"].quantile(np.array([0.5, 0.1, 0.9])).unstack()
        if len(worths):
            series[name] = charts.Band(worths.index, worths[0.5], worths[0.1], worths[0.9])
    caption = (
        f"Worth through the game, in {counted(len(games), 'game')}: the median, in a band that "
        "holds 8 cases in 10. Each round counts the games that lasted that long."
    )
    return [Chart(caption, partial(charts.bands, series, "Round", "Worth, $"))] if series else []
