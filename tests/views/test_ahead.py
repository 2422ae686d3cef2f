"""Frames drawn ahead show what the real gesture will, and otherwise leave no trace."""

import asyncio
import base64
import json
import random
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.views.host import ahead
from tests.views.gestures import Browser, random_entry


def run(coroutine):
    """In a thread, since the browser tests leave an event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def aim_at(browser, label, stop=None):
    field = browser[label]
    where = {"stop": field["stop"] if stop is None else stop, "steps": field["steps"]}
    return {**browser.target(label), "key": label, **where}


async def until_idle(browser):
    while browser.widget._ahead and browser.widget._ahead._timer:
        await asyncio.sleep(0)


def batch_in(message):
    return json.loads(zlib.decompress(base64.b64decode(message["frames"])))


def frames_of(browser, label):
    """Those that a browser could use now."""
    return {
        int(stop): json.loads(frame)
        for message in browser.messages
        if (message.get("key"), message.get("epoch")) == (label, browser.stage["epoch"])
        for stop, frame in batch_in(message).items()
    }


def simulation():
    lab = fw.RegressionLab(fw.Simulation(n=40), my_line=True, residual_plot=True, fresh=True)
    return fw.Lab(lab, fw.SweepPlot(lab, "sigma")), lambda chance: {"seed": chance.randrange(4)}


def funnel():
    lab = fw.FunnelLab(hold_rate=True)
    views = fw.Lab(lab, fw.LikelihoodCurve(lab), fw.CompositionMap(lab))
    return views, lambda chance: {"my_rate": chance.uniform(0.1, 0.9)}


async def play(build, seed, looks_ahead):
    """Returns everything that can be seen of a random session, and how many frames it checked."""
    chance, (lab, by_code) = random.Random(seed), build()
    observed, judged, screens, checked = [], [], [], 0
    challenge = fw.Challenge(lab, "Go", lambda v: judged.append(v) or v.spectrum.r2 < 0.03)
    browser = Browser(fw.Lab(challenge, lab))
    lab.live.observe(observed.append)
    for _ in range(14):
        inputs = {label: field for label, (_, field) in browser.inputs().items()}
        label = chance.choice(sorted(inputs))
        browser.press(label, **random_entry(inputs[label], chance))
        label = chance.choice([name for name, (_, f) in browser.inputs().items() if "steps" in f])
        stop, steps = browser[label]["stop"], browser[label]["steps"]
        for turn in range(4):
            if chance.random() < 0.2:
                lab.live.update(**by_code(chance))
            if label not in browser.inputs():
                break
            if looks_ahead:
                browser.send(aim=aim_at(browser, label, stop))
                await until_idle(browser)
            stop = min(max(stop + chance.randint(-3, 3) + (turn == 0), 0), steps)
            frame = frames_of(browser, label).get(stop)
            browser.move(label, stop, aim=aim_at(browser, label, stop) if looks_ahead else None)
            if frame:
                assert frame["scenes"][1:] == browser.scenes[1:]
                assert (frame["scenes"][0], frame["notice"]) == (None, browser.stage["notice"])
                checked += 1
            screens.append(browser.stage)
        browser.release()
    while browser.stage["undoable"]:
        browser.press("Undo")
        screens.append(browser.stage)
    return (screens, observed, judged, challenge.solved, lab.live.value), checked


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("build", [simulation, funnel])
def test_speculation_is_invisible(build, seed, monkeypatch):
    monkeypatch.setattr(ahead, "REACH", 4)
    monkeypatch.setattr(ahead, "PAUSE_SECONDS", 0)
    without, _ = run(play(build, seed, looks_ahead=False))
    with_frames, checked = run(play(build, seed, looks_ahead=True))
    assert with_frames == without
    assert checked > 10


def test_an_observer_that_overrules_a_move_voids_the_frames():
    browser = Browser(fw.RegressionLab())
    live = browser.widget.live
    live.observe(lambda sim: sim.degree > 3 and live.update(degree=3))
    epoch = browser.stage["epoch"]
    browser.move("Degree", 2)
    assert browser.stage["epoch"] == epoch
    browser.move("Degree", 9)
    assert (browser.stage["epoch"] > epoch, browser["Degree"]["value"]) == (True, "3")


def hover(lab, label):
    """The batches that a resting hand is sent, until the lab falls silent."""

    async def rest():
        browser = Browser(lab)
        browser.send(aim=aim_at(browser, label))
        await until_idle(browser)
        return [len(batch_in(message)) for message in browser.messages]

    return run(rest())


@pytest.mark.parametrize(("seconds", "batches"), [(0.05, range(4, 12)), (1, [1])])
def test_a_slow_truth_shrinks_the_look_ahead_to_single_frames(seconds, batches, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(ahead.time, "perf_counter", lambda: clock[0])

    def slow(x):
        clock[0] += seconds * (len(x) == 300)
        return np.log(x)

    sent = hover(fw.RegressionLab(fw.Simulation(slow, (1, 20), n=300)), "x to")
    assert set(sent) == {1}
    assert len(sent) in batches


def test_the_frames_sent_for_one_handle_are_bounded(monkeypatch):
    monkeypatch.setattr(ahead, "SECONDS_A_SIDE", 1e9)
    assert sum(hover(fw.RegressionLab(), "Noise σ")) == 2 * ahead.REACH + 1
    monkeypatch.setattr(ahead, "MOST_BYTES", 1)
    assert hover(fw.RegressionLab(), "Noise σ") == [1]


def test_frames_start_where_a_fast_hand_will_be_and_then_fill_in_behind():
    async def drawn():
        stops = []
        look = ahead.LookAhead(stops.append, print, 100)
        look.aim(9)
        look.aim(10, lead=30)
        while look._timer:
            await asyncio.sleep(0)
        return stops

    stops = run(drawn())
    assert stops[0] == 40
    assert stops.index(60) < stops.index(11)
    assert sorted(stops) == list(range(1, 77))
