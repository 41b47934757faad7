"""An archive of recorded games, replayed into the rows of a result folder."""

import contextlib
import functools
import hashlib
import os
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sim.errors import Fault, InputError, printable
from sim.experiments.batches import Batch, rows_of
from sim.experiments.result_folder import MANIFEST
from sim.experiments.runner import Progress, open_workers
from sim.experiments.workers import Task, all_cores
from sim.files.documents import Document, read_document
from sim.files.writing import expanded
from sim.game import Setup
from sim.loading import open_recording, title_of
from sim.trials import UNFINISHED, Tables

ENDINGS = (".json", ".toml", ".txt")  # of the files taken from a folder, also before .gz
_NO_SITE_ID = ("None", "1")  # our own exports all have the id 1


class RecordedGame(NamedTuple):
    file: str
    setup: Setup
    players: tuple[str, ...]
    site_id: str
    moves: bytes  # a checksum for each
    is_over: bool
    tables: Tables
    warnings: Sequence[Fault]


class Archive(NamedTuple):
    games: list[RecordedGame]  # all of one title and variant
    skipped: list[tuple[str, str]]  # a file, and the cause
    repeats: list[tuple[str, str]]  # a file, and the one that counts in its place

    def batch(self) -> Batch:
        """The games' rows, numbered from 1."""
        parts = defaultdict(list)
        for number, game in enumerate(self.games, 1):
            for name, table in game.tables.items():
                if rows := len(table["game"]):
                    parts[name].append(table | {"game": [number] * rows})
        tables = {name: rows_of(found) for name, found in parts.items()}
        return Batch(range(1, len(self.games) + 1), 0.0, tables)


def files_in(paths: Sequence[str | Path]) -> list[str]:
    """These files, and those at any depth of these folders that may hold a game."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read: {str(error.strerror).lower()}")

    found = []
    for path in paths:
        if not os.path.isdir(expanded(path)):
            found.append(str(path))
            continue
        for folder, folders, names in os.walk(expanded(path), onerror=refuse):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            found += [
                str(Path(folder, name))
                for name in sorted(names)
                if name.lower().removesuffix(".gz").endswith(ENDINGS)
                and not name.startswith(".")
                and name != MANIFEST
                and not Path(folder, name).is_fifo()
            ]
    return found


def read_archive(files: Sequence[str], jobs: int | None, progress: Progress) -> Archive:
    games, skipped = list[RecordedGame](), list[tuple[str, str]]()

    def tasks() -> Iterator[Task]:
        for number, file in enumerate(files, 1):
            try:  # here, since a worker has no standard input
                document = read_document(file)
            except InputError as error:
                skipped.append(_skip(file, error))
            else:
                yield Task([number], functools.partial(_replayed, document))

    jobs = min(all_cores(), len(files)) if jobs is None else jobs
    with contextlib.closing(open_workers(jobs)) as workers:
        workers.prepare([])
        progress("Replaying", 0, len(files))
        for outcome in workers.in_order(tasks()):
            if isinstance(outcome, RecordedGame):
                games.append(outcome)
            else:
                skipped.append(outcome)
            progress("Replaying", len(games) + len(skipped), len(files))
    games, repeats = _without_repeats(games)
    if games:
        [(usual, _)] = Counter(map(_kind, games)).most_common(1)
        skipped += [
            (game.file, f"is a game of {_kind(game)}, and the others are of {usual}")
            for game in games
            if _kind(game) != usual
        ]
        games = [game for game in games if _kind(game) == usual]
    return Archive(games, sorted(skipped), repeats)


def moves_digest(games: Sequence[RecordedGame]) -> str:
    return hashlib.sha256(b"\n".join(game.moves for game in games)).hexdigest()[:16]


def _skip(file: str, error: InputError) -> tuple[str, str]:
    return file, error.faults[0].removeprefix(f"{file}: ")


def _replayed(document: Document) -> RecordedGame | tuple[str, str]:
    file = document.name
    try:
        title, recording = title_of(document), open_recording(document)
        game = recording.game
        if game.snapshot() != title.new_game(game.setup, game.players).snapshot():
            raise InputError("starts in the middle of a game, and the play before is not recorded")
        tables, moves = title.count_recorded(recording)
        if not moves:
            raise InputError("holds no moves")
    except InputError as error:
        return _skip(file, error)
    setup, name = game.setup, printable(file)
    facts = {
        "players": setup.players,
        "rules": setup.rules,
        "options": " ".join(setup.options),
        # In a spreadsheet, another first character might start a formula.
        "file": name if name[0].isalnum() or name[0] in "./\\" else f"./{name}",
    }
    own = {"game": [0], "seed": [None], **tables["games"]}
    tables["games"] = own | {key: [value] for key, value in facts.items()}
    if not game.is_over:
        _blank_results(tables)
    checksums = b"".join(zlib.crc32(repr(move).encode()).to_bytes(4) for move in moves)
    who = tuple(game.players), str(document.get("id"))
    return RecordedGame(file, setup, *who, checksums, game.is_over, tables, recording.warnings)


def _blank_results(tables: Tables) -> None:
    """Of an unfinished game, so that nobody takes a lead for a win."""
    tables["games"]["end"] = [UNFINISHED]
    for name, table in tables.items():
        for column in table:
            is_result = column in ("win", "president_won") or column.startswith("from_")
            if is_result or (name, column) == ("players", "worth"):
                table[column] = [None] * len(table["game"])


def _kind(game: RecordedGame) -> str:
    """Games of two kinds cannot share a table."""
    changes = ", ".join(f"{key}={value}" for key, value in sorted(game.setup.settings.items()))
    return f"{game.setup.title} with {changes}" if changes else game.setup.title


def _without_repeats(
    games: Sequence[RecordedGame],
) -> tuple[list[RecordedGame], list[tuple[str, str]]]:
    """A game that was saved more than once counts by the copy that goes furthest."""
    by_moves: dict[object, RecordedGame] = {}
    by_players = defaultdict[object, list[RecordedGame]](list)
    kept, repeats = set(), []
    for index in sorted(
        range(len(games)), key=lambda n: (not games[n].is_over, -len(games[n].moves))
    ):
        game = games[index]
        moves, table = (_kind(game), len(game.players), game.moves), (_kind(game), game.players)
        if game.is_over:
            same = by_moves.get(moves)
        else:
            same = next((other for other in by_players[table] if _leads_to(game, other)), None)
        by_players[table].append(game._replace(file=same.file) if same else game)
        if same:
            repeats.append((game.file, same.file))
        else:
            by_moves[moves] = game
            kept.add(index)
    return [games[index] for index in sorted(kept)], sorted(repeats)


def _leads_to(early: RecordedGame, late: RecordedGame) -> bool:
    """The site's id tells it even where the early copy's last moves were undone."""
    has_same_id = early.site_id == late.site_id and early.site_id not in _NO_SITE_ID
    return has_same_id or late.moves.startswith(early.moves)
