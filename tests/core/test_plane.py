import numpy as np
import pytest

from svm_core import SVC, SVR, OneClassSVM
from svm_core.datasets.plane import HALF_SIZE, NAMES, NAMES_BY_TASK, generate


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize("name", NAMES)
def test_points_are_repeatable_on_the_board_and_of_every_class(name, noise):
    classes = {"three": 3, "five": 5}.get(name, 2 if name in NAMES_BY_TASK["classify"] else 1)
    for seed in range(10):
        for sample in generate(name, 10, noise, seed):
            assert (np.abs(sample.X) <= HALF_SIZE).all()
            assert len(set(sample.y)) == classes
    assert np.array_equal(generate(name, 50, noise, 1)[0].X, generate(name, 50, noise, 1)[0].X)
    assert not np.array_equal(generate(name, 50, noise, 1)[0].X, generate(name, 50, noise, 2)[0].X)


@pytest.mark.parametrize("name", NAMES_BY_TASK["classify"])
def test_test_points_come_from_the_same_source(name):
    train, test = generate(name, 400, 0.05, 0)
    assert SVC(C=10, gamma=1).fit(*train).score(*test) > 0.85


@pytest.mark.parametrize("name", NAMES_BY_TASK["regress"])
def test_test_points_follow_the_same_curve(name):
    (x, y), (unseen, truth) = (np.hsplit(sample.X, 2) for sample in generate(name, 400, 0.05, 0))
    errors = SVR(C=10, gamma=1).fit(x, y.ravel()).predict(unseen) - truth.ravel()
    assert np.median(np.abs(errors)) < 0.2


@pytest.mark.parametrize("name", NAMES_BY_TASK["novelty"])
def test_test_points_lie_in_the_same_cloud(name):
    train, test = generate(name, 400, 0.05, 0)
    assert np.mean(OneClassSVM(nu=0.05, gamma=1).fit(train.X).predict(test.X) == 1) > 0.85


@pytest.mark.parametrize("seed", range(5))
def test_the_outlier_squeezes_a_street_that_stays_open(seed):
    def width(name):
        model = SVC(kernel="linear", C=np.inf).fit(*generate(name, 60, 0.3, seed)[0])
        return 2 / np.linalg.norm(model.coef_)

    assert 0 < width("outlier") < width("separable") / 4
