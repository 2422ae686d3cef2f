"""The labs in JupyterLab in Firefox, which Playwright cannot drive unless it is its own build."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.both_labs import ALL_MOBILE_CONVERT, AT_FIRST, BOTH_LABS, QUADRATIC
from tests.browser.jupyter import PRELUDE
from tests.browser.other_browsers import firefox

KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
ANSWERS = """return !document.querySelector(".fw[data-waiting]") &&
  [...document.querySelectorAll(".fw-headline > b")].map(number => number.textContent)"""


def test_both_labs(jupyter):
    with firefox() as driver:
        wait = WebDriverWait(driver, 90, poll_frequency=0.1)

        def expect_headlines(*numbers):
            wait.until(lambda _: driver.execute_script(ANSWERS) == list(numbers), f"not {numbers}")

        def control(label):
            found = driver.find_element("css selector", f".fw [aria-label='{label}']")
            driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
            return found

        def drag(handle, dx, dy):
            hand = ActionChains(driver, duration=50).click_and_hold(handle)
            for _ in range(4):
                hand.move_by_offset(dx // 4, dy // 4)
            hand.release().perform()

        driver.set_window_size(1280, 1700)
        name = jupyter.write(PRELUDE + BOTH_LABS)
        driver.get(f"http://127.0.0.1:{jupyter.port}/lab/tree/{name}?token={jupyter.token}")
        wait.until(lambda _: driver.execute_script(f"return {KERNEL}?.status === 'idle'"))
        wait.until_not(lambda _: driver.find_elements("id", "jupyterlab-splash"))
        driver.execute_script("jupyterapp.commands.execute('notebook:run-all-cells')")
        expect_headlines(*AT_FIRST)

        control("Degree").send_keys(Keys.ARROW_RIGHT)
        drag(control("Rate of Mobile"), 0, -440)
        expect_headlines(QUADRATIC, ALL_MOBILE_CONVERT)

        # One undo step, though Firefox moves the slider before the last handle loses the focus.
        noise = control("Noise σ")
        drag(noise, 160, 0)
        wait.until(lambda _: noise.get_attribute("aria-valuetext") == "10")
        driver.find_element("xpath", "//button[.='Undo']").click()
        expect_headlines(QUADRATIC, ALL_MOBILE_CONVERT)
