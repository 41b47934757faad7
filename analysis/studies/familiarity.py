"""Warning of a variant that lies outside what a learned bot was trained on."""

import shlex
from collections.abc import Iterable

from analysis.studies.findings import variant_in_words
from sim.experiments.batches import Scenario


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
            flags = ["--players", str(setup.players), "--rules", setup.rules]
            flags += [word for option in setup.options for word in ("--option", option)]
            for key, value in setup.settings.items():
                flags += ["--set", variant_in_words({key: value})]
            command = shlex.join(
                ["trunkline", "train", setup.title, *flags, "--out", "variant.npz"]
            )
            return (
                f"{bot} was not trained on anything like {variant_in_words(new)}, and may misplay "
                f"it. To adapt it, run `{command}`, and then add --bots variant.npz."
            )
    return None
