"""A lesson's Markdown, as HTML for each step, with its prediction and its feedback."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from svm_lab.runtime import markup

_STEP = re.compile(r"^## (.+?) \{#([\w-]+)\}\s*$", re.MULTILINE)
_BLOCK = re.compile(r"^::: *(\w+) *(.*)\n((?s:.*?))^:::\s*$", re.MULTILINE)
_OPTION = re.compile(r"^- \[([ x])\] (.+?) => (.+)$", re.MULTILINE)
_VERDICT = re.compile(r"^- ([\w-]+): (.+)$", re.MULTILINE)
_FORMULA_AND_STOP = re.compile(
    r'<span class="math inline">(?:(?!</span>).)*</span>[.,:;?。，：；？、]'
)
_SLOT = re.compile(r"\{\{ *(\w+%?) *\}\}")


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return str(convert(latex, display="block" if options["display_mode"] else "inline"))


_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
_markdown.use(dollarmath_plugin, renderer=_mathml, allow_labels=False)


class Option(NamedTuple):
    text: str
    is_right: bool
    feedback: str


@dataclass(frozen=True)
class Prose:
    title: str
    opening: str
    """Shown at once. With a prediction, it ends in the question."""
    options: list[Option]
    rest: str
    """Shown once the prediction is made."""
    verdicts: dict[str, str]
    slots: frozenset[str]
    """The live numbers that the text asks for."""


def read_prose(text: str) -> tuple[str, dict[str, Prose]]:
    """The lesson's title, and its steps by name."""
    head, *parts = _STEP.split(text)
    steps = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return head.strip().removeprefix("# "), {
        name: _step(title, body) for title, name, body in steps
    }


def _step(title: str, body: str) -> Prose:
    first, *blocks = _BLOCK.split(body)
    opening, shown = "", _html(first)
    options: list[Option] = []
    verdicts: dict[str, str] = {}
    for start in range(0, len(blocks), 4):
        kind, heading, inside, after = blocks[start : start + 4]
        if kind == "predict":
            found = _OPTION.findall(inside)
            options = [
                Option(_inline(text), mark == "x", _inline(why)) for mark, text, why in found
            ]
            question = _html(_OPTION.sub("", inside))
            opening, shown = (
                shown + markup.render("features/lessons/question.html", question=question),
                "",
            )
        elif kind == "feedback":
            verdicts = {name: _inline(words) for name, words in _VERDICT.findall(inside)}
        elif kind == "fold":
            shown += markup.render(
                "features/lessons/fold.html", heading=_inline(heading), body=_html(inside)
            )
        else:
            raise ValueError(f"“{title}” has a block of the unknown kind “{kind}”.")
        shown += _html(after)
    return Prose(title, opening, options, shown, verdicts, frozenset(_SLOT.findall(body)))


def _with_slots(html: str) -> str:
    html = _FORMULA_AND_STOP.sub(r'<span class="unbroken">\g<0></span>', html)
    return _SLOT.sub(r'<b class="number" data-text="fact-\1"></b>', html)


def _html(text: str) -> str:
    return _with_slots(_markdown.render(text))


def _inline(text: str) -> str:
    return _with_slots(_markdown.renderInline(text))
