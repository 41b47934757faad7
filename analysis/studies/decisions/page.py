"""A review of decisions as one page that needs no other file."""

from markupsafe import Markup

from analysis.output.pages import render_page
from analysis.output.pictures import figure_svg
from analysis.studies.decisions.lessons import DecisionReview, JudgedTurn
from analysis.studies.moments.timeline import timeline_figure
from analysis.titles import title_analysis


def review_page(review: DecisionReview, title: str, name: str) -> str:
    def maps(lesson: JudgedTurn) -> list[Markup]:
        turns = [line.turn for line in (lesson.played, lesson.better) if line]
        return list(map(Markup, title_analysis(title).draw_turns(lesson.turn.game, turns)))

    marks = [(e.turn.action, e.turn.player, str(e.turn.action)) for e in review.lessons]
    chart = Markup(figure_svg(timeline_figure(review.chart, marks)))  # matplotlib escapes its text
    return render_page(
        "studies/decisions/review.html", name=name, review=review, chart=chart, maps=maps
    )
