"""Time `run --build` at the start of every operating turn of the 1870 games in a folder.

    python -m benchmarks.build_1870 FOLDER [--check N]

With --check, every Nth turn is also answered by playing every legal build through the engine.
"""

import argparse
import statistics
import sys
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

from analysis.game1870.run.builds import BUILDS_SHOWN, best_builds
from analysis.games.run_question import RunQuestion
from sim.errors import InputWarning
from sim.files.documents import read_document
from sim.game1870.files.loading import position_of
from sim.game1870.game import Game1870
from sim.game1870.state import OPERATING_ROUND, TRACK_STEP, current_step, operating
from sim.loading import open_recording, steps
from tests.sim.game1870.best_build.every_build import disagreement


def turns(path: Path) -> Iterator[tuple[int, Game1870]]:
    """The game at the start of each turn, with the number of its last action."""
    recording, last = open_recording(read_document(path)), None
    for number, _ in steps(recording):
        assert isinstance(recording.game, Game1870)
        game = recording.game.settled()
        state = game.state
        if state.round == OPERATING_ROUND and current_step(state) == TRACK_STEP:
            if (turn := (state.operating_rounds, operating(state))) != last:
                last = turn
                yield number, game


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds games as .json files")
    parser.add_argument("--check", type=int, metavar="N", help="compare every Nth turn")
    arguments = parser.parse_args()
    if not (paths := sorted(arguments.folder.glob("*.json"))):
        parser.error(f"{arguments.folder} holds no .json game")
    warnings.simplefilter("ignore", InputWarning)
    times, exact, checked, wrong = [], [], 0, 0
    for path in paths:
        for number, game in turns(path):
            question = (RunQuestion(), position_of(game), game, operating(game.state))
            if not times:
                best_builds(*question)  # loads the kernels
            started = time.process_time()
            answer = best_builds(*question)
            times.append((time.process_time() - started, f"{path.name} --at {number}"))
            if answer.connection:
                exact.append(answer.connection.distance.exact)
            if arguments.check and len(times) % arguments.check == 0:
                checked += 1
                if cause := disagreement(
                    game, [each.build for each in answer.builds], BUILDS_SHOWN
                ):
                    wrong += 1
                    print(f"{times[-1][1]}: {cause}")
    worst, where = max(times)
    median = statistics.median(seconds for seconds, _ in times)
    print(f"{len(times)} turns: median {median:.3f} s of CPU, worst {worst:.3f} s ({where})")
    print(f"connection distance proven in {sum(exact)} of {len(exact)} turns")
    if arguments.check:
        print(f"{checked - wrong} of {checked} turns agree with the engine")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
