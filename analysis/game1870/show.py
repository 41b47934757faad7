"""`trunkline show` on a bare position: what was read from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.output.pictures import save_figure
from sim.files.documents import Document
from sim.game import Table
from sim.game1870.files.position_file import Position, read_position
from sim.game1870.notation.names import hex_label, hex_number

if TYPE_CHECKING:
    from rich.console import RenderableType


@dataclass(frozen=True)
class PositionAnswer:
    position: Position

    def to_json(self) -> dict[str, Any]:
        return self.position.to_content()

    def render(self) -> Iterator["RenderableType"]:
        from analysis.output.terminal import grid, line

        content = self.to_json()
        runner = f", {content['operating']} to run" if "operating" in content else ""
        yield line(f"1870: a position in phase {content['phase']}{runner}\n", "bold")
        rows = [
            (
                name,
                ", ".join(table["trains"]),
                ", ".join(hex_label(hex_number(place)) for place in table["stations"]),
                "on the map" * table.get("destination_token", False),
            )
            for name, table in content["corporations"].items()
        ]
        columns = ("Corporation", "Trains", "Stations", "Destination token")
        yield grid(Table("Corporations", columns, rows))
        for name in ("cattle", "port", "new_token"):
            if token := content.get(name):
                state = {True: ", open", False: ", closed", None: ""}[token.get("open")]
                place = hex_label(hex_number(token["hex"]))
                label = name.replace("_", " ").capitalize()
                yield f"{label}: {place}, {token.get('owner', 'no owner')}{state}"
        tiles = [f"{place}={tile}" for place, tile in content["tiles"].items()]
        yield f"Tiles: {' '.join(tiles) or 'none'}"


def show_position(document: Document, picture: Path | None) -> PositionAnswer:
    position = read_position(document)
    if picture:
        from analysis.game1870.drawing.pictures import draw_position

        save_figure(draw_position(position), picture)
    return PositionAnswer(position)
