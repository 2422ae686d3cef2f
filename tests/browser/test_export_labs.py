"""A page with only labs, which carries no widget library and takes the student's own file."""

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from tests.browser import pages
from tests.browser.jupyter import headline, slider
from tests.export.notebooks import Contents, write_notebook

pytestmark = pages.needs_npm

CELLS = [
    "import fitwidgets as fw\nfw.RegressionLab(fw.Simulation(n=50))",
    "picker = fw.ColumnPicker({'a': [1.5, 2, 4], 'b': [1, 5, 2]}, upload=True)\n"
    "fw.Lab(picker, fw.RegressionPlot(picker), fw.SpectrumBar(picker))",
]
# True if the lab is redrawn within the event itself, sooner than Python could have answered.
STEP = """input => {
  const before = input.getAttribute("aria-valuetext");
  input.value = Number(input.value) + 1;
  input.dispatchEvent(new Event("input"));
  return input.getAttribute("aria-valuetext") !== before;
}"""


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    page = pages.open_live(browser, write_notebook(folder / "labs.ipynb", *CELLS), folder)
    assert Contents(folder / "labs.html").front_ends == []
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    yield page
    assert (page.errors, page.refused, requests) == ([], [], [])
    page.context.close()


def test_frames_drawn_ahead_reach_the_page(page):
    sigma = slider(page, "Noise σ")
    sigma.focus()
    for _ in range(15):
        page.wait_for_timeout(300)
        if sigma.evaluate(STEP):
            return
    pytest.fail("every step waited for Python")


def test_a_students_csv_and_xlsx_are_read_in_the_browser(page, tmp_path):
    lab = page.locator("[data-cell='2']")
    rows = [
        ("часы занятий", "оценка за экзамен"),
        (1.5, 2),
        (2.5, 6),
        (3.5, 4),
        (4.5, 10),
        (5.5, 8),
    ]
    text = "\r\n".join(";".join(str(cell).replace(".", ",") for cell in row) for row in rows)
    (tmp_path / "marks.csv").write_bytes(text.encode("cp1251"))
    lab.locator("input[type=file]").first.set_input_files(tmp_path / "marks.csv")
    expect(headline(lab)).to_have_text("0.640")
    expect(lab).to_contain_text("оценка за экзамен")

    book = Workbook()
    for row in [("x", "y"), (1.5, 1), (2.5, 3), (3.5, 2)]:
        book.active.append(row)
    book.save(tmp_path / "marks.xlsx")
    lab.locator("input[type=file]").first.set_input_files(tmp_path / "marks.xlsx")
    expect(headline(lab)).to_have_text("0.250")
