"""The page of findings, from the answers that reports/regenerate.sh has saved in a folder.

python -m benchmarks.findings FOLDER > reports/findings.md
"""

import json
import math
import sys
import textwrap
from pathlib import Path

from analysis.studies.findings import Shown, money, percent, points
from analysis.studies.statistics import Estimate
from sim.wording import series

GAMES = {"1870": ("1870", "private"), "chicago-express": ("Chicago Express", "opening share")}
PLAYERS = (3, 4, 5)
SOUND = 0.07  # the most that a line should gain on a bot that opens well
INTRODUCTION = """Everything here describes the play of the three [learned bots](../docs/expert.md)
`expert`, `expert-2` and `expert-3`, each at a table of its own copies. Brackets hold 95% intervals,
which allow for luck and not for a blind spot that all three share.
[`search`](../docs/figures.md#advice), which looks further ahead, beats them easily.
So better play could move these figures.
A finding holds "for all three bots" where their average is beyond chance and each bot's own figure
lies on the same side. Among so many figures, one that only just clears zero may still be luck.
`reports/regenerate.sh` plays the games and writes this page."""


def paragraph(text):
    return textwrap.fill(" ".join(text.split()), 100, break_on_hyphens=False)


def table(columns, rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in (columns, *rows)]
    return "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]])


def shown(estimate, unit=points):
    return Shown(Estimate(*estimate), unit)


def pooled(estimates):
    """The bots' games soon part ways, so their errors count as separate."""
    estimates = [Estimate(*each) for each in estimates]
    value = sum(each.value for each in estimates) / len(estimates)
    reach = math.hypot(*(each.reach for each in estimates)) / len(estimates)
    return Estimate(value, value - reach, value + reach)


def across_bots(estimates):
    return f"{shown(pooled(estimates))}; {', '.join(points(each[0]) for each in estimates)}"


def holding(answer, name, estimates):
    """1 or -1 where the average is clear and every bot is on its side; None where two bots differ
    beyond chance, unless each is clear alone; and otherwise 0."""
    if len(signs := {Estimate(*each).sign for each in estimates}) == 1 and 0 not in signs:
        return signs.pop()
    if name.startswith("seat"):
        if max(each[1] for each in estimates) > min(each[2] for each in estimates):
            return None
    elif any(each["id"] == name for each in answer["disagreements"]):
        return None
    sign = pooled(estimates).sign
    return sign * all(sign * each[0] > 0 for each in estimates)


def by_bot(answer, part, key):
    """By item or seat, each bot's figure."""
    rows = zip(*(group[part] for group in answer["groups"]), strict=True)
    return {row[0].get("id") or f"seat {row[0]['seat']}": [r[key] for r in row] for row in rows}


def verdicts(answers, part, above, below):
    for players, answer in answers.items():
        edges = by_bot(answer, part, "win_edge")
        held = {name: holding(answer, name, each) for name, each in edges.items()}
        kinds = {1: f"{above} for all three bots", -1: f"{below} for all three bots"}
        kinds[None] = "different from bot to bot"
        said = [
            f"{series(names)} {'is' if len(names) == 1 else 'are'} {words}"
            for kind, words in kinds.items()
            if (names := [name for name in held if held[name] == kind])
        ]
        yield f"- With {players} players, {'; '.join(said) or 'no edge is clear'}."


def side_by_side(answers, heading, part, key, cell):
    columns = {players: by_bot(answer, part, key) for players, answer in answers.items()}
    names = max(columns.values(), key=len)
    rows = [[n, *(cell(each[n]) if n in each else "" for each in columns.values())] for n in names]
    return table([heading, *(f"{players} players" for players in answers)], rows)


def counts(answers, key):
    each = [f"{answer['groups'][0][key]:,}" for answer in answers.values()]
    return series(each if len(set(each)) > 1 else each[:1])


def bids(estimates):
    own, *others = (
        ["?" if price is None else money(round(price)) for price in each] for each in estimates
    )
    return f"{own[0]} ({own[1]} to {own[2]}); {', '.join(each[0] for each in others)}"


def balance(answers, item):
    yield f"### The {item}s"
    yield "\n".join(verdicts(answers, "items", "too cheap", "too dear"))
    yield paragraph(
        f"""A win edge is the chance to win with the {item} at face value, less that when a rival
        has it, in points. Each cell gives the bots' average, and then each bot's own figure. Each
        bot played {counts(answers, "dealt_games")} dealt games."""
    )
    yield side_by_side(answers, "win edge", "items", "win_edge", across_bots)
    yield paragraph(
        """The break-even bid is the price at which that edge is zero. Each cell gives `expert`'s,
        and then the other two bots'. A ? lies outside the prices that were tried."""
    )
    yield side_by_side(answers, "break-even bid", "items", "fair_price", bids)
    yield "### The seats"
    yield "\n".join(verdicts(answers, "seats", "better than even", "worse than even"))
    yield paragraph(
        f"""These are wins above an even share, in points, from {counts(answers, "auctioned_games")}
        games of each bot with the real auction. An edge that only one bot has is its habit."""
    )
    yield side_by_side(answers, "seat", "seats", "win_edge", across_bots)


def openings(answers):
    yield "### The best openings"
    yield paragraph(
        """The first seat follows each line against `expert`. The best of several is a little
        flattered, and a line that beats the baseline may only have found a weakness of this bot."""
    )
    rows = []
    for players, answer in answers.items():
        best = next(line for line in answer["openings"] if line["name"] == answer["best"])
        rates = (shown(line["win_rate"], percent) for line in (best, answer["baseline"]))
        label = "; ".join(best["does"]) or best["name"]
        rows.append(
            [players, label, *rates, shown(best["win_over_baseline"]), f"{best['games']:,}"]
        )
    columns = ["players", "best line", "wins", "the bot left to itself", "gain, points", "games"]
    yield table(columns, rows)
    if weak := [str(row[0]) for row in rows if row[4].estimate[1] > SOUND]:
        yield paragraph(
            f"""With {series(weak)} players the gain is so large that it shows the bot's bidding to
            be unsound. Take neither those lines nor the seats' edges there as facts of the game."""
        )


def solution(answers, item):
    yield "### A balanced set"
    for players, answer in answers.items():
        yield paragraph(
            f"""With {players} `expert` bots, `balance --solve {answer["solve"]}` played
            {answer["games"]:,} games and {"found a" if answer["balanced"] else "confirmed no"} set
            in which every edge measures within 2 points of zero. The edges are from seeds that its
            search never saw. Here every {item} is dealt at face value, and above at prices that
            vary, so the printed game's edges differ by more than luck."""
        )
        rows = [
            [
                *(each["id"], money(each["printed"]), shown(each["printed_win_edge"])),
                *(money(each["value"]), shown(each["win_edge"]), each["verdict"]),
            ]
            for each in answer["items"]
        ]
        yield table([item, "printed", "its edge", "solved", "its edge", "verdict"], rows)


def page(folder):
    def saved(game, study):
        files = {players: folder / f"{game}-{study}-{players}.json" for players in PLAYERS}
        return {n: json.loads(file.read_text()) for n, file in files.items() if file.exists()}

    yield from ("# Findings", paragraph(INTRODUCTION))
    for game, (name, item) in GAMES.items():
        yield f"## {name}"
        missing = [
            f"the {study} with {players} players"
            for study in ("balance", "openings")
            for players in PLAYERS
            if players not in saved(game, study)
        ]
        if missing := missing + ["a balanced set"] * (not saved(game, "solve")):
            yield paragraph(f"There are no figures yet for {series(missing)}.")
        if answers := saved(game, "balance"):
            yield from balance(answers, item)
        if answers := saved(game, "openings"):
            yield from openings(answers)
        if answers := saved(game, "solve"):
            yield from solution(answers, item)


if __name__ == "__main__":
    print("\n\n".join(page(Path(sys.argv[1]))))
