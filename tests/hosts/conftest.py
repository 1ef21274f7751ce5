"""One Chromium for all the browser tests."""

import os

import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium, find_chromium

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        reason = "Chromium is not on PATH. Install it, or set CHROMIUM to its path."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with chromium() as running:
        yield running
