"""How soon an exported page shows its picture and goes live, against bare Pyodide and numpy.

    python -m benchmarks.page_start [NOTEBOOK_OR_SCRIPT ...] [--rounds N]

Everything comes from one loopback server, which also stands in for the CDN. Each start has a fresh
browser context, so nothing is cached. Bare and exported starts alternate; medians are printed.
"""

import argparse
import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from fitwidgets.export import runtime
from fitwidgets.export.build import export
from tests.browser.chromium import launch
from tests.browser.pages import cdn_copies, serve, wait_for

BARE_PAGE = """<!doctype html><script>
new Worker("bare.js", { type: "module" }).onmessage = () => performance.mark("live");
</script>"""
BARE_WORKER = f"""import {{ loadPyodide }} from "./pyodide.mjs";
const wheel = new URL("{runtime.CDN_NUMPY_WHEEL}", location).href;
(await loadPyodide({{ packages: [wheel] }})).runPython("import numpy");
postMessage("live");"""
# The picture counts once every view and every plot's curve is in a painted frame.
WATCH_PICTURE = """(function look() {
  const views = [...document.querySelectorAll(".fw")];
  const plots = [...document.querySelectorAll(".bqplot.figure")];
  const drawn = document.documentElement?.dataset.drawn !== undefined
    && views.every((view) => view.children.length || !view.clientWidth)
    && plots.every((plot) => plot.querySelector(".line[d]") || !plot.clientWidth);
  requestAnimationFrame(drawn ? () => performance.mark("painted") : look);
})()"""


def start(browser: Browser, address: str) -> dict[str, float]:
    """Seconds from navigation to each of the page's marks."""
    page = browser.new_page()  # without routes, which would slow every request
    if not address.endswith("bare.html"):
        page.add_init_script(WATCH_PICTURE)
    page.goto(address)
    wait_for(page, "live")
    marks = page.evaluate("performance.getEntriesByType('mark').map(m => [m.name, m.startTime])")
    page.close()
    return {name: time / 1000 for name, time in marks}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with TemporaryDirectory() as name, serve(name) as host, sync_playwright() as driver:
        site = Path(name)
        for address, path in cdn_copies().items():
            shutil.copy(path, site / address.removeprefix(runtime.CDN))
        runtime.CDN = f"{host}/"
        (site / "bare.html").write_text(BARE_PAGE)
        (site / "bare.js").write_text(BARE_WORKER)
        lab = site / "RegressionLab.py"
        lab.write_text("import fitwidgets as fw\nfw.RegressionLab()")

        browser = launch(driver)
        print(f"{'page':52} {'MB':>4} {'picture':>8} {'live':>7} {'bare':>7} {'live/bare':>9}")
        sources = args.sources or [lab, *sorted(Path("lessons").glob("*.ipynb"))]
        for source, offline in [(sources[0], True), *((one, False) for one in sources)]:
            entry = export(
                source, site / ("folder" if offline else "page.html"), offline=offline
            ).entry
            addresses = f"{host}/bare.html", f"{host}/{entry.relative_to(site).as_posix()}"
            rounds = [[start(browser, one) for one in addresses] for _ in range(args.rounds)]
            picture, live = (
                median(page[mark] for _, page in rounds) for mark in ("painted", "live")
            )
            bare = median(bare["live"] for bare, _ in rounds)
            ratio = median(page["live"] / bare["live"] for bare, page in rounds)
            label = source.name + (" --offline" if offline else "")
            size = entry.stat().st_size / 1e6
            print(
                f"{label:52} {size:4.1f} {picture:6.2f} s {live:5.1f} s {bare:5.1f} s {ratio:9.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
