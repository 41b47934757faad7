"""Seats that bots play, in a game that people keep."""

from collections.abc import Iterator, Sequence

from sim.curriculum import is_model_file
from sim.errors import Argument, Fault, InputError, unknown
from sim.experiments.user_bots import is_user_bot
from sim.game import Game
from sim.title import find_title

PERSON = "me"


def read_seats(game: Game, listed: str) -> list[str]:
    """From "me,standard,my_bot.py": one name for each seat, or one for all."""
    known, count = [PERSON, *find_title(game.setup.title).bots], len(game.players)
    names = [name.strip() for name in listed.split(",")]
    names = [name.lower() if name.lower() in known else name for name in names]
    built_in = (name for name in names if not is_user_bot(name) and not is_model_file(name))
    causes = [unknown("bot", name, known) for name in built_in if name not in known]
    if len(names) not in (1, count):
        causes.append(f"{len(names)} names for {count} seats; a person's seat is {PERSON!r}")
    elif PERSON not in names:
        causes.append(
            f"no seat is {PERSON!r}, so the bots would play your game to its end and save it. "
            f"To see how they finish it, use `simulate FILE` with {Argument('export', 'DIR')}"
        )
    if causes:
        raise InputError(*(Fault(cause, Argument("bots")) for cause in causes))
    return names * (count // len(names))


def is_bots_turn(game: Game, seats: Sequence[str]) -> bool:
    return (seat := game.acting) is not None and seats[seat] != PERSON


def bot_actions(game: Game, seats: Sequence[str], played: int) -> Iterator[str]:
    """Until a person must act. The number of actions `played` so far seeds each choice."""
    title, game = find_title(game.setup.title), game.copy()
    while is_bots_turn(game, seats):
        played += 1
        bot = seats[game.acting or 0]
        yield game.apply(title.simulator(game.setup, played, game).choice(bot))
