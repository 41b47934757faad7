from analysis.game1870.drawing.board_map import draw_hex
from analysis.output.shapes import Label
from sim.game1870.components import CORPORATIONS, HEXES
from sim.loading import new_game


def names_on(game, name):
    levels = draw_hex(game.board, game.state.layout, HEXES.index(name))
    labels = [shape for level in levels for shape in level if isinstance(shape, Label)]
    return {label.text for label in labels} & set(CORPORATIONS)


def test_the_map_shows_each_home_and_destination_of_a_variant():
    settings = {f"corporations.{name}.destination": "Denver" for name in CORPORATIONS}
    game = new_game("1870", settings=settings | {"corporations.ATSF.home": "D5"})
    assert names_on(game, "A2") == set(CORPORATIONS)
    assert (names_on(game, "D5"), names_on(game, "B9")) == ({"ATSF"}, set())
