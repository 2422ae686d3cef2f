"""Some hosts hand over a message with no event loop running, as these tests do."""

import fitwidgets as fw
from tests.views.gestures import Browser


def test_a_drag_loses_only_its_frames_ahead(caplog):
    lab = fw.FunnelLab()
    browser = Browser(lab)
    aim = {**browser.target("Rate of Mobile"), "key": "rate", "steps": 100}
    for stop in (20, 30):
        assert browser.move("Rate of Mobile", stop, aim={**aim, "stop": stop}) == ""
    browser.release()
    assert lab.live.value.groups["Mobile"] == (150, 500)
    assert browser.messages == []
    # ipywidgets logs what a message handler raises.
    assert caplog.records == []
