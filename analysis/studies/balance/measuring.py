"""`balance`: deal the opening items at random, and play until their edges are known."""

import math
from collections.abc import Sequence
from dataclasses import replace

from analysis.studies.balance.findings import balance_findings
from analysis.studies.balance.groups import measure_groups
from analysis.studies.findings import Findings
from analysis.studies.simulate import replay, with_speed
from analysis.studies.statistics import games_for_precision
from analysis.studies.study import Study
from sim.errors import InputError
from sim.experiments.designs import Arm, Deals
from sim.experiments.runner import MAX_GAMES, Runner
from sim.game import Setup
from sim.title import Title, make_setup

PRECISIONS = (0.1, 25.0)  # in percentage points
FIRST_LOOK_BLOCKS = 120  # fewer would judge the intervals' width too roughly to stop by it


def measure_balance(
    study: Study, precision: float | None = None, compare: bool = False, styles: bool = False
) -> Findings:
    """With `precision`, in points, `study.games` is only a limit."""
    if precision is not None and not PRECISIONS[0] <= precision <= PRECISIONS[1]:
        cause = f"is in percentage points, from {PRECISIONS[0]} to {PRECISIONS[1]:g}"
        raise InputError(f"--precision: {cause}, not {precision:g}")
    if styles and study.bots:
        raise InputError("--styles chooses the bots itself; leave out --bots")
    title, setups = study.setups()
    stored = dict.fromkeys(lineup[0] for lineup in study.stored_lineups(title))
    chosen = stored if len(stored) > 1 else title.styles
    tables = [replace(study, bots=style) for style in chosen] if styles else [study]
    arms = [
        _arm(table, title, version)
        for setup in setups
        for table in tables
        for version in ([setup, _standard(title, setup)] if compare else [setup])
    ]
    design = Deals(arms)
    if study.only:
        return replay(study, design)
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
    models = {bot: data for arm in arms for bot, data in arm.scenario.model_files.items()}
    first = replace(arms[0].scenario, model_files=models)
    with study.runner("balance", first, arms[0].bots, arms=described) as runner:
        if precision is None:
            games = study.games_or(title, seconds=480, most=240_000)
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


def _arm(study: Study, title: Title, setup: Setup) -> Arm:
    bots = study.seated_bots(title, setup.players)
    items, cash = tuple(title.items(setup)), title.starting_cash(setup)
    if not items:
        raise InputError(
            "this variant leaves nothing to auction; `simulate` gives the seats' edges"
        )
    for item in items:
        if item.face + item.reserve > cash:
            raise InputError(f"a player with ${cash} cannot pay for {item.id} at its face value")
    return Arm(study.scenario(title, setup, bots), bots, items, cash)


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
