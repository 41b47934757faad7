"""What a corporation's connection run would pay, if it were made on this map."""

from sim.game1870.best_build.revenues import RevenueFinder
from sim.game1870.board import Board
from sim.game1870.moves import ON_MAP
from sim.game1870.rules.operating.connection import destination_refusal, use_destination_token
from sim.game1870.state import State, operating


def connection_revenue(board: Board, state: State, revenues: RevenueFinder) -> int | None:
    """With the destination token on the map, where it may go there. None if no run is due."""
    corporation = operating(state)
    if state.corporations[corporation].connected:
        return None
    state = state.copy()
    state.connecting[0] = corporation
    if not destination_refusal(board, state, ON_MAP):
        use_destination_token(board, state, ON_MAP)
    revenue = revenues.revenue(state.layout, corporation, connection=True)
    return revenue if revenue >= 0 else None
