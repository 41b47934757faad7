import numpy as np
import pytest

from sim.learning.model_file import bot_model_bytes, fresh_weights
from sim.learning.samples import Taught, sample_type, targets, taught_by
from sim.learning.self_play import EARLIER, LEARNER, TrainingRun, practise
from sim.learning.training_log import TrainingLog
from sim.title import TITLES, find_title, make_setup
from sim.trials import Trial

VALUES, RESULT = np.array([[1.0], [2.0], [4.0]]), np.array([8.0])


@pytest.mark.parametrize(
    ("td_lambda", "expected"), [(0, [2, 4, 8]), (1, [8, 8, 8]), (0.5, [4, 6, 8])]
)
def test_a_target_lies_between_the_next_value_and_the_result(td_lambda, expected):
    assert targets(VALUES, np.zeros((4, 1)), RESULT, td_lambda)[:, 0].tolist() == expected


def test_what_exploring_gave_up_is_credited_to_the_states_before_it():
    regrets = np.array([[9.0], [0.0], [2.0], [0.0]])  # the first came before any state
    assert targets(VALUES, regrets, RESULT, 0.5)[:, 0].tolist() == [5, 8, 8]


@pytest.mark.parametrize("name", TITLES)
def test_practice_repeats_and_covers_several_player_counts(name):
    title = find_title(name)
    model = bot_model_bytes(title.curriculum, "expert")
    models = {LEARNER: model, EARLIER: model}
    rounds = [practise(TrainingRun(title, 1), models, range(n, n + 2)) for n in (1, 2, 3, 4, 1)]
    assert [each.tobytes() for each in rounds[0].taught] == [e.tobytes() for e in rounds[-1].taught]
    samples = np.concatenate([each.taught.states for each in rounds])
    assert sum(each.failed for each in rounds) == 0
    assert len(set(samples["players"])) > 1
    assert samples["win"].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert all(np.isfinite(samples[name]).all() for name in samples.dtype.names)


@pytest.mark.parametrize("name", TITLES)
def test_training_leaves_no_trace_in_the_next_game(name):
    title = find_title(name)
    simulator, trial = title.simulator(make_setup(title, 3), 1), Trial(1, 1, ("expert",) * 3)
    before = simulator.play([trial])["players"]["worth"].tolist()
    assert len(
        simulator.samples(
            trial._replace(stream=2), "expert", TrainingLog(), np.random.default_rng(1)
        ).states
    )
    assert simulator.play([trial])["players"]["worth"].tolist() == before


def test_a_railway_is_taught_how_far_its_price_will_move():
    title = find_title("1870")
    simulator, curriculum = title.simulator(make_setup(title, 3), 1), title.curriculum
    trial, chance = Trial(1, 1, ("expert",) * 3), np.random.default_rng(1)
    samples = simulator.samples(trial, "expert", TrainingLog(), chance).states
    prices = samples["railways"][:, :, curriculum.inputs.railway.index("stock.price")]
    rises = samples["future"][:, :, len(curriculum.foretold) :][
        :, :, curriculum.foretold.index("stock.price")
    ]
    assert (rises[0] >= -prices[0]).all()
    assert rises[0].sum() > 0.2 * prices[-1].sum()
    assert np.abs(rises[-1]).max() < 0.3


def test_a_comparison_splits_the_surprise_between_the_move_played_and_the_other():
    log, curriculum = TrainingLog(), find_title("1870").curriculum
    log.count = log.compared = 1
    log.raw["steps"]["values"]["worth"][0, :2] = 5, 5
    compared = log.raw["comparisons"][0]
    compared["seat"], compared["advice"] = 1, 0.25
    compared["values"]["worth"][:, :2] = [[5, 5], [4, 6]]
    compared["features"]["moment"][:, 0, 0] = 1, 2
    (pair,) = taught_by(curriculum, log, [4000, 7000], np.random.default_rng(1)).comparisons
    assert pair["worth"][:, :2].tolist() == [[4, 7], [5, 4]]
    assert pair["moment"][:, 0].tolist() == [1, 2]
    assert (pair["seat"].tolist(), pair["advice"].tolist()) == ([1, 1], [0.25, 0])


def test_a_game_of_1870_gives_comparisons_of_different_states_for_every_seat():
    title = find_title("1870")
    simulator, trial = title.simulator(make_setup(title, 3), 1), Trial(1, 1, ("expert",) * 3)
    pairs = simulator.samples(trial, "expert", TrainingLog(), np.random.default_rng(1)).comparisons
    assert set(pairs["seat"].ravel()) == {0, 1, 2}
    assert (pairs["railways"][:, 0] != pairs["railways"][:, 1]).any(axis=(1, 2)).mean() > 0.7


def test_comparisons_teach_what_an_input_causes_and_not_what_it_goes_with():
    pytest.importorskip("jax", reason="training needs the `train` extra")
    from sim.learning.fitting import Fitter, judgement

    curriculum, chance = find_title("1870").curriculum, np.random.default_rng(1)
    pairs = np.zeros((16, 2), sample_type(curriculum))
    pairs["players"], pairs["win"][..., :2], pairs["seats"][:, 0, 0, 1] = 2, 0.5, 1
    states = pairs.ravel().copy()
    states["worth"][::2, 0], pairs["worth"][:, 0, 0] = 0.3, -0.3  # the rich have it, and it harms
    fitter = Fitter(curriculum, fresh_weights(curriculum, chance), [])
    for _ in range(200):
        fitter.fit(Taught(states, pairs), 3e-3, 1.0)
    worths = judgement(fitter.weights, {name: pairs[0][name] for name in pairs.dtype.names})[0]
    with_it, without = worths[:, 0] - worths[:, 1]
    assert with_it - without < -0.1
