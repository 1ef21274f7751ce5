"""How a file was read, for its owner to see and change: the guesses, questions and rows left out.

The page has three such panels. Each is named by its file's field in the workspace.
"""

from dataclasses import replace
from typing import Any, NamedTuple

from svm_core import Question
from svm_core.errors import Remark
from svm_core.formats.source import excerpt, listed
from svm_core.formats.tables.layout import REASONS
from svm_core.formats.tables.options import ReadOptions, option_text, parse_option
from svm_core.formats.tables.reader import Format, TypedTable
from svm_ui import markup
from svm_ui.figures.parts import Json
from svm_ui.i18n import N_, _, explain
from svm_ui.own_data.session import Session

PANELS = ("file", "new_file", "second_file")

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": "GBK",
    "big5": "Big5",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
}
SEPARATORS = {
    "comma": N_("commas"),
    "semicolon": N_("semicolons"),
    "tab": N_("tabs"),
    "space": N_("spaces"),
    "|": N_("bars"),
    "，": N_("Chinese commas"),
}
DECIMALS = {"point": N_("decimal point"), "comma": N_("decimal comma")}

_CHOICES = ("sheet", "encoding", "separator", "decimal", "header")
_LISTS = ("keep_rows", "skip_rows", "missing", "not_missing")
_ROWS_SHOWN = 8


class Panel(NamedTuple):
    name: str
    options: ReadOptions
    format: Format | None
    table: TypedTable | None
    decimal: str | None

    @classmethod
    def of(cls, session: Session, name: str) -> "Panel | None":
        workspace = session.workspace
        if (file := getattr(workspace, name)) is None:
            return None
        if name == "file" and (table := workspace.table):
            return cls(name, file.options, table.typed.format, table.typed, table.decimal)
        if name == "second_file" and (found := workspace.predictions):
            return cls(name, file.options, found.table.format, found.table, found.decimal)
        task = "read" if name == "new_file" else "predict"
        return cls(name, file.options, session.tasks.last_progress.get(task), None, None)

    def changed(self, option: str, text: str) -> ReadOptions:
        """Another sheet has other rows, and a new way of splitting gives other columns."""
        if option == "sheet":
            sheets = enumerate(self.format.sheets if self.format else ())
            return ReadOptions(sheet=next((name for k, name in sheets if str(k) == text), None))
        if option not in _CHOICES + _LISTS:
            return self.options
        changes = {option: parse_option(option, text)}
        if option in ("encoding", "separator", "header"):
            changes |= {"text_columns": (), "number_columns": ()}
        return replace(self.options, **changes)

    def with_rows_back(self, row: str) -> ReadOptions:
        """One row, or all."""
        left_out = self.table.left_out if self.table else ()
        rows = [one for one in left_out if row in ("all", str(one.row))]
        asked = {one.row for one in rows if one.reason == "skipped"}
        return replace(
            self.options,
            keep_rows=sorted({*self.options.keep_rows, *(one.row for one in rows)} - asked),
            skip_rows=sorted(set(self.options.skip_rows) - asked),
        )

    def _in_use(self) -> dict[str, str]:
        """Each choice as it was made, by the visitor or by a guess."""
        used: dict[str, Any] = {name: getattr(self.options, name) for name in _CHOICES}
        if found := self.format:
            used |= {"encoding": found.encoding, "separator": found.separator}
            used["sheet"] = str(found.sheets.index(found.sheet)) if found.sheet else None
        if self.table:
            used |= {"header": self.table.header_row or False}
            used["decimal"] = used["decimal"] or self.decimal
        return {name: option_text(value) for name, value in used.items()}

    def values(self) -> Json:
        lists = {name: option_text(getattr(self.options, name)) for name in _LISTS}
        return {f"{self.name}-{name}": text for name, text in (self._in_use() | lists).items()}

    def _summary(self) -> str:
        used, found = self._in_use(), self.format
        if not (found and self.table):
            return _("Change how the file is read")
        words = [
            _("sheet “{name}”", name=excerpt(found.sheet)) if found.sheet else "",
            "" if found.has_layout else found.name,
            ENCODINGS.get(used["encoding"], used["encoding"]),
            _(SEPARATORS[used["separator"]])
            if used["separator"] in SEPARATORS
            else used["separator"],
            _(DECIMALS[used["decimal"]]) if used["decimal"] else "",
        ]
        if found.has_layout:
            row = self.table.header_row
            words.append(_("header in row {row}", row=row) if row else _("no header"))
        return _("Read as: {guesses}", guesses=" · ".join(filter(None, words)))

    def display(self) -> Json:
        found, rows = self.format, self.table.left_out if self.table else ()
        shown = [(one, explain(REASONS[one.reason])) for one in rows[:_ROWS_SHOWN]]
        rest = listed([one.row for one in rows[_ROWS_SHOWN:]], 200)
        flags = {
            "panel": True,
            "sheets": found and len(found.sheets) > 1,
            "encoded": not found or found.encoding,
            "separated": not found or found.separator,
            "laid-out": not found or found.has_layout,
            "changed": self.options != ReadOptions(),
        }
        html = {
            "sheets": markup.options(found.sheets if found else ()),
            "left-out": markup.render(
                "data/left_out.html", panel=self.name, shown=shown, count=len(rows), rest=rest
            ),
        }
        return {
            "text": {"summary": self._summary()},
            "html": html,
            "flags": markup.flags(flags),
        }


def trouble(session: Session, task: str) -> str:
    """HTML for why a task failed, with a button for each answer if it asked a question."""
    error = session.tasks.troubles.get(task)
    if error is None:
        return ""
    answers = [one.label for one in error.answers] if isinstance(error, Question) else []
    labels = [explain(label) if isinstance(label, Remark) else label for label in answers]
    return markup.render("data/question.html", task=task, text=explain(error), answers=labels)
