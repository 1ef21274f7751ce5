"""The course: its text in each language, and every exercise done wrong and then right."""

import re

import numpy as np
import pytest

from svm_lab.components.board.solving import only_fit
from svm_lab.features.lessons import catalogue
from svm_lab.features.lessons.catalogue import course
from svm_lab.features.lessons.widget import Lessons, places
from svm_lab.runtime import i18n
from svm_lab.runtime.channel import encode
from tests.driving import frame, host, parts, send, stroke


def at(place):
    lessons = Lessons(host())
    send(lessons, "go", place=place)
    if lessons.prose.options:
        send(lessons, "predict", option=0)
    return lessons


def facts(lessons):
    parts(lessons)
    return lessons.visit.facts(lessons.visit.shown_for(lessons.board.frame()))


@pytest.fixture(params=i18n.LANGUAGES)
def language(request):
    token = i18n.language.set(request.param)
    yield request.param
    i18n.language.reset(token)


def test_every_step_shows_with_its_live_numbers(language):
    for place in places():
        lessons = at(place)
        reply, prose = parts(lessons), lessons.prose
        assert encode(reply) and reply["refusal"] is None
        for slot in re.findall(r'data-text="(fact-.*?)"', prose.opening + prose.rest):
            assert frame(lessons)["text"][slot] != "—", (place, slot)
        words = re.sub(r"<div class=\"source.*?</div>", "", reply["markup"]["html"], flags=re.S)
        assert not re.search(r"\*\*|\$|\{\{|:::|\\[a-z]", words), place


@pytest.mark.parametrize("name", course())
def test_a_lesson_opens_with_a_prediction_and_ends_with_exercises(name, language):
    lesson = course()[name]
    assert (lesson.folder / f"{language}.md").exists()
    assert sum(option.is_right for option in lesson.prose(next(iter(lesson.steps))).options) == 1
    kinds = "".join("x" if step.checks else "." for step in lesson.steps.values())
    assert re.fullmatch(r"\.+x{2,3}", kinds)
    for key, step in lesson.steps.items():
        expected = {check.verdict for check in step.parsed_checks} | {"right"}
        assert lesson.prose(key).verdicts.keys() == (expected if step.checks else set())


@pytest.mark.parametrize("name", course())
def test_a_translation_has_the_same_numbers_formulas_and_answers(name):
    def skeleton(code):
        text = (course()[name].folder / f"{code}.md").read_text("utf-8")
        marks = r"\{\{.*?\}\}|\$\$.*?\$\$|^- \[.\]|^::: \w+"
        steps = re.split(r"^## ", text, flags=re.M)
        found = [re.findall(marks, step, flags=re.M) for step in steps]
        return [([m for m in own if m[0] != "{"], {m for m in own if m[0] == "{"}) for own in found]

    assert skeleton("zh") == skeleton("en")


def setting(**values):
    return lambda lessons: [send(lessons, "set", name=k, value=v) for k, v in values.items()] and ""


def typing(name):
    return lambda lessons: f"{facts(lessons)[name]:.3g}"


def dragging(start, end):
    return lambda lessons: stroke(lessons, "move", start, end)


def the_svms_line(lessons):
    readings = only_fit(lessons.board.scene).readings
    for handle, x2 in zip(lessons.visit.demo.handles.copy(), (1.5, -1.5), strict=True):
        stroke(lessons, "", handle, (-(readings.w[1] * x2 + readings.b) / readings.w[0], x2))


def into_the_street(lessons):
    readings = only_fit(lessons.board.scene).readings
    row = readings.margins.argmax()
    way = readings.y[row] * readings.w / (readings.w @ readings.w)
    stroke(lessons, "move", readings.X[row], readings.X[row] - (readings.margins[row] - 0.6) * way)


def picking(*rows):
    return lambda lessons: (
        [stroke(lessons, "pair", lessons.board.scene.points.X[k]) for k in rows] and ""
    )


def like_the_rule(lessons):
    for _ in range(4):
        picking(facts(lessons)["next_i"] - 1, facts(lessons)["next_j"] - 1)(lessons)


def threshold(score):
    return lambda lessons: frame(lessons) and send(lessons, "move-threshold", score=score)


def nothing(lessons):
    return ""


# For each exercise: attempts from a fresh start, with the feedback that each must get.
ATTEMPTS = {
    "1-street/match": {"narrow": nothing, "right": the_svms_line},
    "1-street/promote": {"not-one": nothing, "right": into_the_street},
    "1-street/from-w": {"half": typing("half_width"), "right": typing("width")},
    "2-soft-margin/three-support": {
        "many": nothing,
        "lazy": setting(C=1e4),
        "right": setting(C=12),
    },
    "2-soft-margin/slack": {"sign": typing("its_slack_without_y"), "right": typing("its_slack")},
    "2-soft-margin/right-but-paying": {
        "wrong-side": dragging((2.6, 0.4), (-2, 0)),
        "right": dragging((2.6, 0.4), (0.4, 0.4)),
    },
    "3-kernels/by-hand": {"no-constant": lambda _: "9", "right": lambda _: "16"},
    "3-kernels/lowest-degree": {
        "mistakes": setting(degree=2),
        "too-high": setting(degree=4),
        "right": setting(degree=3),
    },
    "3-kernels/no-kernel": {
        "still-psd": setting(blend="product"),
        "right": setting(kernel="sigmoid"),
    },
    "4-duality/close-gap": {
        "open": nothing,
        "right": setting(alpha1=1, alpha4=1, alpha2=0.2),
    },
    "4-duality/dual-value": {"half": typing("dual_without_half"), "right": lambda _: "0.703"},
    "4-duality/find-b": {"bound": lambda _: "0.78", "right": lambda _: "−0.19"},
    "5-smo/clip": {"unclipped": typing("next_unclipped"), "right": typing("next_new")},
    "5-smo/stuck": {"had-room": picking(0, 1), "right": picking(0, 2)},
    "5-smo/be-the-rule": {"short": nothing, "right": like_the_rule},
    "6-beyond/snug-tube": {"loose": setting(epsilon=2), "right": setting(epsilon=0.6)},
    "6-beyond/count-by-nu": {"round-up": lambda _: "12", "right": lambda _: "13"},
    "6-beyond/count-pairs": {"twice": lambda _: "20", "right": lambda _: "20/2"},
    "7-methods/all-bumps": {"spare": setting(bumps=16), "right": setting(bumps=7)},
    "7-methods/tune-lda": {"too-stiff": nothing, "right": setting(gamma=1)},
    "8-judging/catch-them": {"alarms": threshold(-9), "right": threshold(-1.6)},
    "8-judging/precision": {"recall": lambda _: "60%", "right": lambda _: "24/37"},
    "8-judging/weigh": {"light": nothing, "right": setting(weight_plus=9)},
}


@pytest.mark.parametrize("place", [p for p in places() if at(p).visit.step.checks])
def test_an_exercise_tells_wrong_from_right(place):
    for verdict, attempt in ATTEMPTS[place].items():
        lessons = at(place)
        send(lessons, "check", text=attempt(lessons) or "")
        shown = frame(lessons)
        assert f"verdict-{verdict}" in shown["flags"], (lessons.visit.verdict, facts(lessons))
        assert (f"done-{place}" in shown["flags"]) == (verdict == "right")
        for slot in re.findall(r'data-text="(fact-.*?)"', lessons.prose.verdicts[verdict]):
            assert shown["text"][slot] != "—"


def test_feedback_goes_once_the_scene_changes():
    lessons = at("2-soft-margin/three-support")
    send(lessons, "check")
    send(lessons, "set", name="C", value=3)
    assert "verdict-many" not in frame(lessons)["flags"]


def test_progress_survives_a_restart():
    lessons = at("1-street/rescale")
    fresh = Lessons(host())
    fresh.restore(parts(lessons)["saved"])
    assert (fresh.place, parts(fresh)["locked"]) == ("1-street/rescale", False)
    assert facts(fresh)["scale"] == 2


def test_the_docs_example_is_a_working_lesson(tmp_path, monkeypatch):
    manual = (catalogue.COURSE_FOLDER.parents[3] / "docs/lessons.md").read_text("utf-8")
    (tmp_path / "9-own").mkdir()
    for name, kind in (("steps.toml", "toml"), ("en.md", "markdown")):
        text = re.search(rf"```{kind}\n(.*?)```", manual, re.S)[1]
        (tmp_path / "9-own" / name).write_text(text, "utf-8")
    monkeypatch.setattr(catalogue, "COURSE_FOLDER", tmp_path)
    monkeypatch.setattr("svm_lab.features.lessons.widget.course", course.__wrapped__)
    lessons = at("9-own/solve")
    send(lessons, "set", name="degree", value=2)
    send(lessons, "check")
    assert lessons.visit.verdict == "right"
    assert np.isclose(facts(lessons)["train"], 1)


def test_the_source_lesson_puts_each_value_beside_its_own_line():
    lessons = at("5-smo/code")
    lines = re.findall(r"<code.*?>(.*?)</code>", frame(lessons)["html"]["table"])
    noted = dict(re.findall(r"^(\w+) = .* <b>→ (.*)</b>$", "\n".join(lines), flags=re.M))
    assert list(noted) == ["eta", "unclipped", "low", "high", "clipped"]
    assert float(noted["eta"]) == pytest.approx(facts(lessons)["eta"], rel=0.01)
    assert lines[-1].startswith("return") and "lesson:" not in "".join(lines)
