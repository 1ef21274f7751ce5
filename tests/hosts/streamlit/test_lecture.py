"""Sharing, presenting, exporting, and use without a mouse."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.hosts.streamlit.test_playground import BOARD, expect_board, pixel, text


def test_the_address_holds_the_drawing_and_adds_no_history(visit):
    page = visit()
    page.wait_for_url("**/*#scene=*")
    entries, before = page.evaluate("history.length"), page.url
    page.mouse.click(*pixel(page, 3, -2.5))
    page.wait_for_url(lambda url: url != before)
    assert page.evaluate("history.length") == entries
    fragment = page.url.partition("#")[2]

    friend = visit(f"#{fragment}")
    expect_board(friend, points=61)
    friend.evaluate("(cut) => (location.hash = cut)", fragment[:-20])
    expect(friend.locator(".notices")).to_contain_text("cut short")
    expect_board(friend, points=61)

    page.mouse.click(*pixel(page, 3, 2.5))
    expect_board(page, points=62)
    page.reload()  # At once, while the address is still a moment behind.
    expect_board(page, points=62)


def test_presenting_by_keyboard_and_from_a_link(visit):
    page = visit()
    small = page.locator(BOARD).bounding_box()["height"]
    page.click("[data-opens=share]")
    expect(text(page, "embed")).to_contain_text("#scene=")
    link = text(page, "embed").text_content()

    page = visit(link[link.index("#") :])
    expect(page.locator(".toolbar")).to_be_hidden()
    assert page.locator(BOARD).bounding_box()["height"] > 1.1 * small
    for key in ("ArrowUp", "k", "PageDown"):
        page.keyboard.press(key)
    expect(page.locator("[type=text][name=C]")).to_have_value("4")
    expect(page.locator("[name=kernel][value=sigmoid]")).to_be_checked()
    expect_board(page, step=1)
    page.keyboard.press("Escape")
    expect(page.locator(".toolbar")).to_be_visible()


def save(page, selector, folder):
    with page.expect_download() as started:
        page.click(selector)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_exports_and_the_run_that_plays_offline(visit, browser, tmp_path):
    page = visit()
    page.click(".ways [data-opens=gallery]")
    page.click("[data-arguments*=xor]")
    expect(text(page, "story")).to_contain_text("XOR needs a curve")
    page.click("[data-opens=share]")
    assert save(page, "[data-picture=png]", tmp_path).read_bytes()[1:4] == b"PNG"
    assert "<image" in save(page, "[data-picture=svg]", tmp_path).read_text("utf-8")
    run = save(page, "[data-action=download-run]", tmp_path)
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    expect_board(page, step=1)

    with browser.new_context(offline=True) as context:
        offline = context.new_page()
        offline.goto(run.as_uri())
        expect_board(offline, step=0)
        offline.keyboard.press("ArrowRight")
        expect(text(offline, "story")).to_have_text(text(page, "story").inner_text())
        offline.check("[name=panel][value=pair]")
        expect(text(offline, "caption")).to_contain_text("η =")
        offline.locator("[data-scrubber]").fill("5")
        expect_board(offline, step=5)


def test_drawing_and_dragging_by_keyboard(visit):
    page = visit()
    page.click("[data-action=clear]")
    page.focus(BOARD)
    for key in ("Enter", *["ArrowRight"] * 5, "Shift+Enter"):
        page.keyboard.press(key)
    page.check("[name=kernel][value=linear]")
    page.check("[name=hard_margin]")
    expect(text(page, "width")).to_have_text("1")
    page.check("[name=tool][value=move]")
    page.focus(BOARD)
    for key in ("Enter", *["ArrowRight"] * 5, "Enter"):
        page.keyboard.press(key)
    expect(text(page, "width")).to_have_text("2")


def test_reduced_motion_plays_slowly(visit):
    expect(visit(reduced_motion="reduce").locator("[data-speed]")).to_have_value("1")


def serious_violations(page):
    found = page.evaluate("axe.run('.live')")["violations"]
    serious = (one for one in found if one["impact"] in ("serious", "critical"))
    return [(one["id"], [node["html"][:120] for node in one["nodes"][:4]]) for one in serious]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, scheme):
    if not (axe := os.environ.get("AXE_CORE")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Set AXE_CORE to axe.min.js.")
    page = visit(color_scheme=scheme)
    page.evaluate(Path(axe).read_text("utf-8"))
    tours = [
        ("Playground", ["[data-opens=take]"], ".script:not(:empty)"),
        ("Playground", ["[data-opens=share]"], "[data-text=link]:not(:empty)"),
        ("Playground", [".ways [data-opens=gallery]", "[data-arguments*=tie]"], ".versus"),
        ("Lessons", [".options button"], ".feedback:visible"),
        ("Tuning map", [], ".wall .js-plotly-plot"),
        ("Chess", [".maps .js-plotly-plot >> xpath=.."], ".roc-panel .js-plotly-plot"),
        ("Your data", ["[data-arguments*=fruit]"], ".predictions table"),
    ]
    for name, clicks, ready in tours:
        page.get_by_role("link", name=name).click()
        for selector in clicks:
            page.click(selector)
        page.wait_for_selector(ready)
        assert serious_violations(page) == [], name
        page.keyboard.press("Escape")
