"""What Python sends for the browser to paint. web/scene.d.ts declares the same shapes.

Positions run from 0 to 1, with y upwards, and all text is finished: the browser formats no number.
"""

from __future__ import annotations

from typing import Any, Literal, Required, TypedDict

Role = Literal["", "data", "constant", "model", "other", "mine", "true"]
"""What a mark stands for. Each has one colour and one pattern in every view."""
Ticks = list[tuple[float, str]]


class Action(TypedDict):
    do: str
    arguments: dict[str, Any]


class Field(TypedDict, total=False):
    kind: Required[
        Literal[
            "button", "check", "radios", "select", "box", "slider", "area", "file", "note", "grid"
        ]
    ]
    label: Required[str]
    action: Action
    value: str | bool | None
    options: list[tuple[str, str]]
    stop: int
    steps: int
    remark: str
    enabled: bool
    repeats: bool
    """A double click presses it twice."""
    words: bool
    """The box holds text, not a number."""
    pressing: bool
    takes_files: bool
    """It reads any table, so an exported page must carry the readers."""
    headings: list[str]
    rows: list[list[Field]]


class Shape(TypedDict, total=False):
    style: Required[
        Literal["dots", "stroke", "thin", "sticks", "squares", "tint", "wash", "band", "hatch"]
    ]
    points: Required[str]
    """As `chart.packed` writes them."""
    role: Role
    variant: int
    """Tells apart several marks of the role "other"."""
    size: float
    hollow: bool
    faint: bool


class Pin(TypedDict, total=False):
    x: Required[float]
    y: Required[float]
    role: Role
    variant: int
    hollow: bool


class Label(TypedDict, total=False):
    text: Required[str]
    x: Required[float]
    y: Required[float]
    detail: str
    role: Role
    variant: int


class Handle(TypedDict, total=False):
    action: Required[Action]
    label: Required[str]
    text: Required[str]
    x: Required[float]
    y: Required[float]
    moves: Required[Literal["x", "y", "xy"]]
    look: Literal["knob", "point", "line", "level", "wall"]
    role: Role
    stop: int
    steps: int
    span: tuple[float, float]
    """The positions of the first and the last stop."""
    reach: tuple[float, float, float, float]
    """A line, x y x y, by any part of which it can be caught."""
    jumps: bool
    """Pressing anywhere in the chart takes it there."""
    nudge: tuple[float, float]
    choose: Action
    """It is no tab stop, and this action makes it one."""
    remove: Action
    twin: str
    """The label of the box that sets the same number."""


class Scale(TypedDict):
    title: str
    ticks: Ticks


class Picture(TypedDict, total=False):
    kind: Required[Literal["chart"]]
    title: str
    x: Required[Scale]
    y: Required[Scale]
    shapes: Required[list[Shape]]
    pins: Required[list[Pin]]
    labels: Required[list[Label]]
    ends: Required[list[Label]]
    """Names in the right margin."""
    feet: Required[list[Label]]
    """Names under the x axis."""
    handles: Required[list[Handle]]
    click: Action
    share: float
    """Its part of the height, against the view's other pictures."""
    aspect: float
    """Its width over its height, if that must be kept."""
    small: bool
    """It goes in a strip of its like, under the others."""


class Segment(TypedDict, total=False):
    start: Required[float]
    end: Required[float]
    role: Role
    variant: int
    style: Literal["solid", "tint", "hatch"]


class Row(TypedDict, total=False):
    name: Required[str]
    segments: Required[list[Segment]]
    numbers: Required[list[str]]
    remark: str
    role: Role
    variant: int
    beyond: bool
    """Its bar runs off the scale."""
    action: Action
    open: bool


class Rows(TypedDict, total=False):
    """Horizontal bars, with columns of numbers beside them."""

    kind: Required[Literal["rows"]]
    title: str
    headings: Required[list[str]]
    key: list[tuple[str, Segment]]
    rows: Required[list[Row]]
    share: float


class Room(TypedDict, total=False):
    """The place of a mount's `Guest`, which draws itself."""

    kind: Required[Literal["guest"]]
    share: float


class Piece(TypedDict, total=False):
    """A part of a formula, which is never split between lines."""

    text: Required[str]
    role: Role
    variant: int
    style: Literal["strong", "struck"]


class Mark(TypedDict, total=False):
    name: Required[str]
    detail: Required[str]
    at: Required[float]
    role: Required[Role]
    variant: int
    hollow: bool
    beyond: bool
    """It is off the scale, past the constant."""


class Track(TypedDict, total=False):
    marks: Required[list[Mark]]
    ticks: Required[Ticks]
    segments: Required[list[Segment]]
    dots: list[float]
    title: str
    window: tuple[float, float]
    """The part of the main track that an inset shows."""


class Bar(TypedDict, total=False):
    track: Required[Track]
    inset: Track
    measure: tuple[Segment, Segment]
    """A formula's numerator, and the whole that it is divided by."""
    formulas: Required[list[list[Piece]]]
    caption: Required[str]
    handles: list[Handle]


class Headline(TypedDict, total=False):
    name: Required[str]
    value: Required[str]
    role: Role


class Task(TypedDict, total=False):
    kind: Required[str]
    """Its heading, such as "Challenge"."""
    text: Required[str]
    status: str
    done: bool
    progress: str
    hint: str
    explanation: str
    fields: list[Field]


class Scene(TypedDict, total=False):
    summary: str
    """One sentence, for a screen reader."""
    task: Task
    pictures: list[Picture | Rows | Room]
    height: int
    formulas: list[list[Piece]]
    caption: str
    omitted: str
    """What was left out of the data. Of a lab's views, the first that knows tells it."""
    bar: Bar
    headline: Headline
    readouts: list[Headline]
    fields: list[Field]
    """Always on show."""
    more: list[Field]
    """Behind the More button."""
    saves: list[Field]
    """In the Save menu."""
    problem: str
