"""Workbooks, ARFF, MATLAB and archives in; downloads out, as LibreOffice sees them."""

import bz2
import gzip
import io
import pickle
import zipfile
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import sparse
from scipy.io import savemat

from svm_core import Cancelled, InputError, Question, read_table
from svm_core.errors import checkpoint_for
from svm_core.formats.tables import binary
from svm_core.formats.tables.csv_writer import csv_bytes
from svm_core.formats.tables.reader import load_table
from svm_core.formats.tables.schema import NUMBER
from svm_core.formats.tables.writer import xlsx_bytes
from tests.core.test_tables import CLEAN, EXPECTED, workbook

MISREAD = Path(__file__).parents[1] / "data/misread"
FORMULAS = ["=1+1", "＝1+1", "a;=1+1", "a,=1+1", "a\t=1+1", "a\n=1+1", 'a;"=1+1', " =1+1", "-1+2"]
FORMULAS += ["+1+1", "@SUM(1)", "{=1+1}", "<r>&</r>"]


def written(write, *arguments, **options):
    write(buffer := io.BytesIO(), *arguments, **options)
    return buffer.getvalue()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def cells_of(content):
    return [cell for row in openpyxl.load_workbook(io.BytesIO(content)).active for cell in row]


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("small.arff", (8, 3)),
        ("old.xls", (2, 2)),
        ("xy.mat", (6, 3)),
        ("one-csv.zip", (8, 2)),
        ("t.csv.gz", (8, 2)),
        ("cr.libsvm", (4, 3)),
        ("cover-sheet.xlsx", (30, 3)),
    ],
)
def test_known_files(name, shape):
    assert read_table(MISREAD / name).shape == shape


def test_a_sheet_can_be_chosen():
    path = MISREAD / "cover-sheet.xlsx"
    assert [read_table(path).attrs[key] for key in ("sheet", "sheets")] == [
        "Data",
        ["About", "Data"],
    ]
    assert read_table(path, sheet="About", header=False).shape == (4, 2)
    with pytest.raises(Question, match=r"no sheet called “x”(.|\n)*About(.|\n)*Data"):
        read_table(path, sheet="x")


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_workbooks_that_libreoffice_saved(libreoffice, kind):
    rows = [["n", "code", "day", "kind"]]
    rows += [[k + 0.125, f"0{k}", date(2026, 1, k), "a" if k < 3 else "b"] for k in range(1, 5)]
    book = openpyxl.load_workbook(io.BytesIO(workbook([["Read me"]], [[], *rows, ["=SUM(A3:A6)"]])))
    book.worksheets[1].merge_cells("D3:D4")
    (saved,) = libreoffice({"book.xlsx": written(book.save)}, kind)
    frame = read_table(saved, decimal=",")  # A stored 1.125 is no 1125.
    assert frame.iloc[1].tolist() == [2.125, "02", "2026-01-02", "a"]
    assert frame.attrs["left_out"] == {7: "a total"}


def test_an_archive_of_one_table():
    mac = {"folder/": "", "folder/t.csv": CLEAN, "__MACOSX/folder/._t.csv": "x"}
    for content in (zipped(mac), gzip.compress(CLEAN.encode())):
        assert_frame_equal(read_table(content), EXPECTED)


def test_arff_keeps_its_categories_and_their_letters():
    text = (
        "@relation r\n@attribute '质 量' real\n@attribute c {1,2}\n@attribute k {梨,a&b}\n@data\n"
    )
    frame = read_table(f"{text}1.125,1,梨\n?,2,a&b\n3,2,?\n".encode()).fillna({"质 量": 0, "k": ""})
    assert frame.to_dict("list") == {
        "质 量": [1.125, 0, 3],
        "c": list("122"),
        "k": ["梨", "a&b", ""],
    }


def test_arff_cells_stay_as_typed():
    head = '@relation r\n@attribute n real\n@attribute "s t" string\n'
    head += "@attribute d date 'yyyy-MM-dd'\n@data\n"
    table = load_table(f"{head}1.50, 'it\\'s, ok', ?\n2,\"b c\",2026-01-02\n".encode())
    assert table.typed.cells.row(0) == ["1.50", "it's, ok", "?"]
    assert table.frame.iloc[1].tolist() == [2, "b c", "2026-01-02"]


def test_matlab_labels_may_be_words():
    content = written(savemat, {"X": np.eye(2), "y": np.array(["pear", "fig"], dtype=object)})
    assert list(read_table(content)["y"]) == ["pear", "fig"]


def test_a_small_number_is_not_shown_as_zero():
    content = xlsx_bytes(pd.DataFrame({"a": ["1.5e-10", "1.50"]}), np.full((2, 1), NUMBER))
    assert [cell.number_format for cell in cells_of(content)[1:]] == ["General", "0.00"]


@pytest.mark.parametrize("form", [np.asarray, np.transpose, sparse.csc_matrix])
def test_matlab(form):
    X = np.array([[0.5, 0], [1.125, 2], [0, 3]])
    table = load_table(written(savemat, {"X": form(X), "y": [1, 0, 1], "Xval": X}))
    assert table.frame.to_numpy().tolist() == np.column_stack((X, [1, 0, 1])).tolist()
    assert "Xval" in str(table.typed.remarks[0])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "Portable Network Graphics"),
        (written(EXPECTED.to_parquet), "Parquet"),
        (written(np.save, np.eye(2)), "NumPy"),
        (pickle.dumps(EXPECTED), "pickle"),
        (bz2.compress(CLEAN.encode()), "bzip2"),
        (EXPECTED.to_json(orient="records").encode(), "JSON"),
        (EXPECTED.to_html().encode(), "HTML"),
        (b"MATLAB 7.3 MAT-file", "MATLAB 7.3"),
        ((MISREAD / "scale.range").read_bytes(), "svm-scale range"),
        (b"svm_type c_svc\nkernel_type rbf\n", "LIBSVM model"),
        ((MISREAD.parent / "model-v1.zip").read_bytes(), "a saved model"),
        (zipped({"word/document.xml": "", "a": ""}), "Word"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "2 files: a.csv, b.csv"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged"),
        (gzip.compress(bytes(51 * 2**20), 1), "limit of 50 MB"),
        (written(savemat, {"data": np.eye(2)}), "This one has: data"),
        (written(savemat, {"X": np.eye(9)})[:200], "damaged"),
        (b"@relation r\n@attribute s real\n@data\n{0 1}\n", "Row 4 .* sparse"),
        (b"@relation r\n@attribute s real\n@data\n1\n1,5\n", "Row 5 has 2 cells"),
        (b"@relation r\n@attribute s what\n@data\n1\n", "attributes of this ARFF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_by_its_name(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content)


def test_a_header_that_starts_like_a_picture():
    assert list(read_table(b"BMI,age\n21.5,30\n25.1,41\n")) == ["BMI", "age"]


@pytest.mark.parametrize("corner", ["Z1048576", "XFD1048576"])
def test_a_far_cell_cannot_take_the_memory(monkeypatch, corner):
    monkeypatch.setattr(binary, "MAX_WORKER_BYTES", 100 * 2**20)
    book = openpyxl.load_workbook(io.BytesIO(workbook([["a", "b"], [1, 2]])))
    book.active[corner] = 1
    with pytest.raises(InputError, match="stray cell"):
        read_table(written(book.save))


def test_reading_a_workbook_can_be_cancelled():
    with pytest.raises(Cancelled):
        load_table(written(savemat, {"X": np.eye(2)}), checkpoint=checkpoint_for(lambda: True))


def test_downloads_keep_text_as_text():
    frame = pd.DataFrame({"=name": ["=1+1", "{=A1}", "@x", "梨", "-1", None], "n": [-1.0, 2.5] * 3})
    sheet = openpyxl.load_workbook(io.BytesIO(xlsx_bytes(frame))).active
    assert [cell.value for cell in sheet["A"]] == ["=name", *frame["=name"][:5], None]
    assert {cell.data_type for cell in sheet["A"][:6]} == {"s"}
    expected = "\ufeff'=name,n\r\n'=1+1,-1\r\n{=A1},2.5\r\n'@x,-1\r\n梨,2.5\r\n-1,-1\r\n,2.5\r\n"
    assert csv_bytes(frame).decode() == expected
    assert "'＝1+1" in csv_bytes(pd.DataFrame({"a": ["＝1+1"]})).decode()


@pytest.mark.parametrize("separator", ",;\t")
def test_libreoffice_finds_no_formula_whatever_separator_it_expects(libreoffice, separator):
    frame = pd.DataFrame({"n": range(len(FORMULAS)), "text": FORMULAS})
    files = {"comma.csv": csv_bytes(frame), "semicolon.csv": csv_bytes(frame, ";")}
    files["unguarded.csv"] = b"=1+1\n"
    # The last token has it evaluate formulas.
    options = f"--infilter=CSV:{ord(separator)},34,76,1,,0,false,false,false,false,true,0,true"
    saved = libreoffice(files, "xlsx", options)
    assert [any(c.data_type == "f" for c in cells_of(one)) for one in saved] == [False, False, True]


def test_libreoffice_shows_a_workbooks_text_unchanged(libreoffice):
    (saved,) = libreoffice({"out.xlsx": xlsx_bytes(pd.DataFrame({"text": FORMULAS}))}, "xlsx")
    assert [(c.value, c.data_type) for c in cells_of(saved)[1:]] == [(t, "s") for t in FORMULAS]


def test_a_cell_too_long_for_a_workbook_is_refused():
    frame = pd.DataFrame({"essay": ["x" * 32_768]})
    with pytest.raises(InputError, match=r"“essay” has 32,768 characters.*CSV"):
        xlsx_bytes(frame)
    assert len(csv_bytes(frame)) > 32_768
