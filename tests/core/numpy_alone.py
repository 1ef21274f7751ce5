"""Run by test_models.py in a process of its own, where the other libraries cannot be imported."""

import pydoc
import sys
import threading

BLOCKED = "numba sklearn scipy pandas pyarrow joblib threadpoolctl chardet puremagic"
sys.modules.update(dict.fromkeys(BLOCKED.split()))


def fit_the_five():
    X, y = generate("three", 45, 0.1, 0)[0]
    for settings in (models.SVCSettings, models.NuSVCSettings):
        model = models.fit(settings(probability=True, random_state=0), X, y)
        assert (model.predict(X) == y).all()
        assert (model.classes[model.predict_proba(X).argmax(axis=1)] == y).all()
        assert not any(pair.readings.violators.any() for pair in model.submodels)
        reread = read_model(model_text(LibsvmModel.of(model)).encode()).fitted()
        assert np.allclose(reread.predict_proba(X), model.predict_proba(X))
    for settings in (models.SVRSettings, models.NuSVRSettings):
        assert np.abs(models.fit(settings(C=10), X, X[:, 0]).predict(X) - X[:, 0]).max() < 0.2
    assert np.mean(models.fit(models.OneClassSettings(nu=0.2), X).predict(X) < 0) <= 0.2


def use_the_tools():
    (X, y), _ = generate("circles", 40, 0.1, 0)
    settings = models.SVCSettings()
    trace = trace_smo(settings, X, y)
    assert trace.converged and len(trace.columns()["eta"]) == len(trace) - 1
    assert csv_bytes(trace.columns()).count(b"\n") == len(trace)
    for cv in (5, repeated_k_fold(y, 4, stratify=True, repeats=2, seed=0)):
        assert grid_search(settings, X, y, [0, 2], [-1, 0], cv).best.score == 1
    assert (held_out_predictions(settings, X, y, 5) == y).all()
    assert roc(y, models.fit_lda(models.LDASettings(), X, y).decision_function(X)).auc == 1
    assert mercer_check(RBF(1.0), X).is_psd
    assert (read_data(data_text(X, y).encode()).X == X).all()
    assert all(len(generate(name, 10, 0.1, 0)[0].y) == 10 for name in NAMES if name != "iris")


def play_chess():
    first = Grid.empty(np.array([3.0, 5]), np.array([-3.0]))
    model = experiment.run(experiment.Split(train_size=300), rounds=1, first=first)
    assert model.curve.auc > 0.9
    assert np.allclose(saved_model.load(saved_model.save(model)).scores, model.scores)
    assert tables.scores_csv(model).count("\n") == 28_057
    assert tables.grid_csv(model.grids, "accuracy").count("\n") == 3


if __name__ == "__main__":
    import numpy as np

    import svm_core.roc  # The module must not hide the function.
    from svm_core import grid_search, mercer_check, models, roc, trace_smo
    from svm_core.chess import experiment, saved_model, tables
    from svm_core.datasets.plane import NAMES, generate
    from svm_core.formats.libsvm_data import data_text, read_data
    from svm_core.formats.libsvm_model import LibsvmModel
    from svm_core.formats.libsvm_model_file import model_text, read_model
    from svm_core.formats.tables.csv_writer import csv_bytes
    from svm_core.kernels import RBF
    from svm_core.search.grid import Grid
    from svm_core.search.held_out import held_out_predictions
    from svm_core.splits import repeated_k_fold

    threading.Thread.start = None  # A browser has no threads.
    fit_the_five()
    use_the_tools()
    play_chess()
    assert "trace_smo" in pydoc.render_doc(svm_core) and svm_core.kernels.RBF
    print("done")
