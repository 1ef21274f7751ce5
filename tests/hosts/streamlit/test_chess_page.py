"""The chess page, used as a lecturer would."""

import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def page(visit):
    return visit("chess", ready=".maps .js-plotly-plot")


def text(page, name):
    return page.locator(f"[data-text={name}]").first


def run(page, rows):
    page.get_by_text("Search settings").click()
    page.select_option("[name=train_size]", rows)
    page.click("[data-action=run]")


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_search_and_a_drawing_survive_a_visit_to_each_other(page):
    run(page, "2000")
    page.get_by_role("link", name="Playground").click()
    board = page.locator("[data-testid=svm-board][data-points]")
    board.click(position={"x": 40, "y": 40})
    page.get_by_role("link", name="Chess").click()
    expect(text(page, "status")).to_contain_text("231 cells in", timeout=60_000)
    expect(page.locator(".maps .heatmap-label")).to_have_count(231)
    with page.expect_download() as saved:
        page.click("[data-action=download-grid]")
    assert len(saved.value.path().read_text().splitlines()) == 232
    page.get_by_role("link", name="Playground").click()
    expect(board).to_have_attribute("data-points", "61")
    board.click(position={"x": 80, "y": 40})
    expect(board).to_have_attribute("data-points", "62")


def test_cancel_frees_the_pool(page):
    run(page, "20000")
    page.click("[data-action=cancel]")
    expect(text(page, "status")).to_contain_text("Cancelled")
    page.select_option("[name=train_size]", "500")
    page.click("[data-action=run]")
    expect(text(page, "status")).to_contain_text("231 cells in")


def test_one_cell_and_its_threshold(page):
    page.mouse.click(*centre(page.locator("[data-figure=round-1]")))
    expect(text(page, "origin")).to_contain_text("Your own choice")
    page.click("[data-arguments*=eer]")
    expect(text(page, "threshold")).not_to_have_text("0")
    fpr, fnr = (float(text(page, name).inner_text()[:-1]) for name in ("fpr", "fnr"))
    assert fpr == pytest.approx(fnr, abs=0.1)
    at_eer = text(page, "tp").inner_text()
    x, y = centre(page.locator("[data-figure=histograms]"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 600, y, steps=5)
    expect(text(page, "fp")).to_have_text("0")
    expect(text(page, "tp")).not_to_have_text(at_eer)


def test_dragging_a_piece(page):
    expect(text(page, "why")).to_have_text("Black takes the rook.")
    page.locator(".explorer .chessboard").scroll_into_view_if_needed()
    page.mouse.move(*centre(page.get_by_label("f6")))
    page.mouse.down()
    page.mouse.move(*centre(page.get_by_label("a6")), steps=8)
    page.mouse.up()
    expect(text(page, "truth")).to_have_text("White wins")
    expect(page.get_by_label("a6")).to_have_attribute("data-piece", "1")
    expect(text(page, "why")).to_have_text(re.compile(r"Mate in \d+"))


def test_a_reload_gives_up_its_search(page):
    run(page, "20000")
    expect(text(page, "status")).to_contain_text("Solved")
    page.reload()
    run(page, "500")
    expect(text(page, "status")).to_contain_text("231 cells in")
