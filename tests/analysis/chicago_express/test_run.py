import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from matplotlib.text import Text

from analysis.chicago_express.drawing.pictures import draw_game
from cli import main
from sim.loading import load_game
from tests.sim.chicago_express.setups import PRR_TO_D2, state_content

EXAMPLES = Path(__file__).parents[3] / "examples"
STATE, GAME = EXAMPLES / "chicago-express-state.toml", EXAMPLES / "chicago-express-game.json"


def run(*arguments):
    return CliRunner().invoke(main, ["run", *map(str, arguments)])


def written(folder, **state):
    path = folder / "state.json"
    path.write_text(json.dumps(state_content(**state)))
    return path


def test_run_gives_the_best_expansion_and_the_way_to_chicago(tmp_path):
    path = written(tmp_path, track={"PRR": PRR_TO_D2}, cash={"PRR": 5})
    answer = json.loads(run(path, "--corporation", "prr", "--json").stdout)
    assert (answer["corporation"], answer["revenue"]) == ("PRR", answer["income"] + 7)
    way = {"cost": 5, "locomotives": 3, "actions": 1, "income": 7, "affordable": True}
    assert answer["chicago"] == answer["expansion"] == way | {"hexes": ["C3", "B2", "A2"]}


def test_run_answers_for_every_open_company_by_default():
    lines = run(GAME, "--at", "round 1", "--json").stdout.splitlines()
    assert [json.loads(line)["corporation"] for line in lines] == ["PRR", "B&O", "C&O", "NYC"]


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ({"cash": {"PRR": 1}}, "nothing that it can build now adds income"),
        ({"cash": {"PRR": 1}}, "$25 ($24 more than it has), 17 locomotives, 6 actions"),
        ({"track": {"PRR": "R6 S5 S4"}}, "the shortest way takes 17 locomotives, and it has 16"),
        ({"track": {"PRR": f"{PRR_TO_D2} C3 B2 A2"}}, "already there"),
    ],
)
def test_run_says_what_stands_in_the_way(tmp_path, state, words):
    assert words in run(written(tmp_path, **state), "--corporation", "PRR").stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--trains", "4"], "--trains: only for 1870"),
        (["--build"], "--build: only for 1870"),
        (["--corporation", "Wabash"], "not open yet"),
        (["--corporation", "MKT"], "unknown company 'MKT'"),
    ],
)
def test_run_refuses_what_means_nothing_here(flags, cause):
    result = run(STATE, *flags)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_run_draws_its_routes(tmp_path):
    assert run(STATE, "--map", tmp_path / "map.svg").exit_code == 0
    assert "cheapest to Chicago" in (tmp_path / "map.svg").read_text()


def test_the_map_shows_the_hexes_and_the_players():
    game = load_game(GAME)
    words = {text.get_text() for text in draw_game(game).findobj(Text)}
    assert {"K4 Pittsburgh", "S5", "$3 +7", *game.players, f"${game.worths()[0]}"} <= words


def test_an_expansion_that_loses_chicago_says_so_beside_the_best_that_keeps_it(tmp_path):
    path = written(tmp_path, track={"PRR": "Q5 P4 O4 N4 M4 L4 K4 J4 I4 H4 G4 F4"}, cash={"PRR": 12})
    answer = json.loads(run(path, "--corporation", "PRR", "--json").stdout)
    best, keeping = answer["expansion"], answer["expansion_keeping_chicago"]
    assert answer["expansion_loses_chicago"]
    assert (best["income"], keeping["income"]) == (4, 3)
    told = run(path, "--corporation", "PRR").stdout
    assert "it leaves too few locomotives to reach Chicago" in told
    assert f"Keeping Chicago  expand PRR {' '.join(keeping['hexes'])}:" in told
    other = json.loads(run(path, "--corporation", "NYC", "--json").stdout)
    assert (other["expansion_loses_chicago"], other["expansion_keeping_chicago"]) == (False, None)
