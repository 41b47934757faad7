"""From how bots finished a game to the chances of good players who make mistakes.

Bots repeat themselves, so a lead of a few dollars can win every one of their games. People stray
from that path, the more so the more moves are left. So each playout's final worths are blurred,
and a near miss counts as part of a win. benchmarks/odds.py fits and checks how much.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_USUAL_MOVES = 100
_WILD = 3.0  # how many times wider the blur is in a game with a grave mistake
_LEAST = 0.001  # chance of a player in a game that is not over


class ErrorModel(NamedTuple):
    blur: float = 0.02  # with 100 moves left, as a part of the average final worth
    growth: float = 0.5  # the power of the moves left by which it grows
    doubt: float = 1.0  # of the network's own spread, where it judged the rest of a game
    wild: float = 0.2  # the part of games with a grave mistake
    moves_column: str = "moves"  # of the games table

    def chances(
        self, games: Mapping[str, Any], players: Mapping[str, Any]
    ) -> "NDArray[np.float64]":
        """By playout and seat, from the rows of these two tables."""
        import numpy as np  # not before it is needed, since every command imports the titles

        count = len(games["game"])
        worths = np.asarray(players["worth"], dtype=float).reshape(count, -1)
        standings = np.asarray(players.get("standing", worths), dtype=float).reshape(count, -1)
        moves = np.asarray(games.get(self.moves_column, np.full(count, _USUAL_MOVES)))
        strayed = self.blur * np.abs(worths).mean(axis=1) * (moves / _USUAL_MOVES) ** self.growth
        width = np.hypot(strayed, self.doubt * np.asarray(games.get("spread", 0.0)))
        leads = (standings - standings.max(axis=1, keepdims=True)) / (width[:, None] + 1e-9)
        usual, wild = (np.exp(leads / wider) for wider in (1, _WILD))
        blurred = (1 - self.wild) * usual / usual.sum(axis=1, keepdims=True)
        blurred += self.wild * wild / wild.sum(axis=1, keepdims=True)
        return np.asarray(_LEAST + (1 - _LEAST * worths.shape[1]) * blurred)
