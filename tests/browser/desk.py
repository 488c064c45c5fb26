import re

from playwright.sync_api import expect


class Desk:
    PASSWORD = "a long tangerine"

    def __init__(self, page):
        self.page = page
        self.statement = page.locator("#item [data-parts]")

    def begin(self):
        expect(self.page.locator("#help")).to_be_visible()
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#item")).to_be_visible()
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def number(self):
        """Of the triple in view."""
        expect(self.statement).to_be_visible()
        return int(re.search(r"subject (\d+)", self.statement.inner_text())[1])

    def shows(self, text):
        expect(self.statement).to_be_visible()
        expect(self.statement).to_contain_text(text)

    def is_in_state(self, state):
        expect(self.page.locator("#save-state")).to_have_attribute("data-state", state, timeout=20_000)

    def chosen(self):
        return [each.get_attribute("data-option") for each in self.page.locator("[aria-pressed=true]").all()]

    def key_event(self, **event):
        """A key as another layout or an input method sends it. Returns whether it was left to the browser."""
        return self.page.evaluate(
            """({keyCode, ...init}) => {
                const event = new KeyboardEvent("keydown", {...init, bubbles: true, cancelable: true});
                if (keyCode) Object.defineProperty(event, "keyCode", {value: keyCode});
                return document.activeElement.dispatchEvent(event);
            }""",
            event,
        )
