"""Short ways to reach a position."""

import random

from sim.chicago_express.title import TITLE
from sim.files.documents import Document
from sim.loading import new_game, steps

OPENING = ["auction PRR 10 Ann", "auction B&O 10 Bo", "auction C&O 10 Cy", "auction NYC 10 Bo"]
# From each home to within three hexes of Chicago.
PRR_TO_D2 = "Q5 P4 O4 N4 M4 L4 K4 J3 I3 H2 G2 F2 E2 D2"
BO_TO_D4 = "P6 O6 N6 M6 L6 K7 J6 I6 H5 G5 F4 E4 D4"


def played(*moves, **settings):
    game = new_game("chicago-express", ["Ann", "Bo", "Cy"], settings=settings)
    for move in moves:
        game.apply(move)
    return game


def opened(content):
    return TITLE.open(Document("game.json", content))


def final(content):
    recording = opened(content)
    list(steps(recording))
    return recording.game


def state_content(shares=None, track=None, cash=None, **rest):
    """Ann to move in round 1, with $40 for each player and $20 for each company unless given."""
    shares = {"Ann": {"PRR": 1}, "Bo": {"B&O": 1, "NYC": 1}, "Cy": {"C&O": 1}} | (shares or {})
    track = dict.fromkeys(["PRR", "B&O", "C&O", "NYC"], "") | (track or {})
    cash = cash or {}
    return {
        "game": "chicago-express",
        "round": 1,
        "turn": "Ann",
        "players": {n: {"cash": cash.get(n, 40), "shares": held} for n, held in shares.items()},
        "companies": {n: {"cash": cash.get(n, 20), "hexes": hexes} for n, hexes in track.items()},
    } | rest


def position(shares=None, track=None, cash=None, **rest):
    return opened(state_content(shares, track, cash, **rest)).game


def company(game, name):
    return game.snapshot()["companies"][name]


def random_play(seed, players=4, **settings):
    """The same game object after each move. Expansions, being thousands, count as one choice."""
    game, chance = new_game("chicago-express", players, settings=settings), random.Random(seed)
    while not game.is_over:
        actions = game.legal_actions()
        verb = chance.choice(sorted({action.words.split()[0] for action in actions}))
        action = chance.choice([action for action in actions if action.words.startswith(verb)])
        if action.prices:
            action = action.at(min(action.prices[1], action.prices[0] + chance.randrange(4)))
        yield game, game.apply(action)
