"""The Playground, used as a student would."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from sklearn import svm

from benchmarks.browser import ROOT, free_port, serving, streamlit_run

BOARD = "[data-testid=svm-board]"


def pixel(page, x1, x2):
    box = page.locator(BOARD).bounding_box()
    return box["x"] + box["width"] * (x1 + 4) / 8, box["y"] + box["height"] * (3 - x2) / 6


def drawn(page, name, figure="model"):
    """The points of a trace, as Plotly has them."""
    trace = page.evaluate(
        """([name, figure]) => {
          const { data } = document.querySelector(`[data-figure=${figure}] .js-plotly-plot`);
          const { x, y } = data.find((trace) => trace.name === name);
          return [x, y];
        }""",
        [name, figure],
    )
    return np.array(trace, dtype=float).T


def expect_board(page, **attributes):
    for name, value in attributes.items():
        expect(page.locator(BOARD)).to_have_attribute(f"data-{name}", str(value))


def text(page, name):
    return page.locator(f"[data-text={name}]")


def two_points(page):
    page.check("[name=kernel][value=linear]")
    page.click("[data-action=clear]")
    page.mouse.click(*pixel(page, 1, 0))
    page.mouse.click(*pixel(page, -1, 0), button="right")
    expect_board(page, points=2)


def test_the_first_screen_holds_everything(visit):
    page = visit()
    for selector in (BOARD, "[type=range][name=C]", "[data-play=toggle]", ".story", ".panel"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    box = page.locator(BOARD).bounding_box()
    assert box["width"] / box["height"] == pytest.approx(8 / 6, rel=2e-3)
    unexplained = "[...document.querySelectorAll('.live :is(input, select, button)')]"
    assert page.evaluate(f"{unexplained}.filter((e) => !e.closest('[title]')).length") == 0


def test_marked_support_vectors_are_the_models(visit):
    page = visit()
    for spot in ((0.5, -2), (-3, 2), (2, 2)):
        page.mouse.click(*pixel(page, *spot))
    expect_board(page, points=63)
    positive, negative = (
        np.vstack([drawn(page, f"{layer}{sign}1", "board") for layer in ("settled", "recent")])
        for sign in "+-"
    )
    X = np.vstack([positive, negative])
    model = svm.SVC(C=2, gamma=0.3, tol=1e-6).fit(X, np.arange(63) < len(positive))
    assert sorted(drawn(page, "support").tolist()) == sorted(model.support_vectors_.tolist())
    expect(page.locator("[data-figure=model] .point")).not_to_have_count(0)
    assert_allclose(positive[-1], (2, 2), atol=0.02)


def test_the_model_refits_during_a_drag(visit):
    page = visit()
    two_points(page)
    page.mouse.move(*pixel(page, 1, 0))
    page.mouse.down()
    page.mouse.move(*pixel(page, 3, 0), steps=12)
    expect(text(page, "width")).to_have_text(re.compile(r"^(4|4\.0.|3\.9.)$"))
    assert_allclose(drawn(page, "boundary")[:, 0], 1, atol=0.05)
    page.mouse.up()
    page.keyboard.press("Control+z")
    expect(text(page, "width")).to_have_text(re.compile(r"^(2|2\.0.|1\.9.)$"))


def test_a_slider_refits_before_it_is_let_go(visit):
    page = visit()
    before = text(page, "support").inner_text()
    box = page.locator("[type=range][name=C]").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2, steps=5)
    expect(text(page, "support")).to_have_text("60")
    assert before != "60"


def test_no_gesture_is_lost_in_a_flurry_or_a_dropped_connection(visit):
    spy = """const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (data) {
        if (this.url.endsWith("live-widgets")) window.socket = this;
        send.call(this, data);
      };"""
    page = visit(prepare=lambda page: page.add_init_script(spy))
    for count, x1 in enumerate(np.linspace(-3.5, 3.5, 40)):
        page.mouse.click(*pixel(page, x1, 2.5))
        if count == 20:
            page.evaluate("window.socket.close()")
    expect_board(page, points=100)


def test_stepping_by_key_button_and_scrubber(visit):
    page = visit()
    for key, step in (("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1), ("Home", 0)):
        page.keyboard.press(key)
        expect_board(page, step=step)
    expect(text(page, "width")).to_have_text("—")
    expect(page.locator("[data-figure=model] .js-line")).to_have_count(0)
    page.locator("[data-scrubber]").fill("7")
    expect_board(page, step=7)
    assert len(drawn(page, "pair")) == 2
    page.select_option("[data-speed]", "40")
    page.click("[data-play=forward]")
    page.keyboard.press("Space")
    expect(text(page, "story")).to_contain_text("No pair violates KKT now")
    page.mouse.click(*pixel(page, 0, 2.5))
    expect_board(page, points=61, step=-1)


def test_choosing_the_pair(visit):
    page = visit()
    two_points(page)
    page.check("[name=tool][value=pair]")
    expect_board(page, step=0)
    page.mouse.click(*pixel(page, -1, 0))
    page.mouse.click(*pixel(page, 1, 0))
    expect(text(page, "story")).to_contain_text("You chose points 2 and 1")


def test_hover_tells_the_kkt_case(visit):
    page = visit()
    two_points(page)
    page.mouse.move(*pixel(page, 1, 0))
    expect(page.locator(".tooltip")).to_contain_text("on the margin", use_inner_text=True)
    expect(page.locator(".strip .ring:visible")).to_have_count(1)


def test_touch_on_a_phone(visit):
    page = visit(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    page.touchscreen.tap(*pixel(page, 0, 2.5))
    expect_board(page, points=61)
    page.tap("[name=tool][value=erase]")
    page.touchscreen.tap(*pixel(page, 0, 2.5))
    expect_board(page, points=60)
    assert page.evaluate("document.querySelector('.live').scrollWidth") <= 390


def test_the_table_and_the_board_follow_each_other(visit):
    page = visit()
    two_points(page)
    page.get_by_text("Edit the points as a table").click()
    grid = page.locator("[data-testid=stDataFrame] canvas").first
    expect(grid.locator("[data-testid=glide-cell-1-1]")).to_be_attached()
    grid.focus()
    page.keyboard.press("Enter")
    page.wait_for_timeout(200)
    page.keyboard.type("3")
    page.wait_for_timeout(200)
    page.keyboard.press("Enter")
    expect(text(page, "width")).to_have_text(re.compile(r"^(4|4\.0.|3\.9.)$"))
    page.locator(BOARD).click(position={"x": 50, "y": 50})
    expect(grid.locator("[data-testid=glide-cell-1-2]")).to_be_attached()


def test_visitors_do_not_share_a_board(visit):
    first, second = visit(), visit()
    first.click("[data-action=clear]")
    expect(text(first, "caution")).to_contain_text("Click on the board")
    second.mouse.click(*pixel(second, 0, 2.5))
    expect_board(second, points=61)


def test_points_stay_on_screen_when_a_class_goes(visit):
    page = visit()
    two_points(page)
    page.keyboard.press("Control+z")
    expect_board(page, points=1)
    expect(page.locator("[data-figure=board] .point")).to_have_count(1)
    expect(page.locator("[data-figure=model] .point")).to_have_count(0)


def test_the_pair_tool_is_no_dead_end(visit):
    page = visit()
    page.check("[name=tool][value=pair]")
    page.click("[data-action=clear]")
    expect(page.locator("[name=tool][value=add]")).to_be_checked()


def test_a_reload_keeps_the_drawing(visit):
    page = visit()
    two_points(page)
    page.reload()
    expect_board(page, points=2)
    expect(page.locator("[name=kernel][value=linear]")).to_be_checked()


def test_a_reload_that_began_before_the_address_changed_keeps_the_drawing(visit):
    page = visit()
    page.wait_for_url("**/#*")
    earlier = page.url
    page.click("[data-action=clear]")
    page.wait_for_url(lambda url: url != earlier)
    page.evaluate("(url) => history.replaceState(history.state, '', url)", earlier)
    page.reload()
    expect_board(page, points=0)


def test_a_server_restart_loses_no_gesture(browser):
    page, port = browser.new_page(), free_port()
    with serving(streamlit_run(ROOT / "app.py"), port=port) as url:
        page.goto(url)
        page.wait_for_selector("[data-points]", timeout=120_000)
        two_points(page)
    page.mouse.click(*pixel(page, 3, 2))
    with serving(streamlit_run(ROOT / "app.py"), port=port):
        expect(page.locator(BOARD)).to_have_attribute("data-points", "3", timeout=60_000)
    page.close()


def test_rings_follow_a_change_of_panel(visit):
    page = visit()
    two_points(page)
    page.mouse.move(*pixel(page, 1, 0))
    page.locator("[name=panel][value=kkt]").evaluate("(radio) => radio.click()")
    mark = page.locator("[data-figure=panel] .point").first
    expect(mark).to_be_attached()
    page.wait_for_timeout(300)
    boxes = mark.bounding_box(), page.locator(".panel .ring:visible").bounding_box()
    middles = [box["x"] + box["width"] / 2 for box in boxes]
    assert middles[0] == pytest.approx(middles[1], abs=2)


@pytest.mark.parametrize("task", ["regress", "novelty"])
def test_the_other_tasks_draw_refit_and_step(visit, task):
    page = visit()
    page.check(f"[name=task][value={task}]")
    expect(page.locator("[name=label][value='1']")).to_be_hidden()
    before = text(page, "slack").inner_text()
    page.mouse.click(*pixel(page, -3, 2.6))
    expect_board(page, points=61)
    expect(text(page, "slack")).not_to_have_text(before)
    page.click("[data-play=forward]")
    expect_board(page, step=1)


def test_a_third_class_brings_the_vote_and_its_pairs(visit):
    page = visit()
    page.click(".classes .more")
    page.check("[name=label][value='2']")
    page.mouse.click(*pixel(page, 3, 2))
    expect(text(page, "position")).to_have_text("All pairs")
    page.check("[name=versus][value='1,2']")
    page.click("[data-play=forward]")
    expect_board(page, points=61, step=1)


def test_options_go_in_and_a_script_comes_out(visit):
    page = visit()
    page.click("[data-opens=take]")
    page.locator("[data-submits=apply-options] input").press_sequentially("-t 0 -c 7\n")
    expect(text(page, "command")).to_contain_text("-t 0 -c 7")
    with page.expect_download() as saved:
        page.click("[data-action=download-script]")
    assert 'SVC(kernel="linear", C=7.0' in saved.value.path().read_text()
