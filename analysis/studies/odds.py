"""`odds`: each player's chances from a state, and through a recorded game."""

import itertools
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.output import charts
from analysis.output.pictures import check_picture_path, save_figure
from analysis.studies.findings import (
    Chart,
    Findings,
    Sheet,
    Shown,
    basis,
    bots_in_words,
    listed,
    money,
    percent,
)
from analysis.studies.simulate import replay, with_speed
from analysis.studies.statistics import Estimate, exactly, mean, share
from analysis.studies.study import Study, digest
from sim.errors import InputError
from sim.experiments.batches import state_text
from sim.experiments.designs import FromStates
from sim.experiments.result_folder import ResultFolder
from sim.experiments.runner import MAX_GAMES
from sim.files.documents import read_document
from sim.game import Game
from sim.loading import open_recording, steps

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_POINTS = 40
_POINT_SHARE = 5  # a point of the timeline gets one game for every so many of the main state


def estimate_odds(
    study: Study, timeline: str | Path | None = None, force: bool = False
) -> Findings:
    """Let bots finish the game in `study.game` many times. `timeline` names a picture to draw."""
    if timeline:
        check_picture_path(timeline, force)
    title, game = study.state()
    games = study.games_or(title, seconds=20, most=10_000)
    bots = study.seated_bots(title, game.setup.players)
    moments: list[tuple[int | None, Game]] = [(None, game)]
    moments += _round_starts(study.game) if timeline else []
    each = min(games, max(games // _POINT_SHARE, 100))
    counts = [0 if g.is_over else games if action is None else each for action, g in moments]
    if sum(counts) > MAX_GAMES:
        raise InputError(f"--games: with the timeline that makes over {MAX_GAMES:,} games")
    scenarios = [study.scenario(title, game.setup, bots, state) for _, state in moments]
    design = FromStates(scenarios, list(itertools.accumulate(counts)), bots)
    if study.only:
        if study.only > sum(counts):
            raise InputError(f"--only: this run has {sum(counts):,} games, so no game {study.only}")
        return replay(
            study, design, start={"round": game.round, "digest": digest(scenarios[0].start)}
        )
    states = [
        {
            "action": action,
            "round": state.round,
            "digest": digest(state_text(state)),
            "games": count if timeline else None,  # without a timeline, a run can be extended
            "result": [int(worth) for worth in state.worths()] if state.is_over else None,
        }
        for (action, state), count in zip(moments, counts, strict=True)
    ]
    with study.runner(
        "odds", scenarios[0], bots, names=list(game.players), states=states
    ) as runner:
        runner.refuse_more_than(sum(counts))
        runner.play(design, sum(counts))
        findings = with_speed(odds_findings(runner.results), runner)
    if timeline:
        save_figure(_timeline_figure(findings.data["timeline"], game.players), timeline)
    return findings


def _round_starts(path: str | Path) -> list[tuple[int | None, Game]]:
    recording = open_recording(read_document(path))
    if not recording.numbers:
        raise InputError(f"{path}: --timeline needs a record of actions, and this is one state")
    moments: list[tuple[int | None, Game]] = [(0, recording.game.copy())]
    for number, _ in steps(recording):
        if recording.game.round != moments[-1][1].round or number == recording.numbers[-1]:
            moments.append((number, recording.game.copy()))
    kept = np.linspace(0, len(moments) - 1, min(len(moments), MAX_POINTS)).round()
    return [moments[int(index)] for index in kept]


def _chances(
    names: Sequence[str], wins: Any, worths: Any, result: list[int] | None
) -> list[dict[str, Any]]:
    players = []
    for seat, name in enumerate(names):
        if result:
            won = (result[seat] == max(result)) / result.count(max(result))
            win, worth, spread = exactly(won), exactly(result[seat]), [result[seat]] * 3
        else:
            win, worth = share(wins[:, seat].sum(), len(wins)), mean(worths[:, seat])
            spread = (
                np.quantile(worths[:, seat], [0.5, 0.05, 0.95], method="nearest")
                .astype(int)
                .tolist()
            )
        players.append(
            {"name": name, "win": win, "worth": worth, "worth_spread": Estimate(*spread)}
        )
    return players


def odds_findings(results: ResultFolder) -> Findings:
    manifest, names = results.manifest, results.manifest["names"]
    state_of = results.read("games", ["game", "state"])["state"].to_numpy()
    rows = results.read("players", ["game", "worth", "win"])
    wins, worths = (rows[c].to_numpy(dtype=float).reshape(-1, len(names)) for c in ("win", "worth"))
    main, *timeline = (
        {
            "action": state["action"],
            "round": state["round"],
            "games": int(own.sum()),
            "players": _chances(names, wins[own], worths[own], state["result"]),
        }
        for index, state in enumerate(manifest["states"])
        if (own := state_of == index).any() or state["result"]
    )
    players = main["players"]
    top = max(players, key=lambda player: player["win"].value)
    headline = f"{top['name']} wins most often: {Shown(top['win'], percent)} of the games."
    described = basis(main["games"], bots_in_words(manifest["bots"]), manifest["seed"])
    if manifest["states"][0]["result"]:
        headline = f"The game is over: {listed(p['name'] for p in players if p['win'].value)} won."
        described = "This is the result itself. For the chances at an earlier point, use --at."
    table = [
        [
            p["name"],
            Shown(p["win"], percent),
            Shown(p["worth"], money),
            Shown(p["worth_spread"], money),
        ]
        for p in players
    ]
    columns = ["Player", "Chance to win", "Average final worth", "Median (9 games in 10)"]
    chances = {"": {player["name"]: player["win"] for player in players}}
    findings = Findings(
        f"{manifest['game']}: odds at {main['round']}",
        [headline],
        described,
        [Sheet("odds", "Odds", columns, table)],
        {"game": manifest["game"], "seed": manifest["seed"], "bots": manifest["bots"], **main},
        [
            Chart(
                "Chance to win.", partial(charts.intervals, chances, "Chance to win, %", 100, None)
            )
        ],
        ["Bots take every seat and finish the game from this state, again and again."],
    )
    del findings.data["action"]
    if timeline:
        findings.data["timeline"] = timeline
        table = [
            [point["round"], point["action"], point["games"]]
            + [Shown(player["win"], lambda rate: f"{rate:.0%}") for player in point["players"]]
            for point in timeline
        ]
        columns, note = (
            ["Round", "After action", "Games", *names],
            f"By {bots_in_words(manifest['bots'])}.",
        )
        findings.sheets.append(
            Sheet("timeline", "Chance to win through the game", columns, table, note)
        )
        draw = partial(_timeline_figure, timeline, names)
        findings.charts.append(Chart("The chances as each round began.", draw))
    return findings


def _timeline_figure(timeline: Sequence[dict[str, Any]], names: Sequence[str]) -> "Figure":
    wins = 100 * np.array([[player["win"] for player in point["players"]] for point in timeline])
    series = {
        name: charts.Band(range(len(wins)), *wins[:, seat].T) for seat, name in enumerate(names)
    }
    rounds = dict(enumerate(point["round"] for point in timeline))
    across = f"{max(point['games'] for point in timeline):,} games by bots from each point"
    return charts.bands(series, across, "Chance to win, % (95% band)", rounds)
