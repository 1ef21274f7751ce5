"""Rewrite messages.pot from the source: python -m svm_lab.runtime.locale.extract"""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from svm_lab.runtime.i18n import LOCALE_FOLDER

_ROOT = Path(__file__).parents[3]
_SOURCES = {
    "python": ("app.py", "pages/*.py", "svm_core/**/*.py", "svm_lab/**/*.py"),
    "jinja2": ("svm_lab/**/*.html",),
}
_ERRORS = ("InputError", "NotSeparableError", "NoMarginError", "Question")
_KEYWORDS = dict.fromkeys(("_", "N_", "Remark", *_ERRORS))


def extract() -> Catalog:
    catalog = Catalog(project="SVM Lab")
    for method, patterns in _SOURCES.items():
        for path in sorted(path for pattern in patterns for path in _ROOT.glob(pattern)):
            found = extract_from_file(method, path, _KEYWORDS, options={"silent": "false"})
            for line, message, *_ in found:
                catalog.add(message, locations=[(path.relative_to(_ROOT).as_posix(), line)])
    return catalog


if __name__ == "__main__":
    with (LOCALE_FOLDER / "messages.pot").open("wb") as file:
        write_po(file, extract(), width=100, include_lineno=False, omit_header=True)
