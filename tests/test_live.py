import pytest

import fitwidgets as fw


def test_observers_hear_each_change_until_stopped():
    live, seen = fw.Live(fw.Spectrum(4, 2)), []
    stop = live.observe(seen.append)
    live.update(model=1)
    live.reset()
    stop()
    live.update(model=3)
    assert [each.r2 for each in seen] == [0.75, 0.5]


def test_a_failing_observer_does_not_starve_the_others():
    live, seen = fw.Live(fw.Spectrum(4, 2)), []
    live.observe(lambda _: 1 / 0)
    live.observe(seen.append)
    with pytest.raises(ZeroDivisionError):
        live.update(model=1)
    assert seen == [live.value] == [fw.Spectrum(4, 1)]


def test_reset_hides_again_what_started_hidden():
    live = fw.Live(fw.Simulation(), hidden=["fit", "truth"])
    live.reveal("fit")
    assert live.hidden == {"truth"}
    live.reset()
    assert live.hidden == {"fit", "truth"}


def test_only_a_value_can_be_held():
    with pytest.raises(TypeError, match="not a dict"):
        fw.Live({"Desktop": (1, 2)})
