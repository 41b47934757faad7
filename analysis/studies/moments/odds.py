"""`odds`: each player's chances from a state, and through a recorded game."""

import itertools
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.output import charts
from analysis.output.pictures import check_picture_path, save_figure
from analysis.studies.checked_study import CheckedStudy, digest
from analysis.studies.findings import (
    Chart,
    Findings,
    Sheet,
    Shown,
    average,
    bots_in_words,
    chance,
    counted,
    money,
    points,
)
from analysis.studies.moments.estimate import Estimator, stated_chance
from analysis.studies.moments.timeline import (
    Timeline,
    final_result,
    player_odds,
    record_moments,
    round_starts,
    timeline_figure,
)
from analysis.studies.simulate import replay, with_speed
from analysis.studies.stalls import playout_stalls
from analysis.studies.statistics import Estimate, share
from analysis.studies.study import Study
from sim.error_model import ErrorModel
from sim.errors import InputError, warn
from sim.experiments.batches import state_text
from sim.experiments.designs import FromStates
from sim.experiments.result_folder import ResultFolder
from sim.experiments.runner import MAX_GAMES
from sim.game import Game
from sim.title import TITLES, find_title
from sim.wording import series

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POINT_SHARE = 5  # a point of the timeline gets one game for every so many of the main state
_PLAYOUTS = 144
_WITH_MISTAKES = (
    "The chances are those of good players who make mistakes: a near miss by the bots counts as "
    "part of a win, the more so the more of the game is left."
)


def estimate_odds(
    study: Study, timeline: str | Path | None = None, force: bool = False
) -> Findings:
    """Let bots finish the game in `study.game` many times. `timeline` names a picture to draw."""
    if timeline:
        check_picture_path(timeline, force, study.out)
    checked, game = CheckedStudy.of_game_in_file(study)
    title, bots, games = checked.title, checked.bots, checked.games_or(seconds=20, most=10_000)
    record = record_moments(study.document) if timeline else []
    wants_whole_games = study.games or study.out or study.only or study.export
    is_quick = bool(record) and title.has_learned(bots) and not wants_whole_games
    starts = round_starts(record) if record else []
    moments: list[tuple[int | None, Game]] = [(None, game)]
    moments += [] if is_quick else [(moment.action, moment.game) for moment in starts]
    games = games // _POINT_SHARE if is_quick else games
    each = min(games, max(games // _POINT_SHARE, 100))
    counts = [0 if g.is_over else games if action is None else each for action, g in moments]
    if sum(counts) > MAX_GAMES:
        raise InputError(f"--games: with the timeline that makes over {MAX_GAMES:,} games")
    scenarios = [checked.scenario(state) for _, state in moments]
    design = FromStates(scenarios, list(itertools.accumulate(counts)), bots)
    if study.only:
        if study.only > sum(counts):
            raise InputError(f"--only: this run has {sum(counts):,} games, so no game {study.only}")
        return replay(
            checked, design, start={"round": game.round, "digest": digest(state_text(game))}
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
    notes, drawn, swings = {}, None, None
    if title.has_learned(bots) and (record or not game.is_over):
        with checked.workers() as workers:
            scenario = checked.scenario(record[0].game if record else game)
            workers.prepare([scenario])
            short = Timeline(workers, scenario, bots)
            if not game.is_over:
                notes["chances"] = _chances(Estimator(scenario, bots, game, workers))
            drawn = short.points(starts) if is_quick else None
            swings = short.swings(record) if record else None
    about: dict[str, Any] = {"names": list(game.players), "states": states}
    with checked.runner("odds", notes, **about) as runner:
        runner.refuse_more_than(sum(counts))
        runner.play(design, sum(counts))
        findings = with_speed(odds_findings(runner.results), runner)
    if drawn:
        _add_timeline(findings, drawn, bots)
    if swings is not None:
        _add_swings(findings, swings)
    if timeline:
        save_figure(_figure(findings.data), timeline)
    return findings


def _chances(estimator: Estimator) -> dict[str, Any]:
    """Each seat's, as a result folder keeps them."""
    chances, playouts = estimator.chances(_PLAYOUTS).chances, estimator.playouts
    warn(*playout_stalls(playouts.stalled, playouts.played))
    return {"playouts": len(chances), "win": [list(stated_chance(each)) for each in chances.T]}


def odds_findings(results: ResultFolder) -> Findings:
    manifest, name = results.manifest, results.manifest["game"]
    main, *timeline = _states(
        results, find_title(name).error_model if name in TITLES else ErrorModel()
    )
    players = main["players"]
    top = max(players, key=lambda player: player["win"].value)
    headline = f"{top['name']} has the best chance to win: {Shown(top['win'], chance)}."
    short = results.notes.get("chances") or results.notes.get("short_playouts")
    also = f" and {counted(short['playouts'], 'short playout')}" if short else ""
    described = (
        f"From {counted(main['games'], 'game')}{also} by {bots_in_words(manifest['bots'])}, seed "
        f"{manifest['seed']}. Brackets hold 95% intervals, and a ± is the error of an average. "
        + _WITH_MISTAKES
    )
    if manifest["states"][0]["result"]:
        headline = f"The game is over: {series(p['name'] for p in players if p['win'].value)} won."
        described = "This is the result itself. An earlier moment of the game has chances."
    table = [
        [
            player["name"],
            Shown(player["win"], chance),
            average(player["worth"]),
            Shown(spread, money, " to ".join(dict.fromkeys(map(money, spread[1:])))),
        ]
        for player in players
        for spread in [player["worth_spread"]]
    ]
    columns = ["Player", "Chance to win", "Average final worth", "9 of the bots' games in 10"]
    chances = {"": {player["name"]: player["win"] for player in players}}
    draw = partial(charts.intervals, chances, "Chance to win, %", 100, None)
    findings = Findings(
        f"{name}: odds at {main['round']}",
        [headline],
        described,
        [Sheet("odds", "Odds", columns, table)],
        {"game": name, "seed": manifest["seed"], "bots": manifest["bots"], **main},
        [Chart("Chance to win.", draw)],
        [
            "Bots take every seat and finish the game from this state, again and again.",
            _WITH_MISTAKES,
        ],
    )
    del findings.data["action"]
    if timeline:
        _add_timeline(findings, timeline, manifest["bots"])
    return findings


def _states(results: ResultFolder, error_model: ErrorModel) -> list[dict[str, Any]]:
    """Those that are over, or have games."""
    names, found = results.manifest["names"], []
    games, rows = results.read("games"), results.read("players", ["game", "worth", "win"])
    for index, state in enumerate(results.manifest["states"]):
        own = games[games["state"] == index] if len(games) else games
        if state["result"]:
            players = final_result(names, state["result"])
        elif len(own):
            seats = rows[rows["game"].isin(own["game"])]
            wins, worths = (
                seats[c].to_numpy(float).reshape(len(own), -1) for c in ("win", "worth")
            )
            chances = error_model.chances(dict(own), dict(seats))
            if index == 0 and (short := results.notes.get("short_playouts")):  # an older folder
                chances = (chances + short["chances"]) / 2
            players = player_odds(names, chances, worths)
            if index == 0 and (short := results.notes.get("chances")):
                for player, win in zip(players, short["win"], strict=True):
                    player["win"] = Estimate(*win)
            for player, won in zip(players, wins.sum(axis=0), strict=True):
                player["bots_win"] = share(won, len(own))
        else:
            continue
        about = {"action": state["action"], "round": state["round"], "games": len(own)}
        found.append(about | {"players": players})
    return found


def _add_timeline(
    findings: Findings, timeline: Sequence[dict[str, Any]], bots: Sequence[str]
) -> None:
    findings.data["timeline"] = timeline
    kind = "playouts" if "playouts" in timeline[0] else "games"
    table = [
        [point["round"], point["action"], point[kind]]
        + [Shown(player["win"], partial(chance, digits=0)) for player in point["players"]]
        for point in timeline
    ]
    columns = ["Round", "After action", kind.capitalize()]
    columns += [player["name"] for player in timeline[0]["players"]]
    note = f"By {bots_in_words(bots)}."
    if kind == "playouts":
        note += " Each playout lasts a few rounds, and the network judges the rest."
    sheet = Sheet("timeline", "Chance to win through the game", columns, table, note)
    findings.sheets.append(sheet)
    findings.charts.append(
        Chart("The chances as each round began.", partial(_figure, findings.data))
    )


def _add_swings(findings: Findings, swings: Sequence[dict[str, Any]]) -> None:
    findings.data["swings"], keys = swings, ("action", "round", "player", "played", "whose")
    rows = [[*(swing[key] for key in keys), Shown(swing["change"], points)] for swing in swings]
    columns = ["Action", "Round", "By", "Played", "Whose chance", "Change, points"]
    findings.sheets.append(Sheet("swings", "The largest swings", columns, rows))


def _figure(data: dict[str, Any]) -> "Figure":
    marks = [(s["action"], s["whose"], str(s["action"])) for s in data.get("swings", ())]
    return timeline_figure(data["timeline"], marks)
