"""The setup of an 1870 file, be it a position, a state or a record."""

import contextlib

from sim.errors import InputError
from sim.files.documents import Document
from sim.files.fields import Faults
from sim.game import Setup
from sim.game1870.components import PHASE_D, RULE_SETS
from sim.game1870.notation import names
from sim.setup_reader import SetupReader

_READER = SetupReader("1870", RULE_SETS[0], names.rule_set_name, names.option_name)


def read_setup(document: Document, players: int, faults: Faults) -> Setup:
    """Phase D needs no `options` to say that the game has diesels."""
    implied = []
    with contextlib.suppress(InputError):  # a bad phase is reported with the map
        phase = document.get("phase")
        if phase is not None and names.phase_number(phase) == PHASE_D:
            implied.append("diesels")
    return _READER.read(document.get, players, faults, implied)
