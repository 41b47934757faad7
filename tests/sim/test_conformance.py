"""What every game promises through the shared interface. Nothing here names a game."""

import json
import random
import subprocess
import sys
import tomllib

import pandas as pd
import pytest

from analysis.titles import title_analysis
from sim.errors import IllegalAction, InputError
from sim.files.documents import Document
from sim.loading import load_game, new_game, steps, title_of
from sim.title import TITLES, find_title, make_setup
from sim.trials import Deal, GameFailed, OutOfTime, Trial, time_limit

NAMES = ["Ann", "Bo", "Cy Young", "Di"]
BOTS = ("standard",) * len(NAMES)


@pytest.fixture(scope="module", params=list(TITLES))
def title(request):
    return find_title(request.param)


@pytest.fixture(scope="module")
def setup(title):
    return make_setup(title, len(NAMES))


@pytest.fixture(scope="module")
def simulator(title, setup):
    return title.simulator(setup, seed=1)


@pytest.fixture(scope="module")
def record(simulator):
    return simulator.record(Trial(1, 1, BOTS))


@pytest.fixture(scope="module")
def states(title, record):
    """About a dozen states spread over one whole game, the last of them its end."""
    recording = title.open(document(record))
    every = len(recording.numbers) // 12
    games = [recording.game.copy() for n, _ in enumerate(steps(recording), 1) if n % every == 0]
    return [game for game in games if not game.is_over] + [recording.game]


def document(content):
    return Document("game.json", json.loads(json.dumps(content)))


def final_state(title, content):
    recording = title.open(document(content))
    list(steps(recording))
    return recording.game


def frames(tables):
    return {name: pd.DataFrame(columns) for name, columns in tables.items()}


def rows(tables):
    return {name: frame.to_dict("records") for name, frame in frames(tables).items()}


def any_action(game, chance):
    action = chance.choice(game.legal_actions())
    return action.at(action.prices[0]) if action.prices else str(action)


def test_a_title_describes_itself(title):
    assert find_title(title.name.upper()) is title
    assert {"random", "greedy", "standard"} <= set(title.bots)
    assert title.styles[0] == ("expert" if title.curriculum else "standard")
    assert set(title.styles) <= set(title.bots)
    assert title.rule_sets
    assert title.rules_version >= 1


def test_the_standard_settings_change_nothing(title, setup):
    typed = {key: str(value) for key, value in title.usual_settings(setup).items()}
    assert make_setup(title, setup.players, settings=typed) == setup


def test_a_setting_out_of_range_is_refused(title, setup):
    numbers = [key for key, value in title.settings().items() if type(value) is int]
    for key in numbers[:: len(numbers) // 20 + 1]:
        for value in (-1, 999_999_999):
            with pytest.raises(InputError):
                make_setup(title, setup.players, settings={key: value})


def test_every_player_count_starts_level(title):
    for count in title.player_counts:
        game = new_game(title.name, count)
        assert game.worths() == [title.starting_cash(game.setup)] * count
        assert game.acting in range(count)
    for count in (title.player_counts[0] - 1, title.player_counts[-1] + 1):
        with pytest.raises(InputError, match="players"):
            new_game(title.name, count)


def test_two_players_cannot_share_a_name(title):
    with pytest.raises(InputError):
        new_game(title.name, ["Ann", "Bo", "Ann"])


def test_the_templates_are_commented_and_load(title):
    assert "#" in title.template(None)
    assert title_of(document(tomllib.loads(title.template(None)))) is title
    game = final_state(title, tomllib.loads(title.template(NAMES)))
    assert game.snapshot() == new_game(title.name, NAMES).snapshot()


def modules_after_reading(record, folder):
    path = folder / "game.json"
    path.write_text(json.dumps(record))
    script = "import sim, sys; sim.load_game(sys.argv[1]); print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script, path], text=True).split()


def test_one_title_loads_no_other(title, record, tmp_path):
    loaded = modules_after_reading(record, tmp_path)
    assert [name for name, module in TITLES.items() if f"sim{module}" in loaded] == [title.name]


def kernels_asked_for(statement, *arguments):
    """The kernels that a new process would compile for this, were the cache empty."""
    script = f"""
import sys, sim
from routes.jit import compiling
usual = compiling._compile
def noted(function, *rest):
    print(f"{{function.__module__}}.{{function.__name__}}")
    return usual(function, *rest)
compiling._compile = noted
{statement}
"""
    return set(
        subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).split()
    )


def test_reading_a_game_never_compiles_the_simulator(title, record, tmp_path):
    """It may compile the route search, to check the runs."""
    path = tmp_path / "game.json"
    path.write_text(json.dumps(record))
    reading = kernels_asked_for("sim.load_game(sys.argv[1])", path)
    simulating = kernels_asked_for(
        "from sim.trials import Trial\n"
        "game = sim.new_game(sys.argv[1], 4)\n"
        "title = sim.title.find_title(sys.argv[1])\n"
        "title.simulator(game.setup, 1).play([Trial(1, 1, ('standard',) * 4)])",
        title.name,
    )
    assert simulating
    assert not reading & simulating


def test_listed_actions_apply_at_both_ends_of_their_price_range(states):
    chance = random.Random(0)
    for game in states[:-1]:
        actions = game.legal_actions()
        assert len({action.words for action in actions}) == len(actions) > 0
        for action in chance.sample(actions, min(12, len(actions))):
            for words in map(action.at, action.prices) if action.prices else [str(action)]:
                first, second = game.copy(), game.copy()
                second.apply(f"  {first.apply(words).upper()} ")
                assert first.snapshot() == second.snapshot()


def test_a_copy_is_independent(states):
    game = states[0]
    before, twin, chance = game.to_content(), game.copy(), random.Random(0)
    for _ in range(10):
        twin.apply(any_action(twin, chance))
    assert game.to_content() == before != twin.to_content()


def test_a_refused_action_changes_nothing(states):
    for game in [new_game(states[0].setup.title, NAMES), *states]:
        before = game.to_content()
        dear = [
            action.at(action.prices[1] + 10**6) for action in game.legal_actions() if action.prices
        ]
        for words in ["", "fly to the moon", "9" * 5000, "\0", *dear[:3]]:
            with pytest.raises(IllegalAction):
                game.apply(words)
        assert game.to_content() == before


def test_a_finished_game_takes_no_action(states):
    game = states[-1]
    assert (game.is_over, game.acting, game.legal_actions()) == (True, None, [])
    with pytest.raises(IllegalAction):
        game.apply(str(states[-2].legal_actions()[0]))


def test_every_state_describes_itself(states):
    for game in states:
        assert json.loads(json.dumps(game.snapshot()))["round"] == game.round
        assert len(game.prompt().splitlines()) == 1
        assert list(game.figures()["cash"])[: len(game.players)] == list(game.players)
        assert all(len(row) == len(table.columns) for table in game.tables() for row in table.rows)


def test_a_title_draws_its_board(title, states):
    assert title_analysis(title.name).draw_game(states[-1]).axes


@pytest.mark.filterwarnings("error::sim.errors.InputWarning")
@pytest.mark.parametrize("ending", [".json", ".toml"])
def test_a_saved_state_plays_on_identically(title, states, tmp_path, ending):
    chance, path = random.Random(1), tmp_path / f"state{ending}"
    opening = new_game(title.name, NAMES)
    opening.apply(any_action(opening, chance))
    for game in [opening, *(state.copy() for state in states)]:
        game.save(path)
        twin = load_game(path)
        assert (twin.setup, list(twin.players)) == (game.setup, list(game.players))
        for _ in range(4):
            assert (twin.snapshot(), twin.acting) == (game.snapshot(), game.acting)
            assert twin.legal_actions() == game.legal_actions()
            if not game.is_over:
                twin.apply(game.apply(any_action(game, chance)))


def test_a_file_takes_typed_actions_and_gives_the_last_one_back(title):
    content, game = tomllib.loads(title.template(NAMES)), new_game(title.name, NAMES)
    chance = random.Random(2)
    with pytest.raises(InputError):
        title.without_last_action(document(content))
    for _ in range(25):
        before, words = game.snapshot(), any_action(game, chance)
        game.apply(words)
        content = title.with_actions(document(content), [words])
        assert final_state(title, content).snapshot() == game.snapshot()
        assert final_state(title, title.without_last_action(document(content))).snapshot() == before
    with pytest.raises(InputError):
        title.with_actions(document(content), ["fly to the moon"])


def test_a_saved_state_takes_typed_actions(title, states):
    game = states[len(states) // 2].copy()
    content, words = game.to_content(), any_action(game, random.Random(3))
    game.apply(words)
    after = final_state(title, title.with_actions(document(content), [words]))
    assert after.snapshot() == game.snapshot()


def test_the_tables_have_the_shared_columns(title, setup, simulator):
    numbers = [7, 3, 5]
    tables = frames(simulator.play([Trial(n, n, BOTS) for n in numbers]))
    games, players, items = tables["games"], tables["players"], tables["items"]
    assert games.game.tolist() == numbers
    assert {"end", "operating_rounds", "phase"} <= set(games)
    seats = range(1, setup.players + 1)
    assert players[["game", "seat"]].to_numpy().tolist() == [[n, s] for n in numbers for s in seats]
    assert set(players.bot) == {"standard"}
    for _, game in players.groupby("game"):
        best = game.worth == game.worth.max()
        assert game.win.tolist() == pytest.approx((best / best.sum()).tolist())
    assert set(items["item"]) == {item.id for item in title.items(setup)}
    assert set(items.seat) <= set(seats)
    assert any(column.startswith("from_") for column in items)
    assert tables["progress"].groupby("game")["round"].min().tolist() == [1] * len(numbers)
    assert {"seat", "worth"} <= set(tables["progress"])
    assert all(set(table.game) <= set(numbers) for table in tables.values())


def test_no_trials_give_no_rows_and_no_details_give_two_tables(simulator):
    assert not any(rows(simulator.play([])).values())
    full, brief = (rows(simulator.play([Trial(1, 1, BOTS)], details)) for details in (True, False))
    assert set(brief) == {"games", "players"}
    assert [row["worth"] for row in brief["players"]] == [row["worth"] for row in full["players"]]


def test_a_game_depends_only_on_its_trial_and_the_seed(title, setup, simulator):
    def worths(playing, *streams):
        players = frames(playing.play([Trial(n, s, BOTS) for n, s in enumerate(streams)]))[
            "players"
        ]
        return [game.worth.tolist() for _, game in players.groupby("game")]

    first, second, again = worths(simulator, 1, 2, 1)
    assert first == again != second
    assert worths(title.simulator(setup, seed=1), 2) == [second]
    assert worths(title.simulator(setup, seed=2), 2) != [second]


def test_a_record_replays_to_the_simulated_result(title):
    bots = ["random", "greedy", "standard", *title.styles] * 3
    counts = (title.player_counts[0], title.player_counts[-1])
    for rules, count in [*((rules, 4) for rules in title.rule_sets), *((None, n) for n in counts)]:
        playing = title.simulator(make_setup(title, count, rules), seed=3)
        trial = Trial(1, 1, tuple(bots[:count]))
        game = final_state(title, playing.record(trial))
        assert game.is_over
        assert sorted(game.worths()) == sorted(playing.play([trial])["players"]["worth"])


def test_standard_beats_random(simulator):
    trials = [Trial(n, n, ("random", "random", "standard", "random")) for n in range(12)]
    players = frames(simulator.play(trials, details=False))["players"]
    assert players[players.bot == "standard"].win.mean() > 0.6


def test_a_deal_replaces_the_auction(title, setup, simulator):
    items = title.items(setup)
    assert all(0 <= item.low <= item.face <= item.high for item in items)
    owners = tuple((len(items) - n) % setup.players for n in range(len(items)))
    deal = Deal(owners, tuple(item.face + 1 for item in items))
    dealt = frames(simulator.play([Trial(1, 1, BOTS, deal)]))["items"].set_index("item")
    for item, owner, price in zip(items, *deal, strict=True):
        assert (dealt.seat[item.id], dealt.price[item.id]) == (owner + 1, price)


def test_the_default_plans_are_plain_data_and_can_be_played(title, setup, simulator):
    plans = title.plans(setup, None)
    assert len({plan.name for plan in plans}) == len(plans) > 1
    assert all(json.loads(json.dumps(plan.steps)) == plan.steps for plan in plans)
    cells = [plan.cell for plan in plans if plan.cell]
    assert len(set(cells)) == len(cells) > 0
    some = plans[:: len(plans) // 8 + 1]
    trials = [Trial(n, 1, BOTS, plan=plan, plan_seat=1) for n, plan in enumerate(some)]
    tables = frames(simulator.play(trials, details=False))
    assert {1} <= set(tables["games"].carried_out) <= {0, 1}
    assert tables["players"].query("seat == 2").worth.nunique() > 1


def test_a_plan_file_with_no_plans_is_refused(title, setup):
    with pytest.raises(InputError, match=r"game\.json"):
        title.plans(setup, document({"game": title.name}))


def test_play_goes_on_from_a_state_with_any_candidate(title, states):
    for game in states[:-1:3]:
        before, playing = game.to_content(), title.simulator(game.setup, 1, game)
        candidates = playing.candidates("standard")
        assert len(set(candidates)) == len(candidates) > 0
        for words in candidates:
            game.copy().apply(words)
        trials = [Trial(n, 1, BOTS, first_action=words) for n, words in enumerate(candidates[:4])]
        assert len(playing.play(trials, details=False)["games"]["game"]) == len(trials)
        assert game.to_content() == before


def test_a_first_action_is_played_first(title, states):
    game = next(state for state in states[3:] if len(state.legal_actions()) > 3)
    playing, after = title.simulator(game.setup, 1, game), game.copy()
    trial = Trial(1, 1, BOTS, first_action=after.apply(playing.candidates("standard")[-1]))
    assert final_state(title, playing.record(trial)).worths() == list(
        playing.play([trial])["players"]["worth"]
    )
    with pytest.raises((InputError, GameFailed)):
        playing.play([Trial(1, 1, BOTS, first_action="fly to the moon")])


def test_a_finished_game_simulates_to_its_own_result(title, states):
    playing = title.simulator(states[-1].setup, 1, states[-1])
    assert list(playing.play([Trial(1, 1, BOTS)])["players"]["worth"]) == states[-1].worths()


def user_bot(folder, choice):
    path = folder / "bot.py"
    path.write_text(
        f"import random\nclass Bot:\n  def choose(self, game, actions):\n    return {choice}\n"
    )
    return str(path)


def test_a_users_bot_takes_a_seat_and_repeats(title, simulator, tmp_path):
    trial = Trial(1, 1, (*BOTS[1:], user_bot(tmp_path, "random.choice(actions)")))
    players = rows(simulator.play([trial]))["players"]
    assert players[-1]["bot"] == trial.bots[-1]
    assert players == rows(simulator.play([trial]))["players"]
    assert final_state(title, simulator.record(trial)).worths() == [p["worth"] for p in players]


@pytest.mark.parametrize("choice", ["'fly to the moon'", "1 / 0"])
def test_a_failing_bot_fails_its_game_and_no_later_one(simulator, tmp_path, choice):
    before = rows(simulator.play([Trial(1, 1, BOTS)]))
    with pytest.raises(GameFailed, match="game 42"):
        simulator.play([Trial(42, 1, (user_bot(tmp_path, choice), *BOTS[1:]))])
    assert rows(simulator.play([Trial(1, 1, BOTS)])) == before


def test_an_unknown_bot_is_refused(simulator):
    with pytest.raises(InputError, match="standard"):
        simulator.play([Trial(1, 1, ("standrad", *BOTS[1:]))])


def test_a_time_limit_gives_up_a_game_and_changes_none(simulator):
    trials = [Trial(n, n, BOTS) for n in range(3)]
    usual = rows(simulator.play(trials))
    with time_limit(-1), pytest.raises(OutOfTime):
        simulator.play(trials)
    with time_limit(3600):
        assert rows(simulator.play(trials)) == usual
