"""A review of decisions for the board, and as one page that needs no other file."""

import hashlib
import json
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from analysis.output.pages import render_page
from analysis.studies.decisions.cards import EXACT, Card, Link, ShownReview, Side
from analysis.studies.decisions.chart import chances_chart
from analysis.studies.decisions.lessons import COSTS_MONEY, DecisionReview, JudgedTurn, Remark
from analysis.studies.findings import counted, money
from analysis.studies.moments.lines import Line, turn_in_words
from analysis.titles import ExactLoss, title_analysis
from sim.experiments.batches import state_text
from sim.loading import open_recording
from sim.turns import Turn

_BUILD_NOTE = "A poorer build can still be better, if it saves money or prepares for later."
_EXACT_BRIEFS = {
    "run": "Ran {} short",
    "build": "Another build runs for {} more",
    "connection": "Missed a connection run of {}",
}
_EXACT_DRAWN = 6  # on the page of its own, to which each pair of maps adds up to 160 kB
_UNTOLD = ("pass", "skip", "turn", "round", "income", "note")  # kinds of event
_MOST_EVENTS = 4


def shown_review(review: DecisionReview) -> ShownReview:
    """Of the exact losses: every short run, and each player's largest."""
    lessons = {each.turn: _lesson_card(each) for each in review.lessons}
    largest = [loss for player in review.players for loss in player.largest_exact]
    exact = [
        _exact_card(each, loss)
        for each in review.turns
        for loss in each.exact
        if loss.kind == "run" or loss in largest
    ]

    def links(remarks: Sequence[Remark]) -> list[Link]:
        keys = {turn: card.key for turn, card in lessons.items()}
        return [Link(text, keys.get(at), at.action) if at else Link(text) for text, at in remarks]

    cards = sorted([*lessons.values(), *exact], key=lambda card: card.rank)
    chart = chances_chart(review)
    return ShownReview(links(review.opening), cards, chart, links(review.falls), review.basis)


def review_page(review: DecisionReview, title: str, name: str) -> str:
    shown = shown_review(review)
    undrawn = [card for card in shown.cards if card.is_exact][_EXACT_DRAWN:]

    def sides(card: Card) -> Iterator[tuple[Side, Markup]]:
        pictures: Sequence[str] = ()
        if card not in undrawn:
            game, turns = open_recording(card.start).game, [card.played.turn, card.better.turn]
            pictures = title_analysis(title).draw_turns(game, turns)
        return zip((card.played, card.better), map(Markup, pictures or ["", ""]), strict=True)

    values = {"name": name, "review": review, "shown": shown, "chart": Markup(shown.chart)}
    return render_page("studies/decisions/review.html", sides=sides, **values)


def _lesson_card(judged: JudgedTurn) -> Card:
    assert judged.better
    chance, dollars = judged.win_loss.value or 0, judged.worth_loss.value or 0
    brief = f"{judged.standing.capitalize()}: {counted(round(100 * chance), 'point')}"
    if judged.standing == COSTS_MONEY:
        chance, brief = 0, f"Costs about {money(round(dollars))}"
    sentences = [f"In favour of the better turn: {' '.join(judged.reasons)}", judged.loss]
    lines = judged.played, judged.better
    return _card(judged.turn, "", judged.standing, (chance, dollars), brief, sentences, lines)


def _exact_card(judged: JudgedTurn, loss: ExactLoss) -> Card:
    turn, is_run = judged.turn, loss.kind == "run"
    better = Line(loss.better_turn, turn_in_words(turn.game, loss.better_turn))
    sentences = [f"{loss.words[0].upper()}{loss.words[1:]}.", *[_BUILD_NOTE] * (not is_run)]
    brief = _EXACT_BRIEFS[loss.kind].format(money(loss.revenue))
    lines = Line(turn.actions, judged.played.words), better
    return _card(turn, loss.kind, EXACT, (0, loss.revenue), brief, sentences, lines)


def _card(
    turn: Turn,
    kind: str,
    standing: str,
    cost: tuple[float, float],
    brief: str,
    sentences: Sequence[str],
    lines: tuple[Line, Line],
) -> Card:
    key = hashlib.sha256(repr((turn.seat, turn.actions, kind)).encode()).hexdigest()[:6]
    where = turn.action, turn.round, turn.player
    sides = _side(turn, lines[0], turn.automatic), _side(turn, lines[1], False)
    state = json.loads(state_text(turn.game))
    return Card(f"{turn.action}-{key}", *where, standing, cost, brief, sentences, state, *sides)


def _side(turn: Turn, line: Line, is_automatic: bool) -> Side:
    label = f"{turn.corporation} {line.words}" if turn.corporation else line.words
    label += ", on a standing order" * is_automatic
    told = turn.game.events_of(line.turn)
    events = [e.text for place, e in enumerate(told) if not place or e.kind not in _UNTOLD]
    return Side(label, line.turn, events[:_MOST_EVENTS], line.log)
