"""A student follows a printed link to a hub, logs in, gets the lessons, and drags."""

import re

from fitwidgets.cli import main
from tests.browser.both_labs import BOTH_LABS, work_both_labs
from tests.browser.jupyter import Notebook, only_loopback
from tests.hosts import github
from tests.hosts.hub import Hub
from tests.refresh_lessons import LESSONS


class FollowedLink(Notebook):
    """The notebook that a link to the hub ends at."""

    def __init__(self, browser, hub, link):
        self.context = browser.new_context(viewport={"width": 1280, "height": 900})
        only_loopback(self.context)
        self.page = self.context.new_page()
        self.page.goto(link)
        self.page.get_by_label("Username").fill("student")
        self.page.get_by_label("Password").fill(hub.password)
        self.page.get_by_role("button", name="Sign in").click(timeout=90_000)
        self.page.wait_for_url(f"**/{LESSONS[0].name}*", timeout=120_000)
        self.wait_for_kernel()


def test_from_link_to_drag(browser, programs, tmp_path, capsys):
    with Hub(tmp_path, programs, ["student"], github.stand_in(tmp_path / "github")) as hub:
        main(["links", github.REPOSITORY, "--ref", github.BRANCH, "--hub", hub.address])
        notebook = FollowedLink(browser, hub, re.search(r"Hub +(\S+)", capsys.readouterr().out)[1])
        opened = notebook.page.evaluate("jupyterapp.shell.currentWidget.context.path")
        assert opened == f"REPO/lessons/{LESSONS[0].name}"

        # The lesson's own outputs would scroll the labs from under the mouse.
        notebook.command("notebook:select-all")
        notebook.command("notebook:delete-cell")
        work_both_labs(notebook.page, notebook.show(BOTH_LABS))
        notebook.close()
