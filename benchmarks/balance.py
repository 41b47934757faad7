"""`balance`: its time, what pairing gains, whether two seeds agree, and a planted effect.

python -m benchmarks.balance GAME [--games N] [--plant KEY=VALUE]
"""

import argparse
import math
import time

from analysis import Study, measure_balance
from analysis.studies.findings import Shown, money, points


def main(game: str, games: int | None, plant: list[str]) -> None:
    measure_balance(Study(game, games=1))  # compile first
    began = time.perf_counter()
    first = measure_balance(Study(game, games=games))
    print(f"{time.perf_counter() - began:.0f} s", *first.headlines, first.basis, sep="\n")

    second = measure_balance(Study(game, games=games, seed=2))
    print("\nUnder two seeds; 1 gap in 20 should pass its margin:")
    for one, two in zip(first.data["items"], second.data["items"], strict=True):
        for key, unit in (("fair_bid", money), ("win_edge", points)):
            margin = unit(math.hypot(one[key].reach, two[key].reach))
            print(f"  {one['id']}, {key}:", *(Shown(i[key], unit) for i in (one, two)), margin)

    if plant:
        planted = measure_balance(Study(game, games=games, settings=plant), compare=True)
        print("", planted.title, *planted.headlines, sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--games", type=int, help="for each run; the command's default otherwise")
    parser.add_argument("--plant", action="append", default=[], metavar="KEY=VALUE")
    main(**vars(parser.parse_args()))
