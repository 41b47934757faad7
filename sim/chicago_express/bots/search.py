"""The `search` bot: Monte Carlo tree search over the candidates, with `standard` playouts."""

import math

from routes.jit.bits import copy_into
from routes.jit.compiling import rule
from routes.jit.records import Ints, Record, ints, records
from sim.chicago_express.board import Board
from sim.chicago_express.bots.candidates import Candidates, find_candidates
from sim.chicago_express.bots.memory import PLAYOUTS, BotMemory, chance, clear_memory
from sim.chicago_express.bots.roster import Bot
from sim.chicago_express.bots.standard.bidding import bidding_limit
from sim.chicago_express.bots.standard.turn import standard_move
from sim.chicago_express.components import NONE, OVER
from sim.chicago_express.rules.auction import lowest_bid
from sim.chicago_express.rules.turns import acting_seat, apply_move
from sim.chicago_express.state import State
from sim.randomness import stream_key

_MAX_NODES, _MAX_DEPTH = 4096, 32
_EXPLORATION = 0.35
_WIDENING = 40  # below the root, one more candidate is tried for each so many visits
_TRUST = 0.5  # playouts won, credited in advance to the standard bot's own choice
_CLOSE_GAME = 8.0  # a lead of this many dollars counts as three quarters of a win


class Node(Record):
    move: int
    seat: int  # who makes it
    visits: int
    reward: float  # that seat's, summed
    first: int  # its children lie together
    children: int


class Tree(Record):
    size: int
    nodes: list[Node] = records(Node, _MAX_NODES)
    path: Ints = ints(_MAX_DEPTH)
    state: State
    memory: BotMemory
    candidates: Candidates


@rule
def search_move(board: Board, state: State, bot: Bot, memory: BotMemory, tree: Tree) -> int:
    if state.auction.company != NONE:
        # Far below its limit, bidding on needs no thought.
        if 2 * lowest_bid(board, state) < bidding_limit(board, state, bot.weights, memory):
            return standard_move(board, state, bot.weights, memory)
    root = tree.nodes[0]
    tree.size, root.visits = 1, 0
    _branch(board, state, bot, memory, tree, root)
    # Fresh numbers: the game's own would tell the bot what its rivals are going to do.
    seed = int(chance(memory, state, PLAYOUTS, state.auction.bid) * 2**32)
    for _ in range(bot.playouts if root.children > 1 else 0):
        _play_out(board, state, bot, tree, seed)
    best = root.first
    for child in range(root.first, root.first + root.children):
        if tree.nodes[child].reward > tree.nodes[best].reward:
            best = child
    return tree.nodes[best].move


@rule
def _branch(
    board: Board, state: State, bot: Bot, memory: BotMemory, tree: Tree, node: Node
) -> None:
    find_candidates(board, state, bot.weights, memory, tree.candidates)
    node.first, node.children = tree.size, min(tree.candidates.count, _MAX_NODES - tree.size)
    for index in range(node.children):
        child = tree.nodes[node.first + index]
        child.move, child.seat = tree.candidates.moves[index], acting_seat(state)
        child.visits = child.children = 0
        child.reward = 0.0
    tree.size += node.children


@rule
def _select(tree: Tree, node: Node, width: int) -> int:
    """The child with the best upper confidence bound."""
    best, best_bound = node.first, -1.0
    spread = _EXPLORATION * math.sqrt(math.log(node.visits + 1.0))
    for index in range(min(width, node.children)):
        child = tree.nodes[node.first + index]
        if child.visits == 0:
            return node.first + index
        bound = (child.reward + _TRUST * (index == 0)) / child.visits
        bound += spread / math.sqrt(child.visits)
        if bound > best_bound:
            best, best_bound = node.first + index, bound
    return best


@rule
def _play_out(board: Board, start: State, bot: Bot, tree: Tree, seed: int) -> None:
    state, root = tree.state, tree.nodes[0]
    copy_into(state, start)
    at, depth = _select(tree, root, root.children), 0
    root.visits += 1
    # The nth playout of every candidate draws the same numbers, so luck favours none.
    clear_memory(tree.memory, stream_key(seed, tree.nodes[at].visits))
    while True:
        node = tree.nodes[at]
        tree.path[depth] = at
        depth += 1
        apply_move(board, state, node.move)
        if state.stage == OVER or depth == _MAX_DEPTH or node.visits < _WIDENING:
            break
        if node.children == 0:
            _branch(board, state, bot, tree.memory, tree, node)
        if node.children == 0:
            break
        at = _select(tree, node, 1 + node.visits // _WIDENING)
    while state.stage != OVER:
        apply_move(board, state, standard_move(board, state, bot.weights, tree.memory))
    for step in range(depth):
        node = tree.nodes[tree.path[step]]
        node.visits += 1
        node.reward += _reward(board, state, node.seat)


@rule
def _reward(board: Board, state: State, seat: int) -> float:
    """A win, softened by its margin, which says more than the bare result of one playout."""
    best = 0
    for rival in range(board.players):
        if rival != seat:
            best = max(best, state.players[rival].cash)
    lead = state.players[seat].cash - best
    return 0.5 + 0.5 * lead / (abs(lead) + _CLOSE_GAME)
