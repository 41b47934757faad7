"""Is the advice worth taking? One `search` bot against three `expert-3`, seats rotated.

python -m benchmarks.advice GAME [--games N] [--out DIR]
"""

import argparse
import time
from pathlib import Path

from analysis import Study, simulate


def main(game: str, games: int, seed: int, jobs: int | None, out: Path | None) -> None:
    bots, began = ["search", *["expert-3"] * 3], time.monotonic()
    found = simulate(Study(game, games=games, seed=seed, bots=bots, jobs=jobs, out=out))
    rate, low, high = found.to_json()["bots"][0]["win_rate"]
    verdict = "lies above" if low > 0.25 else "lies below" if high < 0.25 else "includes"
    print(f"search wins {rate:.1%} ({low:.1%} to {high:.1%}); the interval {verdict} an even 25%.")
    print(found.basis, f"This run took {(time.monotonic() - began) / 60:.1f} minutes.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--seed", type=int, default=90_212)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, help="keep the games here, to resume or extend the run")
    main(**vars(parser.parse_args()))
