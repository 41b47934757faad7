"""A review of decisions as one page that needs no other file."""

from typing import Any

from markupsafe import Markup

from analysis.output.pages import render_page
from analysis.output.pictures import figure_svg
from analysis.studies.decisions.lessons import DecisionLine, DecisionReview
from analysis.studies.moments.timeline import timeline_figure
from analysis.titles import title_analysis


def review_page(review: DecisionReview, points: list[dict[str, Any]], title: str, name: str) -> str:
    def maps(lesson: DecisionLine) -> list[Markup]:
        (_, game, words), better = lesson.weighed.played, str(lesson.weighed.better)
        return list(map(Markup, title_analysis(title).draw_turns(game, [[words], [better]])))

    marks = [
        (lesson.weighed.played.action, player.name, str(lesson.weighed.played.action))
        for player in review.players
        for lesson in player.lessons
        if lesson.weighed.is_classed
    ]
    chart = Markup(figure_svg(timeline_figure(points, marks)))  # matplotlib escapes its text
    return render_page(
        "studies/decisions/review.html", name=name, review=review, chart=chart, maps=maps
    )
