"""Whether `review --decisions` finds a bad move planted in a game between experts.

    python -m benchmarks.review GAME [--plants N] [--games N] [--mixed N]

Whole games from the two moves, on seeds that the review never uses, say what each really cost.
"""

import argparse
import contextlib
import functools
import itertools
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from analysis.studies.decisions.reviewing import weigh_record
from analysis.studies.findings import Shown, percent
from analysis.studies.statistics import Estimate, mean, share
from sim.experiments.batches import Scenario, play_trials
from sim.experiments.runner import open_workers
from sim.experiments.workers import Task, ThisProcess
from sim.files.documents import Document
from sim.loading import open_recording
from sim.title import find_title, make_setup
from sim.trials import Trial

EXPERTS, MIXED, COSTLY = ("expert",) * 4, ("expert", "standard", "greedy", "expert"), 0.10


class Plant(NamedTuple):
    words: str
    loss: Estimate
    is_found: bool  # among the first three of the player's lessons
    blunders: list[Estimate]  # the true loss of each move that the review called one


def true_loss(scenario, game, played, better, games):
    """In plain wins, paired."""
    here = replace(scenario, start=game.packed(), seed=scenario.seed + 1)
    trials = [Trial(n, n, EXPERTS, first_action=a) for a in (played, better) for n in range(games)]
    wins = np.reshape(play_trials(here, trials, False)["players"]["win"], (2, games, -1))
    return mean((wins[1] - wins[0])[:, game.acting])


def reviewed(scenario, content, seat):
    document = Document("game", content)
    last = len(open_recording(document).numbers)
    return weigh_record(ThisProcess(), scenario, EXPERTS, document, last, seat, lambda *_: None)


def plant(scenario, number, games):
    """One random move in a game of experts, and what the review made of it. None if it is cheap."""
    chance, content = Random(number), scenario.simulator().record(Trial(number, number, EXPERTS))
    key = "actions" if "actions" in content else "moves"
    recording, place = (
        open_recording(Document("game", content)),
        chance.randrange(len(content[key])),
    )
    for index in range(place):
        recording.play(index)
    game = recording.game
    kinds = itertools.groupby(game.legal_actions(), lambda action: action.words.split()[0])
    action = chance.choice(chance.choice([list(some) for _, some in kinds]))
    words = action.at(chance.randint(*action.prices)) if action.prices else str(action)
    words = (after := game.copy()).apply(words)
    own = replace(scenario, start=game.packed()).simulator().choice("expert")
    if after.is_over or (true_loss(scenario, game, words, own, games // 8).value or 0) < COSTLY / 2:
        return None
    if ((loss := true_loss(scenario, game, words, own, games)).value or 0) < COSTLY:
        return None
    rest = replace(scenario, start=after.packed()).simulator().record(Trial(0, number, EXPERTS))
    content = {**content, key: [*content[key][:place], words, *rest[key]]}
    content.pop("result", None)
    review = reviewed(scenario, content, game.acting)
    costliest = review.players[0].lessons[:3]
    blunders = [line.weighed for line in review.lines if line.weighed.standing == "blunder"]
    return Plant(
        words,
        loss,
        any(line.weighed.played.action == place + 1 for line in costliest),
        [true_loss(scenario, *each.played[1:], each.better, 3 * games) for each in blunders],
    )


def charges(scenario, number):
    """Each bot's two average losses in a game of them all, which the review is not told."""
    bots = MIXED[number % 4 :] + MIXED[: number % 4]
    review = reviewed(scenario, scenario.simulator().record(Trial(number, number, bots)), None)
    losses = np.array(
        [[player.average(each).value for each in ("wins", "leads")] for player in review.players]
    )
    return {bot: losses[np.array(bots) == bot].mean(axis=0) for bot in bots}


def print_plants(results):
    plants = []
    for each in filter(None, results):
        plants.append(each)
        verdict = "found" if each.is_found else "missed"
        blunders = "".join(f"; a blunder cost {Shown(loss, percent)}" for loss in each.blunders)
        print(f"{verdict}: {each.words} cost {Shown(each.loss, percent)}{blunders}", flush=True)
    if plants:
        rate = Shown(share(sum(each.is_found for each in plants), len(plants)), percent)
        print(f"in the top three: {rate} of {len(plants)} costly moves")
    if losses := [loss for each in plants for loss in each.blunders]:
        rate = Shown(share(sum(loss.sign > 0 for loss in losses), len(losses)), percent)
        print(f"confirmed as losses: {rate} of {len(losses)} blunders")


def print_charges(games):
    def shown(rows):
        wins, leads = map(mean, np.transpose(rows))
        return f"{Shown(wins, '{:.2%}'.format)} and {Shown(leads, '${:.2f}'.format)}"

    for bot in dict.fromkeys(MIXED if games else ()):
        print(f"{bot} loses {shown([game[bot] for game in games])} a decision")
        if bot != "expert":
            print(f"  more than expert by {shown([game[bot] - game['expert'] for game in games])}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("--plants", type=int, default=200, help="random moves; few are costly")
    parser.add_argument("--games", type=int, default=200, help="for a move; thrice for a blunder")
    parser.add_argument("--mixed", type=int, default=5, help="games of unequal bots to review")
    parser.add_argument("--seed", type=int, default=52_003)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    title = find_title(arguments.game)
    scenario = Scenario(title, make_setup(title, 4), arguments.seed)
    with contextlib.closing(open_workers(arguments.jobs)) as workers:
        workers.prepare([scenario])

        def each(work, count, *more):
            calls = (functools.partial(work, scenario, n, *more) for n in range(1, count + 1))
            return workers.in_order(Task([n], call) for n, call in enumerate(calls, 1))

        print_plants(each(plant, arguments.plants, arguments.games))
        print_charges(list(each(charges, arguments.mixed)))


if __name__ == "__main__":
    main()
