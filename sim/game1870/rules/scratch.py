"""Working memory for the rules. It holds nothing of a game from one move to the next."""

from routes.jit.records import Record
from sim.game1870.map.best_run import Workspace
from sim.game1870.rules.operating.reach import Reach


class Scratch(Record):
    reach: Reach  # the operating corporation's, from `survey`
    spare: Reach
    routes: Workspace
