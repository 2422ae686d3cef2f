"""Real drags and keys in JupyterLab, after which the screen must show what Python holds."""

import random
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import fitwidgets as fw
from tests.browser.jupyter import button, drag, enter, headline, slider
from tests.browser.slow_link import slow_link

SCORE = "text.share(lab.live.value.spectrum)"
CONTROLS = "button, input, select, textarea, summary, [role=slider]"


def agrees(notebook, output, expression=SCORE):
    """Checks the headline against Python, and returns the number."""
    in_python = notebook.python(expression)
    expect(headline(output)).to_have_text(in_python)
    return in_python


def test_whites_presets_and_the_sliders(notebook):
    output = notebook.show("lab = fw.RegressionLab(); lab")
    curve = output.locator(".fw-stroke.fw-model")
    before = curve.get_attribute("d")
    drag(notebook.page, slider(output, "x to"), -10, 0)
    assert agrees(notebook, output) != "0.760"
    assert curve.get_attribute("d") != before

    slider(output, "Noise σ").press("Enter")
    expect(output.get_by_label("Noise σ, typed")).to_be_focused()
    output.get_by_label("Preset").select_option(label="White: narrow range")
    expect(headline(output)).to_have_text("0.00727")
    for _ in range(3):
        slider(output, "Degree").press("ArrowRight")
    enter(output.get_by_label("Noise σ, typed"), "0,5")
    button(output, "New sample").click(click_count=3)
    assert notebook.python("(lambda s: (s.degree, s.sigma, s.seed))(lab.live.value)") == (4, 0.5, 3)
    agrees(notebook, output)

    enter(output.get_by_label("Noise σ, typed"), "-1")
    expect(output.locator(".fw-error")).to_contain_text("σ")
    expect(output.get_by_label("Noise σ, typed")).to_have_value("0.5")
    button(output, "Reset").click()
    expect(headline(output)).to_have_text("0.760")


@pytest.mark.parametrize("code", ["fw.RegressionLab()", "fw.FunnelLab()"])
def test_a_default_lab_is_mostly_picture_and_fits_a_projector(notebook, code):
    output = notebook.show(code)
    lab, picture = (output.locator(part).bounding_box() for part in (".fw", ".fw-pictures"))
    assert lab["height"] <= 599
    assert picture["width"] * picture["height"] >= lab["width"] * lab["height"] / 2
    assert output.locator(CONTROLS).count() <= 14


def test_present_fills_the_screen_scales_the_text_and_still_drags(notebook):
    output = notebook.show("lab = fw.FunnelLab(); lab")
    small = headline(output).bounding_box()["height"]
    button(output, "Present").click()
    notebook.page.wait_for_function(
        "document.fullscreenElement?.firstChild.getBoundingClientRect().height > 715"
    )
    assert headline(output).bounding_box()["height"] > 1.15 * small
    level, ceiling = slider(output, "Rate of Desktop"), output.locator("text", has_text="60%").first
    drag(notebook.page, level, 0, ceiling.bounding_box()["y"] - level.bounding_box()["y"] - 17)
    assert notebook.python("float(lab.live.value.rates[0])") == pytest.approx(0.6, abs=0.025)
    button(output, "Exit").click()
    notebook.page.wait_for_function("!document.fullscreenElement")


def test_my_line_is_dragged_by_an_end_or_anywhere_along_it_and_undone_by_key(notebook):
    page, line = notebook.page, "lab.live.value.my_line, len(lab.live.value.y)"
    output = notebook.show(
        "lab = fw.RegressionLab(fw.presets.FEW_POINTS, my_line=True, hide='fit'); lab"
    )
    drag(page, slider(output, "My line, right end"), 0, 40)
    assert agrees(notebook, output, "text.score(lab.live.value.my_spectrum.r2)").startswith("−")
    code = page.locator(".jp-Cell").first.evaluate(
        "() => jupyterapp.shell.currentWidget.content.model.toString().length"
    )
    page.keyboard.press("ControlOrMeta+z")
    assert notebook.python(line) == ((66, 66), 10)
    assert page.evaluate("jupyterapp.shell.currentWidget.content.model.toString().length") == code
    reach = output.locator(".fw-reach").bounding_box()
    page.mouse.move(reach["x"] + reach["width"] * 0.17, reach["y"] + reach["height"] / 2)
    page.mouse.down()
    page.mouse.move(reach["x"] + reach["width"] * 0.17, reach["y"] - 40, steps=5)
    page.mouse.up()
    (left, right), count = notebook.python(line)
    assert (left == right > 70, count) == (True, 10)


def test_points_are_dragged_added_once_and_deleted_without_losing_the_focus(notebook):
    output = notebook.show("lab = fw.RegressionLab(fw.presets.FEW_POINTS); lab")
    drag(notebook.page, slider(output, "Point 3"), 20, -2000)
    assert float(agrees(notebook, output)) < 0.7
    expect(slider(output, "Point 3")).to_be_in_viewport()
    output.locator(".fw-surface").dblclick(position={"x": 600, "y": 300}, delay=80)
    assert notebook.python("len(lab.live.value.y)") == 11
    slider(output, "Point 11").press("Delete")
    expect(slider(output, "Point 10")).to_be_focused()
    notebook.page.keyboard.press("Delete")
    assert notebook.python("len(lab.live.value.y)") == 9
    agrees(notebook, output)


def test_the_funnel_editor(notebook):
    page, groups = notebook.page, "dict(lab.live.value.groups)"
    output = notebook.show("lab = fw.FunnelLab(); lab")
    drag(page, slider(output, "Rate of Desktop"), 0, -2000)
    assert notebook.python(groups) == {"Desktop": (500, 500), "Mobile": (50, 500)}
    agrees(notebook, output)
    button(output, "Undo").click()
    expect(headline(output)).to_have_text("6.5%")

    divider = slider(output, "Divider between Desktop and Mobile")
    drag(page, divider, -2000, 0)
    assert notebook.python(groups)["Desktop"] == (0, 1)
    for _ in range(2):
        divider.press("Shift+ArrowRight")
    assert notebook.python(groups) == {"Desktop": (60, 200), "Mobile": (80, 800)}

    button(output, "More").click()
    name = "<img src=x onerror=alert(1)> dd"
    output.get_by_label("Name of group 1").select_text()
    for typed in (name, "900", "4000"):
        page.keyboard.type(typed)
        page.keyboard.press("Tab")
    assert notebook.python(groups) == {name: (900, 4000), "Mobile": (80, 800)}
    expect(output.locator("img")).to_have_count(0)
    button(output, "Add group").dblclick(delay=80)
    button(output, f"Remove {name}").dblclick(delay=80)
    assert list(notebook.python(groups)) == ["Mobile", "Group 3"]


def test_long_names_are_shortened_so_that_they_still_differ(notebook):
    names = [
        f"Returning visitors from the {season} mail campaign"
        for season in ("spring", "summer", "autumn", "winter")
    ]
    output = notebook.show(f"fw.FunnelEditor(fw.Funnel(dict.fromkeys({names}, (5, 20))))")
    assert len(set(output.locator("text", has_text="…").all_text_contents())) == 4


def save(notebook, output, entry):
    button(output, "Save").first.click()
    with notebook.page.expect_download() as saved:
        button(output, entry).click()
    return saved.value.path().read_bytes()


def test_counts_can_be_pasted_and_saved(notebook):
    output = notebook.show("lab = fw.FunnelLab(); lab")
    notebook.context.grant_permissions(["clipboard-read", "clipboard-write"])
    notebook.page.evaluate(
        "navigator.clipboard.writeText('=1+1\\t3\\t10\\r\\nÜber\\t5\\t20\\r\\n')"
    )
    button(output, "More").click()
    output.get_by_label("Name of group 1").press("Control+v")
    button(output, "Done").click()
    expect(output.get_by_label("Size of Über")).to_have_value("20")
    table = fw.read_table(save(notebook, output, "Counts as CSV"))
    funnel = fw.Funnel.from_table(table, "group", "converted", users="users")
    assert funnel.groups == {"=1+1": (3, 10), "Über": (5, 20)}


def test_a_students_file_opens_by_button_or_by_dropping_it(notebook):
    output = notebook.show(
        "lab = fw.RegressionLab.from_table(fw.datasets.penguins(), upload=True); lab"
    )
    content = "Größe;Note\n1,5;52\n2;55\n4;68\n".encode("cp1252")
    with notebook.page.expect_file_chooser() as chooser:
        button(output, "Open a CSV or xlsx file").first.click()
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    expect(output).to_contain_text("a.csv")
    assert notebook.python("lab.live.value.x.tolist()") == [1.5, 2, 4]
    output.locator(".fw-pictures").evaluate(
        r"""element => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File(["a,b\n3,2\n5,3\n9,9\n"], "b.csv"));
          element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }"""
    )
    expect(output).to_contain_text("b.csv")
    assert notebook.python("lab.live.value.names") == ("a", "b")


@pytest.mark.parametrize(
    ("view", "handle"),
    [
        ("fw.SweepPlot(fw.presets.WHITE_WIDE)", "Cursor: x range"),
        ("fw.CompositionMap()", "The two rates"),
        ("fw.LikelihoodCurve()", "My rate"),
    ],
)
def test_cursors_and_markers_move_the_bar(notebook, view, handle):
    output = notebook.show(f"view = {view}; lab = fw.Lab(view, fw.SpectrumBar(view)); lab")
    score = "text.share(lab.live.value.my_spectrum or lab.live.value.spectrum)"
    seen = {agrees(notebook, output, score)}
    grip = output.get_by_role("slider", name=handle).first
    drag(notebook.page, grip, -40, -20)
    seen.add(agrees(notebook, output, score))
    grip.press("Shift+ArrowLeft")
    seen.add(agrees(notebook, output, score))
    output.locator(".fw-surface").first.click(position={"x": 15, "y": 30})
    assert len({*seen, agrees(notebook, output, score)}) == 4


def test_a_ranking_row_opens_its_funnel(notebook):
    output = notebook.show("lab = fw.GroupingBoard(fw.datasets.product_funnel(), 'converted'); lab")
    output.get_by_role("button", name="campaign,").click()
    assert agrees(notebook, output) == notebook.python("text.percent(lab.ranking['campaign'].raw)")


def test_a_lab_saves_its_picture_with_the_bar_and_formula(notebook):
    output = notebook.show("fw.RegressionLab()")
    png, svg = (save(notebook, output, f"Picture as {kind}") for kind in ("PNG", "SVG"))
    assert (png[:4], len(png) > 20_000, b"var(--" in svg) == (b"\x89PNG", True, False)
    picture = ElementTree.fromstring(svg)
    assert max(path.get("d", "").count("M") for path in picture.findall(".//{*}path")) == 1000
    assert all(words in "".join(picture.itertext()) for words in ("zero loss", "= 0.760"))


def test_over_a_slow_link_frames_follow_the_hand_and_pythons_answer_wins(open_notebook, jupyter):
    """A second copy of the lab never has frames, so it shows what they must end up as."""
    chance = random.Random(0)
    with slow_link(jupyter.port, 0.2) as port:
        notebook = open_notebook(port=port, viewport={"width": 1280, "height": 1400})
        page = notebook.page
        output = notebook.show("lab = fw.RegressionLab(fw.Simulation(n=50)); display(lab); lab")
        expect(output.locator(".fw")).to_have_count(2)
        held, twin = output.locator(".fw").all()
        track = slider(held, "Noise σ").bounding_box()

        def move_to(across):
            page.mouse.move(track["x"] + across * track["width"], track["y"] + track["height"] / 2)

        move_to(0.42)
        page.mouse.down()
        for turn in range(8):
            notebook.settle()
            page.wait_for_timeout(600)
            ahead = held.evaluate(
                """(lab, step) => {
                  const input = lab.querySelector("[aria-label='Noise σ']");
                  const before = input.getAttribute("aria-valuetext");
                  input.value = Number(input.value) + step;
                  input.dispatchEvent(new Event("input"));
                  return input.getAttribute("aria-valuetext") !== before;
                }""",
                chance.choice([-2, -1, 1, 2]),
            )
            if ahead or turn == 7:
                break
        assert ahead
        for turn in range(30):
            move_to(chance.uniform(0.3, 0.6))
            if turn % 10 == 5:
                notebook._execute(f"lab.live.update(degree={turn // 10 + 2})")
        page.mouse.up()
        assert notebook.python("lab.live.value.degree") == 4
        agrees(notebook, held)
        pictures = (each.locator(".fw-chart > svg").first.inner_html() for each in (held, twin))
        assert len(set(pictures)) == 1
