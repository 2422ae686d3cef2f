"""An offline course on a plain static server, inside sandboxed frames on a narrow screen."""

import pytest
from playwright.sync_api import expect

from fitwidgets.export.build import export
from fitwidgets.export.command import iframe
from tests.browser import pages
from tests.browser.jupyter import enter
from tests.export.notebooks import prose, write_notebook

pytestmark = pages.needs_npm


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for name, lab in (("Lines", "RegressionLab"), ("Funnels", "FunnelLab")):
        cells = prose(f"# {name}"), f"import fitwidgets as fw\nfw.{lab}()"
        write_notebook(folder / "notebooks" / f"{name}.ipynb", *cells)
    export(folder / "notebooks", folder / "site", offline=True)
    frames = [iframe(f"site/{name}.html", name) for name in ("Lines", "Funnels")]
    (folder / "host.html").write_text(f'<!doctype html><body style="margin: 0">{"".join(frames)}')
    return folder


@pytest.fixture(scope="module")
def host(browser, site):
    with pages.serve(site) as address:
        page = pages.new_page(browser, cdn=None, viewport={"width": 400, "height": 1600})
        page.goto(f"{address}/host.html")
        for frame in page.main_frame.child_frames:
            pages.wait_for(frame, "live")
        yield page
        page.context.close()


def test_two_sandboxed_frames_work_and_contact_no_other_host(host):
    lines, funnels = host.main_frame.child_frames
    assert lines.evaluate("origin") == "null"
    lines.get_by_label("Preset").select_option(label="White: narrow range")
    expect(lines.get_by_label("x from, typed")).to_have_value("0.99")
    assert "6.5%" in funnels.inner_text("main")
    enter(funnels.get_by_label("Converted in Desktop"), "50")
    expect(funnels.locator("main")).not_to_contain_text("6.5%")
    assert (host.errors, host.refused) == ([], [])


def test_the_frames_fit_400_pixels(host):
    for frame in host.main_frame.child_frames:
        assert frame.evaluate("innerWidth") == 400
        assert not pages.overflows(frame)


def test_a_sandboxed_frame_can_save_a_file(host):
    with host.expect_download() as saving:
        host.main_frame.child_frames[1].get_by_role("button", name="CSV").first.click()
    assert "Mobile" in saving.value.path().read_text("utf-8")


def test_the_folder_also_works_from_disk(browser, site):
    page = pages.new_page(browser, cdn=None)
    page.goto((site / "site" / "index.html").as_uri())
    assert pages.serious_violations(page) == []
    page.get_by_role("link", name="Funnels").click()
    pages.wait_for(page, "live")
    assert (page.errors, page.refused) == ([], [])
    page.context.close()
