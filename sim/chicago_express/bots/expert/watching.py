"""Whether the bot sits among weak players, by the moves that they have made in this game.

Play that punishes weak rivals is itself easy to punish, and one good player is enough to do it. So
it plays that way only where no copy of itself is at the table, and until somebody shows skill.
"""

from routes.jit.compiling import rule
from sim.chicago_express.board import Board
from sim.chicago_express.bots.expert.bidding import bid_score, solve_auction
from sim.chicago_express.bots.expert.candidates import propose_turn
from sim.chicago_express.bots.expert.foresight import Foresight, judge_move, size_up_rivals
from sim.chicago_express.bots.expert.survey import update_survey
from sim.chicago_express.bots.memory import clear_memory
from sim.chicago_express.bots.roster import Weights
from sim.chicago_express.bots.standard.turn import standard_move
from sim.chicago_express.components import NONE
from sim.chicago_express.moves import PASS, plain_move
from sim.chicago_express.rules.auction import lowest_bid
from sim.chicago_express.rules.turns import acting_seat
from sim.chicago_express.state import State
from sim.learning.judging import Judge, score_for
from sim.learning.network import ValueNetwork

_SLIP, _BLUNDER = 0.03, 0.25  # what a move loses, in the units of a score


@rule
def watch_move(
    board: Board,
    state: State,
    network: ValueNetwork,
    judge: Judge,
    foresight: Foresight,
    weights: Weights,
    watcher: int,
    move: int,
) -> None:
    """A rival is about to play this. Where rules of thumb would slip, it counts against him if he
    slips as well, and for him if he does not. A blunder always counts."""
    seat = acting_seat(state)
    if state.auction.company != NONE and lowest_bid(board, state) > state.players[seat].cash:
        return
    update_survey(board, state, foresight.survey)
    size_up_rivals(judge, foresight, NONE)
    clear_memory(foresight.replying, 0)
    usual = standard_move(board, state, weights, foresight.replying)
    if state.auction.company == NONE:
        propose_turn(board, state, weights, foresight.replying, foresight.survey, foresight.replies)
        plain = _score(board, state, network, judge, foresight, usual)
        best = played = _score(board, state, network, judge, foresight, move)
        for index in range(foresight.replies.count):
            other = foresight.replies.moves[index]
            best = max(best, _score(board, state, network, judge, foresight, other))
    else:
        solve_auction(board, state, network, judge, foresight)
        plain = bid_score(board, state, network, judge, foresight, usual)
        played = bid_score(board, state, network, judge, foresight, move)
        passing = bid_score(board, state, network, judge, foresight, plain_move(PASS, NONE))
        best = max(passing, bid_score(board, state, network, judge, foresight, NONE))
    if best - played > _BLUNDER or best - max(played, plain) > _SLIP:
        foresight.merits[watcher, seat] -= 1
    elif best - plain > _SLIP:
        foresight.merits[watcher, seat] += 1


@rule
def _score(
    board: Board, state: State, network: ValueNetwork, judge: Judge, foresight: Foresight, move: int
) -> float:
    judge_move(board, state, network, judge, foresight, move)
    return score_for(judge, network, judge.values, state.turn)
