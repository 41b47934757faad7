import json

import pandas as pd
import pytest

from analysis import Study, advise, compare_openings, measure_balance, simulate, write_report
from sim.errors import InputWarning


@pytest.mark.parametrize("command", [simulate, measure_balance, compare_openings])
def test_a_study_and_its_report_give_the_share_that_stalled(toy, tmp_path, command):
    study = Study("toy", games=400, jobs=1, out=tmp_path, settings=["stalls_every=8"])
    with pytest.warns(InputWarning, match=r"50 of 400 games \(12\.5%\) stalled"):
        command(study)
    with pytest.warns(InputWarning, match="50 of 400 games"):
        assert "50 of 400 games (12.5%) stalled" in write_report(tmp_path).page.read_text("utf-8")


@pytest.mark.filterwarnings("error::sim.InputWarning")
def test_games_that_end_bring_no_warning(toy):
    assert "stalled" not in simulate(Study("toy", games=20, jobs=1)).to_json()["endings"]


def test_stalled_games_of_1870_count_in_the_figures(tmp_path):
    settings = ["certificates.limit=4"]
    study = Study("1870", games=30, bots="standard", settings=settings, jobs=1, out=tmp_path)
    with pytest.warns(InputWarning, match="of 30 games .* stalled"):
        found = simulate(study).to_json()
    stalled = (pd.read_csv(tmp_path / "games.csv")["end"] == "stalled").mean()
    assert 0 < stalled == found["endings"]["stalled"][0]
    assert sum(seat["win_rate"][0] for seat in found["seats"]) == pytest.approx(1)


def test_advice_warns_of_playouts_that_stalled(tmp_path):
    file = tmp_path / "state.json"
    players = [{"name": name, "cash": 150} for name in ("Ann", "Bo", "Cy")]
    file.write_text(json.dumps({"game": "1870", "round": "SR 98", "players": players}))
    with pytest.warns(InputWarning, match=r"playouts \(100\.0%\) stalled"):
        advise(Study(file, bots="standard", jobs=1), playouts=12)
