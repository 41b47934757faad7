from collections import Counter

import pytest

from sim.errors import InputError
from sim.experiments.batches import Scenario
from sim.experiments.designs import FOR_BIDS, Arm, Deals, draw_deals
from sim.title import make_setup
from sim.trials import Item


def arm(toy, players, cash=200):
    setup = make_setup(toy, players)
    return Arm(Scenario(toy, setup, 1), ("standard",) * players, tuple(toy.items(setup)), cash)


def deals(*arms, guess=(60, 30, 85)):
    return Deals(arms, FOR_BIDS, [guess] * len(arms), step=5)


def test_a_block_shares_stream_and_prices_and_gives_each_seat_each_item(toy):
    design, streams, kinds = deals(arm(toy, 4, cash=500)), [], Counter()
    for block in range(20, 30):
        games = [design.assign(4 * block + turn) for turn in range(1, 5)]
        trials, labels = [game.trial for game in games], games[0].labels
        kinds[labels["dealt"], labels["at_face"]] += 1
        streams += {trial.stream for trial in trials}
        if not labels["dealt"]:
            assert [trial.deal for trial in trials] == [None] * 4
            continue
        assert len({trial.deal.prices for trial in trials}) == 1
        assert (trials[0].deal.prices == (50, 50, 50)) == labels["at_face"]
        for owners in zip(*(trial.deal.owners for trial in trials), strict=True):
            assert sorted(owners) == [0, 1, 2, 3]
    assert kinds == {(1, 0): 7, (1, 1): 2, (0, 0): 1}
    assert len(streams) == len(set(streams)) == 9 + 4


def test_arms_take_turns_and_share_their_deals(toy):
    design = deals(arm(toy, 3), arm(toy, 3), arm(toy, 2))
    games = [design.assign(8 * 20 + number) for number in range(1, 10)]
    assert [game.labels["arm"] for game in games] == [0, 0, 0, 1, 1, 1, 2, 2, 0]
    assert games[0].trial[1:] == games[3].trial[1:]


def test_deals_are_affordable_and_lie_around_the_guess(toy):
    design, seen = deals(own := arm(toy, 3, cash=110)), Counter()
    for number in range(1_000, 2_500):
        _, trial, labels = design.assign(number)
        if labels["dealt"] and not labels["at_face"]:
            owed = Counter()
            for item, owner, price in zip(own.items, *trial.deal, strict=True):
                owed[owner] += price + item.reserve
                seen[item.id, price] += 1
            assert max(owed.values()) <= 110
    assert {price for name, price in seen if name == "A"} == {50, 55, 60, 65, 70}
    assert {price for name, price in seen if name == "C"} == {75, 80, 85, 90}
    assert seen["A", 60] == pytest.approx(seen.total() / 6, rel=0.15)


def test_every_affordable_deal_is_as_likely_as_any_other():
    items = tuple(Item(str(price), "", price, price, price) for price in (30, 60, 80))
    deals = [deal for block in range(6_000) for deal in draw_deals(items, 3, 100, 1, block)]
    counts = Counter(deal.owners for deal in deals)
    assert len(counts) == 12  # 80 alone in any of 3 seats, and the others anywhere else
    assert list(counts.values()) == pytest.approx([1_500] * 12, rel=0.12)


def test_a_deal_that_nobody_can_pay_is_refused(toy):
    with pytest.raises(InputError, match="cannot pay"):
        draw_deals(arm(toy, 2).items, 2, 15, 1, 0)
