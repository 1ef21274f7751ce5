"""The homework, from upload to download."""

from playwright.sync_api import expect

from svm_core import read_table
from tests.browser.test_playground import expect_board, text
from tests.ui.test_your_data import HOMEWORK


def test_the_homework_and_its_privacy(visit):
    page = visit("data", ready=".welcome")
    file = {"name": "水果.csv", "mimeType": "text/csv", "buffer": HOMEWORK}
    page.set_input_files("[data-upload=upload]", file)
    expect(page.locator(".comparison [name=kernel]")).to_have_count(4)
    expect(page.locator("[name=use-0]")).not_to_be_checked()
    page.check("[name=kernel][value=linear]")
    page.click("[data-op=tune]")
    expect(text(page, "status")).to_contain_text("The best of 21 cells")
    with page.expect_download() as saved:
        page.click("[data-op=download-xlsx]")
    assert len(read_table(saved.value.path())) == 8

    stranger = visit("data", ready=".welcome")
    expect(stranger.locator(".preview")).to_have_count(0)

    page.click("[data-op=playground]")
    expect_board(page, points=96)
    expect(text(page, "origin")).to_contain_text("2D model")
