"""How high to bid: the price at which getting a lot is no better than seeing a rival get it."""

from typing import Any

import numpy as np

from analysis.studies.findings import money
from analysis.studies.moments.estimate import Estimator
from analysis.studies.statistics import Estimate, critical
from sim.trials import Lot, Sale

_PRICES = 6
_FEWEST, _MOST = 12, 400  # playouts at one price, for either buyer


def bid_limit(estimator: Estimator, lot: Lot, advised: str, budget: int) -> dict[str, Any]:
    """From about `budget` playouts, at a few prices. It is never below a bid that is `advised`.

    The limit is None where even the lowest price is too much, and so is a bound that lies
    outside the prices that the player could bid.
    """
    prices, step = lot.prices, lot.prices.step
    places = np.unique(((len(prices) - 1) * np.linspace(0, 1, _PRICES) ** 1.3).round().astype(int))
    tried = [prices[place] for place in places]
    seat, playouts = estimator.seat, max(_FEWEST, min(budget // (2 * len(tried)), _MOST))
    sales = [Sale(lot.item, seat, price) for price in tried]
    sales += [Sale(lot.item, lot.rival, price - step) for price in tried]
    results = estimator.playouts.play([(sale, range(playouts)) for sale in sales])
    gains = np.array(
        [won.gains(lost, seat) for won, lost in zip(results, results[len(tried) :], strict=False)]
    )
    curves = np.array([np.interp(prices, tried, gain) for gain in gains.T])
    middle = curves.mean(axis=0)
    reach = critical(playouts) * curves.std(axis=0, ddof=1) / np.sqrt(playouts)
    limit = Estimate(*(_last_worth_paying(prices, middle + side * reach) for side in (0, -1, 1)))
    if (bid := advised.rpartition(" ")[2]).isdigit():
        limit = Estimate(*(max(part or 0, int(bid)) for part in limit))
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
        return f"Leave the {item} to the others: it is not worth even {money(least)} to you."
    if value is None:
        return f"Leave the {item} to the others: to you it is probably not worth {money(least)}."
    if low is not None and low >= most:
        return f"The {item} is worth every bid that was tried, up to {money(most)}."
    lowest = money(low) if low else f"under {money(least)}"
    highest = money(high) + " or more" * (high == most)
    if low == high:
        return f"Go up to {money(value)} for the {item}, and no higher."
    return f"Go up to {money(value)} for the {item} ({lowest} to {highest})."
