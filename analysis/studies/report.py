"""`report`: one self-contained page, and its tables as CSV, from a result folder."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from analysis.output import charts
from analysis.output.pages import render_page
from analysis.output.pictures import save_figure
from analysis.output.spreadsheets import write_csv
from analysis.studies.balance.findings import balance_findings
from analysis.studies.balance.solution import solution_findings
from analysis.studies.findings import Chart, Findings, bots_in_words, counted, variant_in_words
from analysis.studies.moments.odds import odds_findings
from analysis.studies.openings.findings import openings_findings
from analysis.studies.summary import summarise
from sim.errors import Fault, InputError, warn
from sim.experiments.result_folder import ResultFolder
from sim.files.writing import expanded, write_file
from sim.title import TITLES, find_title, make_setup

_READERS: dict[str, Callable[[ResultFolder], Findings]] = {
    "simulate": summarise,
    "balance": balance_findings,
    "solve": solution_findings,
    "openings": openings_findings,
    "odds": odds_findings,
}
_GAMES_FOR_WORTH = 2_000


@dataclass(frozen=True)
class Report:
    page: Path
    tables: list[Path]
    figures: list[Path]

    def to_json(self) -> dict[str, Any]:
        files = {"tables": list(map(str, self.tables)), "figures": list(map(str, self.figures))}
        return {"page": str(self.page), **files}

    def render(self) -> Iterator[str]:
        tables, figures = counted(len(self.tables), "table"), counted(len(self.figures), "figure")
        yield f"Wrote {self.page}, and beside it {tables} as CSV and {figures} as SVG."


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
    findings.headlines += results.notes.get("cautions", [])
    findings.charts += _worth_chart(results)
    findings.sheets = [sheet for sheet in findings.sheets if sheet.rows]
    report = Report(
        results.path / "report.html",
        [results.path / f"report-{sheet.name}.csv" for sheet in findings.sheets],
        [results.path / f"report-figure-{n + 1}.svg" for n in range(len(findings.charts))],
    )
    findings.charts = [
        chart._replace(draw=functools.cache(chart.draw)) for chart in findings.charts
    ]
    write_file(
        report.page, render_page("studies/report.html", findings=findings, facts=_facts(results))
    )
    for chart, path in zip(findings.charts, report.figures, strict=True):
        save_figure(chart.draw(), path)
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


def _facts(results: ResultFolder) -> dict[str, object]:
    manifest = results.manifest
    tables = manifest.get("arms") or [manifest]
    command = f"balance --solve {manifest['solve']}" if "solve" in manifest else manifest["command"]
    return {
        "Command": f"trunkline {command}",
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
    return (
        [Chart(caption, functools.partial(charts.bands, series, "Round", "Worth, $"))]
        if series
        else []
    )
