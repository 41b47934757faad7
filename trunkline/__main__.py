"""The way into the `trunkline` command, and into `python -m trunkline`."""

import os
import signal

from trunkline._packages import load


def _stop_at_once(*_: object) -> None:
    os.write(2, b"\nStopped.\n")
    os._exit(1)


def main() -> None:
    # Until the command is loaded and answers Ctrl-C itself, there is nothing to put in order.
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, _stop_at_once)
    command = load("cli").main
    signal.signal(signal.SIGINT, usual)
    command(prog_name="trunkline")


if __name__ == "__main__":
    main()
