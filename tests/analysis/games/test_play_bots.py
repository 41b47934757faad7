import json

import pytest
from click.testing import CliRunner

from cli import main
from sim.loading import load_game
from sim.title import find_title

TITLES = ["1870", "chicago-express"]


def play(*arguments):
    return CliRunner().invoke(main, ["play", *map(str, arguments)])


def started(folder, title):
    path = folder / "game.json"
    path.write_text(json.dumps({"game": title, "players": ["Ann", "Bo", "Cy"]}))
    return path, find_title(title).styles[0]


@pytest.mark.parametrize("title", TITLES)
def test_bots_play_around_each_typed_action_and_undo_takes_theirs_back(tmp_path, title):
    path, bot = started(tmp_path, title)
    bots = ["--bots", f"{bot}, ME,{bot}"]
    assert " by Ann" in play(path, *bots).stdout
    first, stored = load_game(path), path.read_bytes()
    assert first.acting == 1
    assert play(path, *bots).stdout == play(path).stdout  # the legal actions
    assert path.read_bytes() == stored
    assert play(path, "pass", *bots).exit_code == 0
    second = load_game(path)
    assert second.acting == 1
    assert second.to_content() != first.to_content()
    path.write_bytes(stored)
    played = json.loads(play(path, "pass", "pass", *bots, "--json").stdout)["played"]
    assert [each["words"] for each in played if each["player"] == "Bo"] == ["pass", "pass"]
    assert len(played) > 2
    if title == "1870":  # Chicago Express keeps the bids of its last auction only
        assert play(path, "--undo", *bots).exit_code == 0
        assert load_game(path).to_content() == second.to_content()


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("bots", ["standard", "standard,random,standard"])
@pytest.mark.parametrize("asked", [[], ["pass"], ["--undo"]])
def test_bots_never_play_out_a_persons_game(tmp_path, title, bots, asked):
    path, _ = started(tmp_path, title)
    play(path, "pass")
    before, result = path.read_bytes(), play(path, *asked, "--bots", bots)
    assert (result.exit_code, path.read_bytes()) == (2, before)
    assert "use `simulate FILE` with --export DIR" in result.stderr


@pytest.mark.parametrize("title", TITLES)
def test_a_model_file_plays_as_the_bot_that_it_holds(tmp_path, title):
    model, ends = tmp_path / "Mine.npz", []
    model.write_bytes(find_title(title).curriculum.shipped["expert"].read_bytes())
    for bot in ("expert", model):
        path, _ = started(tmp_path, title)
        for _ in range(3):
            assert play(path, "pass", "--bots", f"{bot},{bot},me").exit_code == 0
        ends.append(json.loads(path.read_text()))
    assert ends[0] == ends[1]


@pytest.mark.parametrize("title", TITLES)
def test_every_built_in_bot_can_take_a_seat(tmp_path, title):
    for bot in find_title(title).bots:
        path, _ = started(tmp_path, title)
        assert play(path, "--bots", f"{bot},me,me").exit_code == 0
        assert load_game(path).acting == 1


def test_a_users_bot_can_take_a_seat(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n  def choose(self, game, actions): return 'bid 23'"
    )
    path, _ = started(tmp_path, "chicago-express")
    assert "bid 23, by Ann" in play(path, "--bots", f"{tmp_path / 'bot.py'},me,me").stdout


@pytest.mark.parametrize(
    ("bots", "cause"), [("me,me", "--bots: 2 names for 3 seats"), ("me,me,radnom", "'random'")]
)
def test_bad_seats_change_nothing(tmp_path, bots, cause):
    path, _ = started(tmp_path, "chicago-express")
    before, result = path.read_bytes(), play(path, "pass", "--bots", bots)
    assert (result.exit_code, path.read_bytes()) == (2, before)
    assert cause in result.stderr
