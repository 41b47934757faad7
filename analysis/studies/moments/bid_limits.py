"""How high to bid: the price at which getting a lot is no better than seeing a rival get it."""

from typing import Any

import numpy as np

from analysis.studies.findings import money
from analysis.studies.statistics import Estimate, critical
from sim.experiments.batches import Scenario
from sim.experiments.playout_results import Question, answers
from sim.experiments.workers import Workers
from sim.trials import Lot, Sale

_PRICES = 6


def bid_limit(
    workers: Workers, scenario: Scenario, bots: tuple[str, ...], seat: int, lot: Lot, playouts: int
) -> dict[str, Any]:
    """Each of a few prices gets so many playouts for either buyer.

    The limit is None where even the lowest price is too much, and so is a bound that lies
    outside the prices that the player could bid.
    """
    prices, step = lot.prices, lot.prices.step
    places = np.unique(((len(prices) - 1) * np.linspace(0, 1, _PRICES) ** 1.3).round().astype(int))
    tried = [prices[place] for place in places]
    questions = (
        Question(
            scenario,
            bots,
            [Sale(lot.item, seat, price), Sale(lot.item, lot.rival, price - step)],
            range(playouts),
        )
        for price in tried
    )
    gains = np.array(
        [(won.chances - lost.chances)[:, seat] for won, lost in answers(workers, questions)]
    )
    curves = np.array([np.interp(prices, tried, gain) for gain in gains.T])
    middle = curves.mean(axis=0)
    reach = critical(playouts) * curves.std(axis=0, ddof=1) / np.sqrt(playouts)
    limit = Estimate(*(_last_worth_paying(prices, middle + side * reach) for side in (0, -1, 1)))
    return {
        "item": lot.item,
        "limit": limit,
        "prices": [prices[0], prices[-1]],
        "playouts": 2 * playouts * len(tried),
    }


def _last_worth_paying(prices: range, gains: Any) -> int | None:
    """The stopping place that gains most over all the prices, which one odd price cannot move."""
    totals = np.append(0, np.cumsum(gains))
    return prices[place - 1] if (place := int(totals.argmax())) else None


def limit_in_words(bid: dict[str, Any]) -> str:
    (value, low, high), (least, most), item = bid["limit"], bid["prices"], bid["item"]
    if high is None:
        return f"The {item} is not worth even {money(least)}."
    if value is None:
        return f"The {item} is probably not worth {money(least)}, and at most {money(high)}."
    if low == most:
        return f"The {item} is worth every bid that was tried, up to {money(most)}."
    lowest = money(low) if low else f"under {money(least)}"
    highest = money(high) + " or more" * (high == most)
    return f"Go up to {money(value)} for the {item} ({lowest} to {highest})."
