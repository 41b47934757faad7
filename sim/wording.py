"""Small parts of the sentences that both games write."""

from collections.abc import Iterable, Sequence


def dollars(amount: int) -> str:
    return f"{'-' * (amount < 0)}${abs(amount):,}"


def series(words: Iterable[str]) -> str:
    """As in "Ann, Bo and Cy"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def who_wins(players: Sequence[str], worths: Sequence[int]) -> str:
    winners = [name for name, worth in zip(players, worths, strict=True) if worth == max(worths)]
    wins = "wins" if len(winners) == 1 else "share the win"
    return f"{series(winners)} {wins} with {dollars(max(worths))}."
