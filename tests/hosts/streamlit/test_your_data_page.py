"""The Your data page, from upload to download."""

from pathlib import Path

from playwright.sync_api import expect

from svm_core import read_table
from svm_lab.runtime.transfers import PIECE_BYTES
from tests.core.test_choice import MISREAD, blobs
from tests.features.test_your_data import HOMEWORK
from tests.hosts.streamlit.test_playground import expect_board, text


def test_the_homework_and_its_privacy(visit):
    page = visit("data", ready=".welcome")
    file = {"name": "水果.csv", "mimeType": "text/csv", "buffer": HOMEWORK}
    page.set_input_files("[data-upload=upload]", file)
    expect(page.locator(".comparison [name=kernel]")).to_have_count(4)
    expect(page.locator("[name=use-0]")).not_to_be_checked()
    page.check("[name=kernel][value=linear]")
    page.click("[data-action=tune]")
    expect(text(page, "status")).to_contain_text("The best of 21 cells")
    with page.expect_download() as saved:
        page.click("[data-action=download-xlsx]")
    assert len(read_table(saved.value.path())) == 8

    stranger = visit("data", ready=".welcome")
    expect(stranger.locator(".preview")).to_have_count(0)

    page.click("[data-action=open-in-playground]")
    expect_board(page, points=96)
    expect(text(page, "origin")).to_contain_text("2D model")


def test_a_question_a_row_put_back_and_pasted_cells(visit):
    page = visit("data", ready=".welcome")
    page.set_input_files("[data-upload=upload]", MISREAD / "thousands.csv")
    page.get_by_role("button", name="A decimal comma").click()
    expect(page.locator("[data-part=file] summary")).to_contain_text("decimal comma")

    page.get_by_text("Or paste cells").click()
    page.fill("textarea", (MISREAD / "subtotals.csv").read_text().replace(",", "\t"))
    page.get_by_role("button", name="Read them").click()
    expect(text(page, "account")).to_contain_text("18 rows")
    page.get_by_role("button", name="Put back").first.click()
    expect(text(page, "account")).to_contain_text("19 rows")
    page.click("[data-part=file] summary")
    page.select_option("[name=file-header]", "2")
    expect(page.locator("[data-part=file] .left-out")).to_contain_text("Row 1, above the header")


def test_a_large_file_goes_up_and_comes_down_in_pieces(visit):
    sizes = []

    def listen(socket):
        for event in ("framesent", "framereceived") * ("live-widgets" in socket.url):
            socket.on(event, lambda message: sizes.append(len(message)))

    page = visit("data", ready=".welcome", prepare=lambda page: page.on("websocket", listen))
    frame = blobs(400, essay=[f"{k} {'word ' * 1500}end" for k in range(400)])
    for action in ("upload", "upload-second"):
        file = {"name": "t.csv", "mimeType": "", "buffer": frame.to_csv(index=False).encode()}
        page.set_input_files(f"[data-upload={action}]", file)
        expect(page.locator(".comparison")).to_be_visible()
    with page.expect_download() as saved:
        page.click("[data-action=download-csv]")
    assert list(read_table(Path(saved.value.path()))["essay"]) == list(frame["essay"])
    assert PIECE_BYTES < max(sizes) < 2 * PIECE_BYTES
    expect(page.locator(".transfer")).to_be_hidden()
