"""The expert's auctions, and what it makes of its rivals."""

import functools
from random import Random

import numpy as np
import pytest

from sim.chicago_express.bots.expert import bidding
from sim.chicago_express.bots.expert.foresight import Foresight, clear_foresight, size_up_rivals
from sim.chicago_express.components import NONE
from sim.chicago_express.moves import value_of
from sim.chicago_express.rules.auction import bid_or_pass, lowest_bid
from sim.experiments.trials import Trial
from sim.learning.judging import Judge
from sim.learning.network import ValueNetwork
from sim.loading import new_game
from sim.title import find_title, make_setup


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

    judge, network, foresight = Judge(), ValueNetwork(), Foresight()
    judge.players, network.identity, network.temperament.worth_weight = players, 1, 1.0

    def judge_move(*arguments):
        judge.raw["values"]["worth"][:players] = worths(arguments[-1])

    monkeypatch.setattr(bidding, "judge_move", judge_move)
    monkeypatch.setattr(bidding, "_UNSURE", 1e-9)
    monkeypatch.setattr(bidding, "_JUMP_GAIN", 0.0)
    bidding.judge_auction(game.board, game.state, network, judge, foresight)
    expected = best_end(bytes(game.state.auction.buffer))
    assert judge.raw["values"]["worth"][:players] == pytest.approx(expected)


def simulator():
    title = find_title("chicago-express")
    return title.simulator(make_setup(title, 4), 7)


@pytest.mark.parametrize(
    ("rivals", "is_weak"),
    [
        (("standard", "builder", "investor"), True),
        (("random",) * 3, True),
        (("expert-2",) * 3, False),
        (("standard", "standard", "expert"), False),
    ],
)
def test_it_tells_a_weak_table_by_its_moves(rivals, is_weak):
    playing, judge, verdicts = simulator(), Judge(), []
    judge.players = 4
    for number in range(20):
        playing.play([Trial(number, number, ("expert", *rivals))], details=False)
        size_up_rivals(judge, playing._loop.foresight, 0)
        verdicts.append(judge.handicaps[1] == is_weak)
    assert sum(verdicts) >= 16


def test_one_good_player_among_weak_ones_is_enough():
    judge, foresight = Judge(), Foresight()
    judge.players = 3
    clear_foresight(foresight, 1)
    for merits, handicaps in (([0, -9, 2], [0, 1, 1]), ([0, -9, 3], [0, 0, 0])):
        foresight.raw["merits"][0, :3] = merits
        size_up_rivals(judge, foresight, 0)
        assert list(judge.raw["handicaps"][:3]) == handicaps


def test_its_opening_auctions_vary():
    items = simulator().play([Trial(n, n, ("expert",) * 4) for n in range(40)])["items"]
    sales = np.column_stack([items["seat"], items["price"]]).reshape(40, -1)
    assert len(np.unique(sales, axis=0)) >= 25
