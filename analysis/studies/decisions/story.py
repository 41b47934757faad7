"""A reviewed game in sentences: its result, its turning point, and what lies behind each fall."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from analysis.studies.decisions.lessons import JudgedTurn, PlayerReview, Remark
from analysis.studies.findings import chance, counted, money
from sim.game import Game
from sim.wording import series, who_wins

_STEP, _LARGE = 0.02, 0.12  # a swing's least change in chance: in each round, and in all
_LEAST_CAUSE, _CAUSES = 0.02, 2
_NEARLY_NONE = 0.2  # of a swing
_KINDS = {1: "a slip", 0: "one turn", -1: "a good move"}  # by what the bot would have gained


class Swing(NamedTuple):
    """Rounds in which one player's line in the chart only fell, or only rose."""

    seat: int
    first: dict[str, Any]  # the points at either end
    last: dict[str, Any]
    rounds: str

    @property
    def ends(self) -> list[float]:
        return [point["players"][self.seat]["win"][0] for point in (self.first, self.last)]

    @property
    def change(self) -> float:
        return self.ends[1] - self.ends[0]

    def part(self, judged: JudgedTurn) -> float:
        """What the turn added to the swing, against the one that it was compared with."""
        if not (
            judged.look.gains and self.first["action"] < judged.turn.action <= self.last["action"]
        ):
            return 0.0
        return (judged.look.gains[self.seat].value or 0) * (1 if self.change < 0 else -1)


def swings(chart: Sequence[dict[str, Any]], winner: int) -> list[Swing]:
    """The winner's largest rise, if he has one, and then every large fall, in the order played."""
    points, found = [point for point in chart if point["playouts"]], []  # without the result
    for seat in range(len(chart[0]["players"])):
        steps = [Swing(seat, a, b, a["round"]) for a, b in itertools.pairwise(points)]
        for way, group in itertools.groupby(
            steps, lambda s: (s.change > _STEP) - (s.change < -_STEP)
        ):
            some = list(group)
            first, last = (_named(each.rounds) for each in (some[0], some[-1]))
            rounds = f"in {first}" if first == last else f"between {first} and {last}"
            found += [Swing(seat, some[0].first, some[-1].last, rounds)] * abs(way)
    rises = [each for each in found if each.seat == winner and each.change >= _LARGE]
    falls = sorted((e for e in found if e.change <= -_LARGE), key=lambda e: e.first["action"])
    return sorted(rises, key=lambda each: -each.change)[:1] + falls


def _named(round_name: str) -> str:
    return round_name if round_name[-1].isdigit() else f"the {round_name}"


def leader(game: Game, chart: Sequence[dict[str, Any]]) -> int:
    return max(range(len(game.players)), key=lambda seat: chart[-1]["players"][seat]["win"][0])


def swing_remark(swing: Swing, measured: Sequence[JudgedTurn], is_whole: bool) -> Remark:
    """`measured` are the turns whose effects are known; of all the players, if `is_whole`."""
    name, (was, now) = swing.first["players"][swing.seat]["name"], swing.ends
    text = f"{name}'s chance {'falls' if now < was else 'rises'} from {chance(was, 0)} to "
    text += f"{chance(now, 0)} {swing.rounds}."
    causes = [
        each
        for each in sorted(measured, key=swing.part, reverse=True)
        if swing.part(each) >= _LEAST_CAUSE and each.look.gains[swing.seat].sign
    ]
    left = whole = abs(swing.change)
    for each in causes[:_CAUSES]:
        if left < _NEARLY_NONE * whole:
            break
        part = min(swing.part(each), left)
        left -= part
        kind = _KINDS[each.look.gains[each.turn.seat].sign]
        share = "That is" if part > (1 - _NEARLY_NONE) * whole else f"{100 * part:.0f} points are"
        text += f" {share} down to {kind}: {each.deed} ({each.place})."
    if is_whole and sum(map(swing.part, causes)) < abs(swing.change) / 2:
        text += f" {'The rest' if causes else 'It'} came in small steps, or the bots had misjudged"
        text += " the position."
    return Remark(text, causes[0].turn if causes else None)


def opening(
    game: Game,
    chart: Sequence[dict[str, Any]],
    rise: Remark | None,
    players: Sequence[PlayerReview],
) -> Iterator[Remark]:
    if game.is_over:
        worths = game.worths()
        ranked = sorted(zip(game.players, worths, strict=True), key=lambda each: -each[1])
        others = [f"{name} has {money(worth)}" for name, worth in ranked if worth < max(worths)]
        result = who_wins(game.players, worths)
        yield Remark(f"{result} {series(others)}." if others else result)
    else:
        first = chart[-1]["players"][leader(game, chart)]
        chances = f"the best chance to win, {chance(first['win'][0], 0)}"
        yield Remark(
            f"The game has reached {_named(game.round)}, and {first['name']} has {chances}."
        )
    if rise:
        yield rise._replace(text=f"The turning point: {rise.text}")
    else:
        yield Remark("There has been no one turning point.")
    for player in players:
        if not player.lessons:
            yield Remark(f"No turn of {player.name}'s is shown to have cost anything much.")
            continue
        worst = player.lessons[0]
        assert worst.better
        lost = round(100 * (worst.win_loss.value or 0))
        cost = counted(lost, "point") if lost else money(round(worst.worth_loss.value or 0))
        text = f"{player.name}'s costliest turn lost {cost} ({worst.place}): {worst.deed}."
        yield Remark(f"{text} Better: {worst.better.words}.", worst.turn)
