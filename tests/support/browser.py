"""A real, headless Chromium."""

import shutil

import pytest


@pytest.fixture
def new_page():
    """Give a function that opens a page in a browser of its own. A script's error fails it."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        browser, errors = playwright.chromium.launch(executable_path=chromium), []

        def open_page():
            permissions = ["clipboard-read", "clipboard-write"]
            context = browser.new_context(ignore_https_errors=True, permissions=permissions)
            context.on("weberror", lambda error: errors.append(error.error))
            return context.new_page()

        yield open_page
        browser.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()
