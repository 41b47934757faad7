"""`balance`: deal the opening items at random, and play until their edges are known."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from analysis.output.pictures import check_picture_path, save_figure
from analysis.studies.balance.findings import balance_findings
from analysis.studies.balance.groups import measure_groups
from analysis.studies.balance.solving import solve_balance
from analysis.studies.checked_study import CheckedStudy, seated
from analysis.studies.findings import Findings
from analysis.studies.simulate import replay, with_speed
from analysis.studies.statistics import games_for_precision
from analysis.studies.study import Study
from sim.errors import Fault, InputError, warn
from sim.experiments.designs import Arm, Deals
from sim.experiments.runner import MAX_GAMES, Runner
from sim.game import Setup
from sim.title import Title, make_setup

PRECISIONS = (0.1, 25.0)  # in percentage points
MAX_SWEPT = 12
FIRST_LOOK_BLOCKS = 120  # fewer would judge the intervals' width too roughly to stop by it


def measure_balance(
    study: Study,
    precision: float | None = None,
    compare: bool = False,
    styles: bool = False,
    *,
    sweep: str | tuple[str, Sequence[object]] | None = None,
    solve: str | None = None,
    bounds: Sequence[str] = (),
    plot: str | Path | None = None,
    force: bool = False,
) -> Findings:
    """With `precision`, in points, `study.games` is only a limit.

    `sweep` is "KEY=A,B,C", or a key and its values. `solve` is "price" or "revenue", and each of
    its `bounds` is "ITEM=LOW-HIGH" or "ITEM=VALUE". `plot` names a picture of the first figure.
    """
    flags = {"solve": solve, "sweep": sweep, "compare": compare, "styles": styles}
    flags["precision"] = bool(solve and precision)
    given = [flag for flag, value in flags.items() if value]
    if (solve or sweep) and len(given) > 1:
        raise InputError(f"--{given[0]} cannot go with --{given[1]}")
    if (solve or sweep) and len(study.player_counts()) > 1:
        raise InputError(f"--{given[0]} takes one number of players")
    if bounds and not solve:
        raise InputError("--bound goes with --solve")
    if plot:
        check_picture_path(plot, force, study.out)
    if solve:
        findings = solve_balance(study, solve, bounds, force)
    else:
        findings = _measure(study, precision, compare, styles, sweep)
    if plot and findings.charts:
        save_figure(findings.charts[0].draw(), plot)
    elif plot:
        warn(Fault("was not drawn, since the games are too few for a figure", file=str(plot)))
    return findings


def _swept(
    study: Study, sweep: str | tuple[str, Sequence[object]]
) -> tuple[list[Setup], dict[str, Any]]:
    """A setup for each value, and the key and the values in their plain spellings."""
    if isinstance(sweep, str):
        word, _, text = sweep.partition("=")
        sweep = word, [part for part in re.split("[,;]", text) if part.strip()]
    word, given = sweep
    if not 2 <= len(given) <= MAX_SWEPT:
        raise InputError(f"--sweep: expected KEY=A,B,C, with 2 to {MAX_SWEPT} values")
    title, base = study.setup()
    setups = [study.setups({word: value})[1][0] for value in given]
    keys = [key for key in title.settings() if len({s.settings.get(key) for s in setups}) > 1]
    if len({repr(setup) for setup in setups}) < len(setups):
        raise InputError("--sweep: two of the values are the same")
    key = next((key for key in keys if key.casefold() == word.strip().casefold()), keys[0])
    usual = title.usual_settings(base)[key]
    return setups, {"key": key, "values": [setup.settings.get(key, usual) for setup in setups]}


def _measure(
    study: Study,
    precision: float | None,
    compare: bool,
    styles: bool,
    sweep: str | tuple[str, Sequence[object]] | None,
) -> Findings:
    if precision is not None and not PRECISIONS[0] <= precision <= PRECISIONS[1]:
        cause = f"is in percentage points, from {PRECISIONS[0]} to {PRECISIONS[1]:g}"
        raise InputError(f"--precision: {cause}, not {precision:g}")
    if styles and study.bots:
        raise InputError("--styles chooses the bots itself; leave out --bots")
    title, setups = study.setups()
    setups, swept = _swept(study, sweep) if sweep else (setups, {})
    tables = [[setup, _standard(title, setup)] if compare else [setup] for setup in setups]
    checked = CheckedStudy.of_new_games(study, setups, styles)
    arms = [
        _arm(checked, lineup, version)
        for versions in tables
        for lineup in checked.lineups
        for version in versions
    ]
    design = Deals(arms)
    if study.only:
        return replay(checked, design)
    for number in range(1, design.games_per_block + 1):
        design.assign(number)  # a deal that nobody can pay is refused before a folder is made
    described = [
        {
            "players": len(arm.bots),
            "bots": arm.bots,
            "variant": dict(arm.scenario.setup.settings),
            "options": arm.scenario.setup.options,
            "role": ("variant", "standard")[index % 2] if compare else None,
            "cash": arm.cash,
            "items": [item._asdict() for item in arm.items],
        }
        for index, arm in enumerate(arms)
    ]
    about: dict[str, Any] = {"arms": described} | ({"sweep": swept} if swept else {})
    with checked.runner("balance", **about) as runner:
        if precision is None:
            games = checked.games_or(seconds=480, most=240_000)
            runner.refuse_more_than(games)
            runner.play(design, games)
        else:
            _play_to(precision / 100, runner, design, study.games or MAX_GAMES)
        findings = balance_findings(runner.results)
        if precision is not None:
            findings.data["precision_reached"] = reached = _widest(runner) <= precision / 100
            if not reached:
                findings.headlines.append(f"These games do not reach --precision {precision:g}.")
        return with_speed(findings, runner)


def _standard(title: Title, variant: Setup) -> Setup:
    if not variant.settings and not variant.options:
        raise InputError("--compare needs a variant: give --set, --variant or --option")
    options: Sequence[str] = variant.options if variant.settings else ()
    return make_setup(title, variant.players, variant.rules, options)


def _arm(study: CheckedStudy, lineup: Sequence[str], setup: Setup) -> Arm:
    items, cash = tuple(study.title.items(setup)), study.title.starting_cash(setup)
    if not items:
        raise InputError(
            "this variant leaves nothing to auction; `simulate` gives the seats' edges"
        )
    for item in items:
        if item.face + item.reserve > cash:
            raise InputError(f"a player with ${cash} cannot pay for {item.id} at its face value")
    return Arm(study.scenario(setup=setup), seated(lineup, setup), items, cash)


def _play_to(precision: float, runner: Runner, design: Deals, limit: int) -> None:
    """Each look is at a fixed number of games, so a resumed run stops where a whole one would."""
    block = design.games_per_block
    games = min(FIRST_LOOK_BLOCKS * block, limit)
    while True:
        runner.play(design, games)
        reach = _widest(runner, games)
        wanted = games_for_precision(games, reach, precision)
        if games in (wanted, limit) or math.isinf(reach):  # no number of games cures equal deals
            return
        games = min(math.ceil(wanted / block) * block, limit)


def _widest(runner: Runner, games: int | None = None) -> float:
    groups = measure_groups(runner.results, games)
    return max(item.win_edge().reach for group in groups for item in group.items)
