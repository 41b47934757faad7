"""Both games read their players and their setup in one way, and warn through values."""

import json
import warnings

import pytest

import sim
from sim.errors import Argument, InputError, InputWarning
from sim.files.documents import Document
from sim.loading import open_recording, play_to, replay

pytestmark = pytest.mark.parametrize("title", ["1870", "chicago-express"])


def record(title, **keys):
    return Document("game.json", {"game": title, "players": ["Ann", "Bo"]} | keys)


@pytest.mark.parametrize(
    "players", [2, 2.0, "Player 1, Player 2", [{"Name": "Player 1"}, {"name": "Player 2"}]]
)
def test_players_by_number_in_one_text_or_as_tables(title, players):
    assert list(replay(record(title, players=players))[0].players) == ["Player 1", "Player 2"]


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        (["Ann", "Ann"], "two players are called 'Ann'"),
        (["Ann", " "], "a name is text of 1 to 300"),
        (["Ann"], "takes 2 to [67] players, not 1"),
        ([{"cash": 1}, "Bo"], "each player in a list needs a `name`"),
    ],
)
def test_players_that_cannot_be_told_are_refused(title, players, cause):
    with pytest.raises(InputError, match=f"game.json: players: .*{cause}"):
        replay(record(title, players=players))


@pytest.mark.parametrize("name", ["ann", "Ann ", "n" * 41, "two\nlines"])
def test_an_awkward_name_plays_and_saves_with_a_warning(title, name, tmp_path):
    with pytest.warns(InputWarning, match="^players: "):
        game = sim.new_game(title, ["Ann", name])
    words = [game.apply("pass"), game.apply(game.legal_actions()[0])]
    game.save(tmp_path / "state.json")
    with pytest.warns(InputWarning, match="state.json: players: "):
        assert sim.load_game(tmp_path / "state.json").snapshot() == game.snapshot()
    (tmp_path / "game.json").write_text(
        json.dumps({"game": title, "players": ["Ann", name], "actions": words})
    )
    with pytest.warns(InputWarning):
        assert sim.load_game(tmp_path / "game.json").worths() == game.worths()
    assert game.acting is not None
    assert list(game.players) == ["Ann", name]


def test_settings_may_be_nested_and_each_fault_has_its_key(title):
    nested = {"1870": {"privates": {"SCC": {"price": 60}}}}.get(title, {"dials": {"expand": 4}})
    assert list(replay(record(title, settings=nested))[0].setup.settings.values()) in ([60], [4])
    with pytest.raises(InputError) as error:
        replay(record(title, rules="house", settings=5))
    assert [fault.place for fault in error.value.details] == ["rules", "settings"]


def test_a_recording_keeps_its_warnings_and_replay_gives_them(title):
    document = record(title, weather="fine")
    with warnings.catch_warnings(action="error"):
        recording = open_recording(document)
        assert play_to(document, recording) == 0
    assert [(each.file, each.place) for each in recording.warnings] == [("game.json", "weather")]
    with pytest.warns(InputWarning, match="game.json: weather: unknown key"):
        replay(document)


def test_a_fault_names_its_action_or_argument_as_a_value(title):
    with pytest.raises(InputError) as error:
        replay(record(title, actions=["pass", "dance"]))
    assert error.value.details[0].place.number == 2
    with pytest.raises(InputError) as error:
        replay(record(title), at=3)
    assert error.value.details[0].place == Argument("at", 3)
