"""How many gestures the board page takes, and how soon it draws the new run after a tap.

python -m benchmarks.board [FILE] [--at ROUND] [--height PIXELS]

A scripted browser enters the file's position on an empty desktop page. On a phone it then plays
every ordinary turn of the same game: each one with a tile, a station and a train.
"""

import argparse
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cli
from sim.files.documents import read_document, write_document
from sim.game1870 import moves as move
from sim.game1870.components import CORPORATIONS, HEXES, TRAINS
from sim.game1870.files.loading import load_position, position_of
from sim.game1870.state import OPERATING_ROUND, operating
from sim.loading import open_recording, steps
from tests.analysis.board.entering import differences, enter_position, play_turn, saved
from tests.analysis.board.player import DESKTOP, PHONE, Player, chromium
from tests.analysis.board.served import served

EXAMPLE = Path(__file__).parent.parent / "examples" / "game.json"

# From the end of a touch to the first frame after the map changed and no search is pending.
STOPWATCH = """() => {
    window.delays = [];
    let touched = 0;
    addEventListener("pointerup", (event) => { touched = event.timeStamp; }, true);
    new MutationObserver(() => {
        if (!touched || document.getElementById("status").textContent) return;
        const start = touched;
        touched = 0;
        requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - start)));
    }).observe(document.body, { attributeFilter: ["data-version"] });
}"""


def ordinary_turns(file: Path) -> Iterator[tuple[Any, ...]]:
    """Each turn of the game with a tile, a station and a train from the bank, and its position."""
    recording = open_recording(read_document(file))
    game: Any = recording.game
    turn, start, logged = None, position_of(game), 0
    for _ in steps(recording):
        state = game.state
        now = (game.round, operating(state)) if state.round == OPERATING_ROUND else None
        if now == turn:
            continue
        first = {each.move.kind: each.move for each in reversed(game.log[logged:])}
        if turn and {move.LAY, move.STATION, move.BUY_TRAIN} <= first.keys():
            lay, station, train = first[move.LAY], first[move.STATION], first[move.BUY_TRAIN]
            tile = lay.what, move.tile_of(lay.which), move.rotation_of(lay.which)
            yield start, CORPORATIONS[turn[1]], tile, HEXES[station.what], TRAINS[train.what]
        turn, start, logged = now, position_of(game), len(game.log)


def report(name: str, delays: list[float]) -> None:
    late = sum(delay > 150 for delay in delays)
    print(
        f"{name}: drawn after {statistics.median(delays):.0f} ms at the median, "
        f"{max(delays):.0f} ms at worst; {late} of {len(delays)} changes took over 150 ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=EXAMPLE)
    parser.add_argument("--at", default="OR 7.1")
    parser.add_argument("--height", type=int, default=664, help="of the page on the phone")
    arguments = parser.parse_args()
    cli.main.callback()  # so that the server here collects garbage as seldom as the command does
    position = load_position(arguments.file, arguments.at)
    with chromium() as browser, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with served(None, folder) as board:
            player = Player(browser, board.address, DESKTOP, is_timed=True)
            player.page.evaluate(STOPWATCH)
            enter_position(player, board.path, position)
            assert not differences(saved(board.path).layout, position.layout)
            tiles = len(position.to_content()["tiles"])
            print(f"desktop: the whole position, {tiles} tiles, in {player.gestures} gestures")
            report("desktop", player.page.evaluate("delays"))
            player.context.close()
        counts, delays = [], []
        phone = PHONE | {"viewport": {"width": 390, "height": arguments.height}}
        for start, *turn in ordinary_turns(arguments.file):
            write_document(path := folder / "turn.toml", start.to_content() | {"operating": None})
            with served(path, folder) as board:
                player = Player(browser, board.address, phone, is_timed=True)
                player.page.evaluate(STOPWATCH)
                play_turn(player, path, *turn)
                counts.append(player.gestures)
                delays += player.page.evaluate("delays")
                player.context.close()
        if counts:
            print(f"phone: {len(counts)} ordinary turns, in gestures: {sorted(counts)}")
            report("phone", delays)


if __name__ == "__main__":
    main()
