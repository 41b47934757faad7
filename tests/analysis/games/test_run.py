import json
import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from analysis.games.run import best_runs
from analysis.games.run_question import RunRequest
from sim.game1870.files.position_file import Position, template

EXAMPLES = Path(__file__).parents[3] / "examples"
POSITION, BATCH = EXAMPLES / "position.toml", EXAMPLES / "positions.jsonl"


def run(*words):
    return CliRunner().invoke(cli.main, ["run", *map(str, words)], catch_exceptions=False)


def ask(**flags):
    return best_runs(RunRequest(**{"file": POSITION} | flags))


def results(*words):
    done = run(*words, "--json")
    assert done.exit_code == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_json_gives_every_stop_and_hex():
    [result] = results(POSITION, "--corporation", "tp")
    [route] = result.pop("routes")
    assert 0 < result.pop("seconds") < 60
    assert result.pop("absent") == ["SP", "IC", "GMO", "FW"]
    assert result == {"corporation": "TP", "revenue": 70, "optimal": True, "bound": 70}
    assert sum(route["values"]) == route["revenue"] == 70
    assert [place for place in route["hexes"] if place in route["stops"]] == route["stops"]
    assert len(route["hexes"]) > len(route["stops"]) == 3


def test_people_get_the_stops_the_total_and_the_proof():
    text = run(POSITION).stdout
    assert "Chicago" in text
    assert text.endswith("Total $360, proven best.\n")
    assert " \n" not in text
    assert "\x1b" not in text


def test_all_runs_each_corporation_with_a_station():
    names = [result["corporation"] for result in results(POSITION, "--all")]
    assert names == ["ATSF", "SSW", "SLSF", "MP", "MKT", "TP"]


def test_other_trains_and_idle_ones():
    assert results(POSITION, "--corporation", "MP", "--trains", "2")[0]["revenue"] == 60
    assert "Idle: " in run(POSITION, "--corporation", "MP", "--trains", "3,3,3").stdout


def test_no_route_is_a_result_of_nothing():
    [result] = results(POSITION, "--corporation", "IC", "--trains", "4")
    assert (result["revenue"], result["routes"], result["optimal"]) == (0, [], True)


def test_a_lay_gives_its_gain():
    words = (POSITION, "--lay", "Springfield, IL=15 C18 A20 B17 A18")
    [result] = results(*words)
    assert (result["revenue"], result["gain"]) == (370, 10)
    assert "A gain of $10 from $360" in run(*words).stdout


def test_a_station_with_all_shows_what_rivals_lose():
    answers = results(POSITION, "--all", "--trains", 8, "--station", "Memphis")
    gains = {answer["corporation"]: answer["gain"] for answer in answers}
    assert gains["MP"] < 0 <= gains["SLSF"]


def test_a_lay_that_no_rule_allows_warns_and_runs():
    with pytest.warns(UserWarning, match="does not keep the track of 57/0"):
        list(ask(lays=["B19=15/1"]))


def test_a_fixed_route_is_kept_and_the_rest_found_around_it():
    [result] = results(POSITION, "--fix", "4:dallas-fort worth")
    assert result["routes"][0]["stops"] == ["J5", "J3"]
    assert result["revenue"] == 50 + 130 + 110


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--corporation", "MTK"], "--corporation: unknown corporation 'MTK'; did you mean 'MKT'"),
        (["--all", "--corporation", "MP"], "not both"),
        (["--all", "--fix", "4:J5-J3"], "cannot go with --all"),
        (["--trains", "7"], "--trains: unknown train"),
        (["--lay", "B11"], "expected HEX=TILE/ROTATION"),
        (["--lay", "Topeka=57/1"], "too few slots"),
        (["--station", "Topeka"], "too many stations"),
        (["--fix", "J5-J3"], "expected TRAIN:STOP-STOP"),
        (["--fix", "5:J5-J3"], "no 5-train"),
        (["--time-limit", "nan"], "--time-limit"),
        (["--map", "run.gif"], ".png, .svg or .pdf"),
        (["--at", "3"], "a bare position has no players"),
    ],
)
def test_a_bad_flag_is_refused_before_any_result(words, message):
    done = run(POSITION, *words)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_batch_reports_bad_lines_and_runs_the_rest(tmp_path):
    first, second, *_ = BATCH.read_text().splitlines()
    lines = [first, "{oops", first.replace("SLSF", "SLFS"), f'{{"best": 1, "position": {second}}}']
    (tmp_path / "b.jsonl").write_text("\n".join(lines))
    done = run(tmp_path / "b.jsonl", "--json")
    answered = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(each["line"], each["revenue"]) for each in answered] == [(1, 360), (4, 160)]
    assert done.exit_code == 2
    for part in ("b.jsonl: line 2: ", "b.jsonl: line 3: operating", "2 of 4 lines"):
        assert part in done.stderr


def test_a_stopped_search_is_marked_and_ctrl_c_ends_a_batch(monkeypatch):
    search = Position.best_run
    monkeypatch.setattr(
        Position, "best_run", lambda *given: replace(search(*given), optimal=False, bound=990)
    )
    assert "not proven best: the search was stopped; no run pays over $990" in run(POSITION).stdout
    assert len(results(BATCH, "--time-limit", 0)) == 4
    answers = ask(file=BATCH)
    assert next(answers).to_json()["optimal"] is False
    with pytest.raises(KeyboardInterrupt):
        next(answers)


def test_the_map_has_names_stations_and_a_colour_for_each_train(tmp_path):
    assert run(POSITION, "--map", tmp_path / "run.SVG").exit_code == 0
    picture = (tmp_path / "run.SVG").read_text(encoding="utf-8")
    texts = {element.text for element in ET.fromstring(picture).iter()}
    assert {"SLSF runs for $360", "Kansas City", "B11", "MKT", "3-train  $100"} <= texts
    assert all(color in picture for color in ("#0072b2", "#d55e00", "#cc79a7"))


WHAT_IFS = ("--lay", "B19=15/0", "--station", "Memphis", "--trains", "4,4")


def test_saving_in_place_changes_only_the_lines_of_the_what_ifs(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text(POSITION.read_text().replace('"57 SW NE"', '"57 SW NE"  # laid by Ann', 1))
    before = path.read_text().splitlines()
    [tried] = results(path, *WHAT_IFS, "--save", path)
    after = path.read_text().splitlines()
    changed = [new for old, new in zip(before, after, strict=True) if old != new]
    assert changed == [
        '"Springfield, IL" = "15/0"  # laid by Ann',
        'SLSF = { trains = [4, 4], stations = ["Springfield, MO", "Little Rock", '
        '"Dallas", "H17"] }',
    ]
    assert results(path)[0]["routes"] == tried["routes"]


@pytest.mark.parametrize("source", ["position.toml", "position.json"])
@pytest.mark.parametrize("out", ["next.toml", "next.json"])
def test_saving_a_copy_leaves_the_file_as_it_was(tmp_path, source, out):
    given = (EXAMPLES / source).read_bytes()
    [tried] = results(EXAMPLES / source, *WHAT_IFS, "--save", tmp_path / out)
    assert results(tmp_path / out)[0]["routes"] == tried["routes"]
    assert (EXAMPLES / source).read_bytes() == given
    has_comments = "# To Kansas City and Denver" in (tmp_path / out).read_text()
    assert has_comments == (source.endswith("toml") and out.endswith("toml"))


def test_saving_keeps_what_lies_around_a_position(tmp_path):
    path = tmp_path / "wrapped.json"
    position = json.loads((EXAMPLES / "position.json").read_text())
    path.write_text(json.dumps({"best": 360, "position": position}))
    results(path, "--lay", "B19=15/0", "--save", path)
    assert (json.loads(path.read_text())["best"], results(path)[0]["revenue"]) == (360, 370)


def test_a_game_is_saved_as_a_position_and_never_over_a_game(tmp_path):
    game = tmp_path / "game.json"
    game.write_bytes(given := (EXAMPLES / "game.json").read_bytes())
    [tried] = results(game, "--at", "OR 3.1", "--trains", 3, "--save", tmp_path / "p.toml")
    assert results(tmp_path / "p.toml")[0]["routes"] == tried["routes"] != []
    assert "is the file being read" in run(game, "--save", game).stderr
    assert "holds a game's record" in run(POSITION, "--save", game).stderr
    assert game.read_bytes() == given


@pytest.mark.parametrize(
    "words",
    [
        (BATCH,),
        (EXAMPLES / "chicago-express-state.toml",),
        (POSITION, "--lay", "B19=15/0", "--fix", "5:J5-J3"),
    ],
)
def test_nothing_is_saved_after_a_refusal(tmp_path, words):
    assert run(*words, "--save", tmp_path / "p.toml").exit_code == 2
    assert list(tmp_path.iterdir()) == []


def test_a_saved_tile_stands_with_the_tiles_and_not_under_the_next_comment(tmp_path):
    path = tmp_path / "new.toml"
    path.write_text(template())
    results(path, "--lay", "C8=Topeka D7", "--trains", "3,3", "--save", path)
    expected = template().replace('A10 = "SW SE"\n', 'A10 = "SW SE"\nC8 = "9/0"\n')
    assert path.read_text() == expected.replace("[2, 3]", "[3, 3]")


def test_a_file_edited_during_the_search_is_not_overwritten(tmp_path, monkeypatch):
    path, search = tmp_path / "table.toml", Position.best_run
    path.write_text(template())

    def edit_and_search(*given, **named):
        path.write_text(template() + "# Bo's note\n")
        return search(*given, **named)

    monkeypatch.setattr(Position, "best_run", edit_and_search)
    done = run(path, "--trains", "3", "--save", path)
    assert (done.exit_code, path.read_text()) == (2, template() + "# Bo's note\n")
    assert "nothing was saved" in done.stderr
