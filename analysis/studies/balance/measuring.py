"""`balance`: deal the opening items at random, at prices that close in on the fair bids."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from analysis.output.pictures import check_picture_path, save_figure
from analysis.studies.balance.bids import stage_ends
from analysis.studies.balance.findings import balance_findings
from analysis.studies.balance.groups import Measuring, Rows, edge_of, pools
from analysis.studies.balance.solving import solve_balance
from analysis.studies.checked_study import CheckedStudy, seated
from analysis.studies.familiarity import train_command, untouched
from analysis.studies.findings import Findings
from analysis.studies.simulate import replay, with_speed
from analysis.studies.statistics import games_for_precision
from analysis.studies.study import Study
from sim.errors import Fault, InputError, warn
from sim.experiments.batches import Design
from sim.experiments.dealt_starts import DealsAndStarts
from sim.experiments.designs import FOR_BIDS, FOR_EDGES, Arm, Deals, draw_deals
from sim.experiments.result_folder import ResultFolder, stored_manifest
from sim.experiments.runner import MAX_GAMES, Runner
from sim.experiments.starts import first_corporations
from sim.game import Setup
from sim.title import Title, make_setup

PRECISIONS = (0.1, 25.0)  # in percentage points
MAX_SWEPT = 12
FIRST_LOOK_BLOCKS = 200  # fewer would judge the intervals' width too roughly to stop by it
_MOST_PRICES = 500  # that one item is tried at, however rich the players are
_GAMES_TO_PROBE = 200  # a shorter run is not worth the further games that test a variant's use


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
    for arm in arms:  # a deal that nobody can pay is refused before a folder is made
        draw_deals(arm.items, len(arm.bots), arm.cash, study.seed, 0)
    about = _about(title, arms, compare, bool(sweep)) | ({"sweep": swept} if swept else {})
    # A run goes on as it began, whether or not a precision is asked for this time.
    began = stored_manifest(study.out).get("mix") if study.out else None
    about["mix"] = began or (FOR_EDGES if precision or compare or sweep else FOR_BIDS)
    games = checked.games_or(seconds=900, most=240_000)
    is_probed = games >= _GAMES_TO_PROBE
    notes = {
        "untouched": [untouched(arm.scenario, arm.bots) if is_probed else [] for arm in arms],
        "train": [title.curriculum and train_command(arm.scenario.setup) for arm in arms],
    }
    with checked.whole().runner("balance", notes, **about) as runner:
        stages = _Stages(runner, arms)
        if study.only:  # its prices depend on the stages before it
            if runner.out and study.only > (held := runner.results.games):
                raise InputError(f"--only: {runner.out} holds only {held:,} games")
            design = stages.holding(study.only)
        elif precision is None:
            runner.refuse_more_than(games)
            stages.play(games)
        else:
            _play_to(precision / 100, stages, study.games or MAX_GAMES)
        if not study.only:
            return with_speed(_findings(runner.results, precision), runner)
    return replay(checked, design)


def _findings(results: ResultFolder, precision: float | None) -> Findings:
    findings = balance_findings(results)
    if precision is not None:
        findings.data["precision_reached"] = reached = _widest(results) <= precision / 100
        if not reached:
            findings.headlines.append(f"These games do not reach --precision {precision:g}.")
    return findings


def _about(title: Title, arms: Sequence[Arm], compare: bool, is_sweep: bool) -> dict[str, Any]:
    described = [
        {
            "players": len(arm.bots),
            "bots": arm.bots,
            "variant": dict(arm.scenario.setup.settings),
            "options": arm.scenario.setup.options,
            "role": ("variant", "standard")[index % 2] if compare else None,
            "cash": arm.cash,
            "items": [item._asdict() for item in arm.items],
            "corporations": [] if is_sweep else list(first_corporations(arm)),
            "powers": title.items_with_powers(arm.scenario.setup),
        }
        for index, arm in enumerate(arms)
    ]
    _, step = title.balancing_keys.get("price", ("", 1))
    step *= math.ceil(max(arm.cash for arm in arms) / step / _MOST_PRICES)
    return {"arms": described, "step": step}


class _Stages:
    """Stages end at fixed numbers of games, so a resumed or a longer run plays the same ones."""

    def __init__(self, runner: Runner, arms: Sequence[Arm]) -> None:
        self.runner, self._arms, self._stages = runner, arms, self._each()
        self.games_per_block = sum(len(arm.bots) for arm in arms)
        self._design, self._last = next(self._stages)

    def holding(self, number: int, total: int = 0) -> Design:
        """Play the stages before the one that has this game."""
        while self._last < number:
            self.runner.play_part(self._design, self._last, total or self._last)
            self._design, self._last = next(self._stages)
        return self._design

    def play(self, games: int) -> None:
        self.runner.play_part(self.holding(games, games), games, games)

    def _each(self) -> Iterator[tuple[Design, int]]:
        manifest = self.runner.results.manifest
        guesses = [tuple(item.face for item in arm.items) for arm in self._arms]
        for blocks in stage_ends():
            deals = Deals(self._arms, manifest["mix"], tuple(guesses), manifest["step"])
            design = DealsAndStarts(deals, [len(arm["corporations"]) for arm in manifest["arms"]])
            yield design, (last := design.games_in(blocks))
            rows = Rows(self.runner.results, last)
            for pool in pools(manifest["arms"]):
                guess = Measuring(rows, pool).guess()
                for arm in pool:
                    guesses[arm] = guess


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


def _play_to(precision: float, stages: _Stages, limit: int) -> None:
    """Each look is at a fixed number of games, so a resumed run stops where a whole one would."""
    block = stages.games_per_block
    games = min(FIRST_LOOK_BLOCKS * block, limit)
    while True:
        stages.play(games)
        reach = _widest(stages.runner.results, games)
        wanted = games_for_precision(games, reach, precision)
        if games in (wanted, limit) or math.isinf(reach):  # no number of games cures equal deals
            return
        games = min(math.ceil(wanted / block) * block, limit)


def _widest(results: ResultFolder, games: int | None = None) -> float:
    rows, manifest = Rows(results, games), results.manifest
    groups = (Measuring(rows, [arm]) for arm in range(len(manifest["arms"])))
    return max(edge_of(curve).reach for group in groups for curve in group.face_curves())
