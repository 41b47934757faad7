"""Moves as people type them, and as records spell them."""

import re
from collections.abc import Sequence

from sim.chicago_express.components import (
    COMPANIES,
    DATA,
    DIALS,
    HEXES,
    MAX_BUILD,
    NONE,
    PLACE_NAMES,
)
from sim.chicago_express.moves import (
    BID,
    DECLINE,
    DEVELOP,
    EXPAND,
    MAX_VALUE,
    OFFER,
    PASS,
    SALE,
    company_of,
    hexes_of,
    kind_of,
    make_move,
    offer_move,
    plain_move,
    value_of,
)
from sim.errors import IllegalAction, InputError, unknown
from sim.files.players import find_seat, folded, seat_words

_VERBS = ("auction", "bid", "pass", "expand", "develop", "decline")
_SYNONYMS = {"offer": "auction", "build": "expand", "skip": "decline"}
_FORMS = {
    "auction": "'auction PRR', 'auction PRR 9 Ann' or 'auction PRR unsold'",
    "bid": "'bid 9'",
    "pass": "'pass' alone",
    "expand": "'expand PRR Q5 P4 O4'",
    "develop": "'develop O4'",
    "decline": "'decline auction', 'decline develop' or 'decline expand'",
}
_MAX_LENGTH = 200


def _bare(text: str) -> str:
    return re.sub(r"[\s&._+-]", "", folded(text))


_COMPANIES = {"bando": 1, "cando": 2, "wab": 4} | {
    _bare(word): number
    for number, (name, data) in enumerate(DATA["companies"].items())
    for word in (name, data["name"], data["color"])
}
_HEXES = {_bare(name): hex_index for hex_index, name in [*enumerate(HEXES), *PLACE_NAMES.items()]}


def read_company(word: str) -> int:
    if _bare(word) not in _COMPANIES:
        raise IllegalAction(unknown("company", word, COMPANIES))
    return _COMPANIES[_bare(word)]


def read_hex(word: str) -> int:
    if _bare(word) in _HEXES:
        return _HEXES[_bare(word)]
    if re.fullmatch(r"[a-z][0-9]{1,3}", _bare(word)):
        raise IllegalAction(f"there is no hex {_bare(word).upper()} on the map")
    raise IllegalAction(unknown("hex", word, [*PLACE_NAMES.values(), *HEXES]))


def split_hexes(text: str) -> list[str]:
    return re.findall(r"[^\s,;>-]+", re.sub(r"fort[\s_-]wayne", "fortwayne", folded(text)))


def read_dial(word: str) -> int:
    name = _SYNONYMS.get(folded(word), folded(word))
    if name not in DIALS:
        raise IllegalAction(unknown("action", word, DIALS))
    return DIALS.index(name)


def _read_buyer(name: str, players: Sequence[str]) -> int:
    try:
        return find_seat(name, players)
    except InputError as error:
        raise IllegalAction(*error.details) from None


def _read_price(word: str) -> int:
    digits = re.fullmatch(r"\$?([0-9]+)\$?", word)
    if not digits or int(digits[1]) > MAX_VALUE:
        raise IllegalAction(f"expected a price in whole dollars, not {word[:40]!r}")
    return int(digits[1])


def read_move(text: str, players: Sequence[str]) -> int:
    """A move whose parts all exist. Whether it is legal is for the rules to say."""
    if len(text) > _MAX_LENGTH:
        raise IllegalAction(f"a move has at most {_MAX_LENGTH} characters")
    first, *rest = re.sub(r"^(\S+ \w) & ", r"\1&", folded(text)).split() or [""]
    verb = _SYNONYMS.get(first, first)
    match [verb, *rest]:
        case ["pass"]:
            return plain_move(PASS, NONE)
        case ["bid", price]:
            return plain_move(BID, _read_price(price))
        case ["bid", company, price]:
            return make_move(BID, read_company(company), _read_price(price), NONE, NONE)
        case ["auction", company]:
            return offer_move(read_company(company))
        case ["auction", company, "unsold"]:
            return make_move(SALE, read_company(company), 0, NONE, NONE)
        case ["auction", company, price, *name] if name:
            sold, paid = read_company(company), _read_price(price)
            typed = text.strip().split(maxsplit=len(text.split()) - len(name))[-1]
            return make_move(SALE, sold, paid, _read_buyer(typed, players), NONE)
        case ["expand", company, *words] if hexes := split_hexes(" ".join(words)):
            if len(hexes) > MAX_BUILD:
                raise IllegalAction(f"an expansion places at most {MAX_BUILD} locomotives")
            builder = read_company(company.rstrip(":,"))
            return make_move(EXPAND, builder, *[*map(read_hex, hexes), NONE, NONE][:MAX_BUILD])
        case ["develop", *words] if len(hexes := split_hexes(" ".join(words))) == 1:
            return plain_move(DEVELOP, read_hex(hexes[0]))
        case ["decline", dial]:
            return plain_move(DECLINE, read_dial(dial))
    raise IllegalAction(
        f"write {_FORMS[verb]}" if verb in _FORMS else unknown("move", first, _VERBS)
    )


def spell_move(move: int, players: Sequence[str]) -> str:
    kind, company, value = kind_of(move), COMPANIES[company_of(move)], value_of(move, 0)
    if kind == SALE:
        buyer = value_of(move, 1)
        outcome = "unsold" if buyer == NONE else f"{value} {seat_words(buyer, players)}"
        return f"auction {company} {outcome}"
    if kind == EXPAND:
        return " ".join(["expand", company, *(HEXES[hex_index] for hex_index in hexes_of(move))])
    if kind == OFFER:
        return f"auction {company}"
    if kind == DEVELOP:
        return f"develop {HEXES[value]}"
    if kind == DECLINE:
        return f"decline {DIALS[value]}"
    return f"bid {value}" if kind == BID else "pass"
