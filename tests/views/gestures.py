"""Drives a widget with the messages that a browser sends, and reads what it would paint."""

import base64
import itertools
import json

import numpy as np

_CLIENTS = itertools.count()


class Browser:
    """Finds inputs by their labels, as a student does. Each action returns the error it shows."""

    def __init__(self, widget, stage=0):
        self.widget, self.index = widget, stage
        self.client, self.count, self.held = f"client {next(_CLIENTS)}", 0, None
        self.messages = []
        widget.get_state()
        widget.send = lambda message, *_: self.messages.append(message)

    @property
    def stage(self):
        return json.loads(self.widget.screen)["stages"][self.index]

    @property
    def scenes(self):
        return self.stage["scenes"]

    def part(self, name):
        """The last scene's part of that name, which is the one that leads the lab."""
        return [scene[name] for scene in self.scenes if name in scene][-1]

    @property
    def headline(self):
        return self.part("headline")["value"]

    @property
    def marks(self):
        return {mark["name"]: mark for mark in self.part("bar")["track"]["marks"]}

    @property
    def words(self):
        """All that is sent, as text."""
        return json.dumps(self.stage, ensure_ascii=False)

    def inputs(self):
        """Every field, handle and row that sends an action, by label, with its view's index."""
        found = {}

        def search(part, view):
            if isinstance(part, dict):
                if "action" in part:
                    found[part.get("label") or part["name"]] = (view, part)
                part = list(part.values())
            for each in part if isinstance(part, list) else ():
                search(each, view)

        for view, scene in enumerate(self.scenes):
            search(scene, view)
        return found

    def __getitem__(self, label):
        return self.inputs()[label][1]

    def target(self, label, **entered):
        view, field = self.inputs()[label]
        arguments = field["action"]["arguments"] | entered
        return {
            "stage": self.index,
            "view": view,
            "do": field["action"]["do"],
            "arguments": arguments,
        }

    def send(self, *actions, aim=None):
        numbered = [{**each, "n": self.count + n} for n, each in enumerate(actions, 1)]
        self.count += len(numbered)
        self.widget._handle_custom_msg({"client": self.client, "actions": numbered, "aim": aim}, [])
        return self.stage["error"]

    def press(self, label, **entered):
        if label in ("Undo", "Redo", "Reset"):
            return self.send({"stage": self.index, "do": label.lower()})
        return self.send(self.target(label, **entered))

    def enter(self, label, value):
        return self.press(label, value=value)

    def move(self, label, stop=None, aim=None, **place):
        """One step of a drag, to a `stop` or to `x` and `y`."""
        self.held = self.held or self.count + 1
        place = place or {"stop": stop}
        return self.send({**self.target(label, **place), "drag": self.held}, aim=aim)

    def release(self):
        drag, self.held = self.held, None
        return self.send({"stage": self.index, "do": "release", "drag": drag})

    def drag(self, label, *stops, **place):
        errors = [self.move(label, stop, **place) for stop in stops or [None]]
        self.release()
        return errors[-1]


def points(shape):
    """A shape's positions, as columns across and up."""
    packed = np.frombuffer(base64.b64decode(shape["points"]), "<i2").reshape(-1, 2).T
    return np.where(packed == -32768, np.nan, packed / 1e4)


EXTREMES = [
    "",
    "0",
    "-1",
    "1",
    "2",
    "0,5",
    "17",
    "99.99",
    "1e-300",
    "1e300",
    "1e89",
    "1e15",
    "1e-9",
]


def random_entry(field, chance):
    """What a hand could send from a field or a handle."""

    def place():
        return chance.choice([0, 1, chance.random(), chance.random()])

    kind = field.get("kind") or field.get("moves")
    if kind in ("x", "y") or (kind == "slider" and chance.random() < 0.6):
        return {"stop": round(place() * field["steps"])}
    if kind == "xy":
        return {"x": place(), "y": place()}
    if kind == "check":
        return {"value": not field["value"]}
    if kind == "select":
        return {"value": chance.choice(field["options"])[0]}
    if kind in ("area", "grid"):
        return {"value": chance.choice(["a,1,5\nb,2,9", "3\t4", "x\t9\t5\ny\t1\t1", "?"])}
    if kind == "file":
        return {"name": "mine.csv", "content": base64.b64encode(b"x,y\n1,2\n2,5\n3,4\n").decode()}
    return {"value": chance.choice(EXTREMES)} if kind in ("box", "slider") else {}
