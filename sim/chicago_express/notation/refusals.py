"""The sentence for each reason that the rules give against a move."""

from collections.abc import Sequence

from sim.chicago_express.board import Board
from sim.chicago_express.components import COMPANIES, DIALS, INDUSTRIAL, NONE, hex_label
from sim.chicago_express.moves import (
    DEVELOP,
    EXPAND,
    SALE,
    company_of,
    hexes_of,
    kind_of,
    value_of,
)
from sim.chicago_express.rules import reasons
from sim.chicago_express.rules.auction import minimum_bid
from sim.chicago_express.rules.track import building_cost, check_placement
from sim.chicago_express.rules.turns import acting_seat, dial_of
from sim.chicago_express.state import State

_SENTENCES = {
    reasons.GAME_OVER: "the game is over",
    reasons.AUCTION_UNDER_WAY: (
        "a {on_sale} share is being auctioned: bid, pass, or give the outcome, "
        "as in 'auction {on_sale} PRICE BUYER'"
    ),
    reasons.NO_AUCTION: "no auction is under way; {player} must choose an action",
    reasons.DIAL_RED: "the {dial} dial is red until the next dividend (all {steps} steps are used)",
    reasons.NOT_OPEN: "the Wabash does not open until a company reaches Chicago",
    reasons.SOLD_OUT: "{company} has no unsold share (the players hold all {shares})",
    reasons.BELOW_MINIMUM: "the minimum bid for {company} is ${minimum}",
    reasons.NOT_ABOVE_BID: "a bid must be above the last one, ${bid}",
    reasons.BEYOND_CASH: "the share would cost ${price}; {player} has only ${cash}",
    reasons.HAS_PASSED: "{player} has passed, and a pass is final",
    reasons.ALREADY_BID: "${bid} has been bid, so the share is sold for at least that",
    reasons.OPENER_GETS_IT: "an opening share that gets no bid goes free to the opener, {opener}",
    reasons.NO_SHARE: "{player} holds no {company} share, so cannot expand it",
    reasons.NO_LOCOMOTIVE: "{company} has no locomotive left for {hex} (it has {stock} in stock)",
    reasons.ALREADY_THERE: "{company} already has a locomotive on {hex}",
    reasons.NOT_ADJACENT: "{hex} is not adjacent to a hex that {company} occupies",
    reasons.START_HEX: "{hex} is another company's start hex",
    reasons.HEX_FULL: "{hex} is taken: a forest or mountain holds only one locomotive",
    reasons.TREASURY_SHORT: "the expansion costs ${cost}, but {company}'s treasury has ${treasury}",
    reasons.NOT_DEVELOPABLE: (
        "{hex} cannot be developed: plains, start hexes, Chicago and Detroit never can"
    ),
    reasons.NO_TRACK: "{hex} cannot be developed until it holds a locomotive",
    reasons.FULLY_DEVELOPED: "{hex} {developed}",
    reasons.NO_HOUSE: "no house is left in the supply",
}


def refusal(board: Board, state: State, players: Sequence[str], move: int, reason: int) -> str:
    kind, company = kind_of(move), company_of(move)
    company = state.auction.company if company == NONE else company
    seat = value_of(move, 1) if kind == SALE else acting_seat(state)
    facts: dict[str, object] = {
        "player": players[seat],
        "cash": state.players[seat].cash,
        "opener": players[state.turn],
        "dial": DIALS[dial_of(move)],
        "steps": board.dials[dial_of(move)],
        "price": value_of(move, 0),
        "shares": board.charters[company].shares,
        "stock": state.companies[company].locomotives,
        "on_sale": COMPANIES[state.auction.company],
        "bid": state.auction.bid,
        "company": COMPANIES[company],
        "treasury": state.companies[company].cash,
        "minimum": minimum_bid(board, state, company),
    }
    if kind in (EXPAND, DEVELOP):
        hexes = hexes_of(move)
        hex_index = hexes[0]
        if kind == EXPAND:
            faulty = (h for n, h in enumerate(hexes) if check_placement(board, state, move, n))
            hex_index = next(faulty, hex_index)
        industrial = board.hexes[hex_index].kind == INDUSTRIAL
        facts["hex"] = hex_label(hex_index)
        facts["cost"] = sum(building_cost(board, state, hex_index) for hex_index in hexes)
        facts["developed"] = "is at the end of its track" if industrial else "already has a house"
    return _SENTENCES[reason].format(**facts)


def placement_refusal(company: int, hex_index: int, reason: int) -> str:
    return _SENTENCES[reason].format(company=COMPANIES[company], hex=hex_label(hex_index))
