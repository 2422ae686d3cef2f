"""Data for the lessons, each with its `source` and `licence`. None needs a network or pandas."""

from fitwidgets.datasets.published import anes96, anscombe, berkeley, penguins
from fitwidgets.datasets.simulated import product_funnel

__all__ = ["anes96", "anscombe", "berkeley", "penguins", "product_funnel"]
