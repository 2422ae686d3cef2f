"""White's scene in each library: points, the constant, line and true curves, and R².

A slider sets the end of the range. Each peer builds its figure once where the library allows, then
updates data and limits in one batch. This module runs inside the kernel.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import ipywidgets
import numpy as np

WIDTH, HEIGHT, SIGMA = 880, 300, 0.05


class Frame(NamedTuple):
    x: Any
    y: Any
    grid: Any
    curves: list[Any]
    limits: tuple[tuple[float, float], tuple[float, float]]
    title: str


def _frames(n: int) -> Callable[[float], Frame]:
    noise = SIGMA * np.random.RandomState(0).standard_normal(n)

    def frame(x_max: float) -> Frame:
        x, grid = np.linspace(1, x_max, n), np.linspace(1, x_max, 120)
        y = np.log(x) + noise
        across, up = x - x.mean(), y - y.mean()
        slope = across @ up / (across @ across)
        curves = [np.full(120, y.mean()), y.mean() + slope * (grid - x.mean()), np.log(grid)]
        r2 = slope * (across @ up) / (up @ up)
        return Frame(x, y, grid, curves, ((1, x_max), (-0.5, 8)), f"R² = {r2:.3f}")

    return frame


def _slider() -> ipywidgets.FloatLogSlider:
    return ipywidgets.FloatLogSlider(1000, min=0.1, max=3, step=0.02, description="x to")


def _driven(figure: Any, show: Callable[[Frame], None], n: int) -> ipywidgets.VBox:
    slider, frame = _slider(), _frames(n)
    slider.observe(lambda change: show(frame(change.new)), "value")
    show(frame(slider.value))
    return ipywidgets.VBox([slider, figure])


def _pyplot_scene(figure: Any) -> Callable[[Frame], None]:
    axes = figure.add_subplot()
    (points,) = axes.plot([], [], ".", markersize=3)
    lines = [axes.plot([], [])[0] for _ in range(3)]

    def show(frame: Frame) -> None:
        points.set_data(frame.x, frame.y)
        for line, heights in zip(lines, frame.curves, strict=True):
            line.set_data(frame.grid, heights)
        axes.set(xlim=frame.limits[0], ylim=frame.limits[1], title=frame.title)

    return show


def matplotlib(n: int) -> Any:
    import io

    from IPython.display import Image, display
    from matplotlib.figure import Figure

    figure, frame = Figure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100), _frames(n)
    show = _pyplot_scene(figure)

    def draw(x_max: float) -> None:
        show(frame(x_max))
        # The inline backend would draw twice, to crop the margins.
        figure.savefig(png := io.BytesIO(), format="png")
        display(Image(png.getvalue()))

    return ipywidgets.interactive(draw, x_max=_slider())


def ipympl(n: int) -> Any:
    from ipympl.backend_nbagg import Canvas, FigureManager
    from matplotlib.figure import Figure

    canvas = Canvas(Figure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100))
    FigureManager(canvas, 0)
    canvas.header_visible = canvas.toolbar_visible = canvas.footer_visible = False
    update = _pyplot_scene(canvas.figure)

    def show(frame: Frame) -> None:
        update(frame)
        # Drawing at once saves the round trip that draw_idle makes to the browser.
        canvas.draw()

    return _driven(canvas, show, n)


def _plotly(n: int, scatter: str) -> Any:
    from plotly import graph_objects as go

    figure = go.FigureWidget(
        [getattr(go, scatter)(mode="markers", marker_size=4, hoverinfo="skip")]
        + [go.Scatter(mode="lines", hoverinfo="skip") for _ in range(3)],
        {"width": WIDTH, "height": HEIGHT, "showlegend": False, "template": "none"},
    )
    figure.layout.margin = {"t": 30, "b": 30}

    def show(frame: Frame) -> None:
        with figure.batch_update():
            figure.data[0].x, figure.data[0].y = frame.x, frame.y
            for trace, heights in zip(figure.data[1:], frame.curves, strict=True):
                trace.x, trace.y = frame.grid, heights
            figure.layout.xaxis.range, figure.layout.yaxis.range = frame.limits
            figure.layout.title.text = frame.title

    return _driven(figure, show, n)


def plotly_svg(n: int) -> Any:
    return _plotly(n, "Scatter")


def plotly_gl(n: int) -> Any:
    return _plotly(n, "Scattergl")


def bqplot(n: int) -> Any:
    import bqplot as bq

    scales = {"x": bq.LinearScale(min=1), "y": bq.LinearScale(min=-0.5, max=8)}
    fixed = {"scales": scales, "preserve_domain": {"x": True, "y": True}}
    points, lines = bq.Scatter(default_size=12, **fixed), bq.Lines(**fixed)
    figure = bq.Figure(
        marks=[points, lines],
        axes=[bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")],
        layout={"width": f"{WIDTH}px", "height": f"{HEIGHT}px"},
    )

    def show(frame: Frame) -> None:
        scales["x"].max, figure.title = frame.limits[0][1], frame.title
        with points.hold_sync(), lines.hold_sync():
            points.x, points.y = frame.x, frame.y
            lines.x, lines.y = frame.grid, np.array(frame.curves)

    return _driven(figure, show, n)


def no_plot(_n: int) -> Any:
    """Not a peer but the floor: a slider whose value the kernel copies to a label."""
    slider, label = _slider(), ipywidgets.Label("1000")
    slider.observe(lambda change: setattr(label, "value", str(change.new)), "value")
    return ipywidgets.VBox([slider, label])


def fitwidgets(n: int) -> Any:
    import fitwidgets as fw

    return fw.RegressionLab(fw.Simulation(np.log, (1, 1000), n, SIGMA))
