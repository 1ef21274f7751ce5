"""The board in Chromium, beside a plain Streamlit page: python -m benchmarks.board"""

import time
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.browser import ROOT, chromium, serving, streamlit_run

BOARD = "[data-testid=svm-board]"
CLICKS = 25

# From the pointer's own time stamp until the frame that shows the new count has been drawn.
STOPWATCH = """([event, probe, count]) => {
  const shown = new Function(`return ${probe}`);
  window.lap = new Promise((resolve) => addEventListener(event, ({ timeStamp }) => {
    const check = () => requestAnimationFrame(() => setTimeout(() =>
      shown() == count ? resolve(performance.now() - timeStamp) : check()));
    check();
  }, { once: true, capture: true }));
}"""

FRAME_RATE = """(selector) => new Promise((resolve) => {
  const steps = new Set();
  const start = performance.now();
  const look = () => {
    steps.add(document.querySelector(selector).dataset.step);
    const seconds = (performance.now() - start) / 1000;
    if (seconds < 3) requestAnimationFrame(look);
    else resolve((steps.size - 1) / seconds);
  };
  look();
})"""


def open_page(browser: Browser, url: str, ready: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(url)
    page.wait_for_selector(ready, timeout=120_000)
    return page


def type_setting(page: Page, name: str, value: int) -> None:
    page.fill(f"[type=text][name={name}]", str(value))
    page.keyboard.press("Enter")
    page.wait_for_timeout(500)


def click_latency(page: Page, target: str, event: str, probe: str, count: int) -> float:
    """The median milliseconds from a click on `target` to a picture with one more point."""
    box, rng, laps = page.locator(target).bounding_box(), np.random.default_rng(0), []
    assert box
    for click in range(1, CLICKS + 1):
        across, down = rng.uniform(0.1, 0.9, 2)
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        page.wait_for_timeout(rng.uniform(250, 270))  # Out of step with the screen's refresh.
        page.evaluate(STOPWATCH, [event, probe, count + click])
        page.mouse.down()
        page.mouse.up()
        laps.append(float(page.evaluate("window.lap")))
    return median(laps[3:])


def board_latency(page: Page, points: int) -> float:
    type_setting(page, "size", points)
    probe = f"document.querySelector('{BOARD}').dataset.points"
    return click_latency(page, BOARD, "pointerdown", probe, points)


def frame_rate(page: Page, panel: str) -> float:
    page.check(f"[name=panel][value={panel}]")
    page.click("[data-play=start]")
    page.click("[data-play=toggle]")
    page.wait_for_timeout(300)
    return float(page.evaluate(FRAME_RATE, BOARD))


def main() -> None:
    with chromium() as browser:
        with serving(streamlit_run(ROOT / "benchmarks/plain_page.py")) as url:
            page = open_page(browser, url, ".gtitle")
            probe = "document.querySelector('.gtitle')?.textContent"
            plain = click_latency(page, ".stButton button", "pointerup", probe, 200)
            page.close()
        print(f"Plain page, 200 points: {plain:.0f} ms from pointer to paint")

        start = time.perf_counter()
        with serving(streamlit_run(ROOT / "app.py")) as url:
            page = open_page(browser, url, f"{BOARD}[data-points]")
            print(f"From the command to the first board: {time.perf_counter() - start:.1f} s")
            page.click("details[data-control=seed] summary")
            ours = board_latency(page, 200)
            print(f"Board, 200 points: {ours:.0f} ms, {plain / ours:.1f}× faster")
            print(f"Board, 1,970 points: {board_latency(page, 1970):.0f} ms")

            type_setting(page, "size", 200)
            page.select_option("[name=selection]", "random")  # A run that outlasts the clock.
            page.select_option("[data-speed]", "40")
            for kernel in ("rbf", "linear"):
                page.check(f"[name=kernel][value={kernel}]")
                rates = {
                    panel: frame_rate(page, panel) for panel in ("alphas", "pair", "gap", "kkt")
                }
                listed = ", ".join(f"{panel} {rate:.0f}" for panel, rate in rates.items())
                print(f"Playback, 200 points, {kernel}, frames a second: {listed}")


if __name__ == "__main__":
    main()
