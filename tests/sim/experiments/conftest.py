import pytest

from tests.sim.experiments.running import files, slow_run, started


@pytest.fixture(scope="session")
def slow_rows(tmp_path_factory):
    out = tmp_path_factory.mktemp("whole")
    with started(*slow_run(out, "--jobs", 8)) as process:
        assert process.wait() == 0
    return files(out)
