"""Each lesson's main interaction and one exercise, the tuning map, and the two languages."""

import json
import re

from playwright.sync_api import expect

from tests.hosts.streamlit.test_playground import expect_board, pixel, text


def drag(start, end):
    def act(page):
        page.mouse.move(*pixel(page, *start))
        page.mouse.down()
        page.mouse.move(*pixel(page, *end), steps=3)
        page.mouse.up()

    return act


def type_into(name, value):
    def act(page):
        page.fill(f"[type=text][name={name}]", value)
        page.keyboard.press("Enter")

    return act


def click(selector):
    return lambda page: page.click(selector)


# A step, what to do there, and the number that must answer; an exercise, wrong and right.
LESSONS = [
    ("1-street/which-line", drag((-0.6, 2.5), (-1.6, 2.5)), "own_width", "from-w", "0.65", "1.31"),
    ("2-soft-margin/three-cases", drag((2.6, 0.4), (0, 0.4)), "its_case", "slack", "0.55", "1.45"),
    ("3-kernels/trick", type_into("degree", "3"), "long_way", "by-hand", "3", "16"),
    ("4-duality/floor", type_into("alpha4", "0.3"), "gap", "find-b", "0.78", "-0.19"),
    ("5-smo/two", click("[data-play=forward]"), "dual", "clip", "0", "0.282"),
    ("6-beyond/tube", type_into("epsilon", "0.1"), "support", "count-pairs", "5", "10"),
    ("7-methods/bumps", type_into("bumps", "5"), "missing", "all-bumps", "3", "7"),
    ("8-judging/threshold", click("[data-arguments*=eer]"), "tp", "precision", "60%", "65%"),
]


def go(page, place):
    page.evaluate("(place) => (location.hash = place)", place)
    current = page.locator("[aria-current=step]")
    expect(current).to_have_attribute("data-arguments", json.dumps({"place": place}))
    page.wait_for_selector("[data-points]")


def answer(page, value):
    if page.locator(".answer input").count():
        page.fill(".answer input", value)
    else:
        page.fill(".step-controls [type=text]", value)
    page.click(".answer button")
    return page.locator(".feedback:visible")


def test_every_lesson(visit):
    page = visit("lessons")
    for place, act, fact, exercise, wrong, right in LESSONS:
        go(page, place)
        expect(page.locator(".workspace")).to_have_attribute("inert", "")
        page.click(".options button")
        number = text(page, f"fact-{fact}").first
        expect(number).to_be_visible()
        before = number.inner_text()
        act(page)
        expect(number).not_to_have_text(before)

        go(page, f"{place.split('/')[0]}/{exercise}")
        expect(answer(page, wrong)).to_contain_text("Not yet")
        expect(answer(page, right)).to_contain_text("Right.")


def test_a_lessons_scene_opens_in_the_playground_over_an_undoable_drawing(visit):
    page = visit()
    page.mouse.click(*pixel(page, 3, -2.5))
    expect_board(page, points=61)
    page.get_by_role("link", name="Lessons").click()
    page.wait_for_selector(".lesson")
    page.reload()
    page.click("[data-action=open-in-playground]")
    page.wait_for_selector(".playground")
    expect_board(page, points=14)
    page.click("[data-action=undo]")
    expect_board(page, points=61)


def test_a_cell_of_the_tuning_map_goes_to_the_playground(visit):
    page = visit("tuning", ready=".wall .js-plotly-plot")
    box = page.locator(".wall").bounding_box()
    page.mouse.click(box["x"] + box["width"] - 20, box["y"] + 20)
    expect(text(page, "chosen")).to_have_text("C = 512, γ = 32")
    expect(text(page, "story")).to_contain_text("overfits")
    page.click(".map [data-action=open-in-playground]")
    expect(page.locator(".playground [type=text][name=gamma]")).to_have_value("32")


def test_the_language_follows_the_browser_and_switching_loses_nothing(visit):
    page = visit(locale="zh-CN")
    expect(page.locator(".legend")).to_contain_text("支持向量")
    page.mouse.click(*pixel(page, 3, -2.5))
    page.click("[data-play=forward]")
    page.check("[name=tool][value=spray]")
    expect_board(page, points=61, step=1)
    page.locator(".st-key-language button").first.click()
    expect(text(page, "position")).to_have_text(re.compile("Step 1 of"))
    expect(page.locator("[name=tool][value=spray]")).to_be_checked()
    page.reload()
    expect(page.locator(".legend")).to_contain_text("support vector")
    expect_board(page, points=61)
