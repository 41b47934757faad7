"""Whether stated chances come true: on games between mixed bots, and on finished real games.

python -m benchmarks.odds GAME fit SAVED      the `ErrorModel` that suits one pool of bots
python -m benchmarks.odds GAME check SAVED    the shipped one, on other seeds and mostly other bots
python -m benchmarks.odds GAME real SAVED FILE...

A run goes on from what is in SAVED, so give another file once the bots have changed. The chances
are those of a chart: the search for the best turn, with which `odds` begins, is left out.
"""

import argparse
import contextlib
import functools
import math
import shelve
import warnings
from dataclasses import replace
from random import Random

import numpy as np
from scipy.optimize import minimize

from analysis.studies.moments.estimate import lineups
from analysis.studies.moments.timeline import record_moments
from benchmarks.review import resumed
from sim.errors import InputWarning
from sim.experiments.batches import Scenario, play_trials
from sim.experiments.runner import open_workers
from sim.files.documents import Document, read_document
from sim.learning.model_file import bot_model_bytes, model_bytes, read_model
from sim.loading import open_recording
from sim.title import find_title, make_setup
from sim.trials import Trial

SEEDS = {"fit": 41_001, "check": 41_002}
# A model's name stands for `expert` with so many times its usual tolerance of a worse move.
POOLS = {
    "fit": ("expert", "8.npz", "20.npz", "standard", "builder"),
    "check": ("expert-2", "expert-3", "12.npz", "standard", "investor"),
}
PLAYERS = (3, 4, 4, 5)
WHOLE, SHORT = "whole games", "short playouts"  # the first are for bots that have not learned
MOMENTS_IN_A_GAME, OUTCOMES, TENTHS, BANDS = 3, 6, 10, 5


@functools.cache
def careless(name, times):
    curriculum = find_title(name).curriculum
    model = read_model(curriculum, "expert", bot_model_bytes(curriculum, "expert"))
    policy = {**model.policy, "tolerance": times * model.policy["tolerance"]}
    return model_bytes(curriculum, replace(model, policy=policy))


def played(scenario, tables, count, first=0):
    trials = [Trial(n, n, tables[n % len(tables)]) for n in range(first, first + count)]
    return play_trials(scenario, trials, False)


def forecasts(scenario, playouts, whole_games=0):
    title, experts = scenario.title, ("expert",) * scenario.setup.players
    tables = lineups(title, experts, scenario.start().acting)
    found = {SHORT: played(replace(scenario, horizon=title.horizon), tables, playouts)}
    return found | ({WHOLE: played(scenario, tables, whole_games)} if whole_games else {})


def moments_of_a_game(name, part, number, playouts):
    """Each as its forecasts, and the part of the wins that the game's own bots then get."""
    title, chance = find_title(name), Random(f"{part} {number}")
    bots = tuple(chance.choices(POOLS[part], k=chance.choice(PLAYERS)))
    models = {bot: careless(name, int(bot[:-4])) for bot in bots if bot.endswith(".npz")}
    scenario = Scenario(title, make_setup(title, len(bots)), SEEDS[part], model_files=models)
    record = scenario.simulator().record(Trial(number, number, bots))
    recording, found = open_recording(Document("game", record)), []
    places = set(chance.sample(range(len(recording.numbers)), MOMENTS_IN_A_GAME))
    if part == "fit":  # few moments lie near the end, where the blur must fade
        count = len(recording.numbers)
        places |= {count - 1 - int(count * 0.2 * chance.random() ** 2) for _ in range(2)}
    for index in range(max(places) + 1):
        if index in places:
            here = replace(scenario, start=recording.game.packed(), seed=chance.getrandbits(32))
            wins = played(here, [bots], OUTCOMES, 1000)["players"]["win"]
            forecast = forecasts(here, playouts, playouts // 4 * (part == "fit"))
            found.append((forecast, np.reshape(wins, (OUTCOMES, -1)).mean(axis=0)))
        recording.play(index)
    return found


def stated(error_model, forecast, kind=SHORT):
    return error_model.chances(forecast[kind]["games"], forecast[kind]["players"]).mean(axis=0)


def log_loss(error_model, moments, kind):
    return np.mean([-wins @ np.log(stated(error_model, each, kind)) for each, wins in moments])


def fit(usual, moments):
    def error_model(numbers):
        blur, growth, doubt = np.exp(numbers).tolist()
        return usual._replace(blur=blur, growth=growth, doubt=doubt)

    def loss(numbers):
        return sum(log_loss(error_model(numbers), moments, kind) for kind in (WHOLE, SHORT))

    start = np.log(usual[:3])
    best = minimize(loss, start, method="Powell", options={"xtol": 0.02, "ftol": 1e-4})
    print("fitted:", error_model(best.x))
    return error_model(best.x)


def calibration(error_model, games):
    """A game is the unit of the intervals, since its moments share their players."""
    moments = [moment for game in games for moment in game]
    even = np.mean([math.log(len(wins)) for _, wins in moments])
    loss = log_loss(error_model, moments, SHORT)
    print(f"{len(moments):,} moments: log loss {loss:.3f}, even guess {even:.3f}")
    sums = np.zeros((len(games), BANDS, 3))
    for row, game in zip(sums, games, strict=True):
        for each, wins in game:
            for chance, won in zip(stated(error_model, each), wins, strict=True):
                row[int(BANDS * chance)] += 1, chance, won
    for counts, said, won in sums.transpose(1, 2, 0):
        if count := counts.sum():
            gap = (won - said).sum() / count
            reach = 1.96 * np.linalg.norm(won - said - gap * counts) / count
            print(
                f"  said {said.sum() / count:6.1%}, came true {won.sum() / count:6.1%}: "
                f"{100 * gap:+5.1f} ± {100 * reach:.1f} points, {count:.0f} cases"
            )


def real(workers, saved, title, paths, playouts):
    """At the middle of each tenth of a game's actions."""
    losses = {"played to the end": [], "ended by agreement": []}
    for path in paths:
        moments = record_moments(read_document(path))
        if not (last := moments[-1].game).is_over:
            continue
        calls = {
            f"{path} {playouts} {action}": functools.partial(
                forecasts, Scenario(title, game.setup, 1, game.packed()), playouts
            )
            for n in range(TENTHS)
            for action, game, *_ in [moments[len(moments) * (2 * n + 1) // (2 * TENTHS)]]
        }
        winner = int(np.argmax(last.worths()))
        row = [stated(title.error_model, each)[winner] for each in resumed(workers, saved, calls)]
        print(f"{path}: the winner had", " ".join(f"{each:.0%}" for each in row))
        ending = list(losses)[moments[-1].words == "end the game"]
        losses[ending].append((-np.mean(np.log(row)), math.log(len(last.players))))
    for ending, games in losses.items():
        if games:
            (ours, even), worst = np.mean(games, axis=0), max(games)[0]
            print(f"{len(games)} {ending}: log loss {ours:.2f}, worst {worst:.2f}, even {even:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("part", choices=[*SEEDS, "real"])
    parser.add_argument("saved")
    parser.add_argument("files", nargs="*")
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--playouts", type=int, default=24, help="for a moment")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    title, part, playouts = find_title(arguments.game), arguments.part, arguments.playouts
    warnings.simplefilter("ignore", InputWarning)
    with contextlib.closing(open_workers(arguments.jobs)) as workers:
        workers.prepare([Scenario(title, make_setup(title, 4), 1)])
        calls = {
            f"{title.name} {part} {playouts} {n}": functools.partial(
                moments_of_a_game, title.name, part, n, playouts
            )
            for n in range(1, arguments.games + 1)
        }
        with shelve.open(arguments.saved) as saved:
            if part == "real":
                return real(workers, saved, title, arguments.files, playouts)
            games = resumed(workers, saved, calls)
    error_model = title.error_model
    if part == "fit":
        error_model = fit(error_model, [moment for game in games for moment in game])
    return calibration(error_model, games)


if __name__ == "__main__":
    main()
