"""How fast the 1870 rules run interpreted: replaying downloads, and playing at random.

python -m benchmarks.rules_1870 [DOWNLOAD]... [--games N]
"""

import argparse
import random
import time
import warnings
from pathlib import Path

from sim.errors import InputWarning
from sim.files.documents import read_document
from sim.loading import new_game, open_recording, steps

KEPT = Path(__file__).parent.parent / "tests" / "data" / "1870"


def replay(path: Path) -> int:
    return len(list(steps(open_recording(read_document(path)))))


def play_at_random(seed: int) -> int:
    """Listing the legal actions in words, then applying one, as a user's bot does."""
    game, chance, count = new_game("1870", 4), random.Random(seed), 0
    while not game.is_over:
        game.apply(chance.choice(game.legal_actions()))
        count += 1
    return count


def report(what: str, counts: list[int], started: float) -> None:
    seconds = time.process_time() - started
    print(
        f"{what}: {len(counts)} games, {sum(counts):,} actions, {sum(counts) / seconds:,.0f} "
        f"actions a second, {seconds / len(counts):.2f} s of CPU a game"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", nargs="*", type=Path, default=sorted(KEPT.glob("*.json.gz")))
    parser.add_argument("--games", type=int, default=5, help="how many to play at random")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", InputWarning)
    # The route search is loaded, or compiled, before the clock starts.
    for path in KEPT.glob("*.json.gz"):
        replay(path)
    play_at_random(0)
    started = time.process_time()
    report("replay", [replay(path) for path in arguments.downloads], started)
    started = time.process_time()
    report("random play", [play_at_random(seed) for seed in range(arguments.games)], started)


if __name__ == "__main__":
    main()
