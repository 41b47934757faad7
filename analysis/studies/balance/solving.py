"""`balance --solve`: search all the items' prices or incomes together, then confirm the set."""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from analysis.studies.balance.groups import Rows
from analysis.studies.balance.solution import (
    CONFIRMING,
    PRINTED,
    SEARCHING,
    SOLVED_FILE,
    SPREADS,
    solution_findings,
    tried_games,
    value_column,
)
from analysis.studies.balance.tuning import Dial, Surface, scattered
from analysis.studies.checked_study import CheckedStudy
from analysis.studies.findings import Findings
from analysis.studies.simulate import with_speed
from analysis.studies.study import Study
from sim.errors import InputError, quoted, unknown
from sim.experiments.designs import Arm, AtFace, draw_deals
from sim.experiments.result_folder import stored_manifest
from sim.files.documents import FORMAT_VERSION
from sim.files.formatting import toml_text
from sim.files.replacing import check_output
from sim.files.writing import write_file
from sim.game import Setup
from sim.title import Title, make_setup

_SEARCH_PARTS = (0.1, 0.12, 0.14, 0.19)  # of the games, for each of SPREADS
_PRINTED_PART = 0.1
_SETTINGS = 24  # tried in each stage
_FEWEST_BLOCKS = 2  # in each stage
_BOUND = re.compile(r"(.+?)\s*=\s*\$?(\d{1,6})(?:\s*(?:[-\u2013,]|to|\.\.)\s*\$?(\d{1,6}))?")


def solve_balance(
    study: Study, kind: str, bounds: Sequence[str] = (), force: bool = False
) -> Findings:
    """`kind` is "price" or "revenue". Each bound is ITEM=LOW-HIGH, or ITEM=VALUE to fix one."""
    if not study.out:
        raise InputError(f"--solve needs --out DIR, where it keeps its games and {SOLVED_FILE}")
    if study.only:
        raise InputError(f"--only cannot go with --solve; use it with --variant DIR/{SOLVED_FILE}")
    file = Path(study.out) / SOLVED_FILE
    read = study.variant if isinstance(study.variant, str | Path) else study.game
    held = stored_manifest(file.parent)
    is_finished = "budget" in held and held["games"] >= held["budget"]
    if file.exists():  # a finished search plays nothing more, and compares the text below
        check_output(file, lambda _: is_finished, read, force, own_folder=study.out)
    checked = CheckedStudy.of_new_games(study)
    title, setup, bots = checked.title, checked.setup, checked.bots
    dials = _dials(title, setup, kind, bounds)
    games = checked.games_or(seconds=2_000, most=100_000)
    if games < (fewest := _FEWEST_BLOCKS * setup.players * (len(SPREADS) + 2)):
        raise InputError(
            f"--games: solving needs at least {fewest} games, and thousands to succeed"
        )

    def arm(values: Sequence[int]) -> tuple[Arm, dict[str, int]] | None:
        """None for a setting that the rules, or the players' cash, do not allow."""
        try:
            variant = _with_values(title, setup, dials, values)
            items = tuple(title.items(variant))
            draw_deals(items, setup.players, cash := title.starting_cash(variant), study.seed, 0)
        except InputError:
            return None
        labels = {value_column(dial): value for dial, value in zip(dials, values, strict=True)}
        return Arm(checked.scenario(setup=variant), bots, items, cash), labels

    printed = tuple(dial.printed for dial in dials)
    center = tuple(dial.nearest(dial.printed) for dial in dials)
    if not arm(center) or not arm(printed):
        raise InputError(f"{setup.players} players cannot pay for the items at these face values")
    design: dict[str, Any] = {
        "solve": kind,
        "dials": [dial._asdict() for dial in dials],
        "items": [item._asdict() for item in title.items(setup)],
        "cash": title.starting_cash(setup),
        "budget": games,
    }
    with checked.runner("solve", **design) as runner:
        sizes = list(_stage_sizes(games, setup.players))
        ends = list(itertools.accumulate(sizes))

        def play(stage: int, part: int, settings: Sequence[Sequence[int]]) -> None:
            arms = [*filter(None, map(arm, settings))] or [*filter(None, [arm(center)])]
            blocks = AtFace(arms, ends[stage] - sizes[stage] + 1, part)
            runner.play(blocks, ends[stage], f"Stage {stage + 1} of {len(sizes)}", games)

        for stage, spread in enumerate(SPREADS):
            chance = random.Random(f"{study.seed} {stage}")
            play(stage, SEARCHING, scattered(dials, center, spread, _SETTINGS, chance))
            tried = tried_games(Rows(runner.results, ends[stage]))
            surface = Surface(dials, tried, center, spread)
            center = found if arm(found := surface.balanced(2 * spread)) else center
        play(len(SPREADS), PRINTED, [printed])
        play(len(SPREADS) + 1, CONFIRMING, [center])
        findings = with_speed(solution_findings(runner.results), runner)
    name = f"{checked.variant_name or title.name}, balanced by {kind}"
    name = name if findings.data["balanced"] else f"{name} as nearly as was found"
    confirmed = [item["value"] for item in findings.data["items"]]
    text = _variant_text(name, _with_values(title, setup, dials, confirmed))
    check_output(file, lambda old: old == text.encode(), read, force, own_folder=study.out)
    write_file(file, text)
    findings.data["file"] = str(file)
    findings.headlines.append(f"Wrote {file}. Give it to any command as --variant.")
    return findings


def _stage_sizes(games: int, players: int) -> Iterator[int]:
    """Whole blocks, but for the last stage, which confirms the set."""
    spare, left = games // players - _FEWEST_BLOCKS * (len(SPREADS) + 2), games
    for part in (*_SEARCH_PARTS, _PRINTED_PART):
        yield (count := players * (_FEWEST_BLOCKS + int(part * spare)))
        left -= count
    yield left


def _with_values(title: Title, setup: Setup, dials: Sequence[Dial], values: Sequence[int]) -> Setup:
    changes = {dial.key: value for dial, value in zip(dials, values, strict=True)}
    settings = {**setup.settings, **changes}
    return make_setup(title, setup.players, setup.rules, setup.options, settings, lambda *_: None)


def _dials(title: Title, setup: Setup, kind: str, bounds: Sequence[str]) -> list[Dial]:
    """A value that the user has set, or that has no effect, stays as it is."""
    if kind not in title.balancing_keys:
        raise InputError(f"--solve: {unknown('kind', kind, title.balancing_keys)}")
    (pattern, step), dials = title.balancing_keys[kind], {}
    values = {**title.usual_settings(setup), **setup.settings}
    for item in title.items(setup):
        now = values[key := pattern.format(item.id)]
        moved = replace(setup, settings={**setup.settings, key: now + step})
        low, high = min(step, now), 3 * now
        if kind == "price":
            high = min(high, title.starting_cash(setup) - item.reserve)
        if key in setup.settings or key in title.idle_settings(moved):
            low = high = now
        dials[item.id.casefold()] = Dial(item.id, key, now, low, high, step)
    if not dials:
        raise InputError("this variant leaves nothing to auction")
    for bound in bounds:
        if not (found := _BOUND.fullmatch(bound.strip())):
            raise InputError(f"--bound: expected ITEM=LOW-HIGH or ITEM=VALUE, not {quoted(bound)}")
        if not (dial := dials.get(found[1].casefold())):
            names = [each.item for each in dials.values()]
            raise InputError(f"--bound: {unknown('item', found[1], names)}")
        low, high = sorted((int(found[2]), int(found[3] or found[2])))
        for value in (low, high):
            _with_values(title, setup, [dial], [value])
        dials[found[1].casefold()] = dial._replace(low=low, high=high)
    return list(dials.values())


def _variant_text(name: str, setup: Setup) -> str:
    heading = {"format_version": FORMAT_VERSION, "game": setup.title, "name": name}
    played = {
        "players": setup.players,
        "rules": setup.rules,
        "options": list(setup.options) or None,
    }
    return toml_text({**heading, **played, "settings": dict(setup.settings) or None})
