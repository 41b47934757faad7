"""The processor time that `stats` takes for a game, and from that for a thousand on two cores."""

import argparse
import time
import warnings

from analysis import stats
from sim.experiments.archive import files_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", help="different games, or folders of them")
    files = files_in(parser.parse_args().paths)
    warnings.simplefilter("ignore")
    stats(files[0], jobs=1)  # loads the compiled code
    began = time.process_time()
    games = stats(files, jobs=1).to_json()["games"]
    each = (time.process_time() - began) / games
    print(
        f"{games} games, {each:.3f} s of processor time each; "
        f"extrapolated, a thousand take {1000 * each / 2 / 60:.1f} minutes on two cores"
    )


if __name__ == "__main__":
    main()
