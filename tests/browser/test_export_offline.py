"""An offline course where courses live: in frames, on a phone, from disk and under a policy."""

import re

import pytest
from playwright.sync_api import expect

from fitwidgets.export.build import export
from fitwidgets.export.frame import iframe
from tests.browser import pages
from tests.export.notebooks import prose, write_notebook

pytestmark = pages.needs_npm

PHONE = {"width": 400, "height": 1600}
KEEPS_NOTES = """import ipywidgets as w
from fitwidgets.core.page_storage import current as storage
note = w.Text(storage.read("note") or "", description="Note" if storage.available else "Unsaved")
note.observe(lambda change: storage.write("note", change.new, (1, 3)), "value")
storage.observe(lambda name: setattr(note, "value", storage.read(name)))
stop = w.Button(description="Stop")
stop.on_click(lambda _: __import__("os")._exit(1))
w.VBox([note, stop])"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A course in site/, a lone lab beside it, and pages that embed the lab."""
    folder = tmp_path_factory.mktemp("course")
    lab = "import fitwidgets as fw\nfw.FunnelLab()"
    write_notebook(folder / "course" / "Funnels.ipynb", prose("# Funnels\nWho buys?"), lab)
    filler = [prose(f"Paragraph {number}") for number in range(80)]
    write_notebook(folder / "course" / "Notes.ipynb", prose("# Notes"), KEEPS_NOTES, *filler)
    (folder / "lab.py").write_text(lab)
    export(folder / "course", folder / "site", offline=True)
    made = export(folder / "lab.py", folder / "site", offline=True)
    printed = iframe("site/lab.html", "Lab", made.heights)
    hosts = {
        "host": printed,
        "stripped": printed.partition("<script>")[0],
        "sandboxed": iframe("site/Notes.html", "Notes").replace("allow-same-origin ", ""),
    }
    for name, html in hosts.items():
        (folder / f"{name}.html").write_text(f'<!doctype html><body style="margin: 0">{html}')
    return folder


@pytest.fixture
def visit(browser):
    opened = []

    def visit(address, state="live", **options):
        """The page at `address`, and its innermost frame once that has reached `state`."""
        page = pages.new_page(browser, cdn=None, **options)
        opened.append(page)
        page.goto(address)
        frame = page.frames[-1]
        if state:
            pages.wait_for(frame, state)
        return page, frame

    yield visit
    for page in opened:
        page.context.close()
        assert page.refused == []


def test_from_disk_the_printed_frame_goes_live_and_fits(visit, site):
    page, frame = visit((site / "host.html").as_uri(), viewport=PHONE)
    pages.drag(page, frame)
    assert frame.evaluate("document.fullscreenEnabled")
    for width in (400, 1100):
        page.set_viewport_size({"width": width, "height": 900})
        frame.wait_for_function(
            "w => innerWidth === w && Math.abs(innerHeight - document.body.offsetHeight) <= 1",
            arg=width,
        )
        assert not pages.overflows(frame)
    assert page.errors == []


def test_under_canvas_policy_a_folder_goes_live_at_its_measured_height(visit, site):
    with pages.serve(site, pages.CANVAS) as address:
        page, frame = visit(f"{address}/stripped.html")
        for width in (375, 650, 1100):
            page.set_viewport_size({"width": width, "height": 900})
            frame.wait_for_function(
                "w => innerWidth === w && innerHeight >= document.body.offsetHeight"
                " && innerHeight < 1.35 * document.body.offsetHeight",
                arg=width,
            )
        pages.drag(page, frame)
        visit(f"{address}/site/Notes.html")


def test_under_canvas_policy_one_file_gives_its_picture_and_the_reason(visit, site):
    export(site / "lab.py", site / "one.html")
    with pages.serve(site, pages.CANVAS) as address:
        page, _ = visit(f"{address}/one.html", "failed")
    page.refused.clear()
    expect(page.locator(".page-status")).to_contain_text("security policy")
    assert page.locator(".page-still img").bounding_box()["height"] > 200


def test_without_scripts_there_is_a_picture_and_the_reason(visit, site):
    with pages.serve(site, {"Content-Security-Policy": "script-src 'none'"}) as address:
        page, _ = visit(f"{address}/site/Funnels.html", None)
    expect(page.get_by_text("scripts cannot run")).to_be_in_viewport()
    picture = page.locator(".page-still img")
    assert picture.bounding_box()["height"] > 200
    expect(picture).to_have_attribute("alt", re.compile(r"6\.5%"))


def test_work_and_place_survive_a_reload_and_reach_other_tabs_and_the_index(visit, site):
    with pages.serve(site) as address:
        page, _ = visit(f"{address}/site/Notes.html")
        page.get_by_label("Note", exact=True).fill("first")
        index = page.context.new_page()
        index.goto(f"{address}/site/")
        expect(index.locator("li", has_text="Notes")).to_contain_text("1 of 3 done")
        expect(index.locator("li", has_text="Who buys?").locator("img")).to_be_visible()
        assert pages.serious_violations(index) == []

        place = page.get_by_text("Paragraph 40")
        place.evaluate("paragraph => paragraph.scrollIntoView()")
        page.reload()
        pages.wait_for(page, "live")
        assert place.bounding_box()["y"] == pytest.approx(0, abs=2)
        expect(page.get_by_label("Note", exact=True)).to_have_value("first")
        expect(page.get_by_text("new each time")).to_have_count(0)
        index.evaluate("localStorage['fitwidgets:work:/site/Notes#note'] = 'second'")
        expect(page.get_by_label("Note", exact=True)).to_have_value("second")


def test_a_strict_sandbox_goes_live_without_storage_and_is_held_if_python_dies(visit, site):
    with pages.serve(site) as address:
        _, frame = visit(f"{address}/sandboxed.html")
    assert frame.evaluate("origin") == "null"
    expect(frame.get_by_label("Unsaved")).to_be_visible()
    frame.get_by_role("button", name="Stop").click()
    expect(frame.locator(".page-status")).to_contain_text("Python stopped")
    assert frame.locator("[data-widgets]").evaluate("area => area.inert")
