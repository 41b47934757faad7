"""The way into the `trunkline` command, and into `python -m trunkline`."""

import sys

from trunkline._packages import load


def main() -> None:
    try:
        load("cli").main(prog_name="trunkline")
    except KeyboardInterrupt:  # before the command could answer it itself
        sys.exit("\nStopped.")


if __name__ == "__main__":
    main()
