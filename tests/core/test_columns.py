"""Each column's kind, decimal mark, missing words and categories."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from svm_core import InputError, Question, read_table
from svm_core.formats.tables import numbers
from svm_core.formats.tables.spellings import categories_of, positions_in

MISREAD = Path(__file__).parents[1] / "data/misread"


def column(*cells, separator=";", **options):
    lines = [f"a{separator}b", *(f"{cell}{separator}x" for cell in cells)]
    found = read_table("\n".join(lines).encode(), **options)["a"]
    return [None if pd.isna(value) else value for value in found]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["120 g", "95 g", "NA", "0"], [120, 95, None, 0]),
        (["12kg", "7.5kg"], [12, 7.5]),
        (["20 °C", "−3 °C"], [20, -3]),
        (["1 year", "6 years"], [1, 6]),
        (["569 sq ft", "1 200 sq ft"], [569, 1200]),
        (["₹4,22,000", "₹630.5", "75"], [422000, 630.5, 75]),
        (["R$ 278", "R$ 12,5"], [278, 12.5]),
        (["55%", "19%", "0.75"], [0.55, 0.19, 0.75]),
        ([f"{k * 37 % 150:03}" for k in range(30)], [k * 37 % 150 for k in range(30)]),
        (["5岁", "12岁"], [5, 12]),
        (["1.234,5", "7.500", "2"], [1234.5, 7500, 2]),
        (["$1,234.50", "(3.25)", "-$2"], [1234.5, -3.25, -2]),
        (["1 234,5", "50%"], [1234.5, 0.5]),
        (["02100", "10115"], ["02100", "10115"]),
        (
            ["990000000000007001", "990000000000007002"],
            ["990000000000007001", "990000000000007002"],
        ),
        (["2", "3", "4", "5more"], ["2", "3", "4", "5more"]),
        (["EU", "NA", "AS"], ["EU", "NA", "AS"]),
        (["YES", "NA", "NO", "MAYBE"], ["YES", None, "NO", "MAYBE"]),
        (["++", "-", "+", "?"], ["++", "-", "+", None]),
    ],
)
def test_values(cells, values):
    assert column(*cells) == values


def test_known_files():
    assert read_table(MISREAD / "space-beats-comma.csv")["mass"].iloc[0] == 120
    assert set(read_table(MISREAD / "class-na.csv")["label"]) == {"EU", "NA", "AS"}
    assert set(read_table(MISREAD / "few-words-1252.csv")["b"]) == {"größe"}
    with pytest.raises(Question, match=r"Row 3.*19\.000"):
        read_table(MISREAD / "thousands.csv")
    pay = read_table(MISREAD / "thousands.csv", decimal=",")["pay"]
    assert list(pay) == [950, 19000, 800, 43500]


@pytest.mark.parametrize(
    ("cells", "answered"),
    [
        (["1.500", "2"], [[1.5, 2], [1500, 2]]),
        (
            ["1.5", "2.5", "缺考", "3.5"],
            [[1.5, 2.5, None, 3.5], ["1.5", "2.5", "缺考", "3.5"], [1.5, 2.5, 3.5]],
        ),
        (
            ["1.5 g", "2 g", "1 kg", "3 g"],
            [[1.5, 2, None, 3], ["1.5 g", "2 g", "1 kg", "3 g"], [1.5, 2, 3]],
        ),
        (["6k", "447", "4k"], [[6, 447, 4], ["6k", "447", "4k"], [6, 4]]),
        (["55%", "75", "19%"], [["55%", "75", "19%"], [0.55, 0.19]]),
    ],
)
def test_every_answer_settles_its_question(cells, answered):
    with pytest.raises(Question) as asked:
        column(*cells)
    assert [column(*cells, **{one.option: one.value}) for one in asked.value.answers] == answered


@pytest.mark.parametrize(
    "cells",
    [["$272", "$5", "¥154", "$9.5"], [*"1234512345", "1O"], [*map(str, range(12)), *["ND"] * 9]],
)
def test_one_cell_that_is_unlike_the_rest_is_asked_about(cells):
    with pytest.raises(Question, match="is not a number"):
        column(*cells)


def test_the_guesses_can_be_overruled():
    assert column("5", "-999", missing=["-999"]) == [5, None]
    assert column("007", "012", number_columns=["a"]) == [7, 12]
    assert column("Asia", "NA", not_missing=["NA"]) == ["Asia", "NA"]
    frame = read_table("a:b\n1:да\n2:нет\n".encode("cp1251"), separator=":", encoding="cp1251")
    assert list(frame["b"]) == ["да", "нет"]


@pytest.mark.parametrize(
    "options",
    [
        {"header": 0},
        {"header": 99},
        {"separator": ";;"},
        {"decimal": "x"},
        {"encoding": "rot13"},
        {"encoding": "utf-16"},
        {"missing": "NA"},
        {"text_columns": ["c"]},
        {"number_columns": ["b"]},
        {"sheet": "Data"},
    ],
    ids=str,
)
def test_a_wrong_option_is_refused(options):
    with pytest.raises(InputError):
        read_table(b"a;b\n1;x\n22;y\n", **options)


@settings(deadline=None, max_examples=400)
@given(
    st.lists(
        st.from_regex(r"[-+]?[0-9]{0,4}[.,]?[0-9]{0,4}(e-?[0-9])?", fullmatch=True),
        min_size=1,
        max_size=3,
    )
)
def test_the_fast_number_parser_agrees_with_the_general_one(cells):
    texts = pa.array(cells)
    if fast := numbers._parse_quickly(texts, None):
        assert_array_equal(fast[:2], numbers._parse_each(texts, "")[:2])


@pytest.mark.parametrize(
    ("counts", "merge", "categories"),
    [
        ({"north": 20, "NORTH": 2, "North.": 1, "south": 9}, "rare", ["north", "south"]),
        ({"yes": 10, "yes.": 10, "ｙｅｓ": 9}, "rare", ["yes"]),
        ({"pêche": 5, "pe\u0302che": 4}, "rare", ["pêche"]),
        ({"groß": 9, "GROSS": 1}, "rare", ["groß"]),
        ({"a": 7, "A": 6}, "rare", ["a", "A"]),
        ({"a": 7, "A": 6}, "all", ["a"]),
        ({"a": 9, "a.": 1}, "none", ["a", "a."]),
    ],
)
def test_spellings(counts, merge, categories):
    texts = pd.Series(np.repeat(list(counts), list(counts.values())))
    assert categories_of(texts, merge) == categories
    assert set(positions_in(categories, texts)) == set(range(len(categories)))
