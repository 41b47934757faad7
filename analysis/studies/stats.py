"""`stats`: what recorded games say, in the tables of `simulate`."""

import contextlib
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.output.progress import ProgressBar
from analysis.studies.checked_study import digest
from analysis.studies.findings import Findings, Sheet, counted, money, variant_title
from analysis.studies.summary import add_summary
from sim.errors import InputError, printable, warn
from sim.experiments.archive import ENDINGS, Archive, files_in, moves_digest, read_archive
from sim.experiments.batches import program_version
from sim.experiments.result_folder import (
    FolderWriter,
    ResultFolder,
    make_folder,
    refuse_others,
    stored_manifest,
)
from sim.experiments.runner import Progress
from sim.files.writing import expanded
from sim.title import find_title
from sim.trials import UNFINISHED
from sim.wording import series

if TYPE_CHECKING:
    import pandas as pd


def stats(
    paths: str | Path | Sequence[str | Path],
    out: str | Path | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Findings:
    """Sum up the games in these files and folders. Each file that is skipped gives a warning."""
    paths = [paths] if isinstance(paths, str | Path) else list(paths)
    if not (files := files_in(paths)):
        cause = f"no games; in a folder, their names end in {series(ENDINGS)}"
        raise InputError(f"{', '.join(map(str, paths)) or 'paths'}: {cause}")
    sizes = [(file, _size(file)) for file in files]
    given = {"command": "stats", "files": digest(repr(sizes))}
    if folder := expanded(out) if out else None:  # now, and not after minutes of replaying
        make_folder(folder, "out")
        refuse_others(folder, stored_manifest(folder) | given)
    with ProgressBar("files") as bar:
        archive = read_archive(files, jobs, progress or bar)
    if not archive.games:
        raise InputError(*(f"{file}: {cause}" for file, cause in archive.skipped))
    warn(*(warning for game in archive.games for warning in game.warnings))
    warn(*(f"{file}: skipped: {cause}" for file, cause in archive.skipped))
    with (
        tempfile.TemporaryDirectory(prefix="trunkline-") as spare,
        contextlib.closing(FolderWriter(folder or Path(spare), given | _facts(archive))) as writer,
    ):
        if not writer.results.games:
            writer.expect(len(archive.games), True)
            writer.append(archive.batch())
            writer.save(stopping=True)
        return stats_findings(writer.results)


def _size(file: str) -> int:
    """Enough to tell most archives apart unread. The manifest's `moves` tells the rest."""
    try:
        return expanded(file).stat().st_size
    except (OSError, ValueError):  # reading it will say what is wrong
        return 0


def _facts(archive: Archive) -> dict[str, Any]:
    """For the manifest. Games of several rule sets and options are counted together."""
    setups = [game.setup for game in archive.games]
    notes = {"skipped": archive.skipped, "repeats": archive.repeats}
    return {
        "program_version": program_version(),
        "game": setups[0].title,
        "rules": ", ".join(sorted({setup.rules for setup in setups})),
        "rules_version": find_title(setups[0].title).rules_version,
        "options": sorted({option for setup in setups for option in setup.options}),
        "variant": dict(setups[0].settings),
        "players": min(setup.players for setup in setups),
        "bots": [],
        "seed": None,
        "only": None,
        "moves": moves_digest(archive.games),
        "notes": {key: [[*map(printable, row)] for row in rows] for key, rows in notes.items()},
    }


class _Group(ResultFolder):
    """Some of a folder's games."""

    def __init__(self, results: ResultFolder, numbers: "pd.Series[int]") -> None:
        super().__init__(results.path, results.manifest | {"games": len(numbers)})
        self.numbers = numbers

    def chunks(self, table: str, columns: list[str] | None = None) -> Iterator["pd.DataFrame"]:
        for chunk in super().chunks(table, columns):
            if len(own := chunk[chunk["game"].isin(self.numbers)]):
                yield own


def by_player_count(results: ResultFolder) -> dict[int, ResultFolder]:
    """The group with most games first."""
    numbers = results.read("games", ["game", "players"]).groupby("players")["game"]
    groups = sorted(numbers, key=lambda group: -len(group[1]))
    return {int(str(players)): _Group(results, numbers) for players, numbers in groups}


def group_findings(group: ResultFolder, groups: int = 1) -> Findings:
    findings = Findings("", [], "", [], {"games": group.games})
    add_summary(findings, group, groups)
    findings.data["finished"] = int(
        (group.read("games", ["game", "end"])["end"] != UNFINISHED).sum()
    )
    return findings


def stats_findings(results: ResultFolder) -> Findings:
    name, groups = results.manifest["game"], by_player_count(results)
    skipped, repeats = results.notes["skipped"], results.notes["repeats"]
    findings = Findings(
        f"{name}: {counted(results.games, 'recorded game')}{variant_title(results)}",
        [],
        _basis(results),
        [],
        {},
        method=[
            "Each file is replayed by the rules, and counted as a simulated game is. A tie splits "
            "the win. Chances have Wilson intervals and averages have t intervals, with a game as "
            "the unit. They take no account of the same people playing in many games.",
            "An unfinished game counts for the prices at the auction and for the trains that it "
            "has seen, which therefore seem to come a little early. Once its first stock round is "
            "over, it counts for the first corporations. It counts for nothing else.",
        ],
    )
    found = []
    for players, group in groups.items():
        own = group_findings(group, len(groups))
        found.append({"players": players} | own.data)
        said = list(_group_headlines(players, own))
        findings.headlines += [" ".join(said)] if findings.headlines else said
        among, suffix = f"{players} players", f"-{players}-players" * (len(groups) > 1)
        findings.sheets += [
            sheet._replace(name=sheet.name + suffix, title=f"{among}: {sheet.title}")
            for sheet in sorted(own.sheets, key=lambda sheet: not sheet.name.startswith("items"))
        ]
        if own.data["finished"] > 1:
            findings.charts += [c._replace(caption=f"{among}: {c.caption}") for c in own.charts]
    if skipped:
        findings.headlines.append(f"{counted(len(skipped), 'file')} could not be counted.")
    findings.sheets += [
        Sheet("skipped", "Files that were skipped", ["File", "Cause"], skipped),
        Sheet("repeats", "Games that were given twice", ["File", "Counted as"], repeats),
    ]
    findings.data = (found[0] if len(found) == 1 else {}) | {
        "game": name,
        "games": results.games,
        "finished": sum(group["finished"] for group in found),
        "groups": sorted(found, key=lambda group: group["players"]),
        "skipped": [{"file": file, "cause": cause} for file, cause in skipped],
        "repeats": [{"file": file, "same_as": other} for file, other in repeats],
    }
    return findings


def _group_headlines(players: int, own: Findings) -> Iterator[str]:
    """What was found, and then how much to make of it."""
    games, finished = own.data["games"], own.data["finished"]
    among = f"In {counted(games, 'game')} with {players} players"
    if items := own.data.get("items"):
        prices = (f"{money(round(item['price'].value))} for the {item['item']}" for item in items)
        yield f"{among}, buyers paid{' on average' * (games > 1)} {series(prices)}."
    else:
        yield f"{among}, the auction has sold nothing yet."
    if finished < 2:
        little = "One game says nothing of how games usually go."
        yield little if finished else "Nothing is known yet of who wins."
        return
    if games > finished:
        yield f"Only {finished:,} of them are finished, and show who wins."
    yield from own.headlines


def _basis(results: ResultFolder) -> str:
    games = results.read("games", ["game", "end", "rules", "options"]).fillna("")
    sentences = [
        f"From {counted(len(games), 'recorded game')}. Brackets hold 95% intervals.",
        "The figures describe the players of these games; others may play otherwise.",
    ]
    if agreed := int((games["end"] == "agreed").sum()):
        sentences.append(f"The players ended {agreed:,} by agreement; the worths then are final.")
    rules = Counter(
        f"{rules} with {series(options.split())}" if options else rules
        for rules, options in zip(games["rules"], games["options"], strict=True)
    )
    if len(rules) > 1:
        each = "; ".join(f"{count:,} by {name}" for name, count in rules.most_common())
        sentences.append(f"Games by different rules are counted together: {each}.")
    return " ".join(sentences)
