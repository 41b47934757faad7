"""`trunkline new`: a commented file to edit."""

import os
import re
import tomllib
from pathlib import Path

from sim.errors import Argument, Fault, InputError, printable, quoted, warn
from sim.files.documents import write_document
from sim.files.players import check_names, look_alikes, numbered_players
from sim.files.writing import write_file
from sim.title import find_title, make_setup


def new_file(game: str, out: Path | None = None, players: str | None = None) -> str:
    """What to print: the file itself or, with `out`, where it went. No file is overwritten."""
    title = find_title(game)
    names = None if players is None else _names(players)
    if names is not None:
        make_setup(title, len(names))
        warn(*(Fault(cause, Argument("players")) for cause in check_names(names)))
    text = title.template(names)
    if out is None or str(out) == "-":
        return text
    if os.path.lexists(out):
        raise InputError(f"{out}: already exists; choose another name, or delete it first")
    if out.suffix.lower() == ".json":
        write_document(out, tomllib.loads(text))
    else:
        write_file(out, text)
    return printable(f"Wrote {out}\n")


def _names(players: str) -> list[str]:
    """From "Ann,Bo,Cy", or from a number of players."""
    if re.fullmatch("[0-9]{1,2}", players.strip()):
        return numbered_players(int(players))
    names = [" ".join(printable(name).split()) for name in players.split(",") if name.strip()]
    if twice := look_alikes(names):  # a stored game opens with these, but a new one can do better
        raise InputError(Fault(f"{quoted(twice[0])} is given twice", Argument("players")))
    return names
