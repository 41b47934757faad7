"""What a tap on a hex of a position offers: tiles, stations and tokens."""

from collections.abc import Iterator, Sequence

from analysis.board.views import Menu
from analysis.board.widgets import Block, Button, Buttons, Choice, Command, Text, do
from analysis.game1870.board.map_pieces import tile_picture
from analysis.game1870.board.tile_choices import likeliest_tiles
from analysis.game1870.drawing.board_map import CORPORATION_COLORS
from sim.errors import Fault
from sim.game1870.components import COLORS, CORPORATIONS, HEXES, NONE, ROTATIONS, TILE_COUNT, TILES
from sim.game1870.files.position_file import Position
from sim.game1870.map.editing import corporations_in, slot_count
from sim.game1870.notation.names import hex_label
from sim.game1870.notation.tiles import TurnedTile


def hex_menu(position: Position, hex_index: int, memo: object, faults: Sequence[Fault]) -> Menu:
    """The tiles keep the order that they had as the menu opened, so none moves under a finger."""
    layout, name = position.layout, HEXES[hex_index]
    first = TurnedTile(layout.tile[hex_index], layout.rotation[hex_index])
    match memo:
        case [str(last), int(tile), int(rotation)] if last == name:
            if tile in range(NONE, TILE_COUNT) and rotation in range(ROTATIONS):
                first = TurnedTile(tile, rotation)
    opened = layout.copy()
    opened.tile[hex_index], opened.rotation[hex_index] = first
    ranked = likeliest_tiles(position.board, opened, hex_index)
    tiles = list(_tile_buttons(position, hex_index, ranked))
    blocks: list[Block] = [Buttons(tiles, style="tiles")] if tiles else []
    blocks += _stations(position, hex_index)
    blocks += _tokens(position, hex_index)
    # A hex's first tile has no old track to say how it lies, and could take five taps to turn.
    if first.tile == NONE and len(rotations := ranked.get(layout.tile[hex_index], [])) > 3:
        blocks.append(_rotations(position, hex_index, sorted(rotations)))
    blocks += [Text(fault.cause, "warning") for fault in faults if name in fault.hexes]
    if not blocks:
        blocks = [Text("Nothing can be placed here.", "note")]
    again = next((button.command for button in tiles if button.pressed), None)
    removal = do("tile", hex=name, tile="") if layout.tile[hex_index] != NONE else None
    tools = [Buttons([Button("Remove", removal, name="Remove the tile", key="Delete")])] * bool(
        tiles
    )
    return Menu(hex_label(hex_index), blocks, [name, *first], again, tools=tools)


def _tile_buttons(
    position: Position, hex_index: int, ranked: dict[int, list[int]]
) -> Iterator[Button]:
    board, layout, name = position.board, position.layout, HEXES[hex_index]
    for place, (tile, rotations) in enumerate(ranked.items(), 1):
        shown = laid = rotations[0]
        if is_there := tile == layout.tile[hex_index]:
            shown = layout.rotation[hex_index] % board.tiles[tile].turns
            laid = rotations[(rotations.index(shown) + 1) % len(rotations)]
        yield Button(
            TILES[tile] + " \N{CLOCKWISE OPEN CIRCLE ARROW}" * (is_there and laid != shown),
            do("tile", hex=name, tile=str(TurnedTile(tile, laid))),
            name=f"Tile {TILES[tile]}",
            note=COLORS[board.tiles[tile].color],
            picture=tile_picture(board, hex_index, tile, shown),
            pressed=is_there,
            repeats=is_there,
            key=str(place) if place < 10 else None,
        )


def _rotations(position: Position, hex_index: int, rotations: list[int]) -> Buttons:
    layout, tile = position.layout, position.layout.tile[hex_index]
    buttons = [
        Button(
            "",
            do("tile", hex=HEXES[hex_index], tile=str(TurnedTile(tile, rotation))),
            name=f"Rotation {rotation}",
            picture=tile_picture(position.board, hex_index, tile, rotation),
            pressed=rotation == layout.rotation[hex_index],
        )
        for rotation in rotations
    ]
    return Buttons(buttons, style="tiles")


def _stations(position: Position, hex_index: int) -> Iterator[Block]:
    layout, slots = position.layout, slot_count(position.board, position.layout, hex_index)
    present = corporations_in(layout.stations[hex_index])

    def toggle(name: str) -> Command | None:
        if name in present or len(present) < slots:
            return do("station", hex=HEXES[hex_index], corporation=name, on=name not in present)
        return None

    if slots:
        buttons = [
            Button(
                name,
                toggle(name),
                name=f"Station of {name}",
                color=CORPORATION_COLORS[name],
                pressed=name in present,
            )
            for name in CORPORATIONS
        ]
        full = "; it is full" * (len(present) >= slots)
        yield Buttons(buttons, f"Stations: {len(present)} of {slots}{full}", "five")


def _tokens(position: Position, hex_index: int) -> Iterator[Block]:
    board, layout, name = position.board, position.layout, HEXES[hex_index]
    buttons = []
    for corporation, charter in zip(CORPORATIONS, board.charters, strict=True):
        if charter.destination == hex_index:
            is_there = corporation in corporations_in(layout.destination_tokens[hex_index])
            command = do("destination", corporation=corporation, on=not is_there)
            buttons.append(Button(f"{corporation} destination", command, pressed=is_there))
    if buttons:
        yield Buttons(buttons)
    for token in ("cattle", "port"):
        if not getattr(board.hexes[hex_index], token):
            continue
        is_there = getattr(layout, f"{token}_hex") == hex_index
        owner = getattr(layout, f"{token}_owner") if is_there else NONE
        owners = [
            Button(each or "Whose?", do(token, hex=name, corporation=each), pressed=n == owner)
            for n, each in enumerate(["", *CORPORATIONS], NONE)
        ]
        row: list[Button | Choice] = [
            Button(token.capitalize(), do(token, hex="" if is_there else name), pressed=is_there),
            Choice(f"The {token} belongs to", owners),
        ]
        if token == "port":
            closed = is_there and not layout.port_open
            row.append(
                Button(
                    "Closed port", do("open port", on=closed) if is_there else None, pressed=closed
                )
            )
        yield Buttons(row)
