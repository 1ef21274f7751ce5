"""The guesses at the target, the task and the features."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svm_core import Question
from svm_core.formats.tables.options import ReadOptions
from svm_core.formats.tables.reader import load_table
from svm_core.tabular.choice import Overrides, choose
from svm_core.tabular.problem import Problem

MISREAD = Path(__file__).parents[1] / "data/misread"


def blobs(count=60, **extra):
    rng, kinds = np.random.default_rng(0), np.arange(count) % 2
    columns = {"a": rng.normal(3 * kinds), "b": rng.normal(0, 100, count)}
    return pd.DataFrame(columns | extra | {"label": np.array(["no", "yes"])[kinds]})


def table_of(source, **options):
    is_frame = isinstance(source, pd.DataFrame)
    content = source.to_csv(index=False).encode() if is_frame else (MISREAD / source).read_bytes()
    return load_table(content, ReadOptions(**options))


def problem_of(source, **overrides):
    table = table_of(source)
    return Problem(table, choose(table, Overrides(**overrides)), holds_out=False)


@pytest.mark.parametrize(
    ("source", "target", "features"),
    [
        (blobs().drop(columns="label").assign(cluster_id=[1, 2, 3] * 20), "cluster_id", "a b"),
        (blobs().rename(columns={"label": "z"}).assign(note=["ok", "", ""] * 20), "z", "a b note"),
        (blobs(Air_Index=np.arange(60) * 7 % 61 * 5), "label", "a b Air_Index"),
        (blobs(CLIENTNUM=np.arange(60) * 7 % 61 * 13 + 768_000_000), "label", "a b"),
        (blobs().set_axis(np.arange(60) * 7 % 61 * 3 + 5).reset_index(names=""), "label", "a b"),
        ("autosum.xlsx", "Price", "Area Rooms"),
        ("id-then-class.data", "B", "C D"),
        ("id-camel.csv", "class", "age"),
        ("id-restarts.csv", "类别", "亮度"),
        ("best-feature.csv", "class", "smell cap"),
        ("many-countries.csv", "label", "country x"),
        ("long-ids.csv", "label", "zip a"),
        ("fruit-short-rows.csv", "类别", "质量 宽度"),
        (blobs(400, shop=list("xy") * 200).assign(label=[1] * 4 + [0] * 396), "label", "a b shop"),
        (blobs(flag=["Y", None, None] * 20), "label", "a b flag"),
        (blobs().rename(columns={"label": "z"}).assign(note=["x", "y"] + [None] * 58), "z", "a b"),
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
        (
            blobs(patient_id=np.arange(60) // 4, paid=np.arange(60) * 7 % 61 * 13),
            "label",
            "a b paid",
        ),
        (blobs(month=np.arange(60) % 12 + 1, code=["n", "y"] * 30), "label", "a b month"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_guesses(source, target, features):
    choice = choose(table_of(source))
    assert (choice.target, list(choice.features)) == (target, features.split())


def test_a_strong_feature_stays_with_a_remark():
    assert "alone tells the class: smell" in str(problem_of("best-feature.csv").remarks[0])


@pytest.mark.parametrize(
    ("frame", "choices"),
    [
        (blobs(target=[0, 1, 2] * 20), ["target", "label"]),
        (blobs().rename(columns={"label": "sex"})[["sex", "b", "a"]], ["sex", "a"]),
        (blobs(Type=list("xyz") * 20).rename(columns={"label": "failed"}), ["Type", "failed"]),
        (blobs().rename(columns={"label": "z"}).assign(b=lambda f: f.b[:-1]), ["b", "z"]),
        (blobs().rename(columns={"label": "class"}).assign(b=lambda f: f.b[:-3]), ["b", "class"]),
        (
            blobs(Class=list("xyz") * 20).rename(columns={"label": "won"})[
                ["Class", "a", "b", "won"]
            ],
            ["Class", "won"],
        ),
    ],
)
def test_a_doubtful_target_is_asked_about(frame, choices):
    with pytest.raises(Question) as asked:
        choose(table_of(frame))
    assert [answer.value for answer in asked.value.answers] == choices


def test_a_common_missing_word_among_the_labels_is_asked_about():
    frame = blobs().assign(label=["Europe", "NA", "Asia"] * 20)
    with pytest.raises(Question, match="is “NA” a class") as asked:
        choose(table_of(frame))
    tables = [table_of(frame, **{one.option: one.value}) for one in asked.value.answers]
    assert [len(Problem(table, choose(table)).class_names) for table in tables] == [3, 2]


@pytest.mark.parametrize(
    ("name", "classes"),
    [("case-matters.csv", "A B a b"), ("class-na.csv", "AS EU NA"), ("number-header.csv", "a b")],
)
def test_classes(name, classes):
    assert list(problem_of(name).class_names.values()) == classes.split()


def test_a_features_stray_spellings_are_merged_as_a_labels_are():
    frame = blobs(side=["north", "south", "north"] * 19 + ["NORTH", "south.", "North"])
    problem = problem_of(frame)
    assert problem.features[2].categories == ("north", "south")
    assert problem.X[-3:, 2:].tolist() == [[1, 0], [0, 1], [1, 0]]
    assert "NORTH → north" in str(problem.remarks[0])
    assert len(problem_of(frame, spellings="none").features[2].categories) == 5


def test_more_categories_than_columns_still_train():
    problem = problem_of(blobs(3300, town=[f"t{k % 1101}" for k in range(3300)]))
    assert problem.X.shape == (3300, 1000) and "too seldom" in str(problem.remarks[0])


def test_public_tables(reference_data):
    for known in json.loads((reference_data / "tables/expected.json").read_text()):
        table = load_table((reference_data / "tables" / known["file"]).read_bytes())
        assert table.frame.shape == (known["rows"], known["columns"]), known["file"]
        if known["target_column"] is not None:
            assert choose(table).target == table.typed.names[known["target_column"]], known["file"]


def test_guesses_on_real_files(reference_data):
    fruit = choose(load_table((reference_data / "fruit_data_with_colors.txt").read_bytes()))
    assert fruit.target == "fruit_label"
    assert fruit.features == ("mass", "width", "height", "color_score")
    for name, shape, is_regression in (
        ("krkopt.data", (28_056, 7), False),
        ("housing_scale", (506, 14), True),
        ("glass.scale", (214, 10), False),
        ("esl_mixture.csv", (200, 3), False),
    ):
        table = load_table((reference_data / name).read_bytes())
        choice = choose(table)
        assert (table.frame.shape, choice.is_regression) == (shape, is_regression)
        assert len(choice.features) == shape[1] - 1
