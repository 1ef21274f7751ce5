"""Tables through `svm-lab train` and `predict`: read as in training, and given back as typed."""

import csv
import io
import re
import shlex
import shutil
import tracemalloc
import zipfile
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from svm_core import SVC, InputError, Question, read_table
from svm_core.formats.bundle import bundle_bytes, read_bundle
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.tables.reader import load_table
from svm_core.tabular.choice import choose
from svm_core.tabular.prediction import load_rows, predict_rows
from svm_core.tabular.problem import Problem
from svm_lab.cli.main import main
from tests.core.test_choice import blobs
from tests.core.test_tables import workbook
from tests.features.test_your_data import HOMEWORK

SAMPLES = Path(__file__).parents[1] / "data"
AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true"


@pytest.fixture
def lab(tmp_path, monkeypatch, capsys):
    """Run a command among copies of the samples, and return what it printed."""
    shutil.copytree(SAMPLES / "misread", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(command):
        main(shlex.split(command))
        return capsys.readouterr().out

    return run


def output(separator=","):
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(zip(*csv.reader(file, delimiter=separator), strict=True))


def predicted(bundle, text, encoding="utf-8"):
    return predict_rows(bundle, load_rows(bundle, text.encode(encoding)))


def trained(content):
    table = load_table(content)
    problem = Problem(table, choose(table), holds_out=False)
    model = SVC(C=10).fit(problem.X, problem.y)
    return read_bundle(bundle_bytes(problem.bundle(LibsvmModel.of(model))))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("plus-minus.csv", "plus-minus-new.csv", "well well"),
        ("last-rows-dropped.csv", "last-rows-new.csv", "bad bad good good good good"),
        ("dot-train.csv", "dot-test.csv", "no yes"),
    ],
)
def test_known_predictions(lab, first, second, expected):
    lab(f"train -c 10 {first} m.zip")
    lab(f"predict {second} m.zip out.csv")
    assert output()[1][1:] == tuple(expected.split())


def test_a_german_file_comes_back_as_it_went(lab):
    lab("train german.csv m.zip")
    lab("predict german-new.csv m.zip out.csv")
    assert output(";")[1:3] == [("→ Klasse", "teuer", "teuer"), ("Preis", "7.500", "8.200")]


@pytest.mark.parametrize(("first", "second"), [("dot-train", "dot-test"), ("sharp-s", "sharp-s")])
def test_labels_are_scored_whatever_their_spelling(lab, first, second):
    lab(f"train {first}.csv m.zip")
    assert "Accuracy = 100%" in lab(f"predict {second}.csv m.zip out.csv")


def test_labels_that_the_model_never_saw_are_named_and_not_scored(lab):
    lab("train dot-train.csv m.zip")
    Path("new.csv").write_text("a,class\n0.1,nein\n5.2,ja\n")
    said = lab("predict new.csv m.zip out.csv")
    assert "not scored: ja, nein" in said and "Accuracy" not in said


@pytest.mark.parametrize("text", ["years\n2.0\n6.5\n", "2.0\n6.5\n", "YEARS\r\n2,0\r\n6,5\r\n"])
def test_a_file_of_one_column(lab, text):
    lab("train -t 0 one-feature.csv m.zip")
    Path("new.csv").write_text(text, newline="")
    lab("predict new.csv m.zip out.csv")
    assert list(map(float, output()[1][1:])) == pytest.approx([44_000, 84_500], rel=0.05)


@cache
def model_of_every_kind_of_column():
    rng, lines = np.random.default_rng(0), ["price;rooms;test;zone;mass;zip;label"]
    for _ in range(200):
        cells = [rng.choice(own[:-1]) for own in CELLS]
        is_dear = (cells[0] in ("7.500", "1.234,5")) != (cells[2] == "-") != (cells[3] == "NA")
        lines.append(";".join([*cells, "süß" if is_dear else "sauer"]))
    return trained("\n".join(lines).encode())


# Training never sees the last of each.
CELLS = [
    ["7.500", "1.234,5", "12", "8,5", "?"],
    ["2", "3", "more", "4"],
    ["+", "-", ""],
    ["EU", "NA", "AS", "eu."],
    ["120 g", "95 g", "100"],
    ["02100", "10115", "2100"],
]


@settings(deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(*map(st.sampled_from, CELLS)).map(";".join), min_size=1, max_size=6),
    st.sampled_from(["price;rooms;test;zone;mass;zip\n", ""]),
)
def test_a_rows_prediction_does_not_depend_on_the_other_rows(rows, header):
    bundle = model_of_every_kind_of_column()
    together = predicted(bundle, header + "\n".join(rows)).values
    assert list(together) == [predicted(bundle, header + row).values[0] for row in rows]


def test_a_later_file_with_the_other_decimal_mark_is_read_or_asked_about():
    bundle = trained(blobs().round(2).to_csv(index=False).encode())
    assert list(predicted(bundle, "a;b\n3,5;0\n-0,5;1\n").values) == ["yes", "no"]
    with pytest.raises(Question, match=r"1\.500"):
        predicted(bundle, "a;b\n3,5;1.500\n")


@pytest.mark.parametrize("separator", ",;\t")
def test_a_mark_that_training_never_showed_does_not_come_from_other_rows(separator):
    rows = [(k * 47 % 1500, k % 7) for k in range(60)]
    frame = pd.DataFrame(rows, columns=["w", "h"]).assign(label=lambda f: f.w > 700)
    bundle, found = trained(frame.to_csv(index=False, sep=separator).encode()), set()
    for other in ("4", "2.5", '"2,5"'):
        with suppress(Question):
            found.add(
                predicted(bundle, f"w;h\n1.500;1\n9;{other}".replace(";", separator)).values[0]
            )
    assert found == {"False"}


def test_rows_to_predict_are_all_predicted():
    bundle = trained(blobs(c=["red", "blue", "grey"] * 20).round(0).to_csv(index=False).encode())
    for rows in ("40,1,red/50,2,red/60,2,red/150,5,", ",,green/1,2,red", "?,,/1,2,red"):
        text = "a,b,c\n" + rows.replace("/", "\n")
        assert len(predicted(bundle, text).values) == rows.count("/") + 1
    whole = trained(blobs().round(0).to_csv(index=False).encode())
    assert len(predicted(whole, "a,b,label\n3,2\n0,2\n").values) == 2


def test_the_models_words_decide_a_later_files_encoding():
    for words, encoding in ((["éé", "b"], "cp1252"), (["男", "乙"], "gbk")):
        bundle = trained(blobs(c=[*words, "x"] * 20).to_csv(index=False).encode())
        assert not predicted(bundle, f"a,b,c\n1,2,{words[0]}\n", encoding).remarks


def test_a_nearly_empty_column_is_not_required():
    bundle = trained(blobs(notes=["late"] * 5 + [None] * 55).to_csv(index=False).encode())
    found = predicted(bundle, "a,b\n3,0\n")
    assert (len(bundle.features), list(found.values)) == (3, ["yes"])
    assert "lacks them: notes" in str(found.remarks[0])


def test_ids_come_back_as_typed(lab, libreoffice):
    lab("train long-ids.csv m.zip")
    typed = Path("long-ids.csv").read_text().splitlines()
    lab("predict long-ids.csv m.zip out.csv")
    assert list(map(",".join, zip(*output()[2:], strict=True))) == typed
    lab("predict long-ids.csv m.zip out.xlsx")
    (shown,) = libreoffice({"out.xlsx": Path("out.xlsx").read_bytes()}, AS_SHOWN)
    assert [line.split(",", 2)[2] for line in shown.decode().splitlines()] == typed


@pytest.mark.parametrize("classes", [(1, 2), (2.5, 7), (True, False), ("01", "02"), ("1", "2")])
def test_a_workbooks_cells_and_classes_keep_their_types(lab, classes):
    day = datetime(2026, 5, 1, 9, 30)
    rows = [[k % 2 + k / 100, "053", day, 123456789012345, classes[k % 2]] for k in range(20)]
    Path("in.xlsx").write_bytes(workbook([["a", "code", "day", "n", "label"], *rows]))
    lab("train in.xlsx m.zip")
    lab("predict in.xlsx m.zip out.xlsx")
    found = list(openpyxl.load_workbook("out.xlsx").active.values)[1:]
    expected = [(k + 2, row[-1], *row) for k, row in enumerate(rows)]
    assert [(row, list(map(type, row[1:2] + row[3:]))) for row in found] == [
        (row, list(map(type, row[1:2] + row[3:]))) for row in expected
    ]


def test_the_guesses_are_printed_and_can_be_changed(lab):
    said = lab("train subtotals.csv m.zip")
    for words in (
        "encoding utf-8, separator comma, decimal point, header 1",
        "8, 15, 22 (a total)",
        "Left out: shop",
    ):
        assert words in said
    said = lab("train --keep-rows 8 --skip-rows 2-3 --use shop --ignore staff subtotals.csv m.zip")
    assert "Features: shop, area\n" in said and "Rows: 17 " in said
    assert "Features: cap\n" in lab("train --features cap best-feature.csv m.zip")
    assert "(0 = A, 1 = B)" in lab("train --spellings all case-matters.csv m.zip")
    assert "sheet Data" in lab("train --sheet Data cover-sheet.xlsx m.zip")
    assert "Target: B" in lab(
        "train --header none --encoding cp1252 --skip-rows 1 sharp-s.csv m.zip"
    )


@pytest.mark.parametrize(
    "text",
    [
        "age;pay;class\n30;950;x\n41;19.000;y\n25;800;x\n52;43.500;y\n",
        "a,b,class\n1.5,5,x\n2.5,9,y\n$(it's),5,x\n3.5,8,y\n",
        'a,b,class\n1.5,5,x\n2.5,9,y\n"ill, absent",5,x\n3.5,8,y\n',
        "label,a,target\nx,1.5,p\ny,2.5,q\nx,3.5,q\ny,0.5,p\n",
    ],
)
def test_each_answer_that_is_offered_can_be_pasted(lab, text):
    Path("t.csv").write_text(text)
    with pytest.raises(SystemExit) as asked:
        lab("train t.csv m.zip")
    flags = re.findall(r"^  (--.*?): ", str(asked.value), re.MULTILINE)
    assert len(flags) >= 2 and all("Saved" in lab(f"train {flag} t.csv m.zip") for flag in flags)


def test_libsvm_rows_as_people_have_them(lab):
    lab("train cr.libsvm model")
    lab("train zero-train.txt model")
    lab("train --target label zero-train.txt m.zip")
    for model in ("model", "m.zip"):
        assert "(1/1)" in lab(f"predict zero-row.txt {model} out")
    for command in ("train scale.range", "predict scale.range model out"):
        with pytest.raises(SystemExit, match="svm-scale range"):
            lab(command)


def test_a_forgotten_s_3_is_refused_before_any_fit(lab, monkeypatch):
    monkeypatch.setattr(SVC, "fit", lambda *_: pytest.fail("It began to fit."))
    Path("rows").write_text("".join(f"{k} 1:{k}\n" for k in range(1001)))
    with pytest.raises(SystemExit, match=r"1,001 values.*-s 3"):
        lab("train rows")


@pytest.mark.parametrize("surplus", ["1 1:1\n", "\n", "1:1 ", " "])
def test_a_swollen_model_zip_is_refused_unread(surplus):
    saved = zipfile.ZipFile(SAMPLES / "model-v1.zip")
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.json", saved.read("model.json"))
        archive.writestr("libsvm.model", saved.read("libsvm.model") + surplus.encode() * 2_500_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="far longer"):
            read_bundle(buffer)
        assert tracemalloc.get_traced_memory()[1] < 10 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("version", [1, 2])
def test_a_model_of_each_version_predicts_a_table(version):
    bundle = read_bundle(SAMPLES / f"model-v{version}.zip")
    found = predicted(bundle, "colour;a;b\nB;0,1;0\ng;3,5;?\n")
    assert list(found.values) == ["no", "yes"]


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
