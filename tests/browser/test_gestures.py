"""Real drags and keys in JupyterLab, after which the screen must show what Python holds."""

import io
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import fitwidgets as fw
from tests.browser.jupyter import button, drag, enter, readout, slider

SCORE = "text.share(lab.live.value.spectrum)"


def agrees(notebook, output, name, expression=SCORE):
    """Checks the bar against Python, and returns the number."""
    in_python = notebook.python(expression)
    expect(readout(output, name)).to_have_text(in_python)
    return in_python


def test_whites_presets_and_the_sliders(notebook):
    output = notebook.show("lab = fw.RegressionLab(); lab")
    expect(readout(output, "first E²")).to_have_text("85.582")
    curve, mark = output.locator(".curve .line").nth(2), output.locator(".fw-spectrum circle")
    before = curve.get_attribute("d"), mark.get_attribute("cx")
    drag(notebook.page, slider(output, "x to"), -10, 0)
    assert agrees(notebook, output, "R²") != "0.760"
    agrees(notebook, output, "revised E²", "text.score(lab.live.value.spectrum.e2)")
    assert curve.get_attribute("d") != before[0]
    assert mark.get_attribute("cx") != before[1]

    output.get_by_label("Preset").select_option(label="White: narrow range")
    for name, figure in (("R²", "0.00727"), ("revised E²", "−0.129"), ("first E²", "−0.000833")):
        expect(readout(output, name)).to_have_text(figure)
    for _ in range(3):
        slider(output, "Degree").press("ArrowRight")
    enter(output.get_by_label("Noise σ, typed"), "0.123")
    for _ in range(3):
        button(output, "New sample").click()
    assert notebook.python("(lambda s: (s.degree, s.sigma, s.seed))(lab.live.value)") == (
        4,
        0.123,
        3,
    )
    agrees(notebook, output, "R²")
    button(output, "Reset").click()
    expect(readout(output, "R²")).to_have_text("0.760")


def test_a_refused_value_is_explained_and_taken_back(notebook):
    output = notebook.show("lab = fw.RegressionLab(); lab")
    enter(output.get_by_label("Noise σ, typed"), "-1")
    expect(output.locator(".fw-controls .fw-error")).to_contain_text("sigma must be")
    expect(output.get_by_label("Noise σ, typed")).to_have_value("0.05")
    assert agrees(notebook, output, "R²") == "0.760"


@pytest.mark.parametrize(
    "code", ["fw.RegressionLab()", "fw.RegressionLab(fw.presets.WHITE_NARROW)", "fw.FunnelLab()"]
)
def test_a_lab_fits_a_projector(notebook, code):
    lab = notebook.show(code).locator(".fw-panel").first.bounding_box()
    assert (
        lab["height"] <= notebook.page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
    )


def test_my_line_and_the_points(notebook):
    page = notebook.page
    output = notebook.show(
        "lab = fw.RegressionLab(fw.presets.FEW_POINTS, my_line=True, hide='fit'); lab"
    )
    mine = "text.score(lab.live.value.my_spectrum.r2)"
    drag(page, slider(output, "My line, right end"), 0, 40)
    assert agrees(notebook, output, "R²", mine).startswith("−")
    output.get_by_label("My line", exact=True).uncheck()
    output.get_by_label("Best fit", exact=True).check()

    drag(page, slider(output, "Point 3"), 20, -2000)
    moved = slider(output, "Point 3").bounding_box()
    assert float(agrees(notebook, output, "R²")) < 0.7
    expect(slider(output, "Point 3")).to_be_in_viewport()
    # bqplot's dot lies under our handle.
    assert output.locator(".curve .line").first.evaluate(
        """(dots, [x, y]) => dots.isPointInStroke(
          new DOMPoint(x, y + 3).matrixTransform(dots.getScreenCTM().inverse()))""",
        [moved["x"] + moved["width"] / 2, moved["y"] + moved["height"] / 2],
    )
    output.locator(".fw-surface").click(position={"x": 600, "y": 180})
    assert notebook.python("len(lab.live.value.y)") == 11
    slider(output, "Point 1").press("Delete")
    assert notebook.python("lab.live.value.x.tolist()[:1], len(lab.live.value.y)") == ([2], 10)
    agrees(notebook, output, "R²")


def test_the_funnel_editor(notebook):
    page, groups = notebook.page, "dict(lab.live.value.groups)"
    output = notebook.show("lab = fw.FunnelLab(); lab")
    drag(page, slider(output, "Rate of Desktop"), 0, -60)
    assert notebook.python(groups) == {"Desktop": (300, 500), "Mobile": (50, 500)}
    agrees(notebook, output, "pseudo-R²")
    button(output, "Undo").click()
    expect(readout(output, "pseudo-R²")).to_have_text("6.5%")

    divider = slider(output, "Divider between Desktop and Mobile")
    drag(page, divider, -2000, 0)
    assert notebook.python(groups)["Desktop"] == (0, 1)
    for _ in range(2):
        divider.press("Shift+ArrowRight")
    assert notebook.python(groups) == {"Desktop": (60, 201), "Mobile": (80, 799)}

    name = "<img src=x onerror=alert(1)> dd"
    enter(output.get_by_label("Name of group 2"), name)
    assert list(notebook.python(groups)) == ["Desktop", name]
    expect(output.locator("img")).to_have_count(0)


def test_counts_can_be_pasted_and_saved(notebook):
    output = notebook.show("lab = fw.FunnelLab(); lab")
    notebook.context.grant_permissions(["clipboard-read", "clipboard-write"])
    notebook.page.evaluate(
        "navigator.clipboard.writeText('=1+1\\t3\\t10\\r\\nÜber\\t5\\t20\\r\\n')"
    )
    output.get_by_label("Name of group 1").press("Control+v")
    expect(output.get_by_label("Users in Über")).to_have_value("20")
    with notebook.page.expect_download() as saved:
        button(output, "Save the data as CSV").click()
    table = fw.read_table(io.BytesIO(saved.value.path().read_bytes()))
    funnel = fw.Funnel.from_table(table, "group", "converted", users="users")
    assert funnel.groups == {"=1+1": (3, 10), "Über": (5, 20)}


@pytest.mark.parametrize(
    ("view", "handle", "name"),
    [
        ("fw.SweepPlot(fw.presets.WHITE_WIDE)", "Cursor: x range", "R²"),
        ("fw.CompositionMap()", "The two rates", "pseudo-R²"),
        ("fw.LikelihoodCurve()", "My rate", "pseudo-R²"),
    ],
)
def test_cursors_and_markers_move_the_bar(notebook, view, handle, name):
    output = notebook.show(f"view = {view}; lab = fw.Lab(view, fw.SpectrumBar(view)); lab")
    score = "text.share(lab.live.value.my_spectrum or lab.live.value.spectrum)"
    seen = {agrees(notebook, output, name, score)}
    grip = output.get_by_role("slider", name=handle).first
    drag(notebook.page, grip, -40, -20)
    seen.add(agrees(notebook, output, name, score))
    grip.press("Shift+ArrowLeft")
    seen.add(agrees(notebook, output, name, score))
    output.locator(".fw-surface").first.click(position={"x": 15, "y": 30})
    assert len({*seen, agrees(notebook, output, name, score)}) == 4


def test_a_ranking_row_opens_its_funnel(notebook):
    output = notebook.show("lab = fw.GroupingBoard(fw.datasets.product_funnel(), 'converted'); lab")
    output.get_by_role("button", name="campaign,").click()
    assert agrees(notebook, output, "pseudo-R²") == notebook.python(
        "text.percent(lab.ranking['campaign'].raw)"
    )
    expect(output.locator(".fw-counts tbody tr")).to_have_count(8)


EVERY_CHART = """live = fw.Live(fw.presets.WHITE_WIDE)
board = fw.GroupingBoard(fw.datasets.product_funnel(), "converted")
fw.Lab(fw.RegressionPlot(live), fw.SweepPlot(live), fw.BiasNoisePlot(live), board,
       fw.CompositionMap(), fw.LikelihoodCurve())"""


def test_every_chart_saves_its_picture(notebook):
    output, pictures = notebook.show(EVERY_CHART), {}
    for kind in ("SVG", "PNG"):
        for save in output.get_by_role("button", name=f"as {kind}").all():
            with notebook.page.expect_download() as saved:
                save.click()
            pictures[saved.value.suggested_filename] = saved.value.path().read_bytes()
    assert len(pictures) == 2 * output.locator(".fw-chart").count() == 16
    for name, content in pictures.items():
        if name.endswith(".png"):
            assert content.startswith(b"\x89PNG")
            assert len(content) > 20_000
        else:
            assert b"var(--" not in content
            assert "".join(ElementTree.fromstring(content).itertext())
    paths = ElementTree.fromstring(pictures["regression-plot.svg"]).findall(".//{*}path")
    assert max(path.get("d", "").count("M") for path in paths) > 1000
