"""Files as people save them give one frame; ambiguous or oversized ones give their cause."""

import base64
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from svm_core import InputError, read_table
from svm_core.formats.tables.reader import load_table

CASES = json.loads((Path(__file__).parents[1] / "data/hard-inputs.json").read_text("utf-8"))
CLEAN = "mass,width,kind\n150,7.1,pear\n90,5.85,peach\n120,,pear\n1200,6.5,\n"
EXPECTED = pd.DataFrame(
    {
        "mass": [150, 90, 120, 1200],
        "width": [7.1, 5.85, np.nan, 6.5],
        "kind": ["pear", "peach", "pear", None],
    }
)


def workbook(*sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("case", [c for c in CASES if "file_base64" in c], ids=lambda c: c["id"])
def test_known_files(case):
    upload = io.BytesIO(base64.b64decode(case["file_base64"]))
    upload.read()
    frame = read_table(upload)
    assert list(frame) == case["expected"]["columns"]
    assert (frame.iloc[:, :2].to_numpy().tolist(), list(frame.iloc[:, 2])) == (case["X"], case["y"])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace("1200", '"1,200"'),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",,", ",NA,").replace(",", "   "),
        CLEAN.replace(",,", ",?,").replace(",", " ").replace(".", ","),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("6.5,", "6.5"),
        CLEAN.replace(",,", ",#N/A,").replace("6.5,", "6.5,?"),
        CLEAN.replace("150", "１５０"),
        "Fruit, weighed in 2026\n\n" + CLEAN.replace("mass,width,kind", '"mass","width","kind"'),
        "Fruit,,\nYear,2026,\n" + CLEAN,
        "# made by a script\n# " + CLEAN,
        CLEAN.replace("kind\n", "kind\ng,cm,\n"),
        CLEAN + "Total,1560,\n",
        CLEAN + "平均分,390,\n最高分,1200,\n最低分,90,\n标准差,500,\n",
        CLEAN.replace("6.5,", "6.5,？"),
        CLEAN + "Source: the market\n",
    ],
)
def test_one_frame(text):
    assert_frame_equal(read_table(text.encode()), EXPECTED)


@pytest.mark.parametrize(
    ("words", "encodings"),
    [
        (("质量", "宽度", "类别", "梨", "桃"), ("gbk", "utf-8", "utf-8-sig", "utf-16")),
        (("mass", "width", "kind", "苹果", "橙子"), ("gbk",)),
        (("质量", "宽度", "姓名", "王玥", "李珺"), ("gbk",)),
        (("mass", "x − y", "℃", "Zoë", "año"), ("utf-8",)),
        (("mass", "width", "kind", "año", "b"), ("cp1252",)),
        (("mass", "width", "类别", "a", "b"), ("gbk",)),
        (("Größe", "Länge", "Art", "Äpfel", "süß"), ("cp1252", "utf-8", "utf-16")),
        (("poids", "largeur", "espèce", "pêche", "café"), ("cp1252",)),
        (("tamaño", "°C", "año", "piña", "limón"), ("cp1252",)),
        (("mass", "width", "kind", "Müller", "b"), ("cp1252",)),
        (("µg", "€", "kind", "it’s", "b"), ("cp1252",)),
    ],
)
def test_encodings(words, encodings):
    text = "{},{},{}\n1,2.5,{}\n3,4.5,{}\n".format(*words)
    for encoding in encodings:
        frame = read_table(text.encode(encoding))
        assert (*frame, *frame.iloc[:, 2]) == words


def test_a_workbook_with_a_cover_sheet_and_a_title():
    rows = [
        [None, *(None if pd.isna(v) else v for v in row)] for row in EXPECTED.to_numpy().tolist()
    ]
    table = load_table(workbook([["Read me"]], [["Fruit"], [], [None, *EXPECTED], *rows]))
    assert_frame_equal(table.frame, EXPECTED)
    assert table.typed.cells.rows.tolist() == [4, 5, 6, 7]
    assert [str(remark)[:14] for remark in table.typed.remarks] == ["Read the sheet"]
    assert table.typed.left_out == [(1, "title", "Fruit")]


def test_no_header_and_headers_of_numbers():
    body = CLEAN.partition("\n")[2]
    assert_frame_equal(read_table(body.encode()), EXPECTED.set_axis(list("ABC"), axis=1))
    assert list(read_table(f"2025,2026,kind\n{body}".encode())) == ["2025", "2026", "kind"]
    assert len(read_table(b"1,2,x\n3,4,y\n")) == 2
    assert len(read_table(b"7,4,1\n3,4,0\n", header=True)) == 1


def test_a_header_of_wavelengths():
    assert list(read_table(b"400,410,label\n0.5,0.7,1\n0.2,0.1,0\n")) == ["400", "410", "label"]


def test_a_merged_cell_fills_its_rows():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook([["n", "kind"], [1, "a"], [2], [3, "b"], [4]]))
    )
    book.active.merge_cells("B2:B3")
    book.save(saved := io.BytesIO())
    assert list(read_table(saved.getvalue())["kind"].fillna("")) == ["a", "a", "b", ""]


def test_codes_that_are_mostly_digits_are_text():
    tickets = [f"A/5 {k}" if k % 4 == 0 else str(1000 + k) for k in range(80)]
    content = pd.DataFrame({"fare": 7.25, "ticket": tickets}).to_csv(index=False).encode()
    assert list(read_table(content)["ticket"]) == tickets


def test_row_names_from_r_and_pandas():
    assert list(read_table(b'"a" "b"\n"1" 5.5 "x"\n"2" 6.5 "y"\n')) == ["A", "a", "b"]
    assert list(read_table(b",a,a\n0,5.5,x\n1,6.5,y\n")) == ["A", "a", "a (2)"]


def test_categories_that_look_missing():
    frame = read_table(b"n,pain,sign\n1,none,+\n2,mild,-\n3,NA,+\n")
    assert (list(frame["pain"].fillna("")), list(frame["sign"])) == (
        ["none", "mild", ""],
        list("+-+"),
    )


def test_a_libsvm_file():
    table = load_table(b"1 2:0.5\n\n-1 1:3\n")
    assert table.frame.to_dict("list") == {"label": [1, -1], "x1": [0, 3], "x2": [0.5, 0]}
    assert table.typed.cells.rows.tolist() == [1, 3]


def bomb():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(201 * 2**20))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a;b\n1,234;x\n5,678;y\n", "Row 2: .* “1,234” .* decimals or thousands"),
        (b"a;b\n1.5;x\n\n2,5;y\n", "Row 4: “2,5” has a decimal comma"),
        (b"a,b\n1.5,x\n2.5,y\n3.5cm,x\n4.5,y\n", "Row 4: “3.5cm” is not a number"),
        (b"a,b\n1.5,x\ninf,y\n2.5,y\n", "Row 3: “inf” is not a number"),
        (b"a,b,c\n1,2,x\n3,4,5,y\n6,7,x\n", "Row 3 has 4 cells"),
        (b"a,b,c\n1.5,2,0\n3.5,1\n6.5,7,1\n", "Row 3 has 2 cells"),
        (b"a b c\n1.5 2 0\n3.5 1\n6.5 7 1\n", "Row 3 has 2 cells"),
        (b"a,b,c\n1,red,x\n3,y\n6,blue,y\n", "Row 3 has 2 cells"),
        (b"a b c\n1 2 x\n3 y\n6 7 x\n", "Row 3 has 2 cells"),
        (b'a,b,c\n1,2,x\n1,2,"x\n3,4,y\n6,7,x\n', "row 3, .* quotation mark"),
        (b"", "No table"),
        (b"a,b\n", "no rows"),
        (b"\xd0\xcf\x11\xe0 old", "damaged"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"\x07\0\0\0\x01\x02\x03", "not a text file"),
        (b"1 1:1 3000000000:1\n", "more than 1,000 features"),
        (lambda: b"a,b\n" + b"1,2\n" * 50_001, "more than 50,000 rows"),
        (lambda: b"1," * 5000 + b"\n", "more than 1,000 features"),
        (lambda: bytes(50 * 2**20 + 1), "limit of 50 MB"),
        (bomb, "limit of 200 MB"),
        (lambda: workbook([["a", "b"], [1, 2], {16_000: 1}]), "more than 1,000 features"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content() if callable(content) else content)
