import csv
import xml.etree.ElementTree as ET

import pytest
from matplotlib.figure import Figure

from analysis.game1870.drawing import geometry
from analysis.output.pictures import figure_svg, save_figure
from analysis.output.shapes import Canvas, Label, to_svg
from analysis.output.spreadsheets import write_csv
from sim.game import Setup
from sim.game1870.components import DOUBLE_TOWN, NONE, TILE_COUNT
from sim.game1870.map.pricing import STOP_END
from sim.game1870.variants import make_board

BOARD = make_board(Setup("1870", 4, "printed"))
AWKWARD = r"$\oops{$ <b>&"


def titled(text):
    figure = Figure((2, 1))
    figure.subplots().set_title(text)
    return figure


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_a_figure_is_saved_by_its_ending_and_always_alike(tmp_path, kind, start):
    for name in "ab":
        save_figure(titled(AWKWARD), tmp_path / f"{name}.{kind}")
    assert (tmp_path / f"a.{kind}").read_bytes().startswith(start)
    assert (tmp_path / f"a.{kind}").read_bytes() == (tmp_path / f"b.{kind}").read_bytes()


def test_text_in_a_picture_is_only_text():
    canvas = Canvas(0j, 1 + 1j, [(0, Label(0j, AWKWARD + "\x1b", 1))])
    for svg in (figure_svg(titled(AWKWARD + "\x1b")), to_svg(canvas, '">')):
        assert AWKWARD + "\ufffd" in {element.text for element in ET.fromstring(svg).iter()}


def test_text_in_a_spreadsheet_is_only_text(tmp_path):
    write_csv(tmp_path / "a.csv", [["=1+1", " @x", "-Bo", -5, "Zoë, Jr.", "\tA\rB"]])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=1+1", "' @x", "'-Bo", "-5", "Zoë, Jr.", " A\ufffdB"]]


def test_track_meets_at_the_edge_between_two_hexes():
    for center, ground in zip(geometry.CENTERS, BOARD.hexes, strict=True):
        for facing, neighbor in zip(geometry.FACING, ground.neighbor.tolist(), strict=True):
            if neighbor != NONE:
                across = center + 2 * geometry.APOTHEM * facing
                assert across == pytest.approx(geometry.CENTERS[neighbor])


def test_every_tile_is_drawn_with_the_track_that_the_rules_give_it():
    for number in range(TILE_COUNT):
        tile = BOARD.tiles[number]
        for rotation in range(6):
            track = geometry.tile_track(number, rotation)
            joined = {
                (edge, end)
                for edge in range(6)
                for end in range(edge, 8)
                if (
                    tile.links[rotation, edge] >> end
                    if end < STOP_END
                    else tile.stop_exits[rotation, end - STOP_END] >> edge
                )
                & 1
            }
            assert set(track) == joined
            for (edge, _), points in track.items():
                assert points[0] == pytest.approx(geometry.APOTHEM * geometry.FACING[edge])
            if tile.kind == DOUBLE_TOWN:
                one, other = {end: points[-1] for (_, end), points in track.items()}.values()
                assert abs(one - other) > 0.36
