import json
import tomllib
from pathlib import Path

import pytest

from svm_core.chess.krkopt import krkopt
from svm_lab.cli.main import main


def test_the_whole_experiment(capsys):
    main(["krkopt", "--json", "--seed", "1"])
    found = json.loads(capsys.readouterr().out)
    assert (found["n_train"], found["n_test"], found["cells"]) == (5000, 23_056, 231)
    assert min(found["cv_accuracy"], found["test_accuracy"], found["auc"]) > 0.99
    assert 0 < found["eer"] < 0.03


def test_cv_accuracy_is_accuracy_whatever_chose_the_model(capsys):
    main(["krkopt", "--json", "--train-size", "500", "--rounds", "1", "--scoring", "roc_auc"])
    found = json.loads(capsys.readouterr().out)
    assert 500 * found["cv_accuracy"] == pytest.approx(round(500 * found["cv_accuracy"]))
    assert found["cv_accuracy"] != found["cv_score"]


def test_the_report(capsys):
    main(["krkopt", "--train-size", "300", "--rounds", "1", "--jobs", "1"])
    assert "tested on 27,756" in capsys.readouterr().out


def test_write_data(tmp_path, capsys):
    main(["krkopt", "--write-data", str(tmp_path / "krkopt.data")])
    assert (tmp_path / "krkopt.data").read_bytes() == krkopt().text().encode()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--train-size", "30000", "from 200 to 25000"),
        ("--rounds", "0", "from 1 to"),
        ("--seed", "-1", "negative"),
        ("--jobs", "0", "jobs"),
        ("--write-data", "no/such/folder/file", "No such file"),
    ],
)
def test_bad_arguments_get_one_line(flag, value, message):
    with pytest.raises(SystemExit, match=message):
        main(["krkopt", flag, value])


def test_serving_is_private_unless_asked_and_never_looks_up_its_address(monkeypatch):
    calls = []
    monkeypatch.setattr(
        "svm_lab.hosts.streamlit.serve.streamlit", lambda flags, **_: calls.append(flags)
    )
    main([])
    main(["--host", "0.0.0.0", "--no-browser"])
    assert "--server.address=localhost" in calls[0]
    assert any(flag.startswith("--browser.serverAddress=") for flag in calls[1])


def test_the_version_is_the_projects(capsys):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"svm-lab {project['project']['version']}\n"
