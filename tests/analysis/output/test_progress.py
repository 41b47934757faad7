from analysis.output import progress


def test_the_time_left_leaves_out_what_an_earlier_run_did(monkeypatch, capsys):
    clock = iter([0, 0, 20])
    with monkeypatch.context() as patch:
        patch.setattr(progress.time, "monotonic", lambda: next(clock))
        bar = progress.ProgressBar("games")
        bar("Training", 900, 1000)
        bar("Training", 920, 1000)
    assert capsys.readouterr().err == "Training: 920/1,000 games, 1.0 a second, 1:20 left\n"
