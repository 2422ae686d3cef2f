"""The widgets, and all that is needed to write a view of your own."""

from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.scene import Headline, Scene
from fitwidgets.views.view import Change, State, View

__all__ = ["Axis", "Change", "Chart", "Headline", "Scene", "State", "View", "fields"]
