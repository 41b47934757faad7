"""How strong and how fast a learned bot is, with its seat rotated, on seeds that no training plays.

python -m benchmarks.expert 1870 [--bot MODEL.npz] [--games 2000] [strength] [breadth] [speed]

The part `rival` seats a model from `train --against expert` among three `expert`.
"""

import argparse
import contextlib
import functools
import time

import numpy as np

from analysis.studies.findings import Shown, percent
from analysis.studies.statistics import share
from sim.experiments.batches import Scenario, play_trials
from sim.experiments.designs import rotated
from sim.experiments.runner import open_workers
from sim.experiments.workers import Task
from sim.title import find_title, make_setup
from sim.trials import Trial

SEED = 90_210
VARIANTS = {
    "1870": [
        {"rules": "errata"},
        {"rules": "18xx.games"},
        {"options": ["diesels"]},
        {"settings": {"privates.GRSC.revenue": 50}},
    ],
    "chicago-express": [{"settings": {"dials.auction": 4}}, {"settings": {"starting_cash": 160}}],
}
PARTS = ("strength", "breadth", "speed", "siblings")


def trials_of(bots, games):
    return [Trial(number, number, rotated(bots, number)) for number in range(1, games + 1)]


def report(workers, title, one, others, games, players=4, **variant):
    scenario = Scenario(title, make_setup(title, players, **variant), SEED)
    workers.prepare([scenario])
    trials, size = trials_of((one, *[others] * (players - 1)), games), title.curriculum.pace
    tasks = (
        Task([at + 1], functools.partial(play_trials, scenario, trials[at : at + size], False))
        for at in range(0, games, size)
    )
    wins = sum(
        np.asarray(tables["players"]["win"])[np.asarray(tables["players"]["bot"]) == one].sum()
        for tables in workers.in_order(tasks)
    )
    rate = Shown(share(wins, games), percent)
    print(
        f"one {one} against {players - 1} {others} {variant or ''}: {rate} of {games:,}", flush=True
    )


def speed(title, bot):
    simulator, rates = title.simulator(make_setup(title, 4), SEED), {}
    simulator.play([])
    for name, games in (("standard", 5 * title.pace), (bot, 10 * title.curriculum.pace)):
        began = time.process_time()
        simulator.play(trials_of((name,) * 4, games), details=False)
        rates[name] = games / (time.process_time() - began)
        print(f"four {name}: {rates[name]:,.1f} games a second on one core, over {games:,} games")
    print(f"{bot} plays at {rates[bot] / rates['standard']:.1%} of standard's rate")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("parts", nargs="*", metavar="|".join([*PARTS, "rival"]))
    parser.add_argument("--bot", default="expert")
    parser.add_argument("--games", type=int, default=2000, help="`breadth` plays a tenth of these")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_intermixed_args()
    title, bot, games = find_title(arguments.game), arguments.bot, arguments.games
    parts = arguments.parts or PARTS
    with contextlib.closing(open_workers(arguments.jobs)) as workers:
        play = functools.partial(report, workers, title)
        if "strength" in parts:
            play(bot, "standard", games)
            play("standard", bot, games)
        if "rival" in parts:
            play(bot, "expert", games)
        if "breadth" in parts:
            for players in title.player_counts:
                if players != 4:
                    play(bot, "standard", games // 10, players)
            for variant in VARIANTS[title.name]:
                play(bot, "standard", games // 10, **variant)
        if "siblings" in parts:
            for sibling in title.curriculum.shipped:
                if sibling != bot:
                    play(sibling, "standard", games)
                    play(sibling, bot, games)
    if "speed" in parts:
        speed(title, bot)


if __name__ == "__main__":
    main()
