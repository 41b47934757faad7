"""Making one page's change in a position that other pages have changed meanwhile."""

from dataclasses import replace
from typing import Any, TypeVar

from sim.errors import InputError
from sim.files.documents import Document
from sim.game1870.components import CORPORATIONS, HEX_COUNT, TRAIN_KINDS
from sim.game1870.files.position_edits import edited_content
from sim.game1870.files.position_file import Position, inspect_position
from sim.game1870.map.layout import set_token, token_of
from sim.game1870.map.plausibility import tile_warnings, train_warnings
from sim.game1870.notation.names import hex_label
from sim.game1870.notation.tokens import TOKEN_KEYS
from sim.game1870.variants import make_board

Part = TypeVar("Part")


def merged(start: Position, end: Position, now: Position) -> Position:
    """The change from `start` to `end`, made in `now`. Raises InputError where the two meet."""
    layout, layouts = now.layout.copy(), [each.layout for each in (start, end, now)]
    for n in range(HEX_COUNT):
        on_hex = [
            (e.tile[n], e.rotation[n], e.stations[n], e.destination_tokens[n]) for e in layouts
        ]
        layout.tile[n], layout.rotation[n], layout.stations[n], layout.destination_tokens[n] = (
            _pick(hex_label(n), *on_hex)
        )
    cash: dict[int, int] = {}
    for number, name in enumerate(CORPORATIONS):
        trains = _pick(f"the trains of {name}", *(each.trains.tolist()[number] for each in layouts))
        for kind in range(TRAIN_KINDS):
            layout.trains[number, kind] = trains[kind]
        dollars = _pick(
            f"the cash of {name}", *(each.cash.get(number) for each in (start, end, now))
        )
        cash |= {} if dollars is None else {number: dollars}
    for private, key in TOKEN_KEYS.items():
        set_token(layout, private, *_pick(f"the {key}", *(token_of(e, private) for e in layouts)))
    layout.phase = _pick("the phase", *(each.phase for each in layouts))
    setup = _pick("the options", start.setup, end.setup, now.setup)
    board = now.board if setup == now.setup else make_board(setup)
    result = replace(now, setup=setup, board=board, layout=layout, cash=cash)
    if end.layout.phase != now.layout.phase:
        if _out_of_phase(result) > max(_out_of_phase(end), _out_of_phase(now)):
            raise InputError("Someone else has since made a change that hangs on the phase.")
    return result


def merged_content(start: Document, end: Document, now: Document) -> dict[str, Any]:
    return edited_content(now, merged(*(inspect_position(e).position for e in (start, end, now))))


def _pick(what: str, start: Part, end: Part, now: Part) -> Part:
    if start == end:
        return now
    if now not in (start, end):
        raise InputError(f"Someone else has changed {what} since.")
    return end


def _out_of_phase(position: Position) -> int:
    board, layout = position.board, position.layout
    return sum(
        len(f.hexes) or 1 for f in (*tile_warnings(board, layout), *train_warnings(board, layout))
    )
