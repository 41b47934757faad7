"""The names of a network's inputs, which a title gives without loading numba."""

from typing import NamedTuple


class InputNames(NamedTuple):
    """For each part of `network.Features`, the name of every input, in order."""

    era: list[str]
    moment: list[str]
    railway: list[str]
    seat: list[str]
