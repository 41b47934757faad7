"""The parts of a game's page that are the same for every title."""

from collections.abc import Callable, Mapping, Sequence

from analysis.board.timeline import Step, Timeline
from analysis.board.widgets import Block, Button, Buttons, Choice, Text, do
from sim.bot_seats import PERSON

Told = Callable[[str], str]  # an action's words, as its title tells them

_LOG_LENGTH, _LOG_AHEAD, _LATEST = 60, 3, 30


def stepping(timeline: Timeline, index: int) -> list[Block]:
    def button(label: str, name: str, key: str, command: str, by: int) -> Button:
        can_move = index > 0 if by < 0 else index < timeline.last
        return Button(label, do(command, by=by) if can_move else None, name=name, key=key)

    everything, now = len(timeline.steps), timeline.steps[index].game.round
    buttons = [
        button("|\u2039", "Start", "Home", "step", -everything),
        button("\u2039\u2039", "Previous round", "PageUp", "step round", -1),
        button("\u2039", "Previous action", "ArrowLeft", "step", -1),
        button("\u203a", "Next action", "ArrowRight", "step", 1),
        button("\u203a\u203a", "Next round", "PageDown", "step round", 1),
        button("\u203a|", "End", "End", "step", everything),
    ]
    rounds = [
        Button(name, do("go", number=timeline.steps[start].number), pressed=name == now)
        for name, start in timeline.round_starts().items()
    ]
    return [Buttons([*buttons[:3], Choice("Round", rounds), *buttons[3:]], style="even")]


def log(timeline: Timeline, index: int, told: Told) -> Buttons:
    """The actions up to this one and a few more, the latest first."""
    last = min(index + _LOG_AHEAD, timeline.last)
    buttons = [
        Button(
            _said(step, told),
            do("go", number=step.number),
            note=f"{timeline.steps[place - 1].game.round}, action {step.number}",
            pressed=place == index,
        )
        for place in range(last, max(0, last - _LOG_LENGTH), -1)
        for step in [timeline.steps[place]]
    ]
    return Buttons(buttons, style="list")


def latest(timeline: Timeline, index: int, told: Told) -> Text:
    lines = []
    for step in timeline.steps[max(1, index - _LATEST + 1) : index + 1]:
        lines += [f"{step.number}. {_said(step, told)}", *step.skips]
    return Text("\n".join(reversed(lines)) or "Nothing has been played yet.", "log")


def _said(step: Step, told: Told) -> str:
    if not (decision := step.decision):
        return told(step.words)
    who = f"{decision.corporation} ({decision.player})" if decision.corporation else decision.player
    at = f" at the {decision.step.replace('_', ' ')} step" * bool(
        decision.corporation and step.words == "pass"
    )
    return f"{who}: {told(step.words)}{at}"


def seats(players: Sequence[str], taken_by: Sequence[str], bots: Sequence[str]) -> list[Block]:
    labels = {PERSON: "a person"} | {bot: f"the {bot} bot" for bot in bots}
    return [
        Choice(
            player,
            [
                Button(label, do("seat", seat=seat, bot=name), pressed=name == taken_by[seat])
                for name, label in labels.items()
            ],
        )
        for seat, player in enumerate(players)
    ]


def threats(sections: Mapping[str, Sequence[str]]) -> list[Block]:
    blocks: list[Block] = []
    for heading, sentences in sections.items():
        blocks += [Text(heading, "heading"), *map(Text, sentences)]
    note = Text("Each is worked out alone, from today's shares, trains and cash.", "note")
    return [*blocks, note] if blocks else []
