import pandas as pd
import pytest

from sim.chicago_express.simulation import simulator as boundary
from sim.chicago_express.simulation.game_loop import play_on
from sim.errors import InputError
from sim.title import make_setup
from sim.trials import Deal, GameFailed, Plan, Trial
from tests.sim.chicago_express.setups import PRR_TO_D2, TITLE, final, position

STANDARD = ("standard",) * 4


def simulator(players=4, **settings):
    return TITLE.simulator(make_setup(TITLE, players, settings=settings), seed=5)


def frames(tables):
    return {name: pd.DataFrame(columns) for name, columns in tables.items()}


def win_rate(bot, rival, games, **settings):
    bots = [bot, rival, rival, rival] * 2
    trials = [Trial(n, n, tuple(bots[n % 4 : n % 4 + 4])) for n in range(games)]
    players = frames(simulator(**settings).play(trials))["players"]
    return players[players.bot == bot].win.mean()


@pytest.mark.parametrize(
    "bots",
    [
        ("standard", "builder"),
        ("random", "greedy", "investor"),
        ("standard", "random", "greedy", "builder", "investor", "standard"),
    ],
)
def test_compiled_and_interpreted_play_agree(monkeypatch, bots):
    trials = [Trial(n, n, bots) for n in range(4)]
    compiled = [simulator(len(bots)).record(trial) for trial in trials]
    monkeypatch.setattr(boundary.ExpressSimulator, "kernel", staticmethod(play_on.__wrapped__))
    assert [simulator(len(bots)).record(trial) for trial in trials] == compiled


@pytest.mark.parametrize(
    ("bot", "rival", "games", "least"),
    [
        ("standard", "random", 400, 0.8),
        ("standard", "greedy", 400, 0.5),
        ("greedy", "random", 400, 0.5),
        ("builder", "standard", 2000, 0.18),
        ("investor", "standard", 2000, 0.18),
    ],
)
def test_strength(bot, rival, games, least):
    assert win_rate(bot, rival, games) >= least


def test_search_beats_standard():
    """At 32 games, 41% is the least whose 95% interval lies above an even share."""
    assert win_rate("search", "standard", 32, **{"search.playouts": 24}) >= 0.41


@pytest.mark.parametrize("players", range(2, 7))
def test_every_bot_plays_legally_at_every_table_size(players):
    bots = ["random", "greedy", "standard", "builder", "investor", "random"] * 2
    trials = [Trial(n, n, tuple(bots[n % 6 : n % 6 + players])) for n in range(600)]
    games = frames(simulator(players).play(trials))["games"]
    assert games.operating_rounds.between(1, 8).all()
    assert set(games.end) <= {"locomotives", "shares", "houses", "detroit"}


@pytest.mark.parametrize(
    "settings",
    [
        {"dials.auction": 12, "dials.develop": 12, "dials.expand": 12, "houses": 100},
        {"dials.auction": 1, "dials.develop": 1, "dials.expand": 1, "houses": 4},
        {"starting_cash": 1200, "companies.PRR.locomotives": 40, "companies.Wabash.shares": 12},
        {"companies.PRR.locomotives": 1, "companies.Wabash.locomotives": 1, "hexes.A2.cost": 0},
    ],
)
def test_extreme_settings_play_and_replay(settings):
    playing = simulator(**settings)
    trials = [Trial(n, n, ("random", "greedy", "standard", "random")) for n in range(200)]
    worths = playing.play(trials)["players"]["worth"]
    assert final(playing.record(trials[0])).worths() == worths[:4].tolist()


def test_games_differ():
    playing = simulator()
    assert len({tuple(playing.record(Trial(n, n, STANDARD))["moves"]) for n in range(50)}) == 50


def test_bots_pay_more_for_a_company_that_earns_more():
    def price(**settings):
        items = frames(simulator(**settings).play([Trial(n, n, STANDARD) for n in range(200)]))
        return items["items"].query("item == 'C&O'").price.mean()

    assert price(**{"companies.C&O.income": 12}) > price() + 3


def test_a_shares_earnings_add_up_to_the_players_cash():
    # With one share a company, only the opening shares and the Wabash's can ever be held.
    single = {f"companies.{name}.shares": 1 for name in ("PRR", "B&O", "C&O", "NYC")}
    trial = Trial(1, 1, STANDARD, Deal((3, 2, 1, 0), (12, 11, 10, 9)))
    tables = frames(simulator(**single).play([trial]))
    items = tables["items"].sort_values("seat")
    cash = 30 - items.price + items.from_dividends + items.from_chicago
    assert cash.tolist() == tables["players"].worth.tolist()


def test_a_deal_is_recorded_as_four_auctions():
    moves = simulator().record(Trial(1, 1, STANDARD, Deal((3, 0, 0, 1), (20, 6, 9, 8))))["moves"]
    assert moves[:2] == ["auction PRR 20 Player 4", "auction B&O 6 Player 1"]


def test_a_deal_that_cannot_be_played_is_refused():
    with pytest.raises(GameFailed, match=r"game 7: .* Player 1 has only \$10"):
        simulator().play([Trial(7, 1, STANDARD, Deal((0, 0, 1, 1), (20, 20, 9, 9)))])
    with pytest.raises(InputError, match="a deal needs"):
        simulator().play([Trial(7, 1, STANDARD, Deal((0, 1, 2, 4), (9, 9, 9, 9)))])


@pytest.mark.parametrize(
    ("steps", "fifth_move", "carried_out"),
    [
        ({"bids": {"PRR": 30}, "moves": ["expand PRR R4"]}, "expand PRR R4", 1),
        ({"bids": {"PRR": 30}, "moves": ["expand PRR"]}, "expand PRR ", 1),
        ({"bids": {"PRR": 30}, "moves": ["auction C&O"]}, "auction C&O ", 1),
        ({"bids": {"PRR": 30}, "moves": ["develop"]}, "", 0),
        ({"bids": {"PRR": 30, "NYC": 0}, "moves": ["expand NYC R3"]}, "", 0),
        ({"bids": {"PRR": 7}}, "", 0),
    ],
)
def test_a_plan_is_followed_as_far_as_it_can_be(steps, fifth_move, carried_out):
    trial = Trial(1, 1, STANDARD, plan=Plan("line", steps), plan_seat=2)
    assert simulator().play([trial])["games"]["carried_out"].tolist() == [carried_out]
    assert simulator().record(trial)["moves"][4].startswith(fifth_move)


@pytest.mark.parametrize("bot", ["standard", "search"])
def test_a_bot_takes_chicago_when_it_is_in_reach(bot):
    game = position({"Ann": {"PRR": 2}}, {"PRR": PRR_TO_D2}, round=8, dials={"expand": 4})
    assert "A2" in TITLE.simulator(game.setup, 1, game).candidates(bot)[0]


def test_standard_closes_the_last_round_only_when_ahead():
    def choice(cash):
        dials = {"auction": 3, "develop": 3}
        game = position(cash={"Ann": cash, "PRR": 0}, round=8, dials=dials)
        return TITLE.simulator(game.setup, 1, game).candidates("standard")[0]

    assert (choice(60), choice(30)) == ("decline develop", "decline expand")


def test_a_users_bot_cannot_name_an_auctions_outcome(tmp_path):
    path = tmp_path / "bot.py"
    path.write_text("class Bot:\n  def choose(self, *_):\n    return 'auction PRR 7 Player 1'\n")
    with pytest.raises(GameFailed, match="would skip the other players' bids"):
        simulator().play([Trial(1, 1, (str(path), *STANDARD[1:]))])
