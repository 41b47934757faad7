"""Pictures and pages come out the same whatever the user's settings, and whatever the names."""

import os
import re
import subprocess
import sys
import warnings
import xml.etree.ElementTree as ET
from pathlib import Path

import matplotlib
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from analysis.games.history import game_history
from analysis.output import charts
from analysis.output.pages import render_page
from analysis.output.pictures import figure_svg, save_figure
from analysis.output.shapes import Canvas, Label, to_figure
from analysis.studies.findings import Findings
from analysis.studies.statistics import Estimate
from sim.errors import InputWarning

ROOT = Path(__file__).parents[3]
HOSTILE = {
    "text.usetex": True,
    "font.family": "No Such Font",
    "font.size": 40,
    "savefig.bbox": "tight",
    "savefig.transparent": True,
    "text.color": "white",
    "figure.autolayout": True,
    "axes.formatter.use_mathtext": True,
}
CHANCE, BAND = Estimate(0.3, 0.2, 0.4), charts.Band([0, 1], [1, 2], [0, 1], [2, 3])
DRAWINGS = {
    "shapes": lambda name: to_figure([Canvas(-2 - 1j, 2 + 1j, [(0, Label(0j, name, 1))])]),
    "intervals": lambda name: charts.intervals({"a": {name: CHANCE}}, "x", 1, None),
    "price_curve": lambda name: charts.price_curve(name, BAND, 1, None),
    "bands": lambda name: charts.bands({name: BAND, "b": BAND}, "x", "y"),
    "histogram": lambda name: charts.histogram({1: 2}, name),
    "heat_map": lambda name: charts.heat_map({(name, name): CHANCE}, set(), 0.25),
}
each_drawing = pytest.mark.parametrize("draw", DRAWINGS.values(), ids=DRAWINGS)


def png(figure, folder):
    save_figure(figure, folder / "picture.png")
    return (folder / "picture.png").read_bytes()


@each_drawing
def test_a_users_settings_change_nothing_and_are_kept(draw, tmp_path):
    plain = png(draw("Ann"), tmp_path)
    with matplotlib.rc_context(HOSTILE):
        assert png(draw("Ann"), tmp_path) == plain
        assert matplotlib.rcParams["text.usetex"]


def test_a_history_is_plotted_whatever_the_settings(tmp_path):
    record = ROOT / "examples/chicago-express-game.json"
    list(game_history(record, plot=tmp_path / "plain.png"))
    with matplotlib.rc_context(HOSTILE):
        list(game_history(record, plot=tmp_path / "hostile.png"))
    assert (tmp_path / "plain.png").read_bytes() == (tmp_path / "hostile.png").read_bytes()


def show_map(folder, **environment):
    state = ROOT / "examples/chicago-express-state.toml"
    command = [sys.executable, "-c", "import cli; cli.main()", "show", state, "--map", "map.png"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("backend", ["module://matplotlib_inline.backend_inline", "no-such"])
def test_a_backend_that_is_not_installed_does_no_harm(tmp_path, backend):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nno.such.key: 1\nbackend: TkAgg\n")
    done = show_map(tmp_path, MPLBACKEND=backend)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_settings_that_matplotlib_cannot_read_get_one_line(tmp_path):
    (tmp_path / "matplotlibrc").write_bytes("# Zoë\n".encode("utf-16"))
    [line] = show_map(tmp_path).stderr.splitlines()
    assert line.startswith("error: matplotlibrc")


@pytest.fixture
def installed_fonts(monkeypatch):
    fonts = []
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: fonts)
    return fonts


def font_with(letter, path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((400, 800))
    pen.lineTo((800, 0))
    pen.closePath()
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "letter": pen.glyph()}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(letter): "letter"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (900, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "One Letter", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


@each_drawing
def test_a_name_takes_an_installed_font_or_gets_a_warning(draw, installed_fonts, tmp_path):
    with pytest.warns(InputWarning, match="no installed font has 王, so"):
        boxes = png(draw("王"), tmp_path)
    (tmp_path / "damaged.ttf").write_bytes(b"not a font")
    installed_fonts += [str(tmp_path / "damaged.ttf"), font_with("王", tmp_path / "one.ttf")]
    with warnings.catch_warnings(action="error"):
        assert png(draw("王"), tmp_path) != boxes
    with pytest.warns(InputWarning, match="no installed font has 🚂, so"):
        png(draw("王🚂"), tmp_path)


@each_drawing
def test_an_svg_keeps_any_name_but_its_control_characters(draw, installed_fonts):
    with warnings.catch_warnings(action="error"):
        picture = ET.fromstring(figure_svg(draw("王\x1b\u202e\uffff")))
    assert "王\ufffd\ufffd\ufffd" in {element.text for element in picture.iter()}


def test_a_page_holds_no_control_characters():
    name = "A\x00\x1b\x9b\u202eB"
    findings = Findings(name, [name], name, [], {})
    page = render_page("studies/report.html", findings=findings, pictures=[], facts={name: name})
    assert set(re.findall("A(.{4})B", page)) == {"\ufffd" * 4}
