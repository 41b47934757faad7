"""The format versions of 1870's records and states, which differ in four points of the rules."""

from dataclasses import replace
from typing import Any

from sim.files.documents import Document
from sim.game1870 import moves as move
from sim.game1870.components import PRIVATES
from sim.game1870.files.state_file.writing import GAME_VERSION
from sim.game1870.game import Game1870
from sim.game1870.rules.auction import bidding_seat, contested
from sim.game1870.state import AUCTION_ROUND, BANKRUPT_ENDING, PRICE_ENDING, State
from sim.game1870.variants import make_board

_BY_THE_BOOK = {
    BANKRUPT_ENDING: "a bankrupt's last sales may be protected before the game ends",
    PRICE_ENDING: "a corporation that reaches $400 finishes its turn before the game ends",
}


def with_newest_version(document: Document, content: dict[str, Any]) -> dict[str, Any]:
    """The key keeps its place and its spelling, if the file has it."""
    for key in document.content:
        if key.strip().lower() == "format_version":
            return content | {key: GAME_VERSION}
    return {"format_version": GAME_VERSION} | content


class VersionWatch:
    """Follows a game of version 1, to find where version 2 would have gone otherwise."""

    def __init__(self, game: Game1870) -> None:
        self.game, self.before = game, game.state.copy()
        self.setup = replace(game.setup, is_version_1=False)
        self.board = make_board(self.setup)
        self.reissues: set[tuple[int, int]] = set()  # by stock round and corporation

    def difference(self, action: str | None = None) -> str | None:
        """The book's rule, if it tells now. Call at the start, and after each action."""
        before, self.before = self.before, self.game.state.copy()
        return self._in_auction() or (
            action and (self._reissue(before) or self._end(before, action))
        )

    def _in_auction(self) -> str | None:
        game, state = self.game, self.game.state
        if state.round != AUCTION_ROUND or (seat := bidding_seat(self.board, state)) == game.acting:
            return None
        private = PRIVATES[contested(self.board, state)]
        return f"{game.players[seat]}, on the high bidder's left, is next to bid on the {private}"

    def _reissue(self, before: State) -> str | None:
        last = self.game.log[-1].move
        if last.kind != move.REISSUE or self.board.rules.reissue_repeatedly:
            return None
        if (before.stock_rounds, last.what) in self.reissues:
            return "a corporation reissues only once in a stock round"
        self.reissues.add((before.stock_rounds, last.what))
        return None

    def _end(self, before: State, action: str) -> str | None:
        if (rule := _BY_THE_BOOK.get(self.game.state.ending)) is None:
            return None
        by_the_book = Game1870(self.setup, self.game.players, before, self.board)
        by_the_book.apply(action)
        return None if by_the_book.is_over else rule
