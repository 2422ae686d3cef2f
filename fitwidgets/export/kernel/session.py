"""Runs a page's cells and carries widget messages, in the place of a Jupyter kernel."""

import ast
import asyncio
import itertools
import json
import os
import sys
import traceback
import warnings
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any

import comm
from comm.base_comm import BaseComm

from fitwidgets.core import page_storage
from fitwidgets.export.kernel import stand_ins, wire
from fitwidgets.export.kernel.shell import Output, Shell, describe


class PageComm(BaseComm):
    """One widget's line to the page."""

    def __init__(self, session: "Session", **options: Any) -> None:
        self._session = session
        super().__init__(**options)

    def publish_msg(
        self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any
    ) -> None:
        self._session.post(msg_type, self.comm_id, data or {}, buffers or [])


class Session:
    """The state of one page. It takes over its interpreter, so make one to a process.

    `cells` maps each code cell's name to its source, in running order, and `muted` to the
    kinds of output that it must not show. `stored` is what the browser keeps for this page.
    `send` takes the JSON of messages that answer nothing, such as those of a timer.
    """

    def __init__(
        self,
        cells: dict[str, str],
        muted: dict[str, list[str]],
        stored: dict[str, str] | None,
        send: Callable[[str], object],
    ) -> None:
        self._cells, self._muted, self._send = cells, muted, send
        self._outputs: dict[str, list[Output]] = {}
        self._outbox: list[dict[str, Any]] = []
        self._is_live = False
        self._loop = asyncio.get_event_loop()
        self._loop.set_exception_handler(self._report_callback)
        self._storage = page_storage.current = page_storage.PageStorage(
            stored, lambda write: self._queue({"type": "store", **write})
        )
        self._shell = Shell()
        self._main = sys.modules["__main__"] = ModuleType("__main__")
        self._main.__file__ = "page.py"  # for Path(__file__).parent / "data.csv"
        self._serials = itertools.count()

        os.environ["JUPYTER_WIDGETS_ECHO"] = "0"  # echoes are for kernels with several front ends
        vars(warnings)["formatwarning"] = lambda text, kind, *_: f"{kind.__name__}: {text}\n"
        vars(comm)["create_comm"] = self._create_comm
        stand_ins.replace_ipython(self._shell)
        stand_ins.replace_pandas()
        stand_ins.replace_version_lookup()
        stand_ins.defer_stock_widgets()
        stand_ins.load_anywidget_without_signals()
        from ipywidgets.widgets import widget

        self._widgets = widget._instances
        self._split_buffers = widget._remove_buffers

    def run(self, cell: str) -> dict[str, Any] | None:
        """Run a cell and keep its output. Returns what went wrong, if anything did."""
        with self._collecting():
            self._execute(cell)
        muted = self._muted.get(cell, [])
        shown = [] if "output" in muted else self._shell.outputs
        self._outputs[cell] = [output for output in shown if output.get("name") not in muted]
        if not self._shell.errors:
            return None
        error = self._shell.errors[0]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == f"<cell {cell}>"]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        return {"cell": cell, "line": line, "cause": describe(error)}

    def snapshot(self, only_shown: bool) -> str:
        """Every cell's output and the state of the widgets, as JSON."""
        models: wire.Models = {}
        for name, widget in list(self._widgets.items()):
            state, paths, buffers = self._split_buffers(widget.get_state())
            models[name] = {"state": state, "buffer_paths": paths, "buffers": buffers}
        if only_shown:
            models = wire.shown_models(self._outputs, models)
        texts = wire.share_long_texts(models)
        return wire.dumps({"outputs": self._outputs, "models": models, "texts": texts})

    def start(self) -> str:
        """Run every cell. Returns a snapshot, or the first failure, as JSON."""
        for cell in self._cells:
            if failure := self.run(cell):
                return wire.dumps({"failure": failure})
        snapshot = self.snapshot(only_shown=False)
        self._is_live = True
        return snapshot

    def answer(self, text: str) -> str:
        """Act on one message from the page. Returns all that followed from it, as JSON."""
        message = json.loads(text)
        if message["type"] == "run":
            cell = message["cell"]
            self.run(cell)
            self._queue({"type": "outputs", "cell": cell, "outputs": self._outputs[cell]})
            return self._empty_outbox()
        with self._collecting():
            if message["type"] == "stored":
                self._storage.receive(message)
            elif widget := self._widgets.get(message["id"]):
                buffers = [memoryview(b64decode(buffer)) for buffer in message["buffers"]]
                widget.comm.handle_msg({"content": {"data": message["data"]}, "buffers": buffers})
        for output in self._shell.outputs:
            if output["output_type"] == "error":
                self._queue({"type": "error", "text": output["evalue"]})
        return self._empty_outbox()

    def post(self, kind: str, name: str, data: dict[str, Any], buffers: list[Any]) -> None:
        """Queue a widget's message. Before the page is live, the snapshot stands for them all."""
        if data.get("method") == "update" and "msg_id" in data["state"]:
            self._follow_capture(self._widgets[name])
        if self._is_live:
            # Copied now, because a later step of the same gesture may change arrays in place.
            buffers = [bytes(buffer) for buffer in buffers]
            self._queue({"type": kind, "id": name, "data": data, "buffers": buffers})

    def _queue(self, message: dict[str, Any]) -> None:
        if not self._outbox:
            self._loop.call_soon(self._flush)  # unless an answer takes it first
        self._outbox.append(message)

    def _flush(self) -> None:
        if self._outbox:
            self._send(self._empty_outbox())

    def _empty_outbox(self) -> str:
        messages, self._outbox = self._outbox, []
        return wire.dumps(messages)

    def _report_callback(self, loop: object, context: dict[str, Any]) -> None:
        if error := context.get("exception"):
            self._queue({"type": "error", "text": describe(error)})

    def _follow_capture(self, output: Any) -> None:
        """An Output widget holds a message id for as long as `with output:` lasts."""
        if output in self._shell.capturing:
            self._shell.capturing.remove(output)
        if output.msg_id and hasattr(output, "outputs"):
            self._shell.capturing.append(output)

    def _create_comm(self, **options: Any) -> PageComm:
        # Counted, not random, so that the live widgets take over from the saved ones by name.
        options["comm_id"] = f"w{next(self._serials)}"
        return PageComm(self, **options)

    @contextmanager
    def _collecting(self) -> Iterator[None]:
        shell = self._shell
        shell.outputs, shell.errors = [], []
        with redirect_stdout(shell.stdout), redirect_stderr(shell.stderr):
            try:
                yield
            except (Exception, SystemExit):
                shell.showtraceback()

    def _execute(self, cell: str) -> None:
        from IPython.display import display

        source, label = self._cells[cell], f"<cell {cell}>"
        tree = ast.parse(source, label)
        last = tree.body[-1] if tree.body else None
        if not isinstance(last, ast.Expr) or source.rstrip().endswith(";"):
            exec(compile(tree, label, "exec"), vars(self._main))
            return
        tree.body.pop()
        exec(compile(tree, label, "exec"), vars(self._main))
        value = eval(compile(ast.Expression(last.value), label, "eval"), vars(self._main))
        if value is not None:
            display(value)
