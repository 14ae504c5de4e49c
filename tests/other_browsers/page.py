"""Using a page through selenium as a person would."""

import json

from selenium.common import NoSuchFrameException, StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

WIDTH, HEIGHT = 1366, 900
PATIENCE_SECONDS = 60
CHART = "//*[@data-testid='data-chart']"
SETTLED = """
const done = arguments[0];
const frame = () => new Promise(requestAnimationFrame);
const isBusy = () => document.querySelector("body:not([data-ready]), [aria-busy=true]");
(async () => { do { await frame(); await frame(); } while (isBusy()); })().then(done);
"""
OPACITY_UNDER = """
const [canvas, target] = arguments;
const [whole, part] = [canvas.getBoundingClientRect(), target.getBoundingClientRect()];
const scale = canvas.width / whole.width;
const [x, y] = [part.x + part.width / 2 - whole.x, part.y + part.height / 2 - whole.y];
return canvas.getContext("2d").getImageData(x * scale, y * scale, 1, 1).data[3] / 255;
"""
PAINTED_SHARE = """
const [canvas] = arguments;
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
return data.filter((value, index) => index % 4 === 3 && value).length / (data.length / 4);
"""


class Page:
    def __init__(self, driver):
        self.driver = driver
        driver.set_window_size(WIDTH, HEIGHT)
        driver.set_script_timeout(PATIENCE_SECONDS)

    def until(self, condition, what="a condition"):
        changing = [NoSuchFrameException, StaleElementReferenceException]
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05, changing)
        return wait.until(lambda _: condition(), f"waited in vain for {what}")

    def settle(self):
        """Wait until the picture has caught up with the scene."""
        self.driver.execute_async_script(SETTLED)

    def _load(self, go):
        """WebKit's driver may return while the last page is still there."""
        self.driver.execute_script("document.documentElement.dataset.left = true")
        go()
        self.all("/html[not(@data-left)]/body[@data-ready]")
        self.settle()

    def visit(self, url):
        self._load(lambda: self.driver.get(url))

    def reload(self):
        self._load(self.driver.refresh)

    def all(self, path):
        """The visible elements at an XPath, once there are any."""

        def visible():
            return [each for each in self.driver.find_elements(By.XPATH, path) if each.is_displayed()]

        return self.until(visible, path)

    def in_chart(self, path):
        return self.all(f"{CHART}//{path}")

    def points(self):
        return self.in_chart("*[@data-testid='point']")

    def handles(self):
        return self.in_chart("*[@aria-roledescription='handle']")

    def shows(self, words):
        self.until(lambda: words in self.driver.execute_script("return document.body.innerText"), words)

    def press(self, name):
        """Press a button or a link, by its test id or its text, once it can be pressed."""
        named = f"@data-testid='{name}' or @aria-label='{name}' or normalize-space()='{name}'"
        self.all(f"(//button | //a)[{named}][not(@disabled or @aria-disabled='true')]")[0].click()
        self.settle()

    def drag(self, element, down):
        actions = ActionChains(self.driver, duration=50).click_and_hold(element)
        for _ in range(4):
            actions.move_by_offset(0, down // 4)
        actions.release().perform()
        self.settle()

    def coefficients(self):
        return json.loads(self.all(f"{CHART}[@data-coefficients]")[0].get_attribute("data-coefficients"))

    def _canvas(self):
        return self.in_chart("canvas[@role='img']")[0]

    def is_painted_under(self, element):
        return self.driver.execute_script(OPACITY_UNDER, self._canvas(), element) > 0.5

    def painted_share(self):
        return self.driver.execute_script(PAINTED_SHARE, self._canvas())
