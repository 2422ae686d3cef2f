"""Every lesson as a page in Firefox and WebKit. Only run when named, as .ci/run does:

    xvfb-run -a pytest tests/browser/other_browsers.py

It needs Selenium, firefox-esr with geckodriver, and webkit2gtk-driver.
"""

import shutil
from glob import glob

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from fitwidgets.export import runtime
from fitwidgets.export.build import export
from fitwidgets.export.frame import iframe
from tests.browser import pages
from tests.refresh_lessons import LESSONS

VISIBLE = """return [...document.querySelectorAll(arguments[0])]
  .find(one => one.getBoundingClientRect().width && !one.closest("details:not([open])"))"""


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not installed")


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")[-1]  # noqa: PTH207
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program("WebKitWebDriver")))


@pytest.fixture(scope="module", params=[firefox, webkit], ids=lambda start: start.__name__)
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1200, 1000)
        yield driver


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The lessons offline, and one file whose CDN is this same server."""
    folder = tmp_path_factory.mktemp("site")
    export(LESSONS[0].parent, folder, offline=True)
    (folder / "lab.py").write_text("import fitwidgets as fw\nfw.FunnelLab()")
    export(folder / "lab.py", folder, offline=True)
    (folder / "host.html").write_text(f"<!doctype html>{iframe('lab.html', 'Lab')}")
    for address, path in pages.cdn_copies().items():
        shutil.copy(path, folder / address.removeprefix(runtime.CDN))
    with pages.serve(folder, {"Access-Control-Allow-Origin": "*"}) as address:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(runtime, "CDN", f"{address}/")
            export(folder / "lab.py", folder / "one.html")
        yield folder, address


def go_live(driver):
    state = "return document.documentElement.dataset.state"
    wait = WebDriverWait(driver, pages.START_MS / 1000)
    wait.until(lambda _: driver.execute_script(state) in ("live", "failed"))
    assert driver.find_element("css selector", ".page-status").text == ""


def shown(driver, selector):
    found = driver.execute_script(VISIBLE, selector)
    if found:
        driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
    return found


def answered(driver, control, gesture):
    """Makes the gesture, and waits for Python to change what the control's lab says."""
    lab = driver.execute_script("return arguments[0].closest('[data-cell]')", control)
    before = lab.get_property("textContent")
    gesture()
    WebDriverWait(driver, 30).until(
        lambda _: (
            lab.get_property("textContent") != before
            and not driver.execute_script(VISIBLE, ".fw[data-waiting]")
        )
    )


def drag_a_handle(driver):
    """A lesson may show none until its predictions are committed, or have only boxes to tick."""
    while not (handle := shown(driver, ".fw [role=slider], .fw input[type=range]:enabled")):
        if not (choice := shown(driver, ".fw input[type=radio]:enabled")):
            box = shown(driver, ".fw input[type=checkbox]:enabled")
            answered(driver, box, box.click)
            return
        choice.click()
        commit = driver.find_element("xpath", "//*[@data-cell]//button[.='Commit']")
        answered(driver, commit, commit.click)
    moves = webdriver.ActionChains(driver, duration=50).click_and_hold(handle)
    moves.move_by_offset(15, -15).move_by_offset(15, -15).release()
    answered(driver, handle, moves.perform)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_lesson(driver, site, lesson):
    driver.get(f"{site[1]}/{lesson.stem}.html")
    go_live(driver)
    drag_a_handle(driver)


def test_one_file(driver, site):
    driver.get(f"{site[1]}/one.html")
    go_live(driver)
    drag_a_handle(driver)


@pytest.mark.parametrize("from_disk", [True, False], ids=["from disk", "under Canvas's policy"])
def test_the_printed_frame(driver, site, from_disk):
    with pages.serve(site[0], pages.CANVAS) as address:
        driver.get(f"{site[0].as_uri() if from_disk else address}/host.html")
        driver.switch_to.frame(0)
        go_live(driver)
        drag_a_handle(driver)
        assert driver.execute_script("return innerHeight - document.body.offsetHeight") in (0, 1)
