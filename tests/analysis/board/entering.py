"""Copying a position onto the page, as someone who looks at the table and at the screen would."""

from sim.files.documents import read_document
from sim.game1870.components import CORPORATIONS, HEXES, NONE, OFFBOARD, PHASES, PLAIN, TILES
from sim.game1870.files.position_file import inspect_position
from sim.game1870.map.editing import corporations_in
from sim.game1870.notation.display import train_names
from sim.game1870.notation.tiles import pieces_of

MOST_HEXES = 12  # in one drag


def saved(path):
    return inspect_position(read_document(path)).position


def lines_of(board, layout):
    """Lines that cover all the track between hexes. Each goes on while there is new track."""
    pieces = {
        n: pieces_of(tile, layout.rotation[n])
        for n, tile in enumerate(layout.tile.tolist())
        if tile != NONE
    }
    left = [(n, p) for n, own in pieces.items() if board.hexes[n].kind == PLAIN for p in own]

    def edges(piece):
        return [edge for edge in range(6) if piece >> edge & 1]

    def onward(line, edge):
        """Leads the line on over this edge of its last hex."""
        here, entry = board.hexes[line[-1]].neighbor[edge], (edge + 3) % 6
        line.append(here)
        if len(line) >= MOST_HEXES or board.hexes[here].kind == OFFBOARD:
            return line
        for piece in pieces.get(here, ()):
            for way in edges(piece ^ 1 << entry) if piece >> entry & 1 else ():
                there, back = board.hexes[here].neighbor[way], 1 << (way + 3) % 6
                is_new = any(n == there and other & back for n, other in left)
                if (here, piece) in left or (is_new and board.hexes[here].kind != PLAIN):
                    left[:] = [each for each in left if each != (here, piece)]
                    return onward(line, way)
        return line

    while left:
        start, piece = left.pop(0)
        one, other = edges(piece)
        yield [HEXES[n] for n in onward(onward([start], one)[::-1], other)]


def lay_tile(player, path, hex_index, tile, rotation):
    """With the hex's menu open."""
    for _ in range(7):
        now = saved(path).layout
        if now.tile[hex_index] == tile:
            if sorted(pieces_of(tile, now.rotation[hex_index])) == sorted(
                pieces_of(tile, rotation)
            ):
                return
            if player.control(f"Rotation {rotation}").count():
                player.press(f"Rotation {rotation}")
                continue
        player.press(f"Tile {TILES[tile]}")
    raise AssertionError(f"{HEXES[hex_index]} never showed {TILES[tile]}/{rotation}")


def on_hex(layout, n):
    tile = layout.tile[n]
    track = tile != NONE and (tile, sorted(pieces_of(tile, layout.rotation[n])))
    tokens = layout.cattle_hex == n, layout.port_hex == n
    return track, layout.stations[n], layout.destination_tokens[n], tokens


def enter_position(player, path, position):
    board, wanted = position.board, position.layout
    player.press(f"Phase {PHASES[wanted.phase]}")
    for line in lines_of(board, wanted):
        player.drag(*line)
    owned = dict(zip(CORPORATIONS, map(train_names, wanted.trains.tolist()), strict=True))
    for name in filter(owned.get, owned):
        player.press(f"Choose {name}")
        for train in owned[name]:
            player.press(f"Add a {train}-train")
    now = saved(path).layout
    for n in [n for n in range(len(HEXES)) if on_hex(now, n) != on_hex(wanted, n)]:
        player.tap(HEXES[n])
        if wanted.tile[n] != NONE:
            lay_tile(player, path, n, wanted.tile[n], wanted.rotation[n])
        elif now.tile[n] != NONE:
            player.press("Remove the tile")
        for name in corporations_in(now.stations[n] ^ wanted.stations[n]):
            player.press(f"Station of {name}")
        for name in corporations_in(wanted.destination_tokens[n]):
            player.press(f"{name} destination")
        for token in ("cattle", "port"):
            if getattr(wanted, f"{token}_hex") == n:
                player.press(token.capitalize())
                owner = CORPORATIONS[getattr(wanted, f"{token}_owner")]
                player.control(f"The {token} belongs to").select_option(label=owner)
                player.gestures += 2
                player.wait()
        if wanted.port_hex == n and not wanted.port_open:
            player.press("Closed port")
    player.press("Done")
    player.press(f"Choose {CORPORATIONS[position.operating]}")


def differences(one, other):
    """The hexes and other things in which two layouts differ."""
    found = [name for n, name in enumerate(HEXES) if on_hex(one, n) != on_hex(other, n)]
    found += ["trains"] * (one.trains.tolist() != other.trains.tolist())
    keys = ("phase", "cattle_owner", "port_owner", "port_open")
    return found + [key for key in keys if getattr(one, key) != getattr(other, key)]


def play_turn(player, path, corporation, lay, station, train):
    """An ordinary turn: `lay` is a hex, a tile and a rotation, as numbers."""
    player.press(f"Choose {corporation}")
    player.tap(HEXES[lay[0]])
    lay_tile(player, path, *lay)
    if station != HEXES[lay[0]]:
        player.tap(station)
    player.press(f"Station of {corporation}")
    player.press("Done")
    player.press(f"Add a {train}-train")
