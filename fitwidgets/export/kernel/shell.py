"""Collects what code prints and displays, as IPython's shell does for a notebook."""

import io
import re
import sys
import traceback
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from fitwidgets.export.kernel.formats import bundle_of, richest

MAX_PRINTED = 200_000

Output = dict[str, Any]  # as in a notebook file


def describe(error: BaseException) -> str:
    """The error's type and message, without the paths of a traceback."""
    # For a missing module, Python 3.15's traceback would search folders that a page cannot see.
    if isinstance(error, SyntaxError | ModuleNotFoundError):
        return f"{type(error).__name__}: {error.msg or error}"
    return "".join(traceback.format_exception_only(error)).strip()


class Stream(io.TextIOBase):
    """A text stream that hands each write to `publish`."""

    encoding = "utf-8"

    def __init__(self, name: str, publish: Callable[[Output], None]) -> None:
        self._name, self._publish = name, publish

    def write(self, text: str) -> int:
        if text:
            self._publish({"output_type": "stream", "name": self._name, "text": text})
        return len(text)


class Shell:
    """Sends output to the innermost open `ipywidgets.Output`, or else to `outputs`.

    Its method and attribute names are the ones IPython and ipywidgets call.
    """

    def __init__(self) -> None:
        self.outputs: list[Output] = []
        self.capturing: list[Any] = []
        self.errors: list[BaseException] = []
        self.display_pub = self.display_formatter = self.kernel = self
        self.events = SimpleNamespace(trigger=lambda event: None)
        self.stdout, self.stderr = Stream("stdout", self._add), Stream("stderr", self._add)

    def get_parent(self) -> dict[str, Any]:
        return {"header": {"msg_id": "page"}}

    def format(self, value: object, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle = bundle_of(value)
        return bundle and richest(bundle), {}

    def publish(self, data: dict[str, Any], **options: Any) -> None:
        self._add({"output_type": "display_data", "data": richest(data), "metadata": {}})

    def clear_output(self, wait: bool = False) -> None:
        self._area().outputs = []

    def showtraceback(self, *args: Any, **options: Any) -> None:
        error = sys.exception()
        assert error is not None
        self.errors.append(error)
        self._add({"output_type": "error", "evalue": describe(error)})

    def _area(self) -> Any:
        return self.capturing[-1] if self.capturing else self

    def _add(self, output: Output) -> None:
        area = self._area()
        earlier = list(area.outputs)
        if "name" in output and earlier and earlier[-1].get("name") == output["name"]:
            output = {**output, "text": earlier.pop()["text"] + output["text"]}
        if "\r" in output.get("text", ""):
            # A progress bar returns to the start of its line and writes over it.
            output = {**output, "text": re.sub(r"(?m)^.*\r(?!\n)", "", output["text"])}
        if len(output.get("text", "")) > MAX_PRINTED:
            raise ValueError(
                f"a page shows at most {MAX_PRINTED:,} printed characters in one place"
            )
        area.outputs = earlier if output.get("text") == "" else [*earlier, output]
