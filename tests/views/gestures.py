"""Drives views as the browser does, by setting their gesture trait."""

from fitwidgets.views.base import View


def act(view, do, drag=None, held=False, **arguments):
    """Performs one action, and returns the error that the view then shows."""
    action = {"n": view.scene["ack"] + 1, "do": do, "with": arguments}
    if drag:
        action |= {"drag": drag, "held": held}
    view.set_state({"gesture": {"actions": [action]}})
    assert view.scene["ack"] == action["n"]
    return view.scene["error"]


def views_in(widget):
    if isinstance(widget, View):
        return [widget]
    return [view for child in getattr(widget, "children", ()) for view in views_in(child)]


def spans(bar):
    return {span["name"]: span["result"] for span in bar.scene["spans"]}


def marks(bar):
    return {mark["name"]: mark for mark in bar.scene["marks"]}
