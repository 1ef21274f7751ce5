"""How a file was read, for its owner to see and change: the guesses, questions and rows left out.

The page has three such panels. Each is named by its file's field in the workspace.
"""

from dataclasses import replace
from typing import Literal, NamedTuple, get_args

from svm_core import Question
from svm_core.errors import Remark
from svm_core.formats.source import excerpt, listed
from svm_core.formats.tables.layout import REASONS
from svm_core.formats.tables.options import ReadOptions, option_text, parse_option
from svm_core.formats.tables.reader import Format, TypedTable
from svm_lab.components.figures.parts import Json
from svm_lab.features.your_data.session import PREDICT, READ, Session
from svm_lab.runtime import markup, views
from svm_lab.runtime.actions import BadAction
from svm_lab.runtime.i18n import N_, _, explain
from svm_lab.runtime.jobs import JobName
from svm_lab.runtime.views import Section

PanelName = Literal["file", "new_file", "second_file"]
PANELS: tuple[PanelName, ...] = get_args(PanelName)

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
    format: Format
    table: TypedTable | None
    decimal: str | None

    @classmethod
    def of(cls, session: Session, name: str) -> "Panel | None":
        workspace = session.workspace
        if (file := getattr(workspace, name)) is None:
            return None
        if name == "file" and (table := workspace.table):
            # A change that is pending or was refused shows here, and the next builds on it.
            pending = workspace.new_file if workspace.rereads else None
            options = (pending or file).options
            return cls(name, options, table.typed.format, table.typed, table.decimal)
        if name == "second_file" and (found := workspace.predictions):
            return cls(name, file.options, found.table.format, found.table, found.decimal)
        failure = session.jobs.failures.get(READ if name == "new_file" else PREDICT)
        # No option helps a file whose format is not one of ours.
        if not (failure and failure.progress) or (name == "new_file" and workspace.rereads):
            return None
        return cls(name, file.options, failure.progress, None, None)

    def changed(self, option: str, text: str) -> ReadOptions:
        """Another sheet has other rows, and a new way of splitting gives other columns."""
        if option == "sheet":
            sheets = enumerate(self.format.sheets)
            return ReadOptions(sheet=next((name for k, name in sheets if str(k) == text), None))
        if option not in _CHOICES + _LISTS:
            raise BadAction(f"A file has no option {option!r}.")
        changes = {option: parse_option(option, text)}
        if option in ("encoding", "separator", "header"):
            changes |= {"text_columns": (), "number_columns": ()}
        return replace(self.options, **changes)

    def with_rows_back(self, row: int | None) -> ReadOptions:
        """One row, or with None, all."""
        left_out = self.table.left_out if self.table else ()
        rows = [one for one in left_out if row in (None, one.row)]
        skipped = {one.row for one in rows if one.reason == "skipped"}
        return replace(
            self.options,
            keep_rows=sorted({*self.options.keep_rows, *({one.row for one in rows} - skipped)}),
            skip_rows=sorted(set(self.options.skip_rows) - skipped),
        )

    def _guesses(self) -> dict[str, object]:
        found, table = self.format, self.table
        return {
            "sheet": found.sheet,
            "encoding": found.encoding,
            "separator": found.separator,
            "decimal": self.decimal,
            "header": (table.header_row or False) if table else None,
        }

    def values(self) -> Json:
        """Each option as the visitor set it, or else as it was guessed."""
        own = {name: getattr(self.options, name) for name in _CHOICES + _LISTS}
        used = own | {name: guess for name, guess in self._guesses().items() if own[name] is None}
        sheets = self.format.sheets
        used["sheet"] = str(sheets.index(used["sheet"])) if used["sheet"] in sheets else None
        return {f"{self.name}-{name}": option_text(value) for name, value in used.items()}

    def _summary(self) -> str:
        found, table = self.format, self.table
        if table is None:
            return _("Change how the file is read")
        separator, decimal = option_text(found.separator), option_text(self.decimal)
        words = [
            _("sheet “{name}”", name=excerpt(found.sheet)) if found.sheet else "",
            "" if found.has_layout else found.name,
            ENCODINGS.get(found.encoding or "", found.encoding),
            _(SEPARATORS[separator]) if separator in SEPARATORS else separator,
            _(DECIMALS[decimal]) if decimal else "",
        ]
        if found.has_layout:
            row = table.header_row
            words.append(_("header in row {row}", row=row) if row else _("no header"))
        return _("Read as: {guesses}", guesses=" · ".join(filter(None, words)))

    def view(self) -> Section:
        found, rows = self.format, self.table.left_out if self.table else ()
        shown = [(one, explain(REASONS[one.reason])) for one in rows[:_ROWS_SHOWN]]
        rest = listed([one.row for one in rows[_ROWS_SHOWN:]], 200)
        flags = {
            "panel": True,
            "sheets": len(found.sheets) > 1,
            "encoded": found.name in ("text", "ARFF"),
            "separated": found.name == "text",
            "laid-out": found.has_layout,
            "changed": self.options != ReadOptions(),
        }
        html = {
            "sheets": markup.options(found.sheets),
            "left-out": markup.render(
                "features/your_data/left_out.html",
                panel=self.name,
                shown=shown,
                count=len(rows),
                rest=rest,
            ),
        }
        return {
            "text": {"summary": self._summary()},
            "html": html,
            "flags": views.flags(flags),
        }


def trouble(session: Session, job: JobName) -> str:
    """HTML for why a job failed, with a button for each answer if it asked a question."""
    if job not in session.jobs.failures:
        return ""
    error = session.jobs.failures[job].error
    answers = [one.label for one in error.answers] if isinstance(error, Question) else []
    labels = [explain(label) if isinstance(label, Remark) else label for label in answers]
    return markup.render(
        "features/your_data/question.html", job=job.kind, text=explain(error), answers=labels
    )
