"""A cell of a page, and the conventions by which authors hide one or mark it as a solution.

They are those of Jupyter, Jupyter Book, Quarto, nbgrader, Otter, nbsphinx, nbdev and Colab.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Visibility = Literal["shown", "folded", "removed"]

_SECRET = r"(?:SOLUTIONS?|ANSWERS?|HIDDEN[ _-]TESTS?|MARK[ _-]SCHEME)"
_BOUNDARY = re.compile(
    rf"^([ \t]*)(?:(?:#+|=+|<!--)[ \t]*)?(?:(BEGIN|START|END)[ _-](?:OF )?{_SECRET}"
    rf"|{_SECRET}[ _-](BEGINS?|STARTS?|ENDS?))\b(?: NO PROMPT| HERE)?\W*$",
    re.IGNORECASE,
)
_SECRET_CODE = re.compile(r"#+ *(SOLUTION|HIDDEN)( NO PROMPT)?\W*$", re.MULTILINE)
_SECRET_TAG = re.compile(r"\b(solutions?|answers?|instructors?|teachers?|hidden-tests?)\b")
# Marks that hide text elsewhere, and whose extent this module cannot work out.
_UNKNOWN_MARKS = (
    r"(```|:::).*([{.]solution|\.content-(hidden|visible)|\{dropdown|\{toggle|collapse=.?true)",
    r":::+ *solution|:class:.*dropdown",
    r"# ?%%.*(solution|remove.cell)",
    r"<div[^>]*class=[\"'][^\"']*solution",
    rf".*(#|=|<!--) *(?-i:BEGIN {_SECRET})",
)
_SECRET_BLOCK = re.compile(rf"^ *(?:{'|'.join(_UNKNOWN_MARKS)}).*", re.IGNORECASE | re.MULTILINE)
_OPTION = re.compile(r"^# ?\|(.*)\n?", re.MULTILINE)
_OPTION_MARKS = {
    "include:false": ("remove-input", "remove-output"),
    "echo:false": ("remove-input",),
    "output:false": ("remove-output",),
    "eval:false": ("skip-execution",),
    "code-fold:true": ("hide-input",),
    "hide": ("remove-input", "remove-output"),
    "hide-input": ("remove-input",),
    "hide-output": ("remove-output",),
}


@dataclass(frozen=True)
class Cell:
    number: int  # its place in the notebook, from 1
    is_code: bool
    source: str
    tags: frozenset[str] = frozenset()
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    marks: frozenset[str] = frozenset()  # every convention that it uses, as Jupyter Book's tags

    @property
    def input(self) -> Visibility:
        return self._visibility("input")

    @property
    def output(self) -> Visibility:
        return self._visibility("output")

    @property
    def runs(self) -> bool:
        return self.is_code and "skip-execution" not in self.marks

    @property
    def muted(self) -> list[str]:
        """Which of "output", "stdout" and "stderr" are thrown away."""
        return [part for part in ("output", "stdout", "stderr") if f"remove-{part}" in self.marks]

    def _visibility(self, part: str) -> Visibility:
        if f"remove-{part}" in self.marks:
            return "removed"
        return "folded" if self.marks & {f"hide-{part}", "hide-cell"} else "shown"


def _plain(word: str) -> str:
    return re.sub(r"[\s_]+", "-", word.strip().lower())


def option_marks(options: list[str]) -> set[str]:
    """The marks for lines of Quarto's or nbdev's options, such as `echo: false`."""
    marks: set[str] = set()
    for option in options:
        name, _, value = (_plain(part) for part in option.partition("#")[0].partition(":"))
        marks.update(_OPTION_MARKS.get(f"{name}:{value}" if value else name, ()))
        if name == "tags" or name.startswith("--"):  # in brackets, or one to a line
            marks.update(word.strip("-") for word in re.findall(r"[\w-]+", value or name))
    return marks


def marks_of(source: str, metadata: Mapping[str, Any], is_code: bool) -> frozenset[str]:
    marks = {re.sub(r"(in|out)puts$", r"\1put", _plain(tag)) for tag in metadata.get("tags", ())}
    if is_code:
        marks |= option_marks(_OPTION.findall(source))
    jupyter = metadata.get("jupyter", {})
    if (
        any(map(_SECRET_TAG.search, marks))
        or metadata.get("nbsphinx") == "hidden"
        or (metadata.get("nbgrader", {}).get("solution") and not has_boundary(source))
        or (is_code and _SECRET_CODE.search(source) and not has_boundary(source))
        or (not is_code and ("remove-input" in marks or source.startswith("**SOLUTION")))
    ):
        marks.add("remove-cell")
    if jupyter.get("source_hidden") or metadata.get("hide_input") or metadata.get("hideCode"):
        marks.add("hide-input")
    if metadata.get("cellView") == "form":
        marks.add("hide-input")
    if jupyter.get("outputs_hidden") or metadata.get("collapsed") or metadata.get("hideOutput"):
        marks.add("hide-output")
    # The exercise extensions mark the question as first, and its solution as hidden or shown.
    if any(
        key in metadata and not metadata.get(f"{key}_first") for key in ("solution", "solution2")
    ):
        marks.add("hide-cell")
    if marks & {"hide", "hidden", "toggle"}:
        marks.add("hide-cell")
    return frozenset(marks)


def without_options(code: str) -> str:
    return _OPTION.sub("", code)


def has_boundary(source: str) -> bool:
    return any(map(_BOUNDARY.match, source.splitlines()))


def cut_solutions(source: str, is_code: bool, inside: bool) -> tuple[str, bool]:
    """`source` without what lies between BEGIN SOLUTION and END SOLUTION, or the like.

    A solution can span cells: `inside` is whether one is open before, and is returned for after.
    """
    kept = []
    for line in source.splitlines(keepends=True):
        if boundary := _BOUNDARY.match(line):
            begins = not (boundary[2] or boundary[3]).upper().startswith("END")
            if not begins and not inside:
                raise ValueError(
                    f"{line.strip()} has no beginning. Mark where the solution starts."
                )
            if begins and not inside and is_code and boundary[1]:
                # Not `pass`, with which the code around it would run on to a wrong result.
                kept.append(f'{boundary[1]}raise NotImplementedError("the solution is left out")\n')
            inside = begins
        elif not inside:
            kept.append(line)
    text = "".join(kept)
    if unknown := _SECRET_BLOCK.search(text) or (is_code and _SECRET_CODE.search(text)):
        raise ValueError(
            f"{unknown[0].strip()} hides something that a page would show. Put that in a "
            "notebook cell of its own, tagged remove-cell to leave it out or hide-cell to fold it."
        )
    return text, inside
