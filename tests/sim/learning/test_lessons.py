import numpy as np
import pytest

from sim.experiments.trials import Trial
from sim.learning.lessons import targets
from sim.learning.model_file import bot_model_bytes
from sim.learning.self_play import EARLIER, LEARNER, Course, practise
from sim.title import TITLES, find_title, make_setup

VALUES, RESULT = np.array([[1.0], [2.0], [4.0]]), np.array([8.0])


@pytest.mark.parametrize(("memory", "expected"), [(0, [2, 4, 8]), (1, [8, 8, 8]), (0.5, [4, 6, 8])])
def test_a_target_lies_between_the_next_value_and_the_result(memory, expected):
    assert targets(VALUES, np.zeros((4, 1)), RESULT, memory)[:, 0].tolist() == expected


def test_what_exploring_gave_up_is_credited_to_the_states_before_it():
    regrets = np.array([[9.0], [0.0], [2.0], [0.0]])  # the first came before any state
    assert targets(VALUES, regrets, RESULT, 0.5)[:, 0].tolist() == [5, 8, 8]


@pytest.mark.parametrize("name", TITLES)
def test_practice_repeats_and_covers_several_player_counts(name):
    title = find_title(name)
    model = bot_model_bytes(title.curriculum, "expert")
    models = {LEARNER: model, EARLIER: model}
    rounds = [practise(Course(title, 1), models, n) for n in (1, 2, 3, 4, 1)]
    assert rounds[0].lessons.tobytes() == rounds[-1].lessons.tobytes()
    lessons = np.concatenate([each.lessons for each in rounds])
    assert sum(each.failed for each in rounds) == 0
    assert len(set(lessons["players"])) > 1
    assert lessons["win"].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert all(np.isfinite(lessons[name]).all() for name in lessons.dtype.names)


@pytest.mark.parametrize("name", TITLES)
def test_training_leaves_no_trace_in_the_next_game(name):
    title = find_title(name)
    simulator, trial = title.simulator(make_setup(title, 3), 1), Trial(1, 1, ("expert",) * 3)
    before = simulator.play([trial])["players"]["worth"].tolist()
    assert len(simulator.lessons(trial._replace(stream=2), "expert", np.random.default_rng(1)))
    assert simulator.play([trial])["players"]["worth"].tolist() == before


def test_sparring_bots_are_marked_in_lessons_and_never_in_play():
    title = find_title("1870")
    simulator, chance = title.simulator(make_setup(title, 3), 1), np.random.default_rng(1)
    trial = Trial(1, 1, ("expert", "standard", "expert"))
    before = simulator.record(trial)
    lessons = simulator.lessons(trial, "expert", chance, ["standard"])
    assert (lessons["seats"][:, :3, -1] == [0, 1, 0]).all()
    assert set(np.unique(lessons["railways"][:, :, 84])) == {0, 1}
    assert simulator.record(trial) == before
