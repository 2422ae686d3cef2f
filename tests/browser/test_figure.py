"""RegressionFigure under a real mouse, in JupyterLab and in an exported page."""

from playwright.sync_api import expect

from tests.browser import pages
from tests.browser.jupyter import PRELUDE, button, drag, enter, headline

LAB = "figure = fw.RegressionFigure({}); live = figure.live\nfw.Lab(figure, fw.SpectrumBar(figure))"
FIVE = "fw.Regression([1, 2, 3, 4, 5], [2, 1, 4, 3, 6])"
DATED = "fw.Regression(np.datetime64('2020-01-01') + np.arange(900), np.arange(900) ** 0.5)"


def test_a_dragged_point_refits_and_undo_puts_it_back(notebook):
    output = notebook.show(LAB.format(FIVE), ".dot")
    assert output.locator(".fw").bounding_box()["height"] <= 599
    point = output.locator(".dot").nth(1)
    point.hover()
    expect(notebook.page.locator(".fw-tooltip .datavalue")).to_have_text(["2", "1"])
    group = output.locator(".object_grp").nth(1)
    before, place = headline(output).inner_text(), group.get_attribute("transform")
    drag(notebook.page, point, 0, -120)
    expect(headline(output)).not_to_have_text(before)
    assert notebook.python("float(live.value.x[1]), bool(live.value.y[1] > 2)") == (2, True)
    button(output, "Undo").click()
    expect(headline(output)).to_have_text(before)
    expect(group).to_have_attribute("transform", place)


def test_dates_are_brushed_typed_and_panned(notebook):
    output = notebook.show(LAB.format(DATED), ".overlay")
    start, brushed = output.get_by_label("From", exact=True), output.locator(".selection")
    drag(notebook.page, output.locator(".overlay"), 150, 0)
    expect(start).not_to_have_value("2020-01-01")
    assert notebook.python("live.value.window[0]").startswith("2021-03")
    button(output, "Whole range").click()
    expect(brushed).to_be_hidden()
    enter(start, "2022-01-01")
    expect(brushed).to_be_visible()

    output.get_by_label("Dragging").select_option(label="pans")
    expect(brushed).to_have_count(0)
    drag(notebook.page, output.locator(".fw-figure rect[style*='cursor: move']"), -300, 0)
    expect(button(output, "Zoom out")).to_be_visible()
    assert notebook.python("figure.scales['x'].min.year, live.value.window[0]") in [
        (year, "2022-01-01") for year in (2020, 2021)
    ]


@pages.needs_npm
def test_the_brush_refits_in_a_page(browser, tmp_path):
    script = tmp_path / "figure.py"
    script.write_text(PRELUDE + LAB.format("fw.presets.WHITE_WIDE"), "utf-8")
    page = pages.open_live(browser, script, tmp_path)
    drag(page, page.locator(".overlay"), 150, 0)
    expect(page.locator(".fw-caption").first).to_contain_text("simulated points in the range")
    assert page.errors == []
    page.context.close()
