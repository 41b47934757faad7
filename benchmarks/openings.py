"""Whether `openings` flatters its best line, from a moment of a game, against far longer runs."""

import argparse

from analysis import Study, compare_openings
from analysis.studies.findings import Shown, points
from analysis.studies.statistics import mean
from sim.loading import load_game
from sim.title import find_title
from sim.trials import Trial

FILE, AT, BOT = "examples/chicago-express-game.json", 2, "standard"


def true_rates(games: int) -> dict[str, float]:
    game = load_game(FILE, AT)
    title, seat, seats = find_title(game.setup.title), game.acting or 0, len(game.players)
    simulator, rates = title.simulator(game.setup, 999, game), {}
    for line in title.plans_from(game, seat, None):
        trials = [Trial(n, n, (BOT,) * seats, plan=line, plan_seat=seat) for n in range(games)]
        rates[line.name] = simulator.play(trials, False)["players"]["win"][seat::seats].mean()
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=60)
    truth, errors = true_rates(4_000), {"named best": [], "highest finalist": []}
    for seed in range(101, 101 + parser.parse_args().runs):
        study = Study(FILE, 1_500, seed=seed, bots=BOT, at=AT, jobs=1, progress=lambda *_: None)
        found = compare_openings(study).to_json()
        finalists = [line for line in found["openings"] if line["finalist"]]
        best = next(line for line in finalists if line["name"] == found["best"])
        for own, line in zip(errors.values(), (best, finalists[0]), strict=True):
            own.append([part - truth[line["name"]] for part in line["win_rate"]])
    for name, own in errors.items():
        held = sum(low <= 0 <= high for _, low, high in own)
        error = Shown(mean([value for value, _, _ in own]), points)
        print(f"{name}: too high by {error} points; its interval held in {held} of {len(own)} runs")


if __name__ == "__main__":
    main()
