"""Maps of an 1870 turn's best builds, each with its changed hexes outlined and its run."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from analysis.game1870.drawing.pictures import draw_runs
from analysis.game1870.run.build_answer import BuildAnswer
from analysis.game1870.run.run_answer import RunAnswer
from analysis.output.shapes import INK
from sim.game1870.map.best_run import find_run

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BAND, _CAPTION_SIZE = 1.0, 0.36  # in the map's units; the band is added above each title
_CAPTION_WIDTH = 100


def draw_builds(answers: Sequence[BuildAnswer]) -> "Figure":
    """Every listed build of one corporation, or the best build of each of several."""
    count = len(answers[0].builds) if len(answers) == 1 else 1
    panels = [(answer, index) for answer in answers for index in range(count)]
    figure = draw_runs([_run_after(answer, index) for answer, index in panels])
    bottom, top = figure.axes[0].get_ylim()
    height = figure.axes[0].get_position().height * figure.get_figheight() * 72  # in points
    figure.set_figheight(figure.get_figheight() * (1 + _BAND / (bottom - top)))
    for axes, (answer, index) in zip(figure.axes, panels, strict=True):
        weighed = answer.builds[index]
        caption = f"{weighed.text}: {answer.figures(weighed)}; rivals: {weighed.rivals_text}"
        bottom, top = axes.get_ylim()
        axes.set_ylim(bottom, top - _BAND)
        axes.text(
            axes.get_xlim()[0] + 0.6,
            top + 0.2,
            textwrap.fill(caption, _CAPTION_WIDTH, max_lines=2),
            va="bottom",
            color=INK,
            fontsize=_CAPTION_SIZE * height / (bottom - top),
        )
    return figure


def _run_after(answer: BuildAnswer, index: int) -> RunAnswer:
    weighed, best = answer.builds[index], answer.run
    position = replace(best.position, layout=weighed.state.layout)
    run = find_run(position.board, position.layout, best.corporation) if index else best.run
    changed = [move.what for move in weighed.build.moves]
    return replace(best, position=position, run=run, changed=changed, moment=f"Build {index + 1}")
