"""Does a lesson with the keyboard alone, in a notebook or an exported page."""

from playwright.sync_api import expect

from fitwidgets.classroom.goals import GOALS

# For each challenge: the controls to Tab to, and the keys to press on them.
KEYS = {
    "match the best line": [
        ("My line, left end", "PageUp " * 3),
        ("My line, right end", "PageDown " * 3),
    ],
    "wrong but high": [("x to", "Enter 3 . 3 Enter")],
    "right but low": [("x to", "Home")],
    "same score twice": [("x to", "Enter 1 . 3 8 Enter")],
    "overfit": [("Points n", "Enter 2 0 Enter"), ("Degree", "End")],
    "most likely rate": [("My rate", "PageDown " + "ArrowLeft " * 5)],
    "big gap, small score": [("Divider between Desktop and Mobile", "End")],
    "find the decoy": [("campaign,", "Enter")],
    "find the paradox": [("y", "b i l l _ d")],
    "best pair": [("flipper_length_mm", "Space"), ("species", "Space"), ("sex", "Space")],
    "something from nothing": [
        ("flipper_length_mm", "Space"),
        ("Add a junk column", "Enter " * 20),
    ],
    "match the best curve": [("My curve, midpoint", "Enter 6 Tab 0 . 9 Enter")],
    "right but too sure": [("My curve, midpoint", "Enter 6 Tab 5 Enter")],
}
_FOCUS_IS = """([lab, name]) => {
  const input = document.activeElement;
  const label = (input.ariaLabel ?? (input.labels?.[0] ?? input).textContent).trim();
  const named = name.endsWith(",") ? label.startsWith(name) : label === name || input.type === name;
  return named && lab.contains(input);
}"""
_ABOVE = """lab => {
  const cell = lab.closest(".jp-Cell") ?? lab.closest(".page-cell").querySelector("summary");
  cell.focus();
}"""


def settle(page):
    page.wait_for_function("!document.querySelector('.fw[data-waiting]')")


def press_on(page, lab, name, keys):
    """Tabs from the top of the lab's cell to the control with that label or type, and presses."""
    handle = lab.element_handle()
    lab.evaluate(_ABOVE)
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate(_FOCUS_IS, [handle, name]):
            break
    else:
        raise AssertionError(f"Tab never reaches {name}")
    for key in keys.split():
        page.keyboard.press(key)
    settle(page)


def commit_with_keys(page):
    """Answers every prediction on the page, from the top. One may be waiting for another."""
    asking = page.locator(".fw-stage", has=page.get_by_role("button", name="Commit", exact=True))
    answered = page.locator(".fw-task.fw-done[data-kind=Predict]")
    while asking.count():
        lab, before = asking.first, answered.count()
        if lab.get_by_role("radio").count():
            press_on(page, lab, "radio", "Space")
        else:
            press_on(page, lab, "My guess, on the bar", "PageDown")
        press_on(page, lab, "Commit", "Enter")
        expect(answered).to_have_count(before + 1)


def solve_with_keys(page, lesson):
    """Commits to each of the lesson's predictions, then solves each of its challenges."""
    code = lesson.read_text("utf-8")
    commit_with_keys(page)
    expect(page.locator(".fw-done[data-kind=Predict]")).to_have_count(code.count("fw.Prediction("))
    expect(page.locator("[data-kind=Challenge]")).to_have_count(code.count("fw.Challenge("))
    for name in (name for name in GOALS if f'\\"{name}\\"' in code):
        challenge = page.locator("[data-kind=Challenge]", has_text=GOALS[name].words)
        lab = page.locator(".fw-stage", has=challenge)
        expect(challenge).to_contain_text("Not yet")
        for label, keys in KEYS[name]:
            press_on(page, lab, label, keys)
        expect(challenge).to_contain_text("✓ Solved.")
