"""Working memory for the rules. It holds nothing of a game from one move to the next."""

from routes.flat import Record
from sim.game1870.rules.reach import Reach
from sim.game1870.runs import Workspace


class Scratch(Record):
    reach: Reach  # the operating corporation's, from `survey`
    spare: Reach
    routes: Workspace
