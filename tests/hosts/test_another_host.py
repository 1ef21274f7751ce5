"""Widgets on the least host that there can be: a bare page, with no server and no Streamlit."""

import mimetypes

import msgspec
import pytest
from playwright.sync_api import expect

from svm_lab.features.lessons.widget import Lessons
from svm_lab.features.playground.widget import Playground
from svm_lab.runtime.assets import browser_files
from svm_lab.runtime.channel import Channel, Request
from svm_lab.runtime.host import Host

PAGE = """<!doctype html><meta charset="utf-8">
<script type="module">
import { loadFeature } from "./runtime/loading.js";
import { Widget } from "./runtime/widget.js";

window.saved = {};
for (const [k, name] of ["playground", "playground", "lessons"].entries()) {
  const widget = new Widget(await loadFeature(name), {
    transport: (request) => answer(k, JSON.stringify(request)),
    storage: { load: () => null, save: (state) => (saved[k] = state) },
    navigation: { page: () => "http://bare.test/", showAddress() {}, leave() {} },
    keepsKey: () => false,
  });
  widget.root.style.colorScheme = k === 1 ? "dark" : "light";
  document.body.append(widget.root);
  widget.refresh();
}
</script>"""


def serve(route):
    path = browser_files().get(name := route.request.url.removeprefix("http://bare.test/"))
    body = path.read_bytes() if path else PAGE
    route.fulfill(body=body, content_type=mimetypes.guess_type(name)[0] or "text/html")


@pytest.fixture
def bare_page(browser):
    channels = [Channel(kind(Host())) for kind in (Playground, Playground, Lessons)]
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.on("pageerror", faults.append)
    page.route("**/*", serve)
    page.expose_function(
        "answer", lambda k, text: channels[k].answer(msgspec.json.decode(text, type=Request))
    )
    page.goto("http://bare.test/")
    expect(page.locator("[data-points]")).to_have_count(3, timeout=120_000)
    yield page
    page.close()
    assert not faults


def test_widgets_on_one_page_keep_their_own_keys_tools_colours_and_state(bare_page):
    page = bare_page
    first, second = (page.locator(".live").nth(k) for k in (0, 1))

    def expect_boards(attribute, *values):
        for widget, value in zip((first, second), values, strict=True):
            expect(widget.get_by_test_id("svm-board")).to_have_attribute(attribute, str(value))

    page.keyboard.press("ArrowRight")
    expect_boards("data-step", 1, -1)
    second.get_by_test_id("svm-board").click(position={"x": 12, "y": 12})
    expect_boards("data-points", 60, 61)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect_boards("data-step", 1, 2)
    page.keyboard.press("Control+z")
    expect_boards("data-points", 60, 60)

    second.locator("[value=pair][name=tool]").check()
    expect(first.locator("[value=add]")).to_be_checked()
    expect(second.locator("[value=add]")).not_to_be_checked()

    first.locator("[data-action=clear]").click()
    expect_boards("data-points", 0, 60)
    assert page.evaluate("saved[0] !== saved[1]")

    second.locator("[type=text][name=C]").fill("0")
    page.keyboard.press("Enter")
    expect(second.locator(".stage [data-refusal]")).to_contain_text("C must be")
    expect(first.locator(".stage [data-refusal]")).to_be_empty()

    for widget, ink in ((first, "rgb(86, 97, 115)"), (second, "rgb(165, 176, 192)")):
        expect(widget.locator("[data-figure=model] .xtick text").first).to_have_css("fill", ink)
