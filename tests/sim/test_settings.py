"""Every setting takes effect or is refused; a stored one with no effect opens with a warning."""

import json

import pytest

from analysis.studies.report import write_report
from analysis.studies.simulate import simulate
from analysis.studies.study import Study
from sim.chicago_express import variants as express
from sim.errors import InputError, InputWarning
from sim.files.documents import Document
from sim.game1870 import variants as game1870
from sim.game1870.files.position_file import read_position
from sim.loading import replay
from sim.title import find_title, make_setup

EXPRESS = "chicago-express"
BOARDS = {"1870": game1870.make_board, EXPRESS: express.make_board}
NEW = {"privates.NEW.price": 100}


def setup_of(name, settings, options=(), players=4):
    return make_setup(find_title(name), players, None, options, settings)


@pytest.mark.parametrize(
    ("name", "settings", "options", "cause"),
    [
        ("1870", {"trains.D.price": 1}, [], "no D-train without"),
        ("1870", {"trains.8.count": 1}, ["diesels"], "no 8-train with"),
        ("1870", {"trains.12.price": 1}, ["diesels"], "no 12-train with"),
        ("1870", {"privates.SLSF.revenue": 10}, [], "closes as soon as"),
        ("1870", {"privates.SLSF.resale_high": 100}, [], "closes as soon as"),
        ("1870", {"privates.SLSF.closes_with": 6}, [], "closes as soon as"),
        ("1870", {"privates.GSC.price": 5, "privates.GSC.removed": True}, [], "GSC is removed"),
        ("1870", {"privates.SCC.bonus": 5, "privates.SCC.removed": True}, [], "SCC is removed"),
        ("1870", {"privates.SCC.bonus": 5, "privates.closes_with": 3}, [], "before a corporation"),
        ("1870", {"privates.NEW.revenue": 5}, [], "only with a price"),
        ("1870", {"privates.GRSC.presidency": True}, [], "brings no share"),
        ("1870", {"privates.GRSC.resale_high": 204}, [], r"still sells for \$10 to \$40"),
        ("1870", {"starting_cash": 2103}, [], r"still gets \$525"),
        (EXPRESS, {"starting_cash": 123}, [], r"still gets \$30"),
        (EXPRESS, {"hexes.N5.bonus": 5, "hexes.N5.kind": "plain"}, [], "is a plain"),
    ],
)
def test_a_setting_with_no_effect_is_refused(name, settings, options, cause):
    with pytest.raises(InputError, match=rf"^{next(iter(settings))}: has no effect, .*{cause}"):
        setup_of(name, settings, options)


def test_a_setting_for_all_privates_needs_one_that_follows_it():
    own = {f"privates.{name}.closes_with": 6 for name in ("GRSC", "MRBC", "SCC", "GSC", "MKT")}
    with pytest.raises(InputError, match=r"privates\.closes_with: has no effect"):
        setup_of("1870", own | {"privates.closes_with": 4})


def test_a_removed_privates_bonus_counts_for_a_new_one_with_its_power():
    settings = {"privates.SCC.bonus": 30, "privates.SCC.removed": True}
    setup = setup_of("1870", settings | NEW | {"privates.NEW.power": "cattle"})
    assert game1870.make_board(setup).cattle_bonus == 30


@pytest.mark.parametrize(
    ("name", "base", "options"),
    [("1870", {}, []), ("1870", NEW, ["diesels", "original_rules"]), (EXPRESS, {}, [])],
)
def test_every_setting_that_is_accepted_changes_the_board(name, base, options):
    title, plain = find_title(name), setup_of(name, base, options)
    usual, accepted = {**title.usual_settings(plain), **base}, 0
    keys = [key for key in usual if not key.startswith(("hexes", "search"))]
    keys += [key for key in usual if key.startswith("hexes")][::7]
    for key in keys:
        if isinstance(usual[key], str):
            values = [word for word in title.choices(key) if word != usual[key]][-2:]
        else:
            values = [not usual[key] if isinstance(usual[key], bool) else usual[key] + 4]
        for value in values:
            try:
                setup = setup_of(name, base | {key: value}, options)
            except InputError:
                continue
            accepted += 1
            assert BOARDS[name](setup) != BOARDS[name](plain), key
    assert accepted > 0.7 * len(keys)


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"trains.4.rusts_with": 3}, "must be a later train than the 4"),
        ({"trains.4.rusts_with": "D"}, "no D-train without"),
        ({"privates.closes_with": 7}, "expected 3, 4, 5, 6, 8, 10, 12, D or never, not '7'"),
        ({"privates.SCC.resale_low": 250}, r"\$125 to \$100, holds no price"),
        ({"privates.SCC.share": "MKT"}, "SCC and MKT both bring a share of the MKT"),
        ({"privates.NEW.power": "oil"}, "expected bridge, cattle, port or none"),
        ({"privates.NEW.price": 600}, r"needs \$600"),
        ({"certificates.limit": 3}, "between 4 and 99"),
        ({"hexes.A2.cost": 3}, "unknown setting"),
    ],
)
def test_a_bad_value_is_refused(settings, fault):
    with pytest.raises(InputError, match=fault):
        setup_of("1870", settings)


def test_a_value_that_the_game_has_anyway_is_no_change():
    assert setup_of("1870", {"certificates.limit": 20}, players=3).settings == {}
    assert setup_of("1870", {"certificates.limit": 16}, players=3).settings


@pytest.mark.parametrize(
    ("name", "settings"), [("1870", {"trains.D.price": 1}), (EXPRESS, {"starting_cash": 121})]
)
def test_a_game_file_opens_with_a_warning(name, settings):
    content = {"game": name, "players": ["Ann", "Bo", "Cy"], "settings": settings}
    with pytest.warns(InputWarning, match=r"game\.json: settings\..*: has no effect"):
        assert replay(Document("game.json", content))[0].setup.settings == settings


def test_a_position_opens_with_a_warning():
    content = {"game": "1870", "phase": 2, "settings": {"privates.SLSF.revenue": 10}}
    with pytest.warns(InputWarning, match="has no effect"):
        read_position(Document("position.json", content))


def test_a_variant_file_and_its_result_folder_open_with_a_warning(tmp_path):
    variant, out = tmp_path / "variant.json", str(tmp_path / "out")
    variant.write_text(json.dumps({"game": EXPRESS, "starting_cash": 121}))
    typed = {"settings": ["starting_cash=121"], "jobs": 1, "out": out}
    with pytest.raises(InputError, match="has no effect"):
        simulate(Study(EXPRESS, games=4, **typed))
    with pytest.warns(InputWarning, match="has no effect"):
        simulate(Study(EXPRESS, variant=str(variant), games=4, jobs=1, out=out))
    with pytest.warns(InputWarning, match="has no effect"):
        assert simulate(Study(EXPRESS, games=8, **typed)).to_json()["games"] == 8
    with pytest.warns(InputWarning, match="has no effect"):
        write_report(out)


def test_a_budget_for_a_bot_that_does_not_play_is_refused():
    with pytest.raises(InputError, match="the search bot does not play"):
        simulate(Study(EXPRESS, settings=["search.playouts=5"], games=4, jobs=1))


@pytest.mark.parametrize("name", BOARDS)
def test_of_many_unknown_keys_only_the_first_are_looked_up(name):
    with pytest.raises(InputError) as caught:
        Study(name, variant={f"hexes.Q{n}.cost": 1 for n in range(20, 2020)}).setup()
    *first, last = caught.value.faults
    assert [fault.split("'")[1] for fault in first] == [f"hexes.Q{n}.cost" for n in range(20, 30)]
    assert last.endswith("mend these first; 1,990 more were not checked")
