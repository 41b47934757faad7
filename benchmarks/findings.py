"""The page of findings, from the answers that reports/regenerate.sh has saved in a folder.

python -m benchmarks.findings FOLDER > reports/findings.md
"""

import json
import math
import sys
import textwrap
from pathlib import Path

from analysis.studies.findings import Shown, money, percent, points
from analysis.studies.statistics import Estimate, critical, weighted_sum
from sim.wording import series

GAMES = {"1870": ("1870", "private"), "chicago-express": ("Chicago Express", "share")}
PLAYERS, USUAL = (3, 4, 5), 4
INTRODUCTION = """These findings come from {games:,} games between Trunkline's
[learned bots](../docs/expert.md). A bid here is the price at which owning an item wins as often as
leaving it to a rival. Brackets hold 95% intervals, and a point is one percentage point of the
chance to win. The intervals allow for luck, but not for a blind spot that all the bots share:
in 1870 they [open differently from people](../docs/expert.md#where-it-differs-from-people)."""
METHOD = """`reports/regenerate.sh` plays the games and writes every verdict on this page. The
[balance](../docs/balance.md) figures pool three styles of bot, each at a table of its own copies,
and the [opening book](../docs/openings.md) is `expert`'s."""


def paragraph(text, indent=""):
    words = " ".join(text.split())
    return textwrap.fill(words, 100, subsequent_indent=indent, break_on_hyphens=False)


def bullets(sentences):
    return "\n".join(paragraph(f"- {sentence}", "  ") for sentence in sentences)


def by_count(sentences):
    return bullets(f"{players} players: {said}" for players, said in sentences.items() if said)


def table(columns, rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in (columns, *rows)]
    return "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]])


def side_by_side(heading, answers, part, cell):
    """A row for each of an answer's items, seats or the like, and a column for each count."""
    columns = [{name_of(each): cell(each) for each in answer[part]} for answer in answers.values()]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [[name, *(column.get(name, "") for column in columns)] for name in names]
    return table([heading, *(f"{players} players" for players in answers)], rows)


def name_of(entry):
    return entry.get("id") or entry.get("item") or entry.get("choice") or f"seat {entry['seat']}"


def shown(estimate, unit=points):
    return Shown(Estimate(*estimate), unit)


def win_edge(entry):
    return shown(entry["win_edge"])


def clear_sign(estimate, comparisons):
    """1 or -1 where it leaves out zero even among so many comparisons."""
    reach, value = estimate.reach * critical(1e6, comparisons) / critical(1e6), estimate.value or 0
    return (value > reach) - (value < -reach)


def bid(item):
    if item["bid_up_to"] is None:
        return item["fair_price_in_words"]
    _, low, high = map(round, item["fair_bid"])
    span = f"{money(min(low, item['bid_up_to']))} to {money(high)}"
    notes = ["a step"] * bool(item["step"]) + ["in doubt"] * bool(item["cannot_judge"])
    return f"**{money(item['bid_up_to'])}** ({'; '.join([span, *notes])})"


def opening(page):
    if not page["best"]:
        return "too few games"
    if Estimate(*page["baseline"]["win_difference"]).sign > 0:
        return "no line was as good as the bot's own choices"
    return ", ".join([f"**{page['best']}**", *page["as_good"]])


def starts(pooled, books):
    """Each corporation's edge as a first one, over all the player counts and both studies."""
    studies = [each["corporations"] for each in pooled.values()]
    studies += [book["choices"] for book in books.values()]
    entries = [entry for study in studies for entry in study if entry["games"]]
    edges = {}
    for name in dict.fromkeys(map(name_of, entries)):
        own = [entry for entry in entries if name_of(entry) == name]
        total = sum(entry["games"] for entry in own)
        edges[name] = weighted_sum(
            [Estimate(*e["win_edge"]) for e in own], [e["games"] / total for e in own]
        )
    return dict(sorted(edges.items(), key=lambda pair: -(pair[1].value or 0)))


def corporations(pooled, books):
    edges = starts(pooled, books)
    said = []
    for sign, words in ((1, "better"), (-1, "worse")):
        clear = [name for name, edge in edges.items() if clear_sign(edge, len(edges)) == sign]
        said += [
            f"The {name} is a {words} start than the others, at {shown(edges[name])} points."
            for name in clear
        ]
    reach = max((edge.reach for edge in edges.values()), default=math.inf)
    if not said:
        said.append("No corporation is clearly better or worse to start first.")
    if math.isfinite(reach):
        said.append(f"Over all player counts, each is known to {math.ceil(100 * reach)} points.")
    pairs = [
        f"the {item} with the {each['id']} ({players} players)"
        for players, answer in pooled.items()
        for each in answer["corporations"]
        for item in each["goes_with"]
    ]
    none = "No private is shown to make one corporation better than it makes the others."
    return " ".join([*said, f"These go together: {series(pairs)}." if pairs else none])


def across_styles(answer):
    differ = answer["styles_differ_on"]
    parts = [f"the bid for the {name}" for name in differ["bids"]]
    parts += [f"the edge of seat {seat}" for seat in differ["seats"]]
    if not parts:
        return "The three styles agree on every bid and every seat, as far as these games can tell."
    return f"The styles disagree on {series(parts)}. On the rest they differ by no more than luck."


def under_errata(printed, errata):
    moved, reaches = [], []
    figures = [("items", "fair_bid"), ("seats", "win_edge"), ("corporations", "win_edge")]
    count = sum(len(printed[part]) for part, _ in figures)
    for part, key in figures:
        after = {name_of(each): each[key] for each in errata[part]}
        for each in printed[part]:
            name = name_of(each)
            change = weighted_sum([Estimate(*after[name]), Estimate(*each[key])], [1, -1])
            reaches += [change.reach] * (part == "items")
            if clear_sign(change, count) and part == "items":
                moved.append(f"the bid for the {name} by {shown(change, money)}")
            elif clear_sign(change, count):
                moved.append(f"the edge of {name} by {shown(change)} points")
    said = (
        f"moves {series(moved)}" if moved else "is not shown to move a bid, a seat or a corporation"
    )
    hidden = "The games are too few to compare every bid."
    if math.isfinite(reach := max(reaches)):
        hidden = f"The change in each bid is known to {money(math.ceil(reach))} either way."
    return f"With {USUAL} players, the rule set `errata` {said}. {hidden}"


def against_people(answer):
    compared = [
        item for item in answer["items"] if item["seen"] and None not in item["auction_price"]
    ]
    if not compared:
        return "There are no prices from people's games to hold these against."
    differ = [
        f"{money(round(item['auction_price'][0]))} for the {item['id']}, where people paid "
        + " to ".join(map(money, dict.fromkeys(item["seen"])))
        for item in compared
        if not 0.9 * item["seen"][0] <= item["auction_price"][0] <= 1.1 * item["seen"][1]
    ]
    said = f"pay {'; '.join(differ)}" if differ else "pay about what people did"
    return f"With {USUAL} players the bots {said}. People's prices are from only a few games."


def doubts(pooled):
    items = (item for answer in pooled.values() for item in answer["items"])
    for name, why in dict.fromkeys((item["id"], item["cannot_judge"]) for item in items):
        if why:
            yield f"The bid for the {name} is in doubt, because {why}. People may get more from it."


def front_page(item, pooled, books, errata):
    def in_words(key):
        return {players: answer["in_words"][key] for players, answer in pooled.items()}

    yield paragraph(f"With {USUAL} players: {in_words('bids')[USUAL]}")
    yield side_by_side("bid up to", pooled, "items", bid)
    yield by_count(in_words("remarks"))
    yield "**Is the auction fair to the seats?**"
    yield by_count(in_words("as_played"))
    games = [page["games"] for book in books.values() for page in book["book"]]
    span = " to ".join(map(str, sorted({min(games), max(games)})))
    yield paragraph(
        f"""**How to open,** by what you won. The best line that the games found is in bold, and
        they could not tell it from those after it. Each was measured in only {span} games,
        so some of those may yet be far apart."""
    )
    yield side_by_side(item, books, "book", opening)
    if pooled[USUAL]["corporations"]:
        yield paragraph(f"**The corporations.** {corporations(pooled, books)}")
    yield "**How far does this hold?**"
    said = [f"{players} players: {across_styles(answer)}" for players, answer in pooled.items()]
    said += [under_errata(pooled[USUAL], errata)] if errata else []
    yield bullets([*said, against_people(pooled[USUAL]), *doubts(pooled)])


def behind(item, answers, pooled, books):
    def styles(players):
        rows = zip(*(group["items"] for group in answers[players]["groups"]), strict=True)
        return [{"id": row[0]["id"], "bids": [each["bid_up_to"] for each in row]} for row in rows]

    def spread(entry):
        return ", ".join("?" if price is None else money(price) for price in entry["bids"])

    def played(key):
        return series(f"{answer[key]:,}" for answer in pooled.values())

    bots = series(f"`{group['bots'][0]}`" for group in answers[USUAL]["groups"])
    yield paragraph(
        f"""The bids rest on {played("dealt_games")} dealt games. Each style alone, in the order
        {bots}, gives these; a ? is not known."""
    )
    yield side_by_side("bid up to", {n: {"items": styles(n)} for n in answers}, "items", spread)
    yield paragraph(
        f"""In {played("auctioned_games")} games with the real auction, the seats won this many
        points over an even share, and the buyer of each {item} won this often."""
    )
    yield side_by_side("seat", pooled, "seats", win_edge)
    yield side_by_side(
        "its buyer wins",
        pooled,
        "items",
        lambda each: (
            f"{shown(each['buyer_win_rate'], percent)} at "
            + money(round(each["auction_price"][0] or 0))
        ),
    )
    if pooled[USUAL]["corporations"] and (edges := starts(pooled, books)):
        yield "Starting a corporation first gains this many points over starting another."
        rows = [[name, shown(edge)] for name, edge in edges.items()]
        yield table(["corporation", "win edge"], rows)
    if pooled[USUAL]["in_words"]["at_face"]:
        yield paragraph(
            f"""With everything at face value, owning a {item} gains this many points over
            leaving it to a rival, in {played("games_at_face")} games."""
        )
        yield side_by_side("win edge", pooled, "items", win_edge)


def page(folder):
    saved = {file.stem: json.loads(file.read_text("utf-8")) for file in folder.glob("*.json")}
    front = ["# What to bid, and how to open"]
    front.append(paragraph(INTRODUCTION.format(games=sum(a["games"] for a in saved.values()))))
    back = ["# The figures behind it", paragraph(METHOD)]
    for game, (name, item) in GAMES.items():
        answers, books = (
            {n: saved[key] for n in PLAYERS if (key := f"{game}-{study}-{n}") in saved}
            for study in ("balance", "openings")
        )
        pooled = {players: answer["pooled"][0] for players, answer in answers.items()}
        errata = saved.get(f"{game}-errata-{USUAL}")
        front += [f"## {name}", *front_page(item, pooled, books, errata and errata["pooled"][0])]
        back += [f"## {name}", *behind(item, answers, pooled, books)]
    return "\n\n".join(filter(None, front + back))


if __name__ == "__main__":
    print(page(Path(sys.argv[1])))
