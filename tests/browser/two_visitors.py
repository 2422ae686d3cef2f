"""An app serves all its visitors from one folder, so a worksheet must keep no work there."""

from playwright.sync_api import expect

from tests.browser.jupyter import enter, only_loopback

WORKSHEET = "fw.Worksheet('homework')"


def visit_in_turn(browser, address):
    for student in ("S-1", "S-2"):
        with browser.new_context() as context:
            only_loopback(context)
            page = context.new_page()
            page.goto(address)
            name = page.locator(".fw", has_text="homework").get_by_role("textbox")
            assert name.input_value(timeout=90_000) == ""
            enter(name, student)
            expect(page.locator(".fw[data-waiting]")).to_have_count(0)
