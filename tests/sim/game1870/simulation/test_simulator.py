from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from analysis import Study, simulate
from sim import trials as trials_module
from sim.errors import InputError
from sim.files.documents import Document
from sim.game1870.components import OPTIONS, PRIVATES
from sim.game1870.simulation import game_loop
from sim.game1870.title import TITLE
from sim.loading import new_game, replay
from sim.title import make_setup
from sim.trials import Deal, GameFailed, Trial
from tests.sim.game1870.setups import CHARTERS, variant

STANDARD = ("standard",) * 4
MIXED = ("standard", "random", "greedy", "builder", "investor", "train-rusher", "standard")


def simulator(players=4, rules=None, options=(), settings=None, seed=1):
    return TITLE.simulator(make_setup(TITLE, players, rules, options, settings), seed)


def tables(playing, trials):
    return {name: pd.DataFrame(columns) for name, columns in playing.play(trials).items()}


def rotated(bots, games):
    return [Trial(n, n, bots[n % len(bots) :] + bots[: n % len(bots)]) for n in range(games)]


def plans(*entries):
    return TITLE.plans(make_setup(TITLE, 4), Document("plans.toml", {"plans": list(entries)}))


@pytest.mark.parametrize("rules", TITLE.rule_sets)
def test_compiled_and_interpreted_play_agree(rules, monkeypatch):
    playing, trial = simulator(rules=rules), Trial(3, 3, MIXED[:4])
    compiled = tables(playing, [trial])
    monkeypatch.setattr(playing, "kernel", playing.kernel.__wrapped__)
    for name, table in tables(playing, [trial]).items():
        pd.testing.assert_frame_equal(table, compiled[name])


def test_a_game_does_not_depend_on_those_before_it():
    playing, trials = simulator(), rotated(MIXED[:4], 8)
    forward = tables(playing, trials)["players"].set_index(["game", "seat"])
    backward = tables(playing, trials[::-1])["players"].set_index(["game", "seat"])
    pd.testing.assert_frame_equal(forward, backward.sort_index())
    assert forward.worth.nunique() > 16


@pytest.mark.parametrize("players", TITLE.player_counts)
@pytest.mark.parametrize("rules", TITLE.rule_sets)
def test_an_exported_game_replays_to_the_same_worths(players, rules):
    number = players + len(rules)
    playing = simulator(players, rules, [OPTIONS[number % len(OPTIONS)]])
    bots = ("standard",) * players if number % 2 else MIXED[:players]
    trial = Trial(number, number, bots)
    game, _ = replay(Document("game.json", playing.record(trial)))
    assert game.is_over
    assert game.worths() == list(playing.play([trial])["players"]["worth"])


def test_the_bots_play_by_changed_charters():
    playing = simulator(settings=CHARTERS)
    trial = Trial(1, 1, ("expert", "standard", "builder", "random"))
    game, _ = replay(Document("game.json", playing.record(trial)))
    assert game.worths() == list(playing.play([trial])["players"]["worth"])
    assert "N1" in game.snapshot()["corporations"]["ATSF"]["tokens"]


@pytest.mark.parametrize("power", ["bridge", "cattle", "port"])
def test_the_bots_play_a_variant_and_use_its_new_private(power):
    playing, trials = (
        simulator(settings=variant(power)),
        rotated(MIXED[:4], 4) + rotated(STANDARD, 16)[4:],
    )
    found = tables(playing, trials)
    new = found["items"].query("item == 'NEW'")
    assert len(new) == len(trials)
    assert (
        min(
            new[source].sum() for source in ("from_income", "from_sale", "from_power", "from_share")
        )
        > 0
    )
    for trial in trials[3:5]:
        game, _ = replay(Document("game.json", playing.record(trial)))
        assert game.worths() == list(found["players"].query("game == @trial.number").worth)


@pytest.mark.parametrize("option", OPTIONS)
def test_every_bot_ends_its_games_under_every_option(option):
    for players, bots in (
        (2, ("random",) * 2),
        (3, ("greedy",) * 3),
        (6, MIXED[:6]),
        (4, STANDARD),
    ):
        games = tables(simulator(players, options=[option]), rotated(bots, 3))["games"]
        assert set(games.end) <= {"bank", "bankrupt", "price"}
        assert games.cut_short.sum() == 0


@pytest.mark.parametrize(
    "settings",
    [
        {f"privates.{name}.removed": True for name in PRIVATES[:-1]},
        {"privates.GSC.price": 500, "privates.GRSC.price": 300},
        {"privates.SCC.bonus": 15, "bank": 3000},
        {"trains.2.count": 1, "trains.3.price": 900, "trains.5.count": 20},
        {"starting_cash": 900},
    ],
)
def test_variants_are_played_to_the_end(settings):
    games = tables(simulator(settings=settings), rotated(STANDARD, 4))["games"]
    assert set(games.end) <= {"bank", "bankrupt"}


@pytest.mark.parametrize("seat", range(4))
def test_the_auction_ends_though_one_seat_never_bids_and_nobody_wants_a_private(seat):
    (plan,) = plans({"bids": {}})
    playing = simulator(settings={"privates.SLSF.price": 300, "privates.MKT.price": 400})
    trials = [Trial(n, n, STANDARD, plan=plan, plan_seat=seat) for n in range(6)]
    assert len(tables(playing, trials)["items"]) == 6 * 6


def test_a_game_that_gets_nowhere_ends_as_stalled(tmp_path):
    path = tmp_path / "idle.py"
    path.write_text("class Bot:\n  def choose(self, game, actions):\n    return actions[-1]\n")
    playing = simulator(2, settings={f"privates.{name}.removed": True for name in PRIVATES[:-1]})
    trial = Trial(5, 5, (str(path),) * 2)
    found = playing.play([trial])
    assert list(found["games"]["end"]) == ["stalled"]
    assert list(playing.record(trial)["result"].values()) == list(found["players"]["worth"])


def test_a_game_of_too_many_actions_ends_as_stalled(monkeypatch):
    playing, trial = simulator(), Trial(1, 1, STANDARD)
    monkeypatch.setattr(game_loop, "MAX_MOVES", 12)
    monkeypatch.setattr(playing, "kernel", playing.kernel.__wrapped__)
    games = playing.play([trial])["games"]
    assert (*games["end"], *games["actions"]) == ("stalled", 12)
    assert len(playing.record(trial)["actions"]) == 12


def test_seven_players_are_not_simulated_from_the_start():
    with pytest.raises(InputError, match="takes 2 to 6 players, not 7"):
        simulate(Study("1870", games=1, players=7))


def test_standard_beats_the_simple_bots():
    """docs/figures.md gives 100% and 93%. At 120 games, 83% is four standard errors lower."""
    for rival, games, least in (("random", 60, 0.98), ("greedy", 120, 0.83)):
        players = tables(simulator(), rotated(("standard", *[rival] * 3), games))["players"]
        assert players[players.bot == "standard"].win.mean() >= least


def test_bids_follow_the_data():
    def paid(settings):
        items = tables(simulator(settings=settings), rotated(STANDARD, 8))["items"]
        return items[items["item"] == "SCC"].price.mean()

    assert paid({"privates.SCC.revenue": 40}) > paid({}) + 30
    assert paid({"privates.SCC.bonus": 60}) > paid({}) + 10


def offered(game, action, bot):
    game = game.copy()
    game.apply(action)
    return TITLE.simulator(game.setup, 1, game).candidates(bot)[0]


@pytest.mark.parametrize("bot", ["random", "greedy", "standard"])
def test_every_bot_refuses_a_bad_deal_and_takes_a_good_one(bot):
    players = {
        "Ann": {"cash": 900, "shares": {"ATSF": 6}},
        "Bo": {"cash": 100, "shares": {"MP": 6}, "privates": ["GSC"]},
    }
    corporations = {
        "ATSF": {"price": 100, "par": 100, "cash": 900, "operated": True, "trains": [2]},
        "MP": {"price": 90, "par": 90, "cash": 50, "operated": True, "trains": [3]},
    }
    state = {"game": "1870", "phase": 2, "players": players, "corporations": corporations}
    stock, _ = replay(Document("state", state | {"round": "SR 3", "turn": "Ann"}))
    assert offered(stock, "buy private GSC 40", bot) == "refuse"
    assert offered(stock, "buy private GSC 500", bot) == "accept"
    turn = {"round": "OR 3.1", "operating": "ATSF", "step": "trains"}
    operating, _ = replay(Document("state", state | turn))
    assert offered(operating, "buy train 3 from MP 1", bot) == "refuse"
    assert offered(operating, "buy train 3 from MP 800", bot) == "accept"


def test_a_deal_replaces_the_auction():
    deal = Deal((0, 0, 1, 2, 3, 1), (0, 10, 20, 30, 40, 50))
    items = tables(simulator(), [Trial(1, 1, STANDARD, deal)])["items"]
    assert list(items.seat - 1) == list(deal.owners)
    assert list(items.price) == list(deal.prices)
    assert items.from_income.iloc[-1] >= 20
    with pytest.raises(InputError, match="cannot pay"):
        simulator().play([Trial(1, 1, STANDARD, deal._replace(prices=(300,) * 6))])


def test_a_plan_is_followed_move_for_move():
    line = {"bids": {"cattle": 110}, "corporation": "ssw", "par": 68}
    (plan,) = plans(line | {"tiles": ["H17=57/0"], "trains": [2]})
    playing, trials = simulator(), [Trial(n, n, STANDARD, plan=plan) for n in range(6)]
    done = np.flatnonzero(playing.play(trials)["games"]["carried_out"])
    assert len(done) >= 3
    record = playing.record(trials[done[0]])
    assert {"par SSW 68", "lay H17=57/0"} <= set(record["actions"])
    game, _ = replay(Document("game.json", record), at="SR 1")
    assert game.snapshot()["players"]["Player 1"]["privates"] == ["SCC"]


def test_a_plan_that_cannot_be_played_still_gives_a_game():
    (plan,) = plans({"corporation": "FW", "par": 68, "tiles": ["A4=9/1"]})
    games = tables(simulator(), [Trial(n, n, STANDARD, plan=plan) for n in range(3)])["games"]
    assert list(games.carried_out) == [0, 0, 0]


def test_all_faults_of_a_plan_file_are_reported():
    with pytest.raises(InputError) as caught:
        plans(
            {"bids": {"XYZ": 1}, "corporation": "MKX", "par": 70, "tiles": ["B11=9/0"]}, {"par": 68}
        )
    places = [fault.split(": ")[1] for fault in caught.value.faults]
    expected = ["plan 1.bids.XYZ", "plan 1.par", "plan 1, tile 1", "plan 1.corporation"]
    assert places == [*expected, "plan 2.corporation"]


def test_a_users_bot_plays_and_its_illegal_choice_fails_the_game(tmp_path):
    path = tmp_path / "bot.py"
    path.write_text("class Bot:\n  def choose(self, game, actions):\n    return actions[-1]\n")
    trial, playing = Trial(1, 1, (str(path), *STANDARD[1:])), simulator()
    assert playing.play([trial])["players"]["worth"][0] == 525
    cheat = tmp_path / "cheat.py"
    cheat.write_text("class Bot:\n  def choose(self, game, actions):\n    return 'bid MKT 1'\n")
    with pytest.raises(GameFailed, match="game 7"):
        playing.play([Trial(7, 7, (str(cheat), *STANDARD[1:]))])


def test_candidates_are_legal_and_differ():
    playing = simulator()
    record = playing.record(Trial(2, 2, STANDARD))
    game = new_game("1870", 4)
    for number, action in enumerate(record["actions"]):
        if number % 12 == 0:
            candidates = TITLE.simulator(game.setup, 1, game).candidates("standard")
            assert 1 <= len(candidates) == len(set(candidates)) <= 20
            for candidate in candidates:
                game.copy().apply(candidate)
        game.apply(action)
    assert game.is_over


def test_a_long_game_is_given_up_in_its_middle(monkeypatch):
    playing, clock = simulator(settings={"bank": 100_000}), iter(range(10_000))
    monkeypatch.setattr(trials_module, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    with trials_module.time_limit(5), pytest.raises(trials_module.OutOfTime):
        playing.play([Trial(1, 1, STANDARD)])
