"""Every public name explains itself in `help()`, with an example that runs."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import svm_core
from svm_core import models

ROOT = Path(__file__).parents[2]
PAGES = "\n".join(p.read_text("utf-8") for p in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
PUBLIC = {
    name: getattr(import_module(module), name)
    for module, names in re.findall(r"^from (svm_core\S*) import (.+)", PAGES, re.MULTILINE)
    for name in names.split(", ")
} | {name: getattr(module, name) for module in (svm_core, models) for name in module.__all__}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(name):
    public = PUBLIC[name]
    names = dict(vars(inspect.getmodule(public)))
    example = doctest.DocTestParser().get_doctest(public.__doc__ or "", names, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


@pytest.mark.parametrize(
    "name", [n for n, one in PUBLIC.items() if inspect.isfunction(one) or hasattr(one, "fit")]
)
def test_every_parameter_is_described(name):
    described = PUBLIC[name].__doc__.partition("Parameters\n")[2].partition("Examples\n")[0]
    assert set(inspect.signature(PUBLIC[name]).parameters) <= set(re.findall(r"\w+", described))
