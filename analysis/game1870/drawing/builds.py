"""Maps of an 1870 turn's best builds, each with its changed hexes outlined and its run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from analysis.game1870.drawing.pictures import draw_runs
from analysis.game1870.run.build_answer import BuildAnswer
from analysis.game1870.run.run_answer import RunAnswer
from sim.game1870.map.best_run import find_run

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_builds(answers: Sequence[BuildAnswer]) -> "Figure":
    """Every listed build of one corporation, or the best build of each of several."""
    count = len(answers[0].builds) if len(answers) == 1 else 1
    panels = [(answer, index) for answer in answers for index in range(count)]
    captions = [_caption(answer, index) for answer, index in panels]
    return draw_runs([_run_after(answer, index) for answer, index in panels], captions)


def _caption(answer: BuildAnswer, index: int) -> str:
    weighed = answer.builds[index]
    return f"{weighed.text}: {answer.figures(weighed)}; rivals: {weighed.rivals_text}"


def _run_after(answer: BuildAnswer, index: int) -> RunAnswer:
    weighed, best = answer.builds[index], answer.run
    position = replace(best.position, layout=weighed.state.layout)
    run = find_run(position.board, position.layout, best.corporation) if index else best.run
    changed = [move.what for move in weighed.build.moves]
    return replace(best, position=position, run=run, changed=changed, moment=f"Build {index + 1}")
