"""The Your data page's Python half, and the same tables through the commands."""

import io
from base64 import b64decode, b64encode
from weakref import WeakSet

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import svm
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import StandardScaler

from svm_core import read_table
from svm_core.tabular.examples import example
from svm_core.tabular.guess import guess_choice
from svm_ui.board.playground import Playground
from svm_ui.cli import main
from svm_ui.live.channel import encode
from svm_ui.own_data import session
from svm_ui.own_data.widget import YourData
from tests.ui import driving

HOMEWORK = example("fruit").frame.to_csv(index=False, float_format="%g").encode("gbk")


def send(page, type, **fields):
    """Do one thing, and wait for all the work that it starts."""
    driving.send(page, type, **fields)
    while (parts := page.parts())["busy"]:
        next(iter(page.session.tasks.values()))[0].job.future.exception()
    assert encode(parts)
    return parts


def upload(page, content, op="upload"):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False).encode()
    return send(page, op, name="file", size=len(content), base64=b64encode(content).decode())


def opened(content):
    page = YourData()
    send(page, "example", value=content) if isinstance(content, str) else upload(page, content)
    return page


def download(page, what):
    return b64decode(send(page, f"download-{what}")["download"]["base64"])


def blobs(count=60, **extra):
    rng, kinds = np.random.default_rng(0), np.arange(count) % 2
    columns = {"a": rng.normal(3 * kinds), "b": rng.normal(0, 100, count)}
    return pd.DataFrame(columns | extra | {"label": np.array(["no", "yes"])[kinds]})


def test_the_homework_needs_no_editing():
    page = opened(HOMEWORK)
    problem, parts = page.session.problem, page.parts()
    assert (problem.choice.target, problem.choice.features) == (
        "类别",
        ("质量", "宽度", "高度", "颜色"),
    )
    assert (
        "96 to train on, 24 to test on, and 8 with no target" in parts["columns"]["text"]["account"]
    )
    assert "gives the target away" in parts["columns"]["html"]["preview"]
    saved = pd.read_excel(io.BytesIO(download(page, "xlsx")))
    assert list(saved["#"]) == list(range(122, 130)) == list(saved["序号"] + 1)
    assert set(saved["→ 类别"]) <= {1, 2, 3, 4}


@pytest.mark.parametrize("name", ["wine", "diabetes"])
def test_the_comparison_is_scikit_learns(name):
    session = opened(name).session
    problem = session.problem
    raw = problem.table.frame.drop(columns="target").to_numpy()
    X, y = StandardScaler().fit(raw[problem.train]).transform(raw), problem.y
    train, test = problem.train, problem.test
    for kernel in ("linear", "poly", "rbf"):
        model = (svm.SVC if name == "wine" else svm.SVR)(kernel=kernel, coef0=1)
        scoring = "accuracy" if name == "wine" else "neg_mean_squared_error"
        cv = cross_val_score(model, X[train], y[train], cv=problem.folds, scoring=scoring).mean()
        expected = cv + (name != "wine"), model.fit(X[train], y[train]).score(X[test], y[test])
        trial = session.comparison[kernel]
        assert (trial.cv_score, trial.test_score) == pytest.approx(expected, abs=0.01)


def test_switching_standardisation_off_shows_its_worth():
    page = opened("wine")
    standardised = page.session.comparison["rbf"].cv_score
    shown = send(page, "set", name="standardise", value=False)["compare"]["html"]["kernels"]
    assert page.session.comparison["rbf"].cv_score < standardised - 0.2
    assert f"{standardised:.1%}" in shown


def test_preprocessing_never_learns_from_test_rows():
    frame = blobs(colour=list("rgb") * 20)
    frame.loc[[3, 8], ["a", "colour"]] = None
    before = opened(frame).session.problem
    frame.loc[before.test, ["a", "b", "colour"]] = 1e6, -1e6, "violet"
    after = opened(frame).session.problem
    assert (after.features, after.scaling) == (before.features, before.scaling)
    assert before.features[0].fill == frame["a"][before.train].median()
    assert before.X.shape == (60, 5)


def test_a_constant_column_is_left_out_and_can_come_back():
    page = opened(blobs(year=2024))
    assert page.session.problem.choice.features == ("a", "b")
    send(page, "set", name="use-2", value=True)
    assert page.session.problem.choice.features == ("a", "b", "year")
    assert page.session.comparison["rbf"].cv_score > 0.85


def test_labels_merge_visibly_and_a_lone_class_is_named():
    frame = blobs()
    frame.loc[1, "label"] = "Yes"
    page = opened(frame)
    assert "Yes → yes" in page.parts()["columns"]["html"]["remarks"]
    parts = send(page, "set", name="merge_case", value=False)
    assert "none is tested: Yes" in parts["columns"]["html"]["remarks"]
    assert page.session.trial.cv_score > 0.8
    assert "no-curve" in parts["result"]["flags"]


@pytest.mark.parametrize(
    ("name", "kernel"), [("iris", "rbf"), ("iris", "linear"), ("diabetes", "linear")]
)
def test_tuning_does_not_lose_to_its_start(name, kernel):
    page = opened(name)
    send(page, "set", name="kernel", value=kernel)
    parts = send(page, "tune")
    assert parts["search"]["progress"] == 1
    assert page.session.trial.cv_score >= page.session.comparison[kernel].cv_score - 1e-3
    send(page, "cell", round=0, at=(0 if kernel == "linear" else -3, 1))
    assert page.session.trial.model.C == 2


def test_one_class_against_the_rest():
    page = opened("iris")
    send(page, "set", name="positive", value=2)
    trial, now = page.session.trial, page._panel().curve.at(0)
    assert now.tp == np.sum((trial.truth == 2) & (trial.predicted == 2))
    assert (now.tp + now.fn, sum(now)) == (10, 30)


def test_the_board_gets_standardised_points_with_their_own_units():
    page = opened("wine")
    problem = page.session.problem
    send(page, "playground")
    spots = page.take_handover().points.X
    reference = StandardScaler().fit_transform(PCA(2).fit_transform(problem.X[problem.train]))
    assert_allclose(np.abs(spots), np.abs(reference), atol=1e-3)

    send(page, "set", name="across", value=2)
    send(page, "playground")
    shown = driving.frame(Playground(page.take_handover()))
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
    later = YourData()
    upload(later, download(page, "model"), "load-model")
    upload(later, second, "upload-second")
    assert download(later, "csv") == download(page, "csv")
    parts = upload(later, second.drop(columns="B"), "upload-second")
    assert "lacks: b" in parts["predict"]["text"]["trouble"]


def test_a_new_target_keeps_the_visitors_own_choices():
    page = opened(blobs(c=np.arange(60) % 7 / 3, same=1))
    for name, value in {"seed": 7, "standardise": False, "use-1": False, "use-3": True}.items():
        send(page, "set", name=name, value=value)
    send(page, "set", name="target", value=0)
    choice = page.session.problem.choice
    assert (choice.seed, choice.standardise, choice.is_regression) == (7, False, True)
    assert choice.features == ("c", "same", "label")


def test_the_second_file_outlasts_a_change_of_header_and_its_error_does_not_outlast_it():
    page = opened(blobs())
    upload(page, blobs(10), "upload-second")
    send(page, "set", name="header", value=True)
    assert len(page.session.predictions.frame) == 10
    assert upload(page, b"a,b\n1,x\n1,2,3\n2,y\n", "upload-second")["predict"]["text"]["trouble"]
    assert not send(page, "forget-second")["predict"]["text"]["trouble"]


def test_all_of_a_visitors_files_count_toward_the_servers_limit(monkeypatch):
    monkeypatch.setattr(session, "_HOLDERS", WeakSet())
    monkeypatch.setattr(session, "MAX_HELD_CELLS", 200)
    page = opened(blobs())
    assert "memory is full" in upload(page, blobs(), "upload-second")["predict"]["text"]["trouble"]
    assert (
        "memory is full" in upload(page, download(page, "model"), "load-model")["refusal"]["text"]
    )
    page.desert()
    assert opened(blobs()).session.trial and page.session.loaded is None


def test_a_second_file_may_spell_categories_otherwise_and_have_any_unused_column():
    page = opened(blobs(code=["01", "02", "A3"] * 20, ok=["TRUE"] * 25 + ["FALSE"] * 35))
    parts = upload(
        page,
        b"code,ok,a,b,junk\n01,True,0,0,1.5\n02,False,0,0,2.5\n02,True,0,0,x\n",
        "upload-second",
    )
    assert len(page.session.predictions.frame) == 3
    assert "never saw" not in parts["predict"]["html"]["remarks"]
    code = page.session.bundle.features[2]
    assert code.encode(page.session.second.table.frame["code"]).argmax(axis=1).tolist() == [0, 1, 1]


@pytest.mark.parametrize("columns", [["label", "a", "b", "same"], ["a", "b", "same"], ["a", "b"]])
def test_with_no_header_columns_go_by_position(columns):
    def headless(names):
        return blobs(same=1)[names].to_csv(index=False, header=False).encode()

    page = opened(headless(["label", "a", "b", "same"]))
    upload(page, headless(columns), "upload-second")
    assert np.mean(page.session.predictions.values == blobs()["label"]) > 0.85
    parts = upload(page, headless(["a"] * 5), "upload-second")
    assert "5 columns do not match" in parts["predict"]["text"]["trouble"]


@pytest.mark.parametrize(
    ("frame", "target", "features"),
    [
        (blobs(400, shop=list("xy") * 200).assign(label=[1] * 4 + [0] * 396), "label", "a b shop"),
        (blobs(flag=["Y", None, None] * 20), "label", "a b flag"),
        (
            blobs().rename(columns={"label": "z"}).assign(note=["x", "y"] + [None] * 58),
            "z",
            "a b note",
        ),
        (
            blobs(type=list("rgb") * 20).drop(columns="label").assign(z=[0, 1] * 28 + [None] * 4),
            "z",
            "a b type",
        ),
        (
            pd.DataFrame({"id": range(20), "year": range(2000, 2020), "y": np.sin(range(20))}),
            "y",
            "year",
        ),
    ],
)
def test_guesses(frame, target, features):
    choice = guess_choice(frame)
    assert (choice.target, list(choice.features)) == (target, features.split())


def test_a_bad_file_loses_nothing():
    page = opened("iris")
    trial = page.session.trial
    assert "Row 3" in upload(page, b"a,b\n1,x\n1,2,3\n2,y\n")["source"]["text"]["trouble"]
    assert "50 MB" in send(page, "upload", name="big", size=10**9, base64="")["refusal"]["text"]
    assert page.session.trial is trial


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
    assert cause in opened(frame).parts()["compare"]["text"]["trouble"]


def test_users_text_stays_text():
    nasty = "<img src=x>$ink{0}%{x}"
    frame = blobs().rename(columns={"a": nasty}).replace({"yes": nasty})
    page = opened(frame)
    parts = upload(page, frame, "upload-second")
    assert "<img" not in encode(
        [p.get("html") or p.get("figures") for p in parts.values() if isinstance(p, dict)]
    )
    assert "<" not in encode(parts["result"]["figures"])
    send(page, "set", name="across", value=2)
    send(page, "playground")
    assert "<img" not in encode(driving.frame(Playground(page.take_handover()))["figures"])


def test_the_commands_take_the_same_table(tmp_path, capsys):
    (tmp_path / "水果.csv").write_bytes(HOMEWORK)
    data, model, output = (str(tmp_path / name) for name in ("水果.csv", "model.zip", "out.csv"))
    main(["train", "-c", "10", "-b", "1", data, model])
    main(["predict", "-b", "1", data, model, output])
    said, found = capsys.readouterr().out, read_table(output)
    for words in ("Target: 类别", "Left out: 序号", "8 with no target", "/120)"):
        assert words in said
    assert (found["→ 类别"] == found["类别"]).sum() > 110
    assert_allclose(found.filter(like="P(").sum(axis=1), 1)
    main(["train", "--target", "质量", "-v", "3", data])
    assert "Mean squared error" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="no column called “x”"):
        main(["train", "--target", "x", data])


def test_guesses_on_real_files(reference_data):
    fruit = guess_choice(read_table(reference_data / "fruit_data_with_colors.txt"))
    assert (fruit.target, fruit.features) == (
        "fruit_label",
        ("mass", "width", "height", "color_score"),
    )
    for name, shape, is_regression in (
        ("krkopt.data", (28_056, 7), False),
        ("housing_scale", (506, 14), True),
        ("glass.scale", (214, 10), False),
        ("esl_mixture.csv", (200, 3), False),
    ):
        frame = read_table(reference_data / name)
        choice = guess_choice(frame)
        assert (frame.shape, choice.is_regression, len(choice.features)) == (
            shape,
            is_regression,
            shape[1] - 1,
        )
