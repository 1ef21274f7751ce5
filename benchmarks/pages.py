"""The other features in Chromium, from gesture to result: python -m benchmarks.pages"""

import time
from collections.abc import Callable
from statistics import median

from playwright.sync_api import Page

from benchmarks.board import BOARD, board_latency, open_page, type_setting
from benchmarks.browser import ROOT, chromium, serving, streamlit_run

PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def seconds(page: Page, act: Callable[[], object], ready: str) -> float:
    start = time.perf_counter()
    act()
    page.wait_for_function(
        "(selector) => document.querySelector(selector)", arg=ready, timeout=120_000
    )
    page.evaluate(PAINTED)
    return time.perf_counter() - start


def press(page: Page, selector: str) -> Callable[[], object]:
    """Without Playwright's own wait for the element to hold still."""
    return lambda: page.eval_on_selector(selector, "(element) => element.click()")


def report(name: str, *times: float) -> None:
    print(f"{name:<52}{1000 * median(times):>8.0f} ms", flush=True)


def time_tasks(page: Page) -> None:
    for task, dataset in (("regress", "wave"), ("novelty", "cloud"), ("classify", "five")):
        page.check(f"[name=task][value={task}]")
        page.select_option("[name=dataset]", dataset)
        report(f"Pointer to paint, 200 points, {dataset}", board_latency(page, 200) / 1000)


def time_exports(page: Page) -> None:
    page.select_option("[name=dataset]", "moons")
    for points in (200, 2000):
        type_setting(page, "size", points)
        page.click("[data-opens=share]")
        for kind in (
            "[data-action=download-run]",
            "[data-action=download-steps]",
            "[data-picture=png]",
        ):
            start = time.perf_counter()
            with page.expect_download(timeout=120_000):
                press(page, kind)()
            report(f"Export {kind}, {points} points", time.perf_counter() - start)
        page.keyboard.press("Escape")


def time_tuning(page: Page) -> None:
    for points in (200, 201, 2000):  # The first visit also loads the page's scripts.
        page.get_by_role("link", name="Playground").click()
        type_setting(page, "size", points)
        link = press(page, "a[href$=tuning]")
        start = time.perf_counter()
        link()
        page.wait_for_function(
            f"document.querySelector('[data-text=method]')?.textContent.includes('{points:,} ')",
            timeout=120_000,
        )
        page.wait_for_selector(".wall .js-plotly-plot")
        page.evaluate(PAINTED)
        report(f"Tuning map, {points} points", time.perf_counter() - start)


def time_lessons(page: Page) -> None:
    report(
        "Lessons, first step",
        seconds(page, press(page, "a[href$=lessons]"), ".lesson [data-points]"),
    )
    times = []
    while page.locator(".next").count():
        arguments = page.get_attribute(".next", "data-arguments")
        ready = f".lesson:has([aria-current][data-arguments='{arguments}']) [data-points]"
        times.append(seconds(page, press(page, ".next"), ready))
    report(f"Lessons, next step: median of {len(times)}", *times)
    report("Lessons, next step: worst", max(times))


def main() -> None:
    with chromium() as browser, serving(streamlit_run(ROOT / "app.py")) as url:
        page = open_page(browser, url, f"{BOARD}[data-points]")
        report("Gallery", seconds(page, press(page, ".ways [data-opens=gallery]"), ".cards svg"))
        page.keyboard.press("Escape")
        page.click("details[data-control=seed] summary")
        for measure in (time_tasks, time_exports, time_tuning, time_lessons):
            measure(page)


if __name__ == "__main__":
    main()
