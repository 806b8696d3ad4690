"""Real Chromium. Use it with `live_server`, or with `site` for the real server and workers."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.systems import NOTHING_MAY_BE_MISSING

expect.set_options(timeout=30_000)
# The headless shell is the same engine. It builds no window around each page, which costs more than most tests do.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not path and not NOTHING_MAY_BE_MISSING:
        pytest.skip("Chromium is not on PATH; install it or set CHROMIUM")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop running, which Django would take for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def new_page(browser):
    """Each call opens a page with cookies of its own. Script errors and blocked content fail the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(context := browser.new_context(**{"locale": "en-GB", **options}))
        context.on("weberror", lambda event: errors.append(str(event.error)))
        context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()
