import numpy as np
import pytest

from sim.learning.model_file import bot_model_bytes
from sim.learning.samples import targets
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
    assert rounds[0].samples.tobytes() == rounds[-1].samples.tobytes()
    samples = np.concatenate([each.samples for each in rounds])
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
        )
    )
    assert simulator.play([trial])["players"]["worth"].tolist() == before


def test_a_railway_is_taught_how_far_its_price_will_move():
    title = find_title("1870")
    simulator, curriculum = title.simulator(make_setup(title, 3), 1), title.curriculum
    trial, chance = Trial(1, 1, ("expert",) * 3), np.random.default_rng(1)
    samples = simulator.samples(trial, "expert", TrainingLog(), chance)
    prices = samples["railways"][:, :, curriculum.inputs.railway.index("stock.price")]
    rises = samples["future"][:, :, len(curriculum.foretold) :][
        :, :, curriculum.foretold.index("stock.price")
    ]
    assert (rises[0] >= -prices[0]).all()
    assert rises[0].sum() > 0.2 * prices[-1].sum()
    assert np.abs(rises[-1]).max() < 0.3
