"""`trunkline show`: a game's state or a bare position, as tables, a picture or a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.output.answers import Answer
from analysis.output.pictures import check_picture_path, save_figure
from analysis.titles import title_analysis
from sim.files.documents import read_document
from sim.files.replacing import check_place, save_document
from sim.game import Game
from sim.loading import is_game, replay, title_name, unwrapped

if TYPE_CHECKING:
    from rich.console import RenderableType


@dataclass(frozen=True)
class StateAnswer:
    game: Game
    action: int  # the number of the last one played
    notes: Sequence[str] = ()
    with_threats: bool = False

    def to_json(self) -> dict[str, Any]:
        return {"action": self.action} | self.game.snapshot()

    def render(self) -> Iterator["RenderableType"]:
        from analysis.output.terminal import grid, line

        game = self.game
        after = f", after action {self.action}" if self.action else ""
        yield line(f"{game.setup.title}: {game.round}{after}\n", "bold")
        yield from (grid(table) for table in game.tables() if table.rows)
        if self.with_threats and (threats := title_analysis(game.setup.title).threats(game)):
            yield line("Threats, with today's shares, trains and cash", "bold")
            for heading, sentences in threats.items():
                yield from (f"  {heading}:", *(f"    {sentence}" for sentence in sentences))
            yield ""
        yield from self.notes
        yield line(game.prompt(), "bold")


def show_state(
    file: Path,
    at: int | str | None = None,
    before: int | None = None,
    picture: Path | None = None,
    save: Path | None = None,
    force: bool = False,
) -> Answer:
    if picture:
        check_picture_path(picture, force)
    if save:
        check_place(save, file)
    document = unwrapped(read_document(file))
    title = title_analysis(title_name(document))
    bare = not is_game(document) and at is None and before is None
    if bare and (answer := title.show_position(document, picture)):
        if save:
            save_document(save, answer.to_json(), file, force)
        return answer
    game, action = replay(document, at, before)
    if save:
        save_document(save, game.to_content(), file, force)
    if picture:
        save_figure(title.draw_game(game), picture)
    return StateAnswer(game, action, with_threats=True)
