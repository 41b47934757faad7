"""Whether the bots can judge a variant: what they were not trained on, or never touch."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace

from analysis.studies.findings import variant_in_words
from sim.errors import InputError
from sim.experiments.batches import Scenario, play_trials
from sim.experiments.designs import draw_deals
from sim.experiments.runner import MAX_GAMES
from sim.game import Setup
from sim.title import make_setup
from sim.trials import GameFailed, Trial

PROBES, MOST_CHANGED = 24, 1  # a change that alters no more of so many games is hardly touched


def cautions(scenarios: Iterable[Scenario]) -> list[str]:
    """One for each such variant, with the command that mends it."""
    return list(dict.fromkeys(filter(None, map(_caution, scenarios))))


def _caution(scenario: Scenario) -> str | None:
    setup, curriculum = scenario.setup, scenario.title.curriculum
    if not curriculum or not scenario.model_files or not setup.settings:
        return None
    from sim.learning.model_file import read_model

    keys = curriculum.unfamiliar_keys(setup)
    for bot, data in scenario.model_files.items():
        trainings = read_model(curriculum, bot, data).trainings
        learned = [each["variant"] for record in trainings for each in record.get("setups", [])]
        new = {
            k: setup.settings[k]
            for k in keys
            if all(v.get(k) != setup.settings[k] for v in learned)
        }
        if new:
            return (
                f"{bot} was not trained on anything like {variant_in_words(new)}, and may misplay "
                f"it. To adapt it, run `{train_command(setup)}`, and then add --bots variant.npz."
            )
    return None


def train_command(setup: Setup) -> str:
    flags = ["--players", str(setup.players), "--rules", setup.rules]
    flags += [word for option in setup.options for word in ("--option", option)]
    for key, value in setup.settings.items():
        flags += ["--set", variant_in_words({key: value})]
    return shlex.join(["trunkline", "train", setup.title, *flags, "--out", "variant.npz"])


def untouched(scenario: Scenario, bots: tuple[str, ...]) -> list[str]:
    """The settings and options without which the same games end in the very same worths."""
    setup = scenario.setup
    return [
        change
        for change in (*setup.settings, *setup.options)
        if not _is_touched(scenario, bots, change)
    ]


def _is_touched(scenario: Scenario, bots: tuple[str, ...], change: str) -> bool:
    title, setup, changed = scenario.title, scenario.setup, 0
    options = [option for option in setup.options if option != change]
    settings = {key: value for key, value in setup.settings.items() if key != change}
    try:
        without = make_setup(title, setup.players, setup.rules, options, settings, lambda *_: None)
        games = (_worths(replace(scenario, setup=each), bots) for each in (setup, without))
        for one, two in zip(*games, strict=True):
            changed += one != two
            if changed > MOST_CHANGED:
                return True
    except (InputError, GameFailed):  # the variant needs it, or the run itself will say what fails
        return True
    return False


def _worths(scenario: Scenario, bots: tuple[str, ...]) -> Iterator[list[int]]:
    title, setup = scenario.title, scenario.setup
    items, cash = tuple(title.items(setup)), title.starting_cash(setup)
    for probe in range(PROBES):
        deal = draw_deals(items, setup.players, cash, scenario.seed, probe)[0]
        trial = Trial(MAX_GAMES + 1, probe, bots, deal)
        yield list(play_trials(scenario, [trial], False)["players"]["worth"])
