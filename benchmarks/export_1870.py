"""How many games of 1870 one core plays in a second, and how many it exports in each format."""

import argparse
import time

from sim.experiments.batches import record_text
from sim.game1870.title import TITLE
from sim.title import make_setup
from sim.trials import Trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    trials = [Trial(n, n, ("standard",) * 4) for n in range(1, arguments.games + 1)]
    for rules in ("printed", "18xx.games"):
        simulator = TITLE.simulator(make_setup(TITLE, 4, rules), arguments.seed)
        simulator.record(Trial(0, 0, trials[0].bots))
        began = time.process_time()
        simulator.play(trials)
        playing, seconds = time.process_time() - began, []
        for trial in trials:
            began = time.process_time()
            record_text(simulator.record(trial))
            seconds.append(time.process_time() - began)
        games, exporting = len(trials), sum(seconds)
        print(
            f"{rules}: a second, {games / playing:.1f} played, {games / exporting:.1f} exported, "
            f"{games / (playing + exporting):.1f} both; slowest export {max(seconds):.2f} s"
        )


if __name__ == "__main__":
    main()
