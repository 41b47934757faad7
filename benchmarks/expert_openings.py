"""How four learned bots open and end a game, and what it costs to open as people do.

python -m benchmarks.expert_openings GAME [habits] [lines] [--bot BOT] [--games N] [--set KEY=N]
"""

import argparse
import contextlib
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.studies.findings import Shown, money, number, percent, points
from analysis.studies.statistics import mean, paired_share, share
from sim.experiments.batches import Scenario
from sim.experiments.runner import SharedOut, open_workers
from sim.files.documents import read_document
from sim.title import find_title, make_setup
from sim.trials import Trial

SEED = 90_211


def habits(workers, title, bot, games, settings):
    players = 4 if title.name == "1870" else 3  # as in the games that people's figures are from
    scenario = Scenario(title, make_setup(title, players, settings=settings), SEED)
    bots = (bot,) * players
    tables = SharedOut(workers, scenario).play([Trial(n, n, bots) for n in range(games)])
    frames = {name: pd.DataFrame(table) for name, table in tables.items()}
    print(f"{games:,} games of {players} {bot}")
    print("winner's worth:", Shown(mean(frames["players"].groupby("game").worth.max()), money))
    print("operating rounds:", Shown(mean(frames["games"].operating_rounds), number))
    for end, count in Counter(frames["games"].end).most_common():
        print(f"ends by {end}:", Shown(share(count, games), percent))
    for item, prices in frames["items"].groupby("item", sort=False).price:
        print(f"pays for {item}:", Shown(mean(prices), money))
    if title.name != "1870":
        return
    first = frames["corporations"].query("stock_round == 1")
    for name, pars in first.groupby("corporation").par:
        started = Shown(share(len(pars), games), percent)
        print(f"{name} started at once: {started}; pars {dict(sorted(Counter(pars).items()))}")
    for name, rows in frames["corporations"].query("stock_round <= 2").groupby("corporation"):
        print(f"{name} started by SR 2:", Shown(share(len(rows), games), percent))
    for item in ("MRBC", "SCC", "GSC"):
        earned = frames["items"][frames["items"]["item"] == item].from_power
        print(f"the power of the {item} earns its buyer:", Shown(mean(earned), money))


def lines(workers, title, bot, games, settings):
    """In each seat in turn among three `expert`, beside the bot's free play on the same seeds."""
    setup = make_setup(title, 4, settings=settings)
    playing, seats = SharedOut(workers, Scenario(title, setup, SEED)), np.arange(games) % 4

    def wins(plan):
        lineups = [[bot if seat == n % 4 else "expert" for seat in range(4)] for n in range(games)]
        trials = [Trial(n, n, tuple(lineups[n]), plan=plan, plan_seat=n % 4) for n in range(games)]
        tables = playing.play(trials, details=False)
        won = np.reshape(tables["players"]["win"], (games, 4))[np.arange(games), seats]
        return won, tables["games"].get("carried_out")

    usual, _ = wins(None)
    print(f"left to itself: wins {Shown(share(usual.sum(), games), percent)} of {games:,}")
    file = Path(__file__).with_name(f"lines-{title.name}.toml")
    for plan in title.plans(setup, read_document(file)):
        won, done = wins(plan)
        print(
            f"{plan.name}: wins {Shown(share(won.sum(), games), percent)} of {games:,}, "
            f"{Shown(paired_share(won - usual), points)} points; carried out {np.mean(done):.0%}",
            flush=True,
        )


def main():
    parts = {"habits": habits, "lines": lines}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--bot", default="expert")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=N")
    arguments = parser.parse_intermixed_args()
    title = find_title(arguments.game)
    settings = {key: int(value) for key, value in (each.split("=") for each in arguments.set)}
    with contextlib.closing(open_workers(arguments.jobs)) as workers:
        workers.prepare([Scenario(title, make_setup(title, 4), SEED)])
        for part in arguments.parts or parts:
            parts[part](workers, title, arguments.bot, arguments.games, settings)


if __name__ == "__main__":
    main()
