"""Memory and CPU a student, with a class dragging on a real JupyterHub on loopback. Linux only.

    python -m benchmarks.hub [STUDENTS]

Each student has a server and a kernel, runs one lesson, and then drags a slider by sending what a
browser sends. It reports CPU seconds and not delays, so other work on the machine matters little.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import mean
from typing import Any

import nbformat
import psutil
import websocket

from fitwidgets.classroom.lessons import lessons
from tests.hosts.hub import Hub

CLASS, LARGEST_CLASS = 20, 60
DRAGS, MOVES_A_DRAG, MOVES_A_SECOND = 3, 60, 60
PATIENCE_SECONDS = 180
STARTING_AT_ONCE = 2
SLIDER = "Noise σ"
Message = dict[str, Any]


class Student:
    """One server, one kernel, and the connection to it through the hub's proxy."""

    def __init__(self, hub: Hub, name: str) -> None:
        self.server = hub.start_server(name)
        kernel = hub.api(f"user/{name}/api/kernels", {})["id"]
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{hub.port}/user/{name}/api/kernels/{kernel}/channels",
            header={"Authorization": f"token {hub.token}"},
            http_no_proxy=["127.0.0.1"],
            timeout=PATIENCE_SECONDS,
            skip_utf8_validation=True,
        )
        self.actions = self.bytes_received = 0
        self.got_frames_ahead = False

    def _send(self, kind: str, content: Message) -> str:
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": "s", "version": "5.3"}
        envelope = {"channel": "shell", "header": header, "parent_header": {}, "metadata": {}}
        self.socket.send(json.dumps({**envelope, "content": content}))
        return header["msg_id"]

    def _until_done(self, request: str) -> list[Message]:
        """What the kernel says about one request."""
        replies = []
        while True:
            data = self.socket.recv()
            self.bytes_received += len(data)
            # Only bqplot's messages are binary.
            if isinstance(data, bytes):
                continue
            message = json.loads(data)
            content = message["content"]
            if message["msg_type"] == "error":
                raise RuntimeError("\n".join(content["traceback"]))
            if message["msg_type"] == "comm_msg":
                self.got_frames_ahead |= "frames" in content["data"].get("content", ())
            if message["parent_header"].get("msg_id") == request:
                if content.get("execution_state") == "idle":
                    return replies
                replies.append(content)

    def run(self, code: str) -> list[Message]:
        return self._until_done(self._send("execute_request", {"code": code, "silent": False}))

    def open_lesson(self, lesson: Path) -> None:
        for cell in nbformat.read(lesson, 4).cells:
            if cell.cell_type == "code":
                self.run(cell.source)
        replies = self.run("import fitwidgets as fw; fw.RegressionLab()")
        opened = next(each for each in replies if "screen" in each.get("data", {}).get("state", ()))
        self.comm, stage = opened["comm_id"], _stage(opened)
        self.slider = next(each for each in stage["scenes"][0]["fields"] if each["label"] == SLIDER)

    def _gesture(self, action: Message, aim: Message | None) -> str:
        """Returns the R² in Python's answer."""
        self.actions += 1
        content = {"client": "c", "actions": [{**action, "n": self.actions}], "aim": aim}
        data = {"method": "custom", "content": content}
        replies = self._until_done(self._send("comm_msg", {"comm_id": self.comm, "data": data}))
        stage = _stage([each for each in replies if "state" in each.get("data", ())][-1])
        if stage["error"]:
            raise RuntimeError(stage["error"])
        return [each["headline"]["value"] for each in stage["scenes"] if "headline" in each][-1]

    def drag(self) -> None:
        """Every move is sent, where a browser skips some, so this is the most it costs."""
        target = {"stage": 0, "view": 0, **self.slider["action"]}
        stop, seen = self.slider["stop"], set()
        for drag in range(1, DRAGS + 1):
            for _ in range(MOVES_A_DRAG):
                due, stop = time.monotonic() + 1 / MOVES_A_SECOND, stop + (1 if drag % 2 else -1)
                aim = {**target, "key": SLIDER, "steps": self.slider["steps"], "stop": stop}
                arguments = {**target["arguments"], "stop": stop}
                seen.add(self._gesture({**target, "arguments": arguments, "drag": drag}, aim))
                time.sleep(max(0, due - time.monotonic()))
            self._gesture({"stage": 0, "do": "release", "drag": drag}, None)
        if len(seen) < MOVES_A_DRAG / 2 or not self.got_frames_ahead:
            raise RuntimeError(f"R² did not follow the slider, or no frame came ahead: {seen}")


def _stage(update: Message) -> Message:
    return json.loads(update["data"]["state"]["screen"])["stages"][0]


def _cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def _megabytes(processes: Sequence[psutil.Process], kind: str) -> list[float]:
    return [getattr(process.memory_full_info(), kind) / 1e6 for process in processes]


def measure(hub: Hub, students: Sequence[Student]) -> list[tuple[str, str]]:
    count, servers = len(students), [student.server for student in students]
    kernels = [kernel for server in servers for kernel in server.children()]
    everything = [hub.process, *hub.process.children(recursive=True)]
    shared = [process for process in everything if process not in servers + kernels]

    def cpu_a_student(work: Callable[..., object], *arguments: Any) -> float:
        before = _cpu_seconds(everything)
        with ThreadPoolExecutor(count) as pool:
            list(pool.map(work, students, *arguments))
        return (_cpu_seconds(everything) - before) / count

    cpu_a_student(lambda student: student.run(""))
    starting = _cpu_seconds(servers + kernels) / count
    lesson = cpu_a_student(Student.open_lesson, cycle(lessons()))
    for student in students:
        student.bytes_received = 0
    seconds = DRAGS * MOVES_A_DRAG / MOVES_A_SECOND
    dragging = cpu_a_student(Student.drag) / seconds
    resting = cpu_a_student(lambda _: time.sleep(5)) / 5
    traffic = mean(student.bytes_received for student in students) / seconds / 1e6

    def memory(processes: Sequence[psutil.Process]) -> str:
        share, resident = mean(_megabytes(processes, "pss")), max(_megabytes(processes, "rss"))
        return f"{share:.0f} MB (largest resident size {resident:.0f} MB)"

    return [
        ("Memory of the server", memory(servers)),
        ("Memory of each open lesson's kernel", memory(kernels)),
        ("CPU to start both", f"{starting:.1f} s"),
        ("CPU to run a lesson's cells", f"{lesson:.1f} s"),
        ("CPU for a second of dragging", f"{dragging:.2f} s"),
        ("CPU for a second at rest", f"{resting:.3f} s"),
        ("Sent in a second of dragging", f"{traffic:.1f} MB"),
        ("Memory of the hub and proxy, in all", f"{sum(_megabytes(shared, 'pss')):.0f} MB"),
    ]


def main(count: int = CLASS) -> None:
    names = [f"student{number}" for number in range(count)]
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        hub = stack.enter_context(Hub(home, Path(sys.executable).parent, names))
        with ThreadPoolExecutor(STARTING_AT_ONCE) as pool:
            students = list(pool.map(lambda name: Student(hub, name), names))
        for student in students:
            stack.callback(student.socket.shutdown)
        rows = measure(hub, students)
    print(f"| For each of {count} students | Measured |\n|---|---|")
    for label, figure in rows:
        print(f"| {label} | {figure} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("students", nargs="?", type=int, default=CLASS)
    count = parser.parse_args().students
    if not 1 <= count <= LARGEST_CLASS:
        parser.error(f"give from 1 to {LARGEST_CLASS} students")
    main(count)
