from tests.browser.both_labs import BOTH_LABS, FIGURE, work_both_labs, work_the_figure
from tests.browser.jupyter import Notebook


def test_labs_and_figure(browser, jupyter):
    notebook = Notebook(browser, jupyter)
    work_both_labs(notebook.page, notebook.show(BOTH_LABS))
    work_the_figure(notebook.page, notebook.show(FIGURE, ".dot"))
    assert notebook.widget_errors() == []
    notebook.close()
