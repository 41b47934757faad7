"""`report`: one self-contained page, and its tables as CSV, from a result folder."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from analysis.output import charts
from analysis.output.pages import is_our_page, render_page
from analysis.output.pictures import save_figure
from analysis.output.spreadsheets import as_text, header_of, write_csv
from analysis.studies.balance.findings import balance_findings
from analysis.studies.balance.solution import solution_findings
from analysis.studies.beside import add_beside
from analysis.studies.checked_study import digest
from analysis.studies.findings import Chart, Findings, bots_in_words, counted, variant_in_words
from analysis.studies.moments.odds import odds_findings
from analysis.studies.openings.findings import openings_findings
from analysis.studies.stalls import folder_stalls
from analysis.studies.stats import by_player_count, stats_findings
from analysis.studies.summary import summarise
from sim.errors import Fault, InputError, warn
from sim.experiments.result_folder import ResultFolder, why_outdated
from sim.files.replacing import check_output
from sim.files.writing import expanded, write_file
from sim.title import TITLES, find_title, make_setup
from sim.trials import UNFINISHED

_READERS: dict[str, Callable[[ResultFolder], Findings]] = {
    "simulate": summarise,
    "stats": stats_findings,
    "balance": balance_findings,
    "solve": solution_findings,
    "openings": openings_findings,
    "odds": odds_findings,
}
_GAMES_FOR_WORTH = 2_000
# The figures of earlier releases bear only matplotlib's mark.
_is_figure = re.compile(
    rb"(?s)<\?xml[^>]*>\s<!DOCTYPE.{0,700}<dc:title>(Trunkline|Matplotlib)"
).match


@dataclass(frozen=True)
class Report:
    page: Path
    tables: list[Path]
    figures: list[Path]
    outdated: str | None = None  # why the folder cannot be extended

    def to_json(self) -> dict[str, Any]:
        files = {"tables": list(map(str, self.tables)), "figures": list(map(str, self.figures))}
        return {"page": str(self.page), **files, "outdated": self.outdated}

    def render(self) -> Iterator[str]:
        tables, figures = counted(len(self.tables), "table"), counted(len(self.figures), "figure")
        yield f"Wrote {self.page}, and beside it {tables} as CSV and {figures} as SVG."
        if self.outdated:
            yield self.outdated


def write_report(
    folder: str | Path, force: bool = False, beside: str | Path | None = None
) -> Report:
    """Nothing is simulated. The folder `beside` is only read."""
    results, findings = _read(folder)
    asked = results.manifest["games_asked"]
    _warn_of_idle_settings(results)
    if beside is not None:
        add_beside(findings, results, *_read(beside))
    if results.games < asked:
        unfinished = f"This run is unfinished: it holds {results.games:,} of {asked:,} games."
        findings.headlines.insert(0, unfinished)
    stalls, outdated = folder_stalls(results), _outdated(results.manifest)
    warn(*stalls)
    findings.headlines += [*stalls, *results.notes.get("cautions", [])]
    findings.basis += f" {outdated}" if outdated else ""
    if results.manifest["command"] == "stats":
        for players, group in by_player_count(results).items():
            findings.charts += _worth_chart(group, f"{players} players: ")
    else:
        findings.charts += _worth_chart(results)
    findings.sheets = [sheet for sheet in findings.sheets if sheet.rows]
    report = Report(
        results.path / "report.html",
        [results.path / f"report-{sheet.name}.csv" for sheet in findings.sheets],
        [results.path / f"report-figure-{n + 1}.svg" for n in range(len(findings.charts))],
        outdated,
    )
    _check_files(report, findings, force)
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


def _read(folder: str | Path) -> tuple[ResultFolder, Findings]:
    results = ResultFolder(expanded(folder))
    if results.manifest["games_asked"] and not results.games:
        raise InputError(f"{folder}: holds no games yet; run its command again to play them")
    return results, _READERS[results.manifest["command"]](results)


def _check_files(report: Report, findings: Findings, force: bool) -> None:
    check = functools.partial(check_output, force=force, own_folder=report.page.parent)
    check(report.page, is_our_page)
    for path in report.figures:
        check(path, _is_figure)
    for sheet, path in zip(findings.sheets, report.tables, strict=True):
        check(path, functools.partial(_adds_no_column, next(sheet.numbers())))


def _adds_no_column(headings: list[object], table: bytes) -> bool:
    return set(header_of(table)) <= set(map(as_text, headings))


def _outdated(manifest: Mapping[str, Any]) -> str | None:
    if manifest["game"] not in TITLES or manifest["command"] == "stats":
        return None
    title = find_title(manifest["game"])
    now: dict[str, Any] = {"rules_version": title.rules_version}
    if title.curriculum and "models" in manifest:
        models = {bot: digest(file.read_bytes()) for bot, file in title.curriculum.shipped.items()}
        now |= {"learned_version": title.learned_version, "models": models}
    cause = why_outdated(manifest, now)
    return cause and f"This run {cause}."


def _warn_of_idle_settings(results: ResultFolder) -> None:
    def on_idle(key: str, sentence: str) -> None:
        warn(Fault(sentence, key, str(results.path)))

    manifest = results.manifest
    if manifest["variant"] and manifest["game"] in TITLES and manifest["command"] != "stats":
        title, players = find_title(manifest["game"]), manifest["players"]
        make_setup(
            title, players, manifest["rules"], manifest["options"], manifest["variant"], on_idle
        )


def _facts(results: ResultFolder) -> dict[str, object]:
    manifest = results.manifest
    lineups = [table["bots"] for table in manifest.get("arms") or [manifest] if table["bots"]]
    command = f"balance --solve {manifest['solve']}" if "solve" in manifest else manifest["command"]
    facts = {
        "Command": f"trunkline {command}",
        "Game": manifest["game"],
        "Rules": f"{manifest['rules']} (version {manifest['rules_version']})",
        "Options": ", ".join(manifest["options"]) or "none",
        "Variant": variant_in_words(manifest["variant"]) or "none",
        "Bots": "; ".join(dict.fromkeys(map(bots_in_words, lineups))) or None,
        "Games": f"{results.games:,}",
        "Seed": manifest["seed"],
        "Trunkline": manifest["program_version"],
    }
    return {name: fact for name, fact in facts.items() if fact is not None}


def _worth_chart(results: ResultFolder, among: str = "") -> list[Chart]:
    """From the first games only: they draw the same picture, and this is the largest table."""
    last = (results.manifest["only"] or 0) + _GAMES_FOR_WORTH
    games, progress = results.read("games", None, last), results.read("progress", None, last)
    if not games.empty:
        games = games[games["end"] != UNFINISHED]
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
        f"{among}Worth through the game, in {counted(len(games), 'game')}: the median, in a band "
        "that holds 8 cases in 10. Each round counts the games that lasted that long."
    )
    return (
        [Chart(caption, functools.partial(charts.bands, series, "Round", "Worth, $"))]
        if series
        else []
    )
