"""The expert's auctions and its second looks."""

import functools
from random import Random

import numpy as np
import pytest

from sim.chicago_express.bots.expert import auctions, choosing
from sim.chicago_express.bots.expert.scratch import ExpertScratch, clear_scratch
from sim.chicago_express.bots.memory import BotMemory
from sim.chicago_express.bots.roster import STANDARD_BOT, make_roster
from sim.chicago_express.components import EXPAND_DIAL, NONE
from sim.chicago_express.moves import DECLINE, plain_move, value_of
from sim.chicago_express.rules.auction import bid_or_pass, lowest_bid
from sim.learning.judging import Judge
from sim.learning.network import ValueNetwork
from sim.loading import new_game
from sim.title import find_title, make_setup
from sim.trials import Trial


@pytest.mark.parametrize("seed", range(12))
def test_it_foresees_the_end_that_trying_every_bid_finds(seed, monkeypatch):
    chance, players = Random(seed), 2 + seed % 3
    game = new_game("chicago-express", players)
    for seat in range(players):
        game.state.players[seat].cash = chance.randint(6, 14)
    if seed % 2 and "bid 7" in map(str, game.legal_actions()):
        game.apply("bid 7")
    # Each player also cares who gets the share if he does not.
    stakes = np.array([[chance.uniform(-4, 4) for _ in range(players)] for _ in range(players)])
    stakes += 11 * np.eye(players)

    def worths(sale):
        price, buyer = value_of(sale, 0), value_of(sale, 1)
        return stakes[buyer] - price * np.eye(players)[buyer]

    @functools.cache
    def best_end(packed):
        state, ends = game.state.copy(), []
        state.auction.buffer[:] = packed
        seat, low = state.auction.bidder, lowest_bid(game.board, state)
        for price in (NONE, *range(low, state.players[seat].cash + 1)):
            sale = bid_or_pass(game.board, after := state.copy(), price)
            ends.append(best_end(bytes(after.auction.buffer)) if sale == NONE else worths(sale))
        return max(ends, key=lambda end: end[seat] - end.mean())

    judge, network, scratch = Judge(), ValueNetwork(), ExpertScratch()
    judge.players, network.identity, network.policy.worth_weight = players, 1, 1.0

    def judge_move(*arguments):
        judge.raw["values"]["worth"][:players] = worths(arguments[-1])

    monkeypatch.setattr(auctions, "judge_move", judge_move)
    monkeypatch.setattr(auctions, "_UNSURE", 1e-9)
    monkeypatch.setattr(auctions, "_JUMP_GAIN", 0.0)
    auctions.judge_auction(game.board, game.state, network, judge, scratch)
    expected = best_end(bytes(game.state.auction.buffer))
    assert judge.raw["values"]["worth"][:players] == pytest.approx(expected)


def simulator():
    title = find_title("chicago-express")
    return title.simulator(make_setup(title, 4), 7)


def test_its_opening_auctions_vary():
    items = simulator().play([Trial(n, n, ("expert",) * 4) for n in range(40)])["items"]
    sales = np.column_stack([items["seat"], items["price"]]).reshape(40, -1)
    assert len(np.unique(sales, axis=0)) >= 25


@pytest.mark.parametrize(("is_training", "is_trapped"), [(1, True), (0, False)])
def test_a_second_look_sees_the_reply_that_refutes_a_move(is_training, is_trapped, monkeypatch):
    game, trap = new_game("chicago-express", 2), plain_move(DECLINE, EXPAND_DIAL)
    for company, buyer in (("PRR", 1), ("B&O", 2), ("C&O", 1), ("NYC", 2)):
        game.apply(f"auction {company} 15 Player {buyer}")

    def judge_move(board, state, network, judge, scratch, move):
        """The first to take the trap seems to gain, but loses if the other then does the same."""
        win = 0.5
        if move == trap and state.turn == 0:
            win = 0.53
        elif move == trap and list(state.dials) == [0, 0, 1]:
            win = 0.1
        judge.raw["values"]["win"][:2] = win, 1 - win

    for module in (auctions, choosing):
        monkeypatch.setattr(module, "judge_move", judge_move)
    monkeypatch.setattr(
        choosing, "judge_after", lambda *given: judge_move(*[None] * 3, judge, None, 0)
    )
    judge, network, scratch = Judge(), ValueNetwork(), ExpertScratch()
    judge.players, network.identity, network.policy.win_weight = 2, 1, 2.5
    clear_scratch(scratch, is_training)
    weights = make_roster(2).weights[STANDARD_BOT]
    move = choosing.expert_move(
        game.board, game.state, network, judge, scratch, weights, BotMemory(), NONE
    )
    assert (move == trap) == is_trapped


@pytest.mark.parametrize(
    "bots", [("expert",) * 2, ("expert",) * 4, ("expert", "expert-2", "greedy", "expert", "random")]
)
def test_it_goes_only_by_what_is_on_the_table(bots):
    """Asked afresh, it remembers nothing and cannot know who holds the other seats."""
    title, game = find_title("chicago-express"), new_game("chicago-express", len(bots))
    for seed in range(3):
        played = title.simulator(game.setup, seed).play([Trial(0, 0, bots)], details=False)
        asked = game.copy()
        while not asked.is_over:
            asked.apply(title.simulator(game.setup, seed, asked).choice(bots[asked.acting]))
        assert list(asked.worths()) == list(played["players"]["worth"])
