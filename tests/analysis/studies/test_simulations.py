"""The simulating commands, on a title whose true answers are known."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from analysis import Study, advise, compare_openings, estimate_odds, measure_balance, simulate
from analysis.studies.statistics import share
from sim.errors import InputError
from sim.experiments import result_folder
from sim.experiments.plan_files import with_failures
from sim.experiments.result_folder import ResultFolder
from sim.trials import Start
from tests.toy import LOVE, Toy, ToySimulator

pytestmark = pytest.mark.usefixtures("toy")


def study(game="toy", **flags):
    return Study(game, **{"jobs": 1, **flags})


def by(key, rows):
    return {row[key]: row for row in rows}


def holds(estimate, truth):
    return estimate[1] <= truth <= estimate[2]


@pytest.fixture
def record(tmp_path):
    path = tmp_path / "game.json"
    content = {"game": "toy", "players": ["Ann", "Bo", "Cy"], "moves": ["nap", "work", "wait"]}
    path.write_text(json.dumps(content))
    return path


def test_the_summary_agrees_with_the_rows_however_they_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(result_folder, "_CHUNK_ROWS", 70)
    found = simulate(study(games=300, bots="keen,lazy,lazy", out=tmp_path)).to_json()
    players, games = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("players", "games"))
    for kind in ("seat", "bot"):
        means = players.groupby(kind)[["win", "worth"]].mean()
        for row in found[f"{kind}s"]:
            assert [row["win_rate"][0], row["worth"][0]] == pytest.approx(
                list(means.loc[row[kind]])
            )
    keen, lazy = (bot["win_rate"] for bot in found["bots"])
    assert [1 - 2 * lazy[2], 1 - 2 * lazy[1]] == pytest.approx(keen[1:])
    assert found["length"][0] == pytest.approx(games["operating_rounds"].mean())
    assert found["endings"]["bust"][0] == pytest.approx(1 / 3)
    assert found["winner_worth"][0] == pytest.approx(players.groupby("game")["worth"].max().mean())
    assert (found["searches"], found["cut_short"]) == (3_000, 1)
    (firm,) = found["firms"]
    assert (firm["firm"], firm["appears"][0], firm["par"]) == ("007", 0.5, [80, 80, 80])
    assert firm["paid"] == list(share(75, 150))


def test_simulate_plays_on_from_a_file(record):
    seats = simulate(study(record, at=1, games=400)).to_json()["seats"]
    assert holds(seats[0]["worth"], 940)
    with pytest.raises(InputError, match="the game is over"):
        simulate(study(record))
    with pytest.raises(InputError, match="keeps its own players"):
        simulate(study(record, at=1, settings=["seat_bonus=5"]))


def test_balance_finds_planted_effects():
    settings = ["items.A.value=80", "items.B.value=125", "items.C.value=30", "seat_bonus=30"]
    findings = measure_balance(study(games=4_001, seed=2, settings=settings))
    found = findings.to_json()
    a, b, c = found["items"]
    assert found["games"] == 4_001
    assert [item["verdict"] for item in (a, b, c)] == ["too cheap", "too cheap", "too dear"]
    assert holds(a["worth_edge"], 30)
    assert (holds(a["fair_bid"], 80), holds(c["fair_bid"], 30)) == (True, True)
    assert a["fair_bid"][2] - a["fair_bid"][1] <= 10
    assert holds(a["fair_price_by_worth"], 80)
    assert b["fair_bid"] == b["fair_price"] == [None, None, None]
    assert b["fair_price_in_words"] == "above $100, outside the tried range"
    assert holds(b["auction_price"], 125)
    assert a["sources"] == {"income": [80, 80, 80]}
    assert holds(found["seats"][0]["worth_edge"], 22.5)
    assert found["pairing"]["worth"] < 0.7
    card, remarks, as_played, at_face = findings.headlines
    assert card.startswith(f"Bid up to ${a['bid_up_to']} for the A and ${c['bid_up_to']} for the C")
    assert "The C is not worth its face value of $50." in remarks
    assert as_played.startswith("As these bots bid, seat 1 wins 4")
    assert at_face.endswith("A and B are too cheap; C is too dear.")
    assert list(findings.frames) == ["bids", "seats", "prices", "sources", "edges"]


@pytest.mark.parametrize(
    ("pair", "cash", "advice"), [(60, 200, "more"), (-60, 200, "less"), (60, 110, None)]
)
def test_balance_names_a_pair_that_one_seat_can_pay_for(pair, cash, advice):
    findings = measure_balance(study(games=4_000, settings=[f"pair={pair}", f"cash={cash}"]))
    first = findings.to_json()["pairs"][0]
    assert (list(first["items"]), first["is_clear"]) == (["A", "B"], True)
    said = re.findall("If you hold the A or the B, bid (more|less)", " ".join(findings.headlines))
    assert said == [advice] * bool(advice)


def test_most_games_are_dealt_near_the_fair_bids_and_any_can_be_replayed(tmp_path):
    flags = {"games": 1_200, "settings": ["items.A.value=90"], "out": tmp_path}
    measure_balance(study(**flags))
    items = ResultFolder(tmp_path).read("items").query("item == 'A'").set_index("game")
    assert items["price"].between(70, 100).mean() > 0.6
    measure_balance(study(**flags | {"out": tmp_path / "one", "only": 1_199}))
    alone = ResultFolder(tmp_path / "one").read("items").query("item == 'A'").set_index("game")
    assert alone.equals(items.loc[[1_199]])
    with pytest.raises(InputError, match="holds only 1,200 games"):
        measure_balance(study(**flags, only=1_201))


def test_balance_judges_first_corporations_and_resumes_among_them(monkeypatch, tmp_path):
    play = ToySimulator.play
    starts = [Start(name, 80, {"move": "nap" if name == "Z" else "work"}) for name in "RSTUVWXYZ"]
    monkeypatch.setattr(Toy, "starts", lambda *_: starts)
    monkeypatch.setattr(
        ToySimulator,
        "play",
        lambda own, trials, _=True: with_failures(play(own, trials), trials, [None] * len(trials)),
    )
    measure_balance(study(games=134, out=tmp_path))  # it ends within the second round of them
    found = measure_balance(study(games=2_400, out=tmp_path))
    *others, worst = found.to_json()["corporations"]
    assert (worst["id"], worst["verdict"], worst["games"]) == ("Z", "a weak start", 34)
    assert worst["worth_edge"][0] == pytest.approx(-90, abs=18)
    assert {each["verdict"] for each in others} == {"cannot tell yet"}
    assert found.headlines[2].startswith("As a first corporation, avoid the Z (-")


def test_it_says_what_the_bots_cannot_judge(monkeypatch):
    rows = ToySimulator.rows

    def with_powers(simulator, trial):
        for table, row in rows(simulator, trial):
            is_used = row.get("item") == "B" or trial.stream % 25 == 0
            yield table, row | {"from_power": 9 * is_used} if table == "items" else row

    monkeypatch.setattr(ToySimulator, "rows", with_powers)
    monkeypatch.setattr(Toy, "items_with_powers", lambda *_: ["A", "B"])
    found = measure_balance(study(games=400, settings=["cash=190", "seat_bonus=9"]))
    doubts = [item["cannot_judge"] for item in found.data["items"]]
    assert doubts == ["the bots hardly use its power", None, None]
    assert found.frames["bids"].loc["A", "Note"] == doubts[0]
    power, change = found.data["cannot_judge"]
    assert (power in " ".join(found.headlines), "power of the A" in power) == (True, True)
    assert change.startswith("The bots cannot judge cash: ")


def test_a_handful_of_games_gives_no_figures():
    for games in (1, 30):
        item = measure_balance(study(games=games)).to_json()["items"][0]
        assert item["win_edge"] == item["fair_price"] == [None, None, None]


def test_precision_stops_at_the_same_game_after_a_break(tmp_path):
    whole = measure_balance(study(), precision=3).to_json()
    assert whole["precision_reached"]
    assert 0.02 < max(item["win_edge"][2] - item["win_edge"][0] for item in whole["items"]) <= 0.03
    assert not measure_balance(study(games=700, out=tmp_path), 3).to_json()["precision_reached"]
    assert measure_balance(study(out=tmp_path), 3).to_json()["items"] == whole["items"]


def test_compare_for_several_player_counts():
    flags = study(games=3_000, players="3,4", seed=2, settings=["items.A.value=90"])
    found = measure_balance(flags, compare=True).to_json()
    groups = [(group["players"], group["role"]) for group in found["groups"]]
    assert groups == [(3, "variant"), (3, "standard"), (4, "variant"), (4, "standard")]
    rises = [(gap["id"], gap["groups"]) for gap in found["comparison"] if gap["beyond_chance"]]
    assert rises == [("A", [0, 1]), ("A", [2, 3])]
    assert found["comparison"][0]["worth_edge"][0] == pytest.approx(40, abs=0.5)


def test_styles_that_disagree_are_flagged():
    found = measure_balance(study(games=2_400, seed=2), styles=True)
    data = found.to_json()
    assert [gap["id"] for gap in data["disagreements"]] == ["A"]
    (pooled,) = data["pooled"]
    assert pooled["styles_differ_on"] == {"bids": ["A"], "edges": ["A"], "seats": []}
    assert holds(pooled["items"][0]["fair_price_by_worth"], 50 + LOVE / 2)
    assert holds(data["groups"][1]["items"][0]["fair_price_by_worth"], 50 + LOVE)
    assert f"${pooled['items'][0]['bid_up_to']} for the A" in found.headlines[0]
    assert found.headlines[-1].startswith("The styles disagree on what to bid for the A")


def test_a_few_games_set_no_styles_apart_and_name_no_bid(monkeypatch):
    monkeypatch.setattr(Toy, "styles", ("standard", "keen", "lazy"))  # all play alike at one table
    for seed in range(1, 4):
        (found,) = measure_balance(study(games=170, seed=seed), styles=True).to_json()["pooled"]
        assert found["styles_differ_on"] == {"bids": [], "edges": [], "seats": []}
        assert [item["tried"] for item in found["items"]] == [None] * 3


def test_styles_that_disagree_on_a_seat_are_flagged(monkeypatch):
    rows = ToySimulator.rows

    def favouring(simulator, trial):
        simulator.values["seat_bonus"] = 60 * (trial.bots[0] == "lover")
        return rows(simulator, trial)

    monkeypatch.setattr(ToySimulator, "rows", favouring)
    assert "on the seats" in measure_balance(study(games=2_000), styles=True).headlines[-1]


@pytest.mark.parametrize(
    "text",
    [
        'game = "toy"\nplayers = 3\n[items.A]\nvalue = 70',
        '{"Game": "Toy", "players": "3", "settings": {"items.a.value": "$70"}}',
    ],
)
def test_a_variant_file_is_the_same_as_set(tmp_path, text):
    (path := tmp_path / "variant.txt").write_text(text)
    expected = study(players=3, settings=["items.A.value=70"]).setup()
    assert study(path).setup() == study(variant=path).setup() == expected
    assert study(path, settings=["items.A.value=60"]).setup()[1].settings == {"items.A.value": 60}
    path.write_text(text.replace("value", "valu"))
    with pytest.raises(InputError, match=r"variant\.txt: unknown setting.*Valid keys"):
        study(path).setup()


def test_openings_spend_on_close_lines_and_measure_finalists_afresh(tmp_path):
    found = compare_openings(study(games=3_000, out=tmp_path), seat=2).to_json()
    lines, games = by("name", found["openings"]), pd.read_csv(tmp_path / "games.csv")
    rates = [line["win_rate"][0] for line in lines.values()]
    assert (found["games"], len(lines), rates) == (3_000, 9, sorted(rates, reverse=True))
    assert found["best"] == "work 1/1"
    best, half = lines["work 1/1"], lines["work 1/2"]
    assert best["games_played"] > best["games"] > 5 * lines["nap 1/1"]["games_played"]
    assert holds(best["worth"], 1_030)
    assert holds(half["carried_out"], 0.5)
    assert holds(half["worth_difference"], -15)
    final, heats = (set(games["stream"][games["final"] == flag]) for flag in (1, 0))
    assert not final & heats
    assert best["games"] == len(final)

    again = compare_openings(study(games=3_000, out=tmp_path), seat=2).to_json()
    assert again["openings"] == found["openings"]
    alone = compare_openings(study(games=3_000, out=tmp_path, only=2_999), seat=2).to_json()
    worths = pd.read_csv(tmp_path / "players.csv").query("game == 2999")["worth"]
    assert [seat["worth"][0] for seat in alone["seats"]] == list(worths)


def test_lines_that_always_play_alike_take_one_place_in_the_final(tmp_path):
    moves = ["work"] * 4 + ["toil", "wait"]
    lines = [{"name": f"{move} {n}", "move": move} for n, move in enumerate(moves)]
    (plans := tmp_path / "plans.json").write_text(json.dumps({"lines": lines}))
    found = by("name", compare_openings(study(games=1_000), plans).to_json()["openings"])
    assert {name for name, line in found.items() if line["finalist"]} == {"work 0", "toil 4"}
    assert found["work 3"]["same_as"] == "work 0"
    assert found["work 3"]["win_rate"] == found["work 0"]["win_rate"]


def test_a_dropped_line_seldom_tops_the_list_by_luck(tmp_path):
    lines = [{"name": str(n), "move": "work", "once_in": 2 + n // 15, "luck": n} for n in range(30)]
    (plans := tmp_path / "plans.json").write_text(json.dumps({"lines": lines}))
    runs = [compare_openings(study(games=1_500, seed=seed), plans).to_json() for seed in range(3)]
    assert all(found["openings"][0]["games"] > 24 for found in runs)


def test_equal_lines_are_not_told_apart_and_the_best_is_not_flattered():
    lines = [{"name": str(n), "move": "wait", "luck": n} for n in range(4)]
    runs = [
        compare_openings(study(games=180, seed=seed), {"lines": lines}).to_json()
        for seed in range(20)
    ]
    assert sum(len(found["as_good"]) == 3 for found in runs) >= 17
    assert "are as good as far as these games can tell" in runs[0]["verdict"]
    rates = [by("name", found["openings"])[found["best"]]["win_rate"][0] for found in runs]
    highest = [found["openings"][0]["win_rate"][0] for found in runs]
    assert abs(np.mean(rates) - 0.25) < 0.04 < np.mean(highest) - 0.25


def test_the_book_finds_what_suits_each_item(tmp_path):
    asked = {"games": 1_800, "settings": ["book=180"], "out": tmp_path}
    found = compare_openings(study(**asked))
    book = by("item", found.to_json()["book"])
    assert (book["A"]["best"], book["A"]["as_good"]) == ("nap", [])
    assert found.headlines[0].count("With the A, nap.") == 1
    for item in "BC":
        assert book[item]["best"] in ("work", "toil")
        assert {"work", "toil"} <= {book[item]["best"], *book[item]["as_good"]}
    assert holds(book["A"]["lines"][0]["worth"], 1_120)
    assert holds(book["A"]["baseline"]["worth"], 1_000)
    starts = pd.read_csv(tmp_path / "starts.csv")
    survey, final = (set(starts["stream"][(starts["place"] > 0) == flag]) for flag in (0, 1))
    assert (found.to_json()["games"], survey & final) == (1_800, set())
    alone = compare_openings(study(**asked, only=1_799)).to_json()
    worths = pd.read_csv(tmp_path / "players.csv").query("game == 1799")["worth"]
    assert [seat["worth"][0] for seat in alone["seats"]] == list(worths)


@pytest.mark.parametrize("games", [26, 27, 40, 61])
def test_a_small_budget_still_reaches_a_final(games):
    found = compare_openings(study(games=games, settings=["book=9"])).to_json()
    assert ["too few games" in page["verdict"] for page in found["book"]] == [True] * 3
    assert found["games"] == games
    assert found["best"]
    assert min(line["games"] for line in found["openings"]) >= 2


def test_odds_and_their_timeline(record, tmp_path):
    found = estimate_odds(study(record, at=2, games=600), tmp_path / "odds.svg").to_json()
    players = by("name", found["players"])
    assert found["games"] == 600
    assert sum(player["win"][0] for player in players.values()) == pytest.approx(1)
    assert players["Ann"]["win"][2] < players["Cy"]["win"][1] < players["Bo"]["win"][1]
    assert players["Bo"]["worth_spread"] == pytest.approx([1_030, 952, 1_108], abs=10)
    first, *_, last = found["timeline"]
    assert [point["action"] for point in found["timeline"]] == [0, 1, 2, 3]
    assert holds(first["players"][0]["win"], 1 / 3)
    assert last["players"][1]["win"] == [1, 1, 1]
    assert "Ann" in (tmp_path / "odds.svg").read_text()


def test_the_odds_of_a_finished_game_are_its_result(record):
    found = estimate_odds(study(record)).to_json()
    assert (found["games"], [player["win"][0] for player in found["players"]]) == (0, [0, 1, 0])


def test_advice_is_ranked_and_repeats_on_any_number_of_cores(record):
    found = advise(study(record, at=1), playouts=600).to_json()
    assert (found["player"], found["clear"]) == ("Bo", True)
    assert [action["action"] for action in found["actions"]] == ["work", "wait", "nap"]
    assert found["actions"][0]["worth"][0] == pytest.approx(1_030, abs=8)
    assert advise(study(record, at=1, jobs=2), playouts=600).to_json() == found


def test_one_measure_orders_advice_and_the_standings_agree_with_it(record):
    seen = set()
    for seed in range(12):
        found = advise(study(record, at=1, seed=seed), playouts=60, tries=["toil"]).to_json()
        known = [action["win"] for action in found["actions"] if action["win"][0]]
        assert all(high - low < 0.8 for _, low, high in known)
        chances = [value for value, _, _ in known]
        assert chances == sorted(chances, reverse=True)
        for action in found["actions"][1:]:
            seen.add(action["standing"])
            assert action["standing"] != "worse" or action["win_difference"][2] < 0
    assert seen == {"worse", "too close to tell"}


def test_advice_says_when_it_cannot_tell(record):
    found = advise(study(record, at=1), playouts=600, tries=[" TOIL", "work"]).to_json()
    assert not found["clear"]
    standings = [action["standing"] for action in found["actions"]]
    assert standings == ["leads", "too close to tell", "worse", "worse"]
    with pytest.raises(InputError, match="--try 'fly': fly is no move"):
        advise(study(record, at=1), tries=["fly"])


def test_the_speed_of_exporting_is_given_beside_that_of_play(tmp_path):
    found = simulate(study(games=3, export=tmp_path))
    assert found.to_json()["exports_per_second"] > 0
    assert "Exported at" in found.basis
    assert "exports_per_second" not in simulate(study(games=3)).to_json()
