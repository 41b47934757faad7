"""Warning of games that were stopped because they were getting nowhere."""

from analysis.studies.findings import chance, counted
from sim.experiments.result_folder import ResultFolder
from sim.trials import STALLED


def folder_stalls(results: ResultFolder) -> list[str]:
    """One sentence, or none where every game came to its end."""
    chunks = results.chunks("games", ["game", "end"])
    return _told(sum(int((each["end"] == STALLED).sum()) for each in chunks), results.games, "game")


def playout_stalls(stalled: int, playouts: int) -> list[str]:
    return _told(stalled, playouts, "playout")


def _told(stalled: int, total: int, thing: str) -> list[str]:
    if not stalled:
        return []
    return [
        f"{stalled:,} of {counted(total, thing)} ({chance(stalled / total)}) stalled: play was "
        f"getting nowhere, and was stopped. Such a {thing} counts in every figure, with the "
        "worths that the players had then."
    ]
