from tests.browser.both_labs import BOTH_LABS, work_both_labs
from tests.browser.jupyter import Notebook


def test_both_labs(browser, jupyter):
    notebook = Notebook(browser, jupyter)
    work_both_labs(notebook.page, notebook.show(BOTH_LABS))
    assert notebook.widget_errors() == []
    notebook.close()
