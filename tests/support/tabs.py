"""A browser's window on the dashboard."""

import shutil

from .environment import USER_ENVIRONMENT

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
NO_LOOKUPS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"  # some themes name web fonts
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 900}
MARKUP = "<img src=x onerror=\"throw Error('ran')\"> <b>bold</b>"
_WIDER_THAN_WINDOW = """[...document.querySelectorAll('.hs-tab *')]
    .filter(element => element.getBoundingClientRect().right > innerWidth + 1)
    .map(element => element.outerHTML.slice(0, 120))"""


def launch_chromium(playwright):
    found = [path for name in BROWSERS if (path := shutil.which(name, path=USER_ENVIRONMENT["PATH"]))]
    assert found, f"One of {', '.join(BROWSERS)} must be on PATH."
    return playwright.chromium.launch(executable_path=found[0], args=[NO_LOOKUPS])


class Tabs:
    def __init__(self, page, dashboard, profile, pictures):
        self.page = page
        self.content = page.locator(".hs-tab")
        self.script_errors = []
        self._dashboard = dashboard
        self._profile = profile
        self._pictures = pictures
        page.on("pageerror", lambda error: self.script_errors.append(str(error)))
        page.set_viewport_size(DESKTOP)

    def open(self, tab, place=""):
        self.page.goto(f"{self._dashboard.url}/{tab}?profile={self._profile}#{place}")
        self.content.get_by_text("Last error").wait_for(state="attached")
        return self.content

    def button(self, name):
        return self.content.get_by_role("button", name=name, exact=True)

    def tab_to(self, target, most=120):
        """Reach a control by keyboard alone."""
        for _ in range(most):
            self.page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError(f"{most} presses of Tab never reached {target}")

    def look(self, name):
        """Check that this state fits a phone, and keep pictures of it if they were asked for."""
        for size, suffix in ((PHONE, "-phone"), (DESKTOP, "")):
            self.page.set_viewport_size(size)
            assert self.page.evaluate(_WIDER_THAN_WINDOW) == []
            if self._pictures:
                self._save_picture(size, f"{name}{suffix}.png")

    def _save_picture(self, size, name):
        height = int(self.content.bounding_box()["height"]) + 160  # the dashboard scrolls inside the window
        self.page.set_viewport_size({"width": size["width"], "height": max(height, 640)})
        self.page.screenshot(path=self._pictures / name, animations="disabled")
        self.page.set_viewport_size(size)
