"""The Your data page's Python half."""

import io
from threading import Event

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import svm
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import StandardScaler

from svm_core.formats.bundle import read_bundle
from svm_core.tabular import study as models
from svm_core.tabular.encoding import encode_column
from svm_core.tabular.examples import example
from svm_core.tabular.study import KernelChoice
from svm_lab.features.your_data.examples import CARDS
from svm_lab.features.your_data.store import Store
from svm_lab.features.your_data.widget import YourData
from svm_lab.runtime import i18n
from svm_lab.runtime.channel import encode
from tests import driving
from tests.core.test_choice import blobs
from tests.driving import host, parts, piece, playground, settled

HOMEWORK = example("fruit", "zh").decode().encode("gbk")
RBF = KernelChoice("rbf")


def send(page, type, **fields):
    """Do one thing, and wait for all the work that it starts."""
    driving.send(page, type, **fields)
    reply = settled(page)
    assert encode(reply)
    return reply


def upload(page, content, action="upload"):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False).encode()
    return send(page, action, file=piece(content))


def opened(content, store=None):
    page = YourData(host(), store or Store())
    send(page, "open-example", name=content) if isinstance(content, str) else upload(page, content)
    return page


def held(page):
    return page.session.workspace


def download(page, what):
    send(page, f"download-{what}")
    return driving.saved_file(page)[1]


def test_the_homework_needs_no_editing():
    page = opened(HOMEWORK)
    problem, reply = held(page).study.problem, parts(page)
    assert (problem.choice.target, problem.choice.features) == (
        "类别",
        ("质量", "宽度", "高度", "颜色"),
    )
    assert (
        "96 to train on, 24 to test on, and 8 with no target" in reply["columns"]["text"]["account"]
    )
    assert "gives the target away" in reply["columns"]["html"]["preview"]
    saved = pd.read_excel(io.BytesIO(download(page, "xlsx")), engine="openpyxl")
    assert list(saved["#"]) == list(range(122, 130)) == list(saved["序号"] + 1)
    assert set(saved["→ 类别"]) <= {1, 2, 3, 4}


@pytest.mark.parametrize("name", ["wine", "diabetes"])
def test_the_comparison_is_scikit_learns(name):
    study = held(opened(name)).study
    problem = study.problem
    raw = problem.table.frame.drop(columns="target").to_numpy()
    X, y = StandardScaler().fit(raw[problem.train]).transform(raw), problem.y
    train, test = problem.train, problem.test
    for kernel in ("linear", "poly", "rbf"):
        model = (svm.SVC if name == "wine" else svm.SVR)(kernel=kernel, coef0=1)
        scoring = "accuracy" if name == "wine" else "neg_mean_squared_error"
        cv = cross_val_score(model, X[train], y[train], cv=problem.folds, scoring=scoring).mean()
        expected = cv + (name != "wine"), model.fit(X[train], y[train]).score(X[test], y[test])
        trial = study.untuned[KernelChoice(kernel)]
        assert (trial.cv_score, trial.test_score) == pytest.approx(expected, abs=0.01)


def test_switching_standardisation_off_shows_its_worth():
    page = opened("wine")
    standardised = held(page).study.untuned[RBF].cv_score
    shown = send(page, "set", name="standardise", value=False)["compare"]["html"]["kernels"]
    assert held(page).study.untuned[RBF].cv_score < standardised - 0.2
    assert f"{standardised:.1%}" in shown


def test_preprocessing_never_learns_from_test_rows():
    frame = blobs(colour=list("rgb") * 20)
    frame.loc[[3, 8], ["a", "colour"]] = None
    before = held(opened(frame)).study.problem
    frame.loc[before.test, ["a", "b", "colour"]] = 1e6, -1e6, "violet"
    after = held(opened(frame)).study.problem
    assert (after.features, after.scaling) == (before.features, before.scaling)
    assert before.features[0].fill == frame["a"][before.train].median()
    assert before.X.shape == (60, 5)


def test_a_constant_column_is_left_out_and_can_come_back():
    page = opened(blobs(year=2024))
    assert held(page).study.problem.choice.features == ("a", "b")
    send(page, "set", name="use-2", value=True)
    assert held(page).study.problem.choice.features == ("a", "b", "year")
    assert held(page).study.untuned[RBF].cv_score > 0.85


def test_labels_merge_visibly_and_a_lone_class_is_named():
    frame = blobs()
    frame.loc[1, "label"] = "Yes"
    page = opened(frame)
    assert "Yes → yes" in parts(page)["columns"]["html"]["remarks"]
    reply = send(page, "set", name="spellings", value="none")
    assert "none is tested: Yes" in reply["columns"]["html"]["remarks"]
    assert held(page).model.cv_score > 0.8
    assert "no-curve" in reply["result"]["flags"]


@pytest.mark.parametrize(
    ("name", "kernel"), [("iris", "rbf"), ("iris", "linear"), ("diabetes", "linear")]
)
def test_tuning_does_not_lose_to_its_start(name, kernel):
    page = opened(name)
    send(page, "set", name="kernel", value=kernel)
    reply = send(page, "tune")
    assert reply["search"]["progress"] == 1
    assert (
        held(page).model.cv_score >= held(page).study.untuned[KernelChoice(kernel)].cv_score - 1e-9
    )
    send(page, "choose-cell", figure="round-1", at=(0 if kernel == "linear" else -3, 1))
    assert held(page).model.svm.settings.C == 2


def test_one_class_against_the_rest():
    page = opened("iris")
    send(page, "set", name="positive", value=2)
    trial, now = held(page).model, page.roc.curve.at(0)
    assert now.tp == np.sum((trial.truth == 2) & (trial.predicted == 2))
    assert (now.tp + now.fn, sum(now)) == (10, 30)


def test_the_board_gets_standardised_points_with_their_own_units():
    page = opened("wine")
    problem = held(page).study.problem
    send(page, "open-in-playground")
    spots = page.host.scene_to_open.points.X
    reference = StandardScaler().fit_transform(PCA(2).fit_transform(problem.X[problem.train]))
    assert_allclose(np.abs(spots), np.abs(reference), atol=1e-3)

    send(page, "set", name="across", value=2)
    send(page, "open-in-playground")
    shown = driving.frame(playground(page.host.scene_to_open))
    assert_allclose(
        shown["values"]["own0"], problem.table.frame["alcohol"][problem.train], atol=1e-3
    )
    assert "13" in shown["figures"]["model"]["layout"]["xaxis"]["ticktext"]
    assert "different, 2D model" in shown["text"]["origin"]


@pytest.mark.parametrize("target", ["label", "a"])
def test_a_saved_model_predicts_a_second_file_identically(target):
    frame = blobs(colour=list("rgb") * 20)
    page = opened(frame)
    send(page, "set", name="target", value=list(frame).index(target))
    second = frame.iloc[::-1, ::-1].drop(columns=target).rename(columns=str.upper)
    second.loc[5, "COLOUR"] = "violet"
    assert "violet" in upload(page, second, "upload-second")["predict"]["html"]["remarks"]
    later = YourData(host(), Store())
    upload(later, download(page, "model"), "load-model")
    upload(later, second, "upload-second")
    assert download(later, "csv") == download(page, "csv")
    reply = upload(later, second.drop(columns="B"), "upload-second")
    assert "lack: b" in reply["predict"]["html"]["trouble"]


def test_a_new_target_keeps_the_visitors_own_choices():
    page = opened(blobs(c=np.arange(60) % 7 / 3, same=1))
    for name, value in {"seed": 7, "standardise": False, "use-1": False, "use-3": True}.items():
        send(page, "set", name=name, value=value)
    send(page, "set", name="target", value=0)
    choice = held(page).study.problem.choice
    assert (choice.seed, choice.standardise, choice.is_regression) == (7, False, True)
    assert choice.features == ("c", "same", "label")


def test_the_second_file_outlasts_a_change_of_header_and_its_error_does_not_outlast_it():
    page = opened(blobs())
    upload(page, blobs(10), "upload-second")
    send(page, "set", name="file-header", value="1")
    assert len(held(page).predictions.frame) == 10
    assert upload(page, b"a,b\n1,x\n1,2,3\n2,y\n", "upload-second")["predict"]["html"]["trouble"]
    assert not send(page, "forget-second")["predict"]["html"]["trouble"]


def test_a_second_file_may_spell_categories_otherwise_and_have_any_unused_column():
    page = opened(blobs(code=["01", "02", "A3"] * 20, ok=["TRUE"] * 25 + ["FALSE"] * 35))
    reply = upload(
        page,
        b"code,ok,a,b,junk\n01,True,0,0,1.5\n02,False,0,0,2.5\n02,True,0,0,x\n",
        "upload-second",
    )
    assert len(held(page).predictions.frame) == 3
    assert "never" not in reply["predict"]["html"]["remarks"]
    code, cells = held(page).model.bundle.features[2], held(page).predictions.table.texts("code")
    assert encode_column(code, cells).argmax(axis=1).tolist() == [0, 1, 1]


@pytest.mark.parametrize("columns", [["label", "a", "b", "same"], ["a", "b", "same"], ["a", "b"]])
def test_with_no_header_columns_go_by_position(columns):
    def headless(names):
        return blobs(same=1)[names].to_csv(index=False, header=False).encode()

    page = opened(headless(["label", "a", "b", "same"]))
    upload(page, headless(columns), "upload-second")
    assert np.mean(held(page).predictions.values == blobs()["label"]) > 0.85
    reply = upload(page, headless(["a"] * 5), "upload-second")
    assert "5 columns do not match" in reply["predict"]["html"]["trouble"]


def test_a_bad_file_loses_nothing():
    page = opened("iris")
    trial = held(page).model
    assert "Row 3" in upload(page, b"a,b\n1,x\n1,2,3\n2,y\n")["source"]["html"]["trouble"]
    assert "50 MB" in send(page, "upload", file=piece(b"") | {"size": 10**9})["refusal"]["text"]
    assert held(page).model is trial


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (blobs(4), "too few rows"),
        (blobs(120).assign(label=[f"c{k // 2}" for k in range(120)]), "has 60"),
        (blobs().assign(a=1, b=2), "at least one feature"),
        (blobs().assign(a=lambda f: f.a * 1e200), "too large"),
    ],
)
def test_a_table_that_cannot_train_says_why(frame, cause):
    assert cause in parts(opened(frame))["compare"]["text"]["trouble"]


def test_users_text_stays_text():
    nasty = "<img src=x>$ink{0}%{x}"
    frame = blobs().rename(columns={"a": nasty}).replace({"yes": nasty})
    page = opened(frame)
    reply = upload(page, frame, "upload-second")
    assert "<img" not in encode(
        [p.get("html") or p.get("figures") for p in reply.values() if isinstance(p, dict)]
    )
    assert "<" not in encode(reply["result"]["figures"])
    send(page, "set", name="across", value=2)
    send(page, "open-in-playground")
    assert "<img" not in encode(driving.frame(playground(page.host.scene_to_open))["figures"])


def test_what_is_saved_and_what_predicts_is_the_model_on_show():
    page = opened("iris")
    upload(page, download(page, "model"), "load-model")
    assert "ready" not in parts(page)["result"].get("flags", ())
    send(page, "open-example", name="fruit")
    send(page, "tune")
    saved = read_bundle(download(page, "model"))
    assert (saved.target, saved.notes["C"]) == ("class", held(page).model.svm.settings.C)
    assert len(held(page).predictions.values) == 8

    reply = send(page, "show-saved", is_shown=True)
    assert "lack" in reply["predict"]["html"]["trouble"] and held(page).predictions is None
    assert read_bundle(download(page, "model")).target == "target"
    send(page, "set", name="kernel", value="linear")
    assert read_bundle(download(page, "model")).model.kernel["kernel"] == "linear"


def test_each_kernel_and_degree_keeps_its_tuning():
    page, tuned = opened("iris"), {}
    for name, value, key in (("kernel", "rbf", "rbf"), ("degree", "2", "poly-2")):
        send(page, "set", name=name, value=value)
        send(page, "tune")
        tuned[key] = held(page).model
    assert (tuned["poly-2"].svm.settings.degree, tuned["rbf"].svm.settings.kernel) == (2, "rbf")
    assert send(page, "set", name="kernel", value="poly-3")["search"]["progress"] == 0
    for key, trial in tuned.items():
        reply = send(page, "set", name="kernel", value=key)
        assert held(page).model is trial and reply["search"]["progress"] == 1
    assert reply["compare"]["html"]["kernels"].count('<td class="tuned"><b>9') == 2
    send(page, "choose-cell", figure="round-1", at=(-3, 1))
    send(page, "tune")
    assert held(page).model is tuned["poly-2"]


def test_a_search_goes_on_while_another_kernel_is_on_show(monkeypatch):
    page, gate, tune = opened("iris"), Event(), models.tune
    monkeypatch.setattr(models, "tune", lambda *given: gate.wait(30) and tune(*given))
    for action in ({"name": "kernel", "value": "linear"}, None, {"name": "kernel", "value": "rbf"}):
        driving.send(page, "set" if action else "tune", **action or {})
    gate.set()
    send(page, "refresh")
    assert held(page).model.svm.settings.kernel == "rbf"
    assert held(page).study.tunings[KernelChoice("linear")].best


def test_regression_maps_say_what_they_measure():
    assert "R²" in parts(opened("diabetes"))["search"]["text"]["measure"]


@pytest.mark.parametrize("name", CARDS)
def test_every_example_opens_in_the_visitors_language(name):
    token = i18n.language.set("zh")
    try:
        page = opened(name)
        assert CARDS[name].lesson not in parts(page)["markup"]["html"]
    finally:
        i18n.language.reset(token)
    assert held(page).model and ("类别" in held(page).table.frame) == (name == "fruit")


def test_switching_standardisation_and_back_keeps_the_tuning():
    page = opened("iris")
    send(page, "tune")
    study = held(page).study
    for value in (False, True):
        send(page, "set", name="standardise", value=value)
    assert held(page).study is study
    send(page, "set", name="seed", value=3)
    assert held(page).other_study is None and not held(page).study.tunings


def test_open_takes_a_saved_model_and_then_rows_for_it():
    saved, page = download(opened(blobs()), "model"), YourData(host(), Store())
    assert "no-table" in upload(page, saved)["predict"]["flags"]
    upload(page, blobs(4).drop(columns="label"))
    assert len(held(page).predictions.values) == 4 and held(page).table is None
    assert "damaged" in upload(page, saved[:99], "load-model")["predict"]["html"]["load"]
