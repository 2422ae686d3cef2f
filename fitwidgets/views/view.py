"""What a view is: frozen options, a pure `draw`, and actions that return what should change."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from fitwidgets.views.scene import Scene

if TYPE_CHECKING:
    from fitwidgets.views.host.widget import Host

NOTHING: frozenset[str] = frozenset()


class Terms(NamedTuple):
    """What one view asks of all the views of its lab."""

    hide: frozenset[str] = NOTHING
    """Parts ("fit", "truth") that start hidden."""
    seal: frozenset[str] = NOTHING
    """Parts that stay hidden whatever the student ticks. It may also hold "scores", for those of
    the student's own model and of fixed ones, and "all", for every picture."""
    free: frozenset[str] | None = None
    """The only arguments of the value that the student should change."""
    lock: str = ""
    """Why the lab answers no gesture yet, but for those of views that keep a record."""
    everywhere: bool = False
    """`seal` and `lock` also bind labs of the same Live in other cells. It needs `keeps_record`."""


class State(NamedTuple):
    """All that a view may depend on, besides its own options."""

    value: Any
    initial: Any
    """The value that Reset goes back to."""
    hidden: frozenset[str] = NOTHING
    sealed: frozenset[str] = NOTHING
    free: frozenset[str] | None = None
    hidden_at_first: frozenset[str] = NOTHING
    locked: str = ""

    def allows(self, argument: str) -> bool:
        """Whether to offer a control for this argument of the value."""
        return self.free is None or argument in self.free


class Download(NamedTuple):
    """Text for the browser to save as a file or, with no file name, to show for copying."""

    filename: str
    text: str


class Change(NamedTuple):
    """An action's result. Whatever is left out stays as it is."""

    value: Any = None
    view: View | None = None
    shown: Mapping[str, bool] | None = None
    """Parts to reveal or to hide."""
    notice: str = ""
    download: Download | None = None


def remembered(default: Any = None) -> Any:
    """An option that `follow` can work out again, such as an axis. It is never stored."""
    return dataclasses.field(default=default, compare=False, repr=False, metadata={"stored": False})


def given(default: Any = None) -> Any:
    """An option that only code supplies, such as a table or a function. It is never stored."""
    return remembered(default)


@dataclass(frozen=True)
class View:
    """A picture of a value. A subclass is a frozen dataclass, whose fields are its options.

    A field or handle that names the action NAME calls `on_NAME(state, ...)`, which returns a new
    value, a new view or a `Change`. No method may change anything itself, because each is also
    called for places that the hand has not reached yet.
    """

    accepts: ClassVar[tuple[type, ...]] = (object,)
    keeps_record: ClassVar[bool] = False
    """It records what the student really did: it is never drawn ahead, undone or reset."""

    def draw(self, state: State) -> Scene:
        """Everything to paint."""
        raise NotImplementedError

    def follow(self, state: State, held: bool) -> Self:
        """The options after any change, such as a longer axis. `held` is true in mid-drag."""
        return self

    def terms(self, value: Any) -> Terms:
        return Terms()

    def completed(self, value: Any) -> Any:
        """`value` with whatever this view needs it to have, such as a line to drag."""
        return value

    def restarted(self, state: State) -> Change | None:
        """What Reset does, if not going back to the first value and options."""
        return None

    def rebuilt(self, state: State) -> Any:
        """The value that the stored options imply, such as a table's chosen columns, or None.

        Saved work then holds those options and the student's edits, and none of the table's rows.
        `state.value` is the lab's first value. A ValueError says which file must be opened again.
        """
        return None

    def amended(self, scenes: list[Scene], own: int, state: State) -> list[Scene]:
        """All the scenes of the lab, once this view has added to its neighbours'."""
        return scenes

    def digest(self, state: State) -> str:
        """The few numbers in the repr, which is all that a notebook without a browser shows."""
        return self.draw(state).get("summary", "")

    def replace(self, **options: Any) -> Self:
        return dataclasses.replace(self, **options)

    def show(self, source: Any) -> Host:
        """A widget with this view of `source`: a Live, another widget or a bare value."""
        from fitwidgets.views.host.widget import OwnView

        return OwnView(source, self)
