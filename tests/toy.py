"""A tiny title whose true answers are known, for testing the runner and the statistics.

Each player in turn plays one move, which adds its value to their worth. Worth also holds the
items owned less their prices, a bonus for seat 1, and normal noise. So an item's edge in worth
is exactly its value less its price, and its fair price is its value.
"""

import contextlib
import copy
import os
import random
import sys
import time
from collections import defaultdict
from typing import ClassVar

from sim.errors import IllegalAction
from sim.experiments.plan_files import with_failures
from sim.experiments.user_bots import UserBot, is_user_bot
from sim.game import Action, Game, Recording
from sim.randomness import stream_key
from sim.title import TITLES, Title, make_setup
from sim.trials import GameFailed, Item, Plan, Simulator, Start, check_time

MOVES = {"wait": 0, "work": 30, "toil": 30, "nap": -60}
BOTS = {"standard": "wait", "lover": "wait", "keen": "work", "lazy": "nap"}
SETTINGS = {
    "items.A.value": 50,
    "items.B.value": 50,
    "items.C.value": 50,
    "cash": 200,
    "seat_bonus": 0,
    "book": 0,  # what a nap is worth more to the owner of item A; with 0 there is no opening book
    "pair": 0,  # what item B is worth more to a seat that was dealt item A
    "stalls_every": 0,
    "fails_at": 0,
    "breaks_at": 0,
    "dies_at": 0,
    "milliseconds": 0,
}
LOVE = 30  # what item A is worth more to the `lover` style


class ToyGame(Game):
    def __init__(self, setup, players):
        self.setup, self.players, self.moves = setup, list(players), []

    @property
    def acting(self):
        return len(self.moves) if len(self.moves) < len(self.players) else None

    @property
    def round(self):
        return "end" if self.is_over else f"turn {len(self.moves) + 1}"

    def legal_actions(self):
        return [Action(move) for move in MOVES]

    def apply(self, action):
        move = str(action).strip().lower()
        if move not in MOVES:
            raise IllegalAction(f"{move} is no move")
        self.moves.append(move)
        return move

    def copy(self):
        return copy.deepcopy(self)

    def worths(self):
        moves = self.moves + ["wait"] * (len(self.players) - len(self.moves))
        return [1000 + MOVES[move] for move in moves]

    def prompt(self):
        return f"{self.players[self.acting]} to move"

    def to_content(self):
        return {"game": "toy", "players": self.players, "moves": self.moves}

    def logging(self, action):
        return contextlib.nullcontext([])

    snapshot = figures = tables = None


class ToyRecording(Recording):
    def __init__(self, content):
        self.game = ToyGame(make_setup(TITLE, len(content["players"])), content["players"])
        self.moves = content["moves"]
        self.numbers = range(1, len(self.moves) + 1)

    def play(self, index):
        return self.game.apply(self.moves[index])

    add = to_content = None


class ToySimulator(Simulator):
    def __init__(self, setup, seed, start):
        self.setup, self.seed, self.values = setup, seed, SETTINGS | dict(setup.settings)
        self.start = start or ToyGame(setup, [f"P{n}" for n in range(setup.players)])

    def moves(self, trial):
        game = ToyGame(self.setup, self.start.players)
        game.moves = self.start.moves + list(trial.first_actions)
        while (seat := game.acting) is not None:
            bot = trial.bots[seat]
            if trial.plan and seat == trial.plan_seat and self.can_follow(trial):
                game.apply(trial.plan.steps.get("move", BOTS[bot]))
            elif is_user_bot(bot):
                if not UserBot(bot, stream_key(self.seed, trial.stream), trial.number).act(game):
                    game.apply("wait")
            else:
                game.apply(BOTS[bot])
        return game

    def can_follow(self, trial):
        return trial.stream % trial.plan.steps.get("once_in", 1) == 0

    def misbehave(self, number):
        if number == self.values["fails_at"]:
            raise GameFailed(f"game {number} did not end")
        if number == self.values["breaks_at"]:
            raise IndexError("a bug")
        if number == self.values["dies_at"]:
            os._exit(3)
        if self.values["milliseconds"]:
            time.sleep(self.values["milliseconds"] / 1000)

    def play(self, trials, details=True):
        tables = defaultdict(lambda: defaultdict(list))
        for trial in trials:
            check_time()
            self.misbehave(trial.number)
            for table, row in self.rows(trial):
                for column, value in {"game": trial.number, **row}.items():
                    tables[table][column].append(value)
        causes = [None if not t.plan or self.can_follow(t) else "bad luck" for t in trials]
        return with_failures({name: dict(table) for name, table in tables.items()}, trials, causes)

    def rows(self, trial):
        shared = random.Random(f"{self.seed} {trial.stream}")
        game = self.moves(trial)
        luck = trial.plan.steps.get("luck", "") if trial.plan else ""
        own = random.Random(f"{self.seed} {trial.stream} {trial.deal} {game.moves}{luck}")
        worths = [w + round(shared.gauss(0, 40) + own.gauss(0, 25)) for w in game.worths()]
        worths[0] += self.values["seat_bonus"]
        for index, name in enumerate("ABC"):
            seat, value = shared.randrange(len(worths)), self.values[f"items.{name}.value"]
            price = value + shared.randint(-3, 3)
            if trial.deal:
                seat, price = trial.deal.owners[index], trial.deal.prices[index]
                value += self.values["pair"] * (name == "B" and seat == trial.deal.owners[0])
            value += LOVE * (name == "A" and trial.bots[seat] == "lover")
            value += self.values["book"] * (name == "A" and game.moves[seat] == "nap")
            worths[seat] += value - price
            yield "items", {"item": name, "seat": seat + 1, "price": price, "from_income": value}
        rounds = 2 + trial.stream % 3
        facts = {"end": "bank" if rounds > 2 else "bust", "operating_rounds": rounds}
        if (every := self.values["stalls_every"]) and trial.number % every == 0:
            facts["end"] = "stalled"
        facts |= {"phase": str(rounds), "searches": 10, "cut_short": int(trial.number == 3)}
        yield "games", facts
        for seat, (bot, worth) in enumerate(zip(trial.bots, worths, strict=True), 1):
            win = (worth == max(worths)) / worths.count(max(worths))
            yield "players", {"seat": seat, "bot": bot, "worth": worth, "win": win}
            for step in range(1, rounds + 1):
                yield "progress", {"round": step, "seat": seat, "worth": worth * step // rounds}
        if trial.number % 2:
            yield "firms", {"firm": "007", "par": 80, "paid": trial.number % 4 == 1}

    def record(self, trial):
        return self.moves(trial).to_content() | {"seed": self.seed}

    def candidates(self, bot):
        return ["wait", "work", "nap"]


class Toy(Title):
    name, rules_version, player_counts = "toy", 1, range(2, 6)
    rule_sets, options = ("plain",), ()
    bots, styles = tuple(BOTS), ("standard", "lover")
    balancing_keys: ClassVar = {"revenue": ("items.{}.value", 1)}

    def settings(self):
        return SETTINGS

    def check(self, setup):
        return []

    def new_game(self, setup, players):
        return ToyGame(setup, players)

    def open(self, document):
        return ToyRecording(document.content)

    def simulator(self, setup, seed, start=None):
        return ToySimulator(setup, seed, start)

    def starting_cash(self, setup):
        return setup.settings.get("cash", SETTINGS["cash"])

    def items(self, setup):
        return [
            Item("A", "Apple", 50, 10, 100, (45, 55)),
            Item("B", "Bean", 50, 10, 100),
            Item("C", "Corn", 50, 10, 100, reserve=20),
        ]

    def plans(self, setup, document):
        if document:
            return [Plan(line["name"], line) for line in document.content["lines"]]
        return [
            Plan(f"{move} 1/{n}", {"move": move, "once_in": n}, (move, f"1/{n}"))
            for move in ("wait", "work", "nap")
            for n in (1, 2, 3)
        ]

    def starts(self, setup, won):
        return [Start(move, 0, {"move": move}) for move in MOVES if setup.settings.get("book")]

    template = without_last_action = None


TITLE = Toy()
COMMAND = [sys.executable, "-c", "from tests.toy import main; main()"]


def main():
    """The real command line, with this title added."""
    import cli

    TITLES["toy"] = __name__
    cli.main(prog_name="trunkline")
