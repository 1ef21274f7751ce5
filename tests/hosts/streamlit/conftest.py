"""One server for all the browser tests, and a new visitor for each."""

import os

import pytest

from benchmarks.browser import ROOT, serving, streamlit_run


@pytest.fixture(scope="session")
def server(browser):
    """Under a sub-path, which is the harder case for every address that the app builds."""
    installed = os.environ.get("SVM_LAB_COMMAND")
    if installed:
        started = serving([installed, "--no-browser"], "--port")
    else:
        started = serving(
            [*streamlit_run(ROOT / "app.py"), "--server.baseUrlPath=lab"], path="/lab"
        )
    with started as url:
        yield url


@pytest.fixture
def visit(browser, server):
    """Open a page. Afterwards, check that it threw nothing and asked no other host."""
    contexts, faults = [], []

    def open_page(path="", ready="[data-points]", prepare=lambda page: None, **options):
        options.setdefault("viewport", {"width": 1366, "height": 768})
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        own = (server.removesuffix("/lab"), "blob:", "data:")
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        prepare(page)
        page.goto(f"{server}/{path}")
        page.wait_for_selector(ready, timeout=120_000)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
