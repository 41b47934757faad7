"""Whether the lessons of `review --decisions` are real, and whether it finds a bad turn.

python -m benchmarks.review real SAVED FILE...    each player's two costliest turns, played out
python -m benchmarks.review planted SAVED GAME    one random turn in each game between experts

Whole games after both turns, on seeds that a review never uses, say what a turn really cost.
A run goes on from what is in SAVED, so give another file once the bots or the review have changed.
"""

import argparse
import contextlib
import functools
import itertools
import shelve
import time
import warnings
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from analysis.studies.decisions.reviewing import weigh_record
from analysis.studies.findings import Shown, percent
from analysis.studies.statistics import around, mean, share
from sim.errors import InputWarning
from sim.experiments.batches import Scenario, play_trials
from sim.experiments.bot_turns import BotTurns
from sim.experiments.runner import open_workers
from sim.experiments.workers import Task, ThisProcess
from sim.files.documents import Document, read_document
from sim.loading import open_recording
from sim.title import find_title, make_setup
from sim.trials import Trial
from sim.turns import after

JUDGE, COSTLY, MEASURES = "expert-3", 0.10, ("plain wins", "chances")


def true_losses(scenario, game, played, better, streams):
    """Paired, for each of the MEASURES."""
    here, bots = replace(scenario, start=game.packed(), seed=52_004), (JUDGE,) * len(game.players)
    trials = [Trial(n, n, bots, first_action=turn) for turn in (played, better) for n in streams]
    tables = play_trials(here, trials, False)
    chances = scenario.title.error_model.chances(tables["games"], tables["players"])
    both = np.reshape(
        [np.ravel(tables["players"]["win"]), chances.ravel()], (2, 2, len(streams), -1)
    )
    return (both[:, 1] - both[:, 0])[:, :, game.acting]


def reviewed(workers, document, seat=None, done=None):
    recording = open_recording(document)
    setup, last = recording.game.setup, max(recording.numbers)
    scenario, bots = Scenario(find_title(setup.title), setup, 1), ("expert",) * setup.players
    given = workers, scenario, bots, document, last, seat, lambda *_: None, done
    return scenario, weigh_record(*given, with_story=seat is None)


def resumed(workers, saved, calls):
    """The result of each call, by its key."""
    missing = [key for key in calls if key not in saved]
    tasks = (Task([n], calls[key]) for n, key in enumerate(missing, 1))
    for key, result in zip(missing, workers.in_order(tasks), strict=True):
        saved[key] = result
        saved.sync()
    return [saved[key] for key in calls]


def real(workers, saved, paths, games):
    stated, true = [], []
    for path in map(Path, paths):
        began, pieces = time.monotonic(), len(saved)
        scenario, review = reviewed(workers, read_document(path), done=saved)
        print(f"{path.name}: {len(saved) - pieces} new pieces in {time.monotonic() - began:.0f} s")
        for lesson in (each for player in review.players for each in player.lessons[:2]):
            turns = lesson.turn.game, lesson.played.turn, lesson.better.turn
            calls = {
                f"{path.name} {lesson.turn.action} {turns[1:]} {first}": functools.partial(
                    true_losses, scenario, *turns, range(first, first + 10)
                )
                for first in range(0, games, 10)
            }
            stated.append(lesson.win_loss.value)
            true.append(np.hstack(resumed(workers, saved, calls)))
            found = Shown(mean(true[-1][0]), percent)
            print(f"  {lesson.heading} Stated {stated[-1]:.1%}, in whole games {found}", flush=True)
    for name, gaps in zip(MEASURES, np.swapaxes(true, 0, 1), strict=True):
        error = np.sqrt(gaps.var(axis=1, ddof=1).sum() / gaps.shape[1])
        borne = around(gaps.mean(axis=1).sum(), error, gaps.size).scaled(1 / sum(stated))
        print(f"{name} bear out {Shown(borne, percent)} of {100 * sum(stated):.0f} points")


def plant(scenario, number, games):
    """A random turn, what it cost, and whether the review found it. None if it is cheap."""
    chance, bots = Random(number), ("expert",) * scenario.setup.players
    content = scenario.simulator().record(Trial(number, number, bots))
    key = "actions" if "actions" in content else "moves"
    recording, place = (
        open_recording(Document("game", content)),
        chance.randrange(len(content[key])),
    )
    for index in range(place):
        before = recording.game.copy()
        recording.play(index)
    game, bot = recording.game, BotTurns(scenario, bots)
    if place and game.goes_on_with(before):
        return None
    kinds = itertools.groupby(game.legal_actions(), lambda action: action.words.split()[0])
    action = chance.choice(chance.choice([list(some) for _, some in kinds]))
    words = action.at(chance.randint(*action.prices)) if action.prices else str(action)
    turn, own = bot.whole_turn(game, [words]), bot.whole_turn(game)
    if turn == own or (later := after(game, turn)).is_over:
        return None
    # The last games are fresh ones, so that the stated cost owes less to luck.
    for first, count, least in ((0, games // 16, 0.3), (0, games // 4, 0.7), (games, games, 1)):
        loss = mean(true_losses(scenario, game, turn, own, range(first, first + count))[1])
        if loss.value < least * COSTLY:
            return None
    rest = replace(scenario, start=later.packed()).simulator().record(Trial(0, number, bots))
    content = {**content, key: [*content[key][:place], *turn, *rest[key]]}
    content.pop("result", None)
    _, review = reviewed(ThisProcess(), Document("game", content), game.acting)
    return turn, loss, any(e.turn.action == place + 1 for e in review.players[0].lessons[:3])


def planted(workers, saved, scenario, tries, games):
    calls = {
        f"{scenario.title.name} {games} {n}": functools.partial(plant, scenario, n, games)
        for n in range(1, tries + 1)
    }
    plants = list(filter(None, resumed(workers, saved, calls)))
    for turn, loss, is_found in plants:
        print(f"{'found' if is_found else 'missed'}: {'; '.join(turn)}, {Shown(loss, percent)}")
    rate = Shown(share(sum(each[2] for each in plants), len(plants)), percent)
    print(f"among the costliest three: {rate} of {len(plants)} costly turns")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["real", "planted"])
    parser.add_argument("saved")
    parser.add_argument("names", nargs="+", metavar="FILE_OR_GAME")
    parser.add_argument("--tries", type=int, default=400, help="random turns; few are costly")
    parser.add_argument("--games", type=int, default=100, help="after each of two turns")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", InputWarning)
    title = find_title("1870" if arguments.part == "real" else arguments.names[0])
    scenario = Scenario(title, make_setup(title, 4), 52_003)
    with contextlib.closing(open_workers(arguments.jobs)) as workers:
        workers.prepare([scenario])
        with shelve.open(arguments.saved) as saved:
            if arguments.part == "real":
                real(workers, saved, arguments.names, arguments.games)
            else:
                planted(workers, saved, scenario, arguments.tries, arguments.games)


if __name__ == "__main__":
    main()
