"""Working memory for calling the rules from Python: one set for each thread."""

import threading

from sim.game1870.moves import Moves
from sim.game1870.rules.scratch import Scratch


class _Memory(threading.local):
    def __init__(self) -> None:
        self.scratch, self.moves = Scratch(), Moves()


MEMORY = _Memory()
