"""No full row is dropped or made the header on a hunch, and whatever is left out is listed."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from svm_core import InputError, LeftOutWarning, Question, read_table
from svm_core.formats.tables import delimited

MISREAD = Path(__file__).parents[1] / "data/misread"
SHOPS = [("north", 40, 722), ("east", 47, 665), ("south", 54, 716), ("west", 61, 100)]
SHOPS += [("mall", 68, 130), ("port", 75, 502), ("dock", 41, 368), ("park", 48, 449)]


def csv(rows, header="shop,area,sales", separator=","):
    lines = [header] * bool(header) + [separator.join(map(str, row)) for row in rows]
    return "\n".join(lines).encode()


def total(label, rows):
    return label, sum(row[1] for row in rows), sum(row[2] for row in rows)


@pytest.mark.parametrize(
    ("name", "shape", "header", "left_out"),
    [
        ("last-rows-dropped.csv", (16, 4), 1, {}),
        ("last-rows-new.csv", (6, 3), 1, {}),
        ("first-row-as-header.csv", (19, 4), None, {}),
        ("autosum.xlsx", (30, 3), 1, {32: "a total"}),
        ("subtotals.csv", (18, 4), 1, dict.fromkeys((8, 15, 22), "a total")),
        ("comment.txt", (6, 3), None, {1: "a note"}),
        ("number-header.csv", (20, 4), 1, {}),
        ("space-beats-comma.csv", (12, 3), 1, {}),
        ("fruit-short-rows.csv", (16, 5), 1, {}),
        ("note-with-commas.csv", (2, 3), 1, {}),
        ("times.tsv", (2, 2), 1, {}),
        ("one-feature-new.csv", (2, 1), 1, {}),
    ],
)
def test_known_layouts(name, shape, header, left_out):
    frame = read_table(MISREAD / name)
    assert (frame.shape, frame.attrs["header"], frame.attrs["left_out"]) == (
        shape,
        header,
        left_out,
    )


@pytest.mark.parametrize("label", ["Total", "Gesamt", "Итого", "総計", ""])
@pytest.mark.parametrize("group", [2, 4, 8])
def test_totals_are_known_in_any_language_or_none(label, group):
    rows = []
    for start in range(0, len(SHOPS), group):
        rows += [*SHOPS[start : start + group], total(label, SHOPS[start : start + group])]
    for table in (rows, [*rows, total(f"{label}!" * bool(label), SHOPS)]):
        assert list(read_table(csv(table))["shop"]) == [row[0] for row in SHOPS]


def test_subtotals_of_subtotals_and_of_one_row():
    a, b, c = SHOPS[:4], SHOPS[4:5], SHOPS[5:]
    rows = [
        *a,
        total("Sum a", a),
        *b,
        total("Sum b", b),
        total("Both", a + b),
        *c,
        total("Sum c", c),
    ]
    assert list(read_table(csv(rows)).attrs["left_out"]) == [6, 8, 9, 13]


@pytest.mark.parametrize(
    "closing",
    [
        ["Summe;434;3.652"],
        ["Mittel;54,25;456,5"],
        ["Max;75;722", "Summe;434;3.652", "Min;40;100", "Mittel;54,3;456,5"],
    ],
)
def test_closing_statistics(closing):
    content = csv([*SHOPS, *([line] for line in closing)], "shop;area;sales", ";")
    assert len(read_table(content, decimal=",")) == len(SHOPS)


def test_a_bare_sum_under_numbers_alone():
    rows = [row[1:] for row in [*SHOPS, total("", SHOPS)]]
    assert read_table(csv(rows, "")).attrs["left_out"] == {9: "a total"}


@pytest.mark.parametrize("label", ["Total", "mean", "合计", "#5", "Source: x"])
def test_a_word_alone_drops_no_full_row(label):
    assert len(read_table(csv([*SHOPS, (label, 55, 300)]))) == len(SHOPS) + 1


@pytest.mark.parametrize("seed", range(150))
def test_chance_drops_no_row(seed):
    """Small whole numbers, names, gaps and open rows: all that makes a sum or a header likely."""
    rng = np.random.default_rng(seed)
    count = int(rng.choice([12, 30, 200]))
    makers = [
        lambda: np.arange(count) + 1,
        lambda: rng.integers(0, 2, count),
        lambda: rng.integers(-2, 3, count),
        lambda: rng.poisson(1, count),
        lambda: rng.normal(size=count).round(1),
        lambda: [f"name {k}" for k in range(count)],
        lambda: rng.choice(["2", "3", "more"], count),
    ]
    picked = rng.choice(len(makers), rng.integers(1, 4))
    frame = pd.DataFrame({f"c{k}": makers[k]() for k in [*picked, 3]})
    frame["label"] = rng.choice(["a", "b"], count)
    frame.loc[count - rng.integers(0, 3) :, "label"] = None
    for header in (True, False):
        try:
            assert len(read_table(frame.to_csv(index=False, header=header).encode())) == count
        except Question as question:
            assert question.answers[0].option in ("keep_rows", *["header"] * (not header))


def test_left_out_rows_are_listed_and_can_be_put_back():
    content = b"Shops of 2026\n" + csv([*SHOPS, total("Total", SHOPS), ["Source: a guess"]])
    with pytest.warns(
        LeftOutWarning, match=r"1 \(above the header\).*12 \(a note\).*11 \(a total\)"
    ):
        assert len(read_table(content)) == 8
    frame = read_table(content, keep_rows=[11], skip_rows=[3])
    assert (frame["shop"].iloc[0], frame["shop"].iloc[-1], len(frame)) == ("east", "Total", 8)
    assert frame.attrs["left_out"][3] == "left out on request"


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("shop,2025,2026", ["shop", "2025", "2026"]),
        ("Where,Size,Size\nshop,area,sales", ["shop", "area", "sales"]),
        ("shop,area,sales\n-,m²,€", ["shop", "area", "sales"]),
        ("shop,area,sales\n,-,-", ["shop", "area", "sales"]),
        ("By,Ann,Lee\n\nshop,area,sales", ["shop", "area", "sales"]),
        ("# of shop,area,sales", ["# of shop", "area", "sales"]),
        ("# shop,area,sales", ["shop", "area", "sales"]),
    ],
)
def test_headers(top, names):
    frame = read_table(csv(SHOPS, top))
    assert (list(frame), len(frame)) == (names, len(SHOPS))


def test_columns_that_pandas_numbered():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)))
    assert read_table(frame.to_csv(index=False).encode()).shape == (20, 3)
    likert = [(0, 1, 2), (2, 0, 1), (1, 1, 0), (0, 2, 2), (2, 1, 1)]
    with pytest.raises(Question, match="Does row 1 name"):
        read_table(csv(likert, ""))


def test_a_doubtful_first_row_is_asked_about():
    content = csv([("giant", 9000, 500), *SHOPS], "")
    with pytest.raises(Question, match=r"Does row 1 name(.|\n)*header=1(.|\n)*header=False"):
        read_table(content)
    assert (len(read_table(content, header=1)), len(read_table(content, header=False))) == (8, 9)


def test_two_files_joined():
    frame = read_table(csv(SHOPS) + b"\n" + csv(SHOPS))
    assert (len(frame), frame.attrs["left_out"]) == (16, {10: "the header again"})


def test_an_open_quotation_mark_is_refused_at_its_row():
    with pytest.raises(InputError, match="row 4"):
        read_table(MISREAD / "open-quote.csv")


def test_tabs_that_line_columns_up():
    content = csv(SHOPS * 3, "", "\t").replace(b"47\t", b"47\t\t")
    assert read_table(content).shape == (24, 3)


@settings(deadline=None, max_examples=300)
@given(st.lists(st.lists(st.text('a1," \r\n', max_size=4), min_size=2, max_size=2), max_size=4))
@example([['\r"', "\r\r"]])
@example([["a", "1"], ["a", '"1']])
def test_the_fast_splitter_agrees_with_the_general_one(rows):
    text = "\n".join(map(",".join, rows))
    if fast := delimited._split_evenly(text, ","):
        general = delimited._split_each(text, ",", lambda: None)
        assert fast.rows.tolist() == general.rows.tolist()
        assert all(fast.row(k) == general.row(k) for k in range(len(fast)))


def lines(text):
    return text.replace("/", "\n").encode()


YEARS = "/".join(
    f"{y},Q1,{y - 1910}/{y},Q2,251/{y},Q3,{y - 1699}/{y},Total,{2 * y - 3358}"
    for y in (2020, 2021, 2022)
)
PRICES = [(50 + 7 * k % 40, 2 + k % 3, 1000 * (150 + k * k % 97)) for k in range(30)]


@pytest.mark.parametrize(
    ("content", "left_out"),
    [
        (lines(f"Year,Q,Sales/{YEARS}"), [5, 9, 13]),
        (
            lines(
                "Item,Area,Rooms,Price/a,50,2,151/b,70,3,212/c,90,4,305/d,64,2,199/All,68.5,,867"
            ),
            [6],
        ),
        (csv([*PRICES, ("", "", round(np.mean([row[2] for row in PRICES]), 2))]), [32]),
        (csv([total("World", SHOPS), *SHOPS]), [2]),
        (csv([total("A", SHOPS[:4]), *SHOPS[:4], total("B", SHOPS[4:]), *SHOPS[4:]]), [2, 7]),
        (csv([*SHOPS[:4], ("", 50.5, 550.75), *SHOPS[4:], ("", 58, 362.25)]), [6, 11]),
        (lines("kind,mass/pear,150/plum,40/pear,160/plum,45/Source: me"), [6]),
        (lines("% my data file/% x y/1.5 2/2.5 3/0.5 7/3.5 1"), [1]),
        (lines("x,y/10,20/20,40/30,60/60,120"), []),
        (lines("years,salary/1,30000/2,35000/3,41000/4,45000/10,"), []),
        (lines("doors,seats,safety,c/2,2,low,a/3,4,hi,b/4,2,hi,a/2,4,low,b/5more,more,low,"), []),
        (lines("part,n,c/nail,1,a/# 8 screw,2,b/bolt,3,a/# 6 screw,5,b"), []),
    ],
    ids=range(12),
)
def test_which_rows_are_left_out(content, left_out):
    assert list(read_table(content).attrs["left_out"]) == left_out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "China,1400,9600,Asia/Peru,33,1285,Am/Chile,19,756,Am/Spain,47,506,Eu/Italy,59,301,Eu",
            "Does row 1",
        ),
        ("5000,whale/4,cat/30,dog/5,cat/25,dog/3,cat", "Does row 1"),
        ("400,450,520,label/310,800,450,a/700,350,880,b/520,610,330,a/850,420,640,b", "Does row 1"),
        (
            "Land,2022,2021,2020/A,900,1500,2100/B,2500,700,1200/C,1800,2900,600/D,650,11,2700",
            "Does row 1",
        ),
        ("0,1/0.55,0.72/0.60,0.54/0.42,0.65/0.14,0.89", "Does row 1"),
        ('city,h,c/Rome,1,a/",2,b/",3,a/Oslo,4,b', "row 3.*quotation"),
        ("a,b,c/1.5,2.5,x/2.5,3.5,y/3.5,1.5,x/<0.5,2.0,", "Row 5"),
        ("name,s1,s2/张三,缺考,缺考/李四,7.5,8.5/王五,6.5,9.5/赵六,5.5,7", "Row 2"),
    ],
    ids=range(8),
)
def test_a_doubt_is_never_settled_in_silence(text, cause):
    with pytest.raises(InputError, match=cause):
        read_table(lines(text))


def test_commas_and_spaces_between_tabs():
    text = "Al Lee\tRome, Italy\t3\ta/Bo Kim\tOslo, Norway\t4\tb/Cy Wu\tLima, Peru\t5\ta"
    assert read_table(lines(text)).shape == (3, 4)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("levels", [(0, 2), (1, 3), (1, 6), (1, 11)])
def test_rows_of_few_values_are_no_statistics(seed, levels):
    frame = pd.DataFrame(np.random.default_rng(seed).integers(*levels, (60, 8))).add_prefix("q")
    frame = frame.assign(name=[f"n{k}" for k in range(60)], label=["a", "b"] * 27 + [None] * 6)
    assert len(read_table(frame.to_csv(index=False).encode())) == 60


def test_a_price_and_its_tax_are_one_equation():
    counts = [4, 3, 2, 1, 10, 9, 9, 5, 7, 2]
    rows = [(f"n{k}", n, 12.5 * n, 2.375 * n, 14.875 * n) for k, n in enumerate(counts)]
    assert len(read_table(csv(rows, "name,count,net,tax,gross"))) == 10


def test_a_block_of_statistics_and_a_bare_mean():
    frame = pd.DataFrame(PRICES, columns=["area", "rooms", "price"])
    described = (
        pd.concat([frame, frame.describe().filter(regex="[a-z]", axis=0).round(2)])
        .to_csv()
        .encode()
    )
    assert len(read_table(described)) == 30
    assert len(read_table(csv([*PRICES, frame.mean().round(4)], "area,rooms,price"))) == 30


def test_a_first_group_of_one_row():
    rows = [SHOPS[0], ("Sum", "", 722), *SHOPS[1:], ("Sum", "", 2930)]
    assert list(read_table(csv(rows)).attrs["left_out"]) == [3, 11]


@pytest.mark.parametrize("step", [1, -1])
def test_a_grand_total_at_the_other_end_from_its_subtotals(step):
    rows = [
        total("All", SHOPS),
        *SHOPS[:4],
        total("A", SHOPS[:4]),
        *SHOPS[4:],
        total("B", SHOPS[4:]),
    ]
    assert sorted(read_table(csv(rows[::step]))["shop"]) == sorted(row[0] for row in SHOPS)


def test_subtotals_that_only_their_arithmetic_marks():
    rows = [
        (key, *row[1:])
        for key, own in (("a", SHOPS[:4]), ("b", SHOPS[4:]))
        for row in [*own, total("", own)]
    ]
    assert list(read_table(csv(rows)).attrs["left_out"]) == [6, 11]


def test_rows_of_zeros_above_a_total_stay():
    rows = [(f"n{k}", k % 2, k % 3 % 2) for k in range(30)] + [("y", 0, 0), ("z", 0, 0)]
    assert list(read_table(csv([*rows, total("All", rows)])).attrs["left_out"]) == [34]


@pytest.mark.parametrize("last", [("Average", 73, 74), ("", 73, 74)])
def test_a_last_row_that_only_may_be_a_total_is_asked_about(last):
    marks = [
        (f"n{k * sign}", 73 + (7 * k + 1) * sign, 74 - 6 * (k + 1) * sign)
        for k in range(10)
        for sign in (1, -1)
    ]
    content = csv([*marks, last])
    with pytest.raises(Question, match="Is row 22 data") as asked:
        read_table(content)
    answers = asked.value.answers
    assert [len(read_table(content, **{one.option: one.value})) for one in answers] == [21, 20]
