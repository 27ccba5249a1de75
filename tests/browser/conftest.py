from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.dashboard_fixtures import dashboard, profile  # noqa: F401
from tests.support.tabs import Tabs, launch_chromium

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        running = launch_chromium(playwright)
        yield running
        running.close()


@pytest.fixture
def tabs(browser, dashboard, profile, pytestconfig):  # noqa: F811
    """A window on the dashboard, for the test's own profile. An error in a page's script fails the test."""
    pictures = pytestconfig.getoption("--screenshots")
    folder = Path(pytestconfig.invocation_params.dir, pictures) if pictures else None
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(locale="en-GB", permissions=permissions) as context:
        window = Tabs(context.new_page(), dashboard, profile.name, folder)
        yield window
    assert window.script_errors == []
