"""Solves a lesson's challenges with the keyboard alone, in a notebook or an exported page."""

from playwright.sync_api import expect

# For each challenge of each lesson: the controls to Tab to, and the keys to press on them.
KEYS = {
    "01": [[("My line, left end", "PageDown " * 3), ("My line, right end", "PageUp " * 3)]],
    "02": [[("x to, typed", "3 . 3 Enter")], [("x to", "Home")]],
    "03": [[("Cursor: x range", "Home PageUp ArrowRight ArrowRight ArrowRight ArrowRight")]],
    "04": [[("Degree", "End")]],
    "05": [[("My rate", "PageDown " + "ArrowLeft " * 5)]],
    "06": [[("Divider between Desktop and Mobile", "End")]],
    "07": [[("campaign,", "Enter")]],
    "08": [[("x", "f"), ("y", "b o")]],
}
FOCUS_IS = """([lab, name]) => {
  const label = document.activeElement.getAttribute("aria-label") ?? "";
  const named = name.endsWith(",") ? label.startsWith(name) : label === name;
  return named && lab.contains(document.activeElement);
}"""


def solve_with_keys(page, lesson, lab, go_above):
    """`lab` holds the challenges and their controls; `go_above()` puts the focus before it."""
    for index, steps in enumerate(KEYS[lesson.name[:2]]):
        challenge = lab.locator(".fw-challenge").nth(index)
        expect(challenge).to_contain_text("Not yet")
        for name, keys in steps:
            go_above()
            for _ in range(60):
                page.keyboard.press("Tab")
                if page.evaluate(FOCUS_IS, [lab.element_handle(), name]):
                    break
            else:
                raise AssertionError(f"Tab never reaches {name}")
            for key in keys.split():
                page.keyboard.press(key)
            page.wait_for_function("!document.querySelector('.fw[data-waiting]')")
        expect(challenge).to_contain_text("✓ Solved.")
