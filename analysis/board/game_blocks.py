"""The parts of a game's page that are the same for every title."""

from collections.abc import Mapping, Sequence

from analysis.board.timeline import Timeline
from analysis.board.widgets import Block, Button, Buttons, Choice, Text, do
from sim.bot_seats import PERSON

_LATEST = 30  # actions


def stepping(timeline: Timeline, index: int) -> Buttons:
    def button(label: str, name: str, key: str, command: str, by: int) -> Button:
        can_move = index > 0 if by < 0 else index < timeline.last
        return Button(
            label, do(command, by=by) if can_move else None, name=name, key=key, repeats=True
        )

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
    return Buttons([*buttons[:3], Choice("Round", rounds), *buttons[3:]], style="even")


def latest(timeline: Timeline, index: int) -> Text:
    """Without a corporation's skipped steps, which would push its dividend out of sight."""
    steps = timeline.steps[max(0, index - _LATEST) : index + 1]
    events = (event for step in steps for event in step.events)
    lines = [event.line for event in events if not (event.kind == "skip" and event.corporation)]
    return Text("\n".join(lines) or "Nothing has been played yet.", "latest")


def likely_text(events: Sequence[str]) -> Text:
    return Text("\n".join(["Then, most likely:", *events] * bool(events)), "faint lines")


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
