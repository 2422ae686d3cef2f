"""Any views together, in as few widgets as their company allows."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import ipywidgets

from fitwidgets.views.host.group import Mount
from fitwidgets.views.host.widget import Host


class Lab(Host):
    """Shows views together. Neighbours on one Live share a frame; the rest are stacked.

    Parameters
    ----------
    *views : fitwidgets' views and labs, or any other widgets. `.live` is that of the first view
        that has one. Closing the lab closes them all.
    """

    def __new__(cls, *views: Any) -> Any:
        widgets = all(isinstance(view, ipywidgets.Widget) for view in views)
        if not widgets or not any(hasattr(view, "live") for view in views):
            raise TypeError("Lab takes views, as in Lab(Controls(live), SpectrumBar(live)).")
        ours = all(isinstance(view, Host) for view in views)
        return super().__new__(cls) if ours else Stack(views)

    def __init__(self, *views: Any) -> None:
        self._parts = views
        super().__init__(mount for view in views for mount in view.mounts)

    def close(self) -> None:
        super().close()
        for part in getattr(self, "_parts", ()):
            part.close()

    def _digest(self, company: Sequence[Mount]) -> str:
        last = self._parts[-1]
        return f"{type(last).__name__}({last._digest(company)})"


class Stack(ipywidgets.VBox):
    """A lab with other widgets in it, which only a box can hold. It owns its children."""

    def __init__(self, views: Sequence[Any]) -> None:
        self.live = next(view.live for view in views if hasattr(view, "live"))
        children: list[ipywidgets.Widget] = []
        for ours, run in groupby(views, lambda view: isinstance(view, Host)):
            neighbours = list(run)
            children += [Lab(*neighbours)] if ours else neighbours
        super().__init__(children)

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            super().close()
            for owned in (*self.children, self.layout):
                owned.close()

    def _display_(self) -> Any:
        """What marimo shows, since it draws no ipywidgets box."""
        import marimo

        return marimo.vstack(self.children)

    def __repr__(self) -> str:
        return f"Lab({next(c for c in reversed(self.children) if hasattr(c, 'live'))!r})"
