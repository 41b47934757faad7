"""The chances through a reviewed game, as a small SVG for a page."""

from collections.abc import Sequence

import numpy as np

from analysis.output.pictures import PALETTE
from analysis.output.shapes import INK, Area, Canvas, Disc, Label, Line, Point, to_svg
from analysis.studies.decisions.lessons import DecisionReview

_SIZE, _TEXT = 10 + 5j, 0.34
_MOST_ROUNDS, _LONGEST_NAME = 7, 20
_BANDS, _LINES, _DOTS = range(3)
# Where a dot's number may stand, the best first.
_OFFSETS = (-0.36j, 0.38j, 0.58, -0.58, 0.5 - 0.34j, -0.5 - 0.34j, 0.5 + 0.36j, -0.5 + 0.36j)


def chances_chart(review: DecisionReview) -> str:
    """Empty until there are two points. Each lesson is a dot on its player's line."""
    points = review.chart
    if len(points) < 2:
        return ""
    names = [player["name"] for player in points[0]["players"]]
    colors = [PALETTE[seat % len(PALETTE)] for seat in range(len(names))]
    wins = np.array([[player["win"] for player in point["players"]] for point in points], float)
    xs, ys = np.linspace(0, _SIZE.real, len(points)), _SIZE.imag * (1 - wins)
    canvas = Canvas(-1.25 - 0.3j, _SIZE + 0.6 + 0.7j)
    _draw_axes(canvas, xs.tolist(), [point["round"] for point in points])
    _draw_legend(canvas, names, colors)
    for seat, color in enumerate(colors):
        middle, low, high = (xs + 1j * ys[:, seat].T).tolist()
        canvas.add(_BANDS, Area([*low, *reversed(high)], f"{color}26"))
        canvas.add(_LINES, Line(middle, color, 0.06, True))
    dots = []
    for lesson in sorted(review.lessons, key=lambda each: -(each.win_loss.value or 0)):
        turn = lesson.turn
        x = np.interp(turn.action, [point["action"] for point in points], xs)
        dots.append((complex(x, np.interp(x, xs, ys[:, turn.seat, 0])), str(turn.action)))
        canvas.add(_DOTS, Disc(dots[-1][0], 0.11, colors[turn.seat], INK, 0.03))
    canvas.add(_DOTS, *dot_labels(dots))
    return to_svg(canvas, "Each player's chance to win through the game")


def dot_labels(dots: Sequence[tuple[Point, str]]) -> list[Label]:
    """None covers a dot or another. Where there is no room for all, the first are labelled."""
    labels: list[Label] = []

    def is_clear(spot: Point, others: Sequence[Point], room: Point) -> bool:
        gaps = (spot - other for other in others)
        return all(abs(gap.real) > room.real or abs(gap.imag) > room.imag for gap in gaps)

    for center, text in dots:
        for spot in (center + offset for offset in _OFFSETS):
            if (
                spot.real > 0.3
                and -0.1 < spot.imag < _SIZE.imag
                and is_clear(spot, [label.center for label in labels], 0.85 + 0.33j)
                and is_clear(spot, [dot for dot, _ in dots], 0.48 + 0.26j)
            ):
                labels.append(Label(spot, text, 0.3, backing="white"))
                break
    return labels


def _draw_axes(canvas: Canvas, xs: Sequence[float], rounds: Sequence[str]) -> None:
    for percent in range(0, 101, 25):
        left = 1j * _SIZE.imag * (1 - percent / 100)
        canvas.add(_BANDS, Line([left, left + _SIZE.real], "#dddddd", 0.02))
        canvas.add(_BANDS, Label(left - 0.15, f"{percent}%", _TEXT, align="right"))
    for x, name in list(zip(xs, rounds, strict=True))[:: (len(xs) - 1) // _MOST_ROUNDS + 1]:
        foot = complex(x, _SIZE.imag)
        canvas.add(_BANDS, Line([foot, foot + 0.12j], INK, 0.02), Label(foot + 0.4j, name, 0.3))


def _draw_legend(canvas: Canvas, names: Sequence[str], colors: Sequence[str]) -> None:
    canvas.top_left -= 0.5j * ((len(names) + 1) // 2) + 0.1j
    for seat, (name, color) in enumerate(zip(names, colors, strict=True)):
        left = complex(_SIZE.real / 2 * (seat % 2), canvas.top_left.imag + 0.3 + 0.5 * (seat // 2))
        words = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
        canvas.add(_LINES, Line([left, left + 0.5], color, 0.1))
        canvas.add(_LINES, Label(left + 0.7, words, _TEXT, align="left"))
