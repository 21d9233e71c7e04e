"""The little of Playwright's page that `Desk` needs for its gestures, on a Selenium driver."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

KEYS = {name.replace("_", ""): code for name, code in vars(Keys).items()} | {"ENTER": Keys.RETURN}


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.keyboard, self.mouse = Keyboard(driver), Mouse(driver)

    def evaluate(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)

    def wait_for_function(self, function, arg=None):
        WebDriverWait(self, 20, 0.02).until(lambda page: page.evaluate(function, arg), f"{function} of {arg}")

    def wait_for_timeout(self, milliseconds):
        self.evaluate("(wait) => new Promise((resolve) => setTimeout(resolve, wait))", milliseconds)

    def locator(self, selector):
        return Locator(self, selector)


class Locator:
    def __init__(self, page, selector, index=0):
        self.page, self.selector, self.index = page, selector, index

    def nth(self, index):
        return Locator(self.page, self.selector, index)

    def bounding_box(self):
        return self.evaluate_all(f"(found) => found[{self.index}].getBoundingClientRect().toJSON()")

    def evaluate_all(self, function):
        return self.page.evaluate(f"(all) => ({function})([...document.querySelectorAll(all)])", self.selector)

    def count(self):
        return self.evaluate_all("(found) => found.length")

    def wait_for(self):
        self.page.wait_for_function("(selector) => !!document.querySelector(selector)", self.selector)


class Keyboard:
    def __init__(self, driver):
        self.driver = driver

    def press(self, names):
        """As in "Shift+ArrowRight"."""
        keys = [KEYS[name.upper()] if len(name) > 1 else name for name in names.split("+", names[:-1].count("+"))]
        actions = ActionChains(self.driver)
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()


class Mouse:
    def __init__(self, driver):
        self.driver = driver

    def move(self, x, y, steps=1):
        actions = ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(x, y)
        actions.perform()

    def click(self, x, y):
        self.move(x, y)
        ActionChains(self.driver).click().perform()

    def down(self):
        ActionChains(self.driver).click_and_hold().perform()

    def up(self):
        ActionChains(self.driver).release().perform()
