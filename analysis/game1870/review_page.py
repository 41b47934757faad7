"""A review as one page that needs no other file, with a map of each run that fell short."""

from analysis.game1870.drawing.board_map import ROUTE_COLORS, draw_board, draw_routes, window_around
from analysis.game1870.review import Review, ReviewedRun
from analysis.game1870.run.run_answer import route_text
from analysis.output.pages import render_page
from analysis.output.shapes import to_svg
from sim.game1870.map.pricing import PricedRun

MOST_MAPS = 40  # the largest misses get maps; each pair adds up to 160 kB


def review_page(review: Review, name: str) -> str:
    def draw(reviewed: ReviewedRun, run: PricedRun, title: str) -> str:
        """Both of a pair show the same part of the map, so that they can be compared."""
        window = window_around([*reviewed.played.routes, *reviewed.best.routes])
        canvas = draw_board(review.board, reviewed.layout, window)
        draw_routes(canvas, reviewed.layout, run.routes)
        return to_svg(canvas, f"{title} run of {reviewed.corporation} in {reviewed.round}")

    return render_page(
        "game1870/review.html",
        name=name,
        review=review,
        misses=review.missed_runs,
        most_maps=MOST_MAPS,
        draw=draw,
        route_text=route_text,
        colors=ROUTE_COLORS,
    )
