"""Whether stated chances come true: on games between mixed bots, and on finished real games.

python -m benchmarks.odds GAME fit      the `ErrorModel` that suits one pool of bots
python -m benchmarks.odds GAME check    the shipped one, on other seeds and mostly other bots
python -m benchmarks.odds GAME real FILE...
"""

import argparse
import contextlib
import functools
import math
import warnings
from dataclasses import replace
from random import Random

import numpy as np
from scipy.optimize import minimize

from analysis.studies.moments.timeline import record_moments
from sim.errors import InputWarning
from sim.experiments.batches import Scenario, play_trials
from sim.experiments.runner import open_workers
from sim.experiments.workers import Task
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
KINDS = ("whole games", "short playouts")
BOTH = "both, as `odds` states them"
STATED = (BOTH, "short playouts")  # the second in a timeline
MOMENTS_IN_A_GAME, OUTCOMES, TENTHS = 3, 6, 10


@functools.cache
def careless(name, times):
    curriculum = find_title(name).curriculum
    model = read_model(curriculum, "expert", bot_model_bytes(curriculum, "expert"))
    policy = {**model.policy, "tolerance": times * model.policy["tolerance"]}
    return model_bytes(curriculum, replace(model, policy=policy))


def played(scenario, bots, count, first=0):
    trials = [Trial(n, n, bots) for n in range(first, first + count)]
    return play_trials(scenario, trials, False)


def forecasts(scenario, playouts):
    experts = ("expert",) * scenario.setup.players
    return {
        name: played(replace(scenario, horizon=horizon), experts, playouts)
        for name, horizon in zip(KINDS, (None, scenario.title.horizon), strict=True)
    }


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
            wins = np.reshape(played(here, bots, OUTCOMES, 1000)["players"]["win"], (OUTCOMES, -1))
            found.append((forecasts(here, playouts), wins.mean(axis=0)))
        recording.play(index)
    return found


def stated(error_model, forecast, kind):
    if kind == BOTH:
        return np.mean([stated(error_model, forecast, each) for each in KINDS], axis=0)
    return error_model.chances(forecast[kind]["games"], forecast[kind]["players"]).mean(axis=0)


def log_loss(error_model, moments, kind):
    return np.mean([-wins @ np.log(stated(error_model, each, kind)) for each, wins in moments])


def fit(usual, moments):
    def error_model(numbers):
        blur, growth, doubt = np.exp(numbers).tolist()
        return usual._replace(blur=blur, growth=growth, doubt=doubt)

    def loss(numbers):
        return sum(log_loss(error_model(numbers), moments, kind) for kind in KINDS)

    start = np.log(usual[:3])
    best = minimize(loss, start, method="Powell", options={"xtol": 0.02, "ftol": 1e-4})
    print("fitted:", error_model(best.x))
    return error_model(best.x)


def calibration(error_model, games):
    """A game is the unit of the intervals, since its moments share their players."""
    moments = [moment for game in games for moment in game]
    even = np.mean([math.log(len(wins)) for _, wins in moments])
    for kind in STATED:
        loss = log_loss(error_model, moments, kind)
        print(f"{kind}, {len(moments):,} moments: log loss {loss:.3f}, even guess {even:.3f}")
        sums = np.zeros((len(games), TENTHS, 3))
        for row, game in zip(sums, games, strict=True):
            for each, wins in game:
                for chance, won in zip(stated(error_model, each, kind), wins, strict=True):
                    row[int(TENTHS * chance)] += 1, chance, won
        for counts, said, won in sums.transpose(1, 2, 0):
            if count := counts.sum():
                gap = (won - said).sum() / count
                reach = 1.96 * np.linalg.norm(won - said - gap * counts) / count
                print(
                    f"  said {said.sum() / count:6.1%}, came true {won.sum() / count:6.1%}: "
                    f"{100 * gap:+5.1f} ± {100 * reach:.1f} points, {count:.0f} cases"
                )


def real_moment(title, game, playouts):
    scenario = Scenario(title, game.setup, 1, game.packed())
    forecast = forecasts(scenario, playouts)
    return {kind: stated(title.error_model, forecast, kind) for kind in STATED}


def real(workers, title, paths, playouts):
    """At the middle of each tenth of a game's actions."""
    losses = {"played to the end": [], "ended by agreement": []}
    for path in paths:
        moments = record_moments(read_document(path))
        if not (last := moments[-1].game).is_over:
            continue
        winner = int(np.argmax(last.worths()))
        games = [moments[len(moments) * (2 * n + 1) // (2 * TENTHS)].game for n in range(TENTHS)]
        calls = (functools.partial(real_moment, title, g.packed()(), playouts) for g in games)
        found = list(workers.in_order(Task([1], call) for call in calls))
        chances = {kind: [each[kind][winner] for each in found] for kind in found[0]}
        for kind, row in chances.items():
            print(f"{path}, {kind}: the winner had", " ".join(f"{each:.0%}" for each in row))
        chances["even guess"] = [1 / len(last.players)]
        ending = list(losses)[moments[-1].words == "end the game"]
        losses[ending].append({kind: -np.mean(np.log(row)) for kind, row in chances.items()})
    for ending, games in losses.items():
        print(f"{len(games)} games {ending}")
        for kind in games[0] if games else ():
            each = [game[kind] for game in games]
            print(f"  {kind}: log loss {np.mean(each):.3f}, worst {max(each):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("part", choices=[*SEEDS, "real"])
    parser.add_argument("files", nargs="*")
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--playouts", type=int, default=24, help="of each kind, for a moment")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    title, part, playouts = find_title(arguments.game), arguments.part, arguments.playouts
    warnings.simplefilter("ignore", InputWarning)
    with contextlib.closing(open_workers(arguments.jobs)) as workers:
        workers.prepare([Scenario(title, make_setup(title, 4), 1)])
        if part == "real":
            return real(workers, title, arguments.files, playouts)
        tasks = (
            Task([n], functools.partial(moments_of_a_game, title.name, part, n, playouts))
            for n in range(1, arguments.games + 1)
        )
        games = list(workers.in_order(tasks))
    error_model = title.error_model
    if part == "fit":
        error_model = fit(error_model, [moment for game in games for moment in game])
    return calibration(error_model, games)


if __name__ == "__main__":
    main()
