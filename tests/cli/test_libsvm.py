"""`svm-lab train` and `predict`, crossed with the real svm-train and svm-predict."""

import io
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.preprocessing import MinMaxScaler

from svm_core import SVC, InputError, roc, trace_smo
from svm_core.formats.bundle import Bundle, bundle_bytes, read_bundle
from svm_core.formats.libsvm_data import data_text, read_data
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.libsvm_model_file import model_text, read_model
from svm_core.formats.libsvm_options import parse_options
from svm_core.formats.tables.schema import Feature
from svm_core.scaling import Scaling
from svm_lab.cli.main import main


def lab(command):
    main(command.split())


def write_problem(labels, rows=90):
    X, codes = make_blobs(2 * rows, 3, centers=len(labels) or 2, cluster_std=3, random_state=2)
    X = (X / 6 + 1).round(3)
    y = np.array(labels)[codes] if labels else np.sin(X[:, 0]) + X[:, 1] / 2 + codes / 5
    Path("train").write_text(data_text(X[:rows], y[:rows]))
    unseen_feature = np.full((rows, 1), 0.2)
    Path("test").write_text(data_text(np.hstack((X[rows:], unseen_feature)), y[rows:]))
    return X, y


def output(name):
    lines = Path(name).read_text().splitlines()
    return np.array([line.split() for line in lines if not line.startswith("labels")], dtype=float)


PROBLEMS = [
    ("", [-1, 1]),
    ("-t 0 -c 3 -w0 2 -w0 2", [1, 0]),
    ("-t 1 -d 2 -r 1 -g 0.5", [7, 3, -2, 5]),
    ("-s 1 -n 0.61", [3, 1, 2]),
    ("-s 2 -n 0.2", [1, 1]),
    ("-s 3 -p 0.05 -t 3 -g 0.05", []),
    ("-s 4 -n 0.4 -c 2 -h 0 -m 1", []),
    ("-b 1", [0, 1]),
    ("-b 1 -s 1 -n 0.6", [9, 2, 4, 3]),
    ("-b 1 -s 3", []),
]


@pytest.mark.filterwarnings("ignore::svm_core.IndefiniteKernelWarning")
@pytest.mark.parametrize(("options", "labels"), PROBLEMS)
def test_each_reads_the_others_models(libsvm, capsys, options, labels):
    write_problem(labels)
    libsvm(f"svm-train -e 1e-7 {options} train theirs")
    lab(f"train -q -e 1e-7 {options} train ours")
    b = f"-b {int('-b' in options)}"
    for model in ("theirs", "ours"):
        said = libsvm(f"svm-predict {b} test {model} {model}.by-them")
        lab(f"predict {b} test {model} {model}.by-us")
        assert_allclose(output(f"{model}.by-us"), output(f"{model}.by-them"), atol=2e-6)
        assert capsys.readouterr().out.splitlines()[-1] == said.splitlines()[-1]
    assert_array_equal(read_model("ours").label, read_model("theirs").label)
    assert_allclose(read_model("ours").rho, read_model("theirs").rho, atol=2e-3)
    if "-b" not in options:  # Calibration draws its own folds.
        assert_allclose(output("ours.by-us"), output("theirs.by-them"), atol=1e-3)
    else:
        assert np.abs(output("ours.by-us") - output("theirs.by-them"))[:, -1].mean() < 0.06


def test_a_precomputed_kernel_goes_both_ways(libsvm):
    X, y = write_problem([1, 2, 3], rows=30)
    order = np.random.default_rng(0).permutation(30)
    table = np.column_stack((np.arange(1, 61), X @ X[:30].T))
    Path("train").write_text(data_text(table[order], y[order], first_index=0))
    Path("test").write_text(data_text(table[30:], y[30:], first_index=0))
    libsvm("svm-train -t 4 train theirs")
    lab("train -t 4 train ours")
    libsvm("svm-predict test ours by-them")
    lab("predict test theirs by-us")
    assert_array_equal(output("by-us"), output("by-them"))


def test_a_tie_goes_to_the_first_label_of_the_file(libsvm):
    X, y = [[0, 0], [0, 3], [4, 0], [6, 2], [2, 6], [5, 6]], [3, 3, 2, 2, 1, 1]
    Path("train").write_text(data_text(X, y))
    Path("test").write_text("0 1:2.2 2:3.4\n")
    libsvm("svm-train -t 0 -c 100 train")
    assert read_model("train.model").estimator().predict([[2.2, 3.4]]) == [3]
    Path("ours").write_text(model_text(LibsvmModel.of(SVC(kernel="linear", C=100).fit(X, y))))
    libsvm("svm-predict test ours out")
    assert output("out") == 1


@pytest.mark.parametrize("step", [1, -1])
def test_imported_scores_favour_the_greater_label(libsvm, step):
    X, y = [[0], [1], [3], [4]], [0, 0, 1, 1]
    Path("train").write_text(data_text(X[::step], y[::step]))
    libsvm("svm-train -t 0 -c 10 train")
    scores = read_model("train.model").estimator().decision_function(X)
    assert_allclose(scores, [-2, -1, 1, 2], atol=1e-3)
    assert roc(y, scores).auc == 1


@pytest.mark.parametrize("options", ["", "-s 3 -p 9"])
def test_models_with_one_class_or_no_support_vector(libsvm, options):
    Path("train").write_text("3 1:1\n3 2:1\n3 1:2 2:2\n")
    libsvm(f"svm-train {options} train")
    lab("predict train train.model out")
    assert output("out").ravel().tolist() == [3, 3, 3]


def test_one_class_probabilities_come_from_the_marks(libsvm):
    header = "svm_type one_class\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 5\n"
    Path("model").write_text(f"{header}prob_density_marks -4 -3 -2 -1 0 1 2 3 4 5\nSV\n1 1:1\n")
    Path("test").write_text("1 1:0\n1 1:3.5\n1 1:11\n")
    lab("predict -b 1 test model out")
    assert output("out")[:, :2].tolist() == [[-1, 0.001], [-1, 0.3], [1, 0.999]]


def test_cross_validation_survives_a_lone_row(libsvm, capsys):
    Path("train").write_text(data_text([[0], [1], [2], [3], [4], [5], [9]], [-1] * 6 + [1]))
    lab("train -t 0 -v 3 train")
    assert capsys.readouterr().out == libsvm("svm-train -q -t 0 -v 3 train")
    assert not Path("train.model").exists()


def test_nu_is_judged_on_the_whole_file_and_not_on_a_fold(libsvm, capsys):
    Path("train").write_text(data_text([[0], [1], [2], [7], [8], [9]], [0, 0, 0, 1, 1, 1]))
    lab("train -s 1 -t 0 -n 0.9 -v 2 train")
    assert "Accuracy = 100%" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 1:1\n\n-1 2:1 1:3\n", "Line 3: index 1 comes after 2"),
        ("1 1:1\n-1 1:nan\n", "Line 2: “1:nan” is not index:value"),
        ("1 1:1\n-1 1:1e999\n", "Line 2: a number is too large"),
        ("1 1:1\n-1 qid:3 1:1\n", "Line 2: “qid:3”"),
        ("1 1:1\n-1 0.5 0.2\n", "Line 2: “0.5” is not index:value"),
        ("1 1:1\nyes 1:2\n", "Line 2: .*“yes” is not a number"),
        ("1.2 1:1\n1.9 1:2\n", "Line 1: the class 1.2"),
        ("1 1:1\n-1 4000000000:2\n", "4,000,000,000 make more than the limit"),
        ("1 1:1\n1 1:2\n", "two classes"),
        ("", "No table"),
    ],
)
def test_a_bad_file_names_its_fault_and_spares_the_old_model(tmp_path, text, cause):
    (tmp_path / "data").write_text(text)
    (tmp_path / "model").write_text("old")
    with pytest.raises(SystemExit, match=cause):
        main(["train", str(tmp_path / "data"), str(tmp_path / "model")])
    assert (tmp_path / "model").read_text() == "old"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_file_as_people_save_it(encoding):
    data = read_data("# 数据\r\n+1\t1:.5  3:1e1 \r\n\r\n-1 # bare\r\n\r\n".encode(encoding))
    assert (data.y.tolist(), data.X.tolist()) == ([1, -1], [[0.5, 0, 10], [0, 0, 0]])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-x 1", "-x is not a LIBSVM option"),
        ("-w1=5", "-w1 5"),
        ("-s 1 -w1 5", "only with -s 0"),
        ("-s 5", "-s cannot be 5"),
        ("-c -g 1", "-c cannot be -g"),
        ("-n 0", "-n cannot be 0"),
        ("-g", "-g needs a value"),
    ],
)
def test_a_wrong_flag_is_named(words, cause):
    with pytest.raises(InputError, match=cause):
        parse_options(words.split())


def small_model():
    return LibsvmModel.of(SVC().fit([[0, 1], [1, 0], [2, 2], [3, 1]], [0, 0, 1, 1]))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: text.rindex("\n", 0, -1)], "cut short"),
        (lambda text: text.replace("rho", "b"), "Line 6: “b” is unknown"),
        (lambda text: text.replace("label 0 1", "label 0"), "Line 7: label"),
        (lambda text: text.replace("nr_sv 2", "nr_sv 1"), "Line 8: nr_sv"),
        (lambda text: text.replace("gamma", "coef0"), "no gamma line"),
    ],
)
def test_a_damaged_model_is_refused(damage, cause):
    with pytest.raises(InputError, match=cause):
        read_model(damage(model_text(small_model())).encode())


@pytest.mark.parametrize("read", [read_model, read_bundle])
def test_a_pickle_is_never_loaded(read):
    with pytest.raises(InputError):
        read(pickle.dumps(SVC()))


def test_a_bundle_scales_raw_rows_as_svm_scale_does(libsvm):
    X, y = write_problem([0, 1, 2])
    raw = X * [1, 1000, 0.01] + [0, 5, 70]
    scaling = Scaling.learn(raw)
    model = SVC().fit(scaling.apply(raw), y)
    features, names = tuple(map(Feature, "abc")), dict(enumerate(["梨", "桃", "=1"]))
    bundle = Bundle(LibsvmModel.of(model), features, scaling, "fruit", names)
    Path("model.zip").write_bytes(bundle_bytes(bundle))
    Path("raw").write_text(data_text(raw, y))
    zipfile.ZipFile("model.zip").extractall()
    Path("scaled").write_text(libsvm("svm-scale -r scale.range raw"))
    libsvm("svm-predict scaled libsvm.model theirs")
    lab("predict raw model.zip ours")
    expected = model.predict(scaling.apply(raw))
    assert_array_equal(output("theirs")[:, 0], expected)
    assert_array_equal(output("ours")[:, 0], expected)
    assert read_bundle("model.zip").predict(raw).tolist() == [names[k] for k in expected]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"version": 2', '"version": 3', "newer"), ('"1": "b"', '"5": "b"', "damaged")],
)
def test_a_newer_or_mismatched_bundle_is_refused(old, new, cause):
    bundle = Bundle(
        small_model(), tuple(map(Feature, "xy")), Scaling.none(2), "t", {0: "a", 1: "b"}
    )
    saved, changed = zipfile.ZipFile(io.BytesIO(bundle_bytes(bundle))), io.BytesIO()
    with zipfile.ZipFile(changed, "w") as archive:
        for name in saved.namelist():
            archive.writestr(name, saved.read(name).decode().replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_bundle(changed)


def test_an_input_is_never_overwritten(libsvm):
    write_problem([0, 1])
    with pytest.raises(SystemExit, match="also an input"):
        lab("train train train")


@pytest.mark.parametrize(
    ("name", "options", "result"),
    [
        ("heart_scale", "", "(234/270)"),
        ("glass.scale", "", "(129/214)"),
        ("housing_scale", "-s 3", "Mean squared error = 34.72"),
    ],
)
def test_known_results_on_the_training_rows(
    reference_data, tmp_path, capsys, name, options, result
):
    lab(f"train -q {options} {reference_data / name} {tmp_path}/model")
    lab(f"predict {reference_data / name} {tmp_path}/model {tmp_path}/out")
    assert result in capsys.readouterr().out


def test_hearts_objective(reference_data):
    data = read_data(reference_data / "heart_scale")
    model = SVC(gamma="auto").fit(data.X, data.y)
    assert (len(model.support_), -model.intercept_[0]) == (132, pytest.approx(0.424462, abs=1e-3))
    assert trace_smo(model, data.X, data.y)[-1].dual == pytest.approx(100.877288, abs=1e-4)


@pytest.mark.parametrize(
    ("scaled", "params", "accuracy"),
    [(False, {}, 0.66925), (True, {}, 0.9615), (True, {"C": 2, "gamma": 2}, 0.96875)],
)
def test_the_practical_guides_accuracies(reference_data, scaled, params, accuracy):
    train, test = (read_data(reference_data / name) for name in ("svmguide1", "svmguide1.t"))
    scale = MinMaxScaler((-1, 1)).fit(train.X).transform if scaled else np.asarray
    model = SVC(**{"gamma": "auto"} | params).fit(scale(train.X), train.y)
    # One of the 4,000 rows scores 0.0002, so the tolerance decides its side.
    assert model.score(scale(test.X), test.y) == pytest.approx(accuracy, abs=1.01 / 4000)
