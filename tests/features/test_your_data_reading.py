"""The Your data page: changing how a file is read."""

from html import unescape

import numpy as np

from svm_lab.runtime.channel import encode
from tests.core.test_choice import MISREAD, blobs
from tests.driving import parts
from tests.features.test_your_data import held, opened, send, upload


def test_a_question_is_answered_with_a_click_and_loses_nothing():
    page = opened("iris")
    reply = upload(page, (MISREAD / "thousands.csv").read_bytes())
    assert (
        '{"job": "read", "position": 1}' in unescape(reply["source"]["html"]["trouble"])
        and held(page).model
    )
    reply = send(page, "answer", job="read", position=1)
    assert list(held(page).table.frame["pay"]) == [950, 19000, 800, 43500]
    assert "decimal comma" in reply["file"]["text"]["summary"]
    assert "refused" not in reply["source"]["flags"]

    assert (
        "Which column" in upload(page, blobs(target=[0, 1, 2] * 20))["columns"]["html"]["trouble"]
    )
    send(page, "answer", job="choose", position=1)
    assert held(page).model.problem.choice.target == "label"
    upload(page, b"a,b,target\n1,absent,0\n", "upload-second")
    send(page, "answer", job="predict", position=0)
    assert len(held(page).predictions.values) == 1


def test_rows_are_put_back_and_left_out():
    page = opened((MISREAD / "subtotals.csv").read_bytes())
    send(page, "set", name="use-2", value=False)
    assert "Row 15, a total" in parts(page)["file"]["html"]["left-out"]
    steps = [("put-back", {"panel": "file", "row": 15}, 19)]
    steps += [("set", {"name": "file-skip_rows", "value": "2-3"}, 17)]
    steps += [("put-back", {"panel": "file"}, 21), ("guess-again", {"panel": "file"}, 18)]
    for action, fields, rows in steps:
        send(page, action, **fields)
        assert len(held(page).table.frame) == rows and "staff" not in held(page).choice.features
    assert (
        "not a list of rows"
        in send(page, "set", name="file-skip_rows", value="x")["refusal"]["text"]
    )


def test_the_sheet_and_a_columns_kind_can_be_changed():
    page = opened((MISREAD / "cover-sheet.xlsx").read_bytes())
    assert parts(page)["controls"]["values"]["file-sheet"] == "1"
    send(page, "switch-kind", column=1)
    assert held(page).study.problem.features[1].categories
    send(page, "set", name="file-sheet", value="0")
    assert held(page).table.typed.format.sheet == "About"


def test_a_wrong_option_is_refused_beside_its_panel_and_keeps_the_visitors_choices():
    page = opened(blobs(c=np.arange(60) % 7))
    send(page, "set", name="use-2", value=False)
    reply = send(page, "set", name="file-header", value="none")
    assert "reread" in reply["columns"]["flags"] and "refused" not in reply["source"]["flags"]
    assert reply["controls"]["values"]["file-header"] == "none" and held(page).model
    send(page, "forget-new-file")
    send(page, "set", name="file-separator", value="semicolon")
    send(page, "guess-again", panel="file")
    assert held(page).choice.features == ("a", "b")
    reply = send(page, "set", name="file-skip_rows", value="50-1000000")
    assert len(held(page).table.frame) == 48 and len(encode(reply["controls"])) < 2000
