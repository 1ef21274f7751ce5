"""The chess page in Chromium: python -m benchmarks.chess_page"""

import time

from playwright.sync_api import Page

from benchmarks.board import BOARD, board_latency, open_page
from benchmarks.browser import ROOT, chromium, serving, streamlit_run

STATUS = ".brief [data-text=status]"


def seconds_until(page: Page, click: str, selector: str) -> float:
    start = time.perf_counter()
    page.click(click)
    page.wait_for_function("(s) => document.querySelector(s)", arg=selector, timeout=120_000)
    return time.perf_counter() - start


def main() -> None:
    with chromium() as browser, serving(streamlit_run(ROOT / "app.py")) as url:
        chess = open_page(browser, f"{url}/chess", ".maps .js-plotly-plot")
        total = seconds_until(chess, "[data-action=run]", "[data-figure=rates] .js-line")
        print(f"From Run to the ROC panel: {total:.1f} s. {chess.inner_text(STATUS)}")

        board = open_page(browser, url, f"{BOARD}[data-points]")
        board.click("details[data-control=seed] summary")
        chess.get_by_text("Search settings").click()
        chess.select_option("[name=train_size]", "20000")
        chess.click("[data-action=run]")
        print(f"Board, 200 points, during a search: {board_latency(board, 200):.0f} ms")

        # A new search can start only when the cancelled one has really left the one worker.
        chess.select_option("[name=train_size]", "500")
        start = time.perf_counter()
        chess.click("[data-action=cancel]")
        chess.click("[data-action=run]")
        chess.wait_for_function(
            "(s) => /Solved|cells in/.test(document.querySelector(s).textContent)", arg=STATUS
        )
        print(f"From Cancel until the next search is running: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
