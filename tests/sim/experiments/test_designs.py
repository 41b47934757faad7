from collections import Counter

import pytest

from sim.errors import InputError
from sim.experiments.batches import Scenario
from sim.experiments.designs import AUCTION_EVERY, Arm, Deals, draw_deals
from sim.title import make_setup
from sim.trials import Item


def arm(toy, players, cash=200):
    setup = make_setup(toy, players)
    return Arm(Scenario(toy, setup, 1), ("standard",) * players, tuple(toy.items(setup)), cash)


def test_a_block_shares_stream_and_prices_and_gives_each_seat_each_item(toy):
    design = Deals([arm(toy, 4, cash=500)])
    streams = set()
    for block in range(AUCTION_EVERY - 1):
        trials = [design.assign(4 * block + turn).trial for turn in range(1, 5)]
        assert len({(trial.stream, trial.deal.prices) for trial in trials}) == 1
        for owners in zip(*(trial.deal.owners for trial in trials), strict=True):
            assert sorted(owners) == [0, 1, 2, 3]
        streams.add(trials[0].stream)
    auctioned = [design.assign(4 * (AUCTION_EVERY - 1) + turn).trial for turn in range(1, 5)]
    assert [trial.deal for trial in auctioned] == [None] * 4
    assert len(streams | {trial.stream for trial in auctioned}) == AUCTION_EVERY - 1 + 4


def test_arms_take_turns_and_share_their_deals(toy):
    design = Deals([arm(toy, 3), arm(toy, 3), arm(toy, 2)])
    games = [design.assign(number) for number in range(1, 10)]
    assert [game.labels["arm"] for game in games] == [0, 0, 0, 1, 1, 1, 2, 2, 0]
    assert games[0].trial[1:] == games[3].trial[1:]


def test_deals_are_affordable_and_cover_the_prices(toy):
    items, seen = arm(toy, 3).items, Counter()
    for block in range(2_000):
        for deal in draw_deals(items, 3, 110, 1, block):
            owed = Counter()
            for item, owner, price in zip(items, *deal, strict=True):
                owed[owner] += price + item.reserve
                seen[item.id, price] += 1
            assert max(owed.values()) <= 110
    assert {price for name, price in seen if name == "A"} == set(range(10, 101))
    assert max(price for name, price in seen if name == "C") == 90


def test_every_affordable_deal_is_as_likely_as_any_other():
    items = tuple(Item(str(price), "", price, price, price) for price in (30, 60, 80))
    deals = [deal for block in range(6_000) for deal in draw_deals(items, 3, 100, 1, block)]
    counts = Counter(deal.owners for deal in deals)
    assert len(counts) == 12  # 80 alone in any of 3 seats, and the others anywhere else
    assert list(counts.values()) == pytest.approx([1_500] * 12, rel=0.12)


def test_a_deal_that_nobody_can_pay_is_refused(toy):
    with pytest.raises(InputError, match="cannot pay"):
        draw_deals(arm(toy, 2).items, 2, 15, 1, 0)
