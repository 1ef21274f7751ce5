"""The rules that every feature keeps. A new feature is checked once it is in `WIDGETS`."""

import re
from collections import defaultdict, deque
from dataclasses import is_dataclass
from html import unescape

import msgspec
import pytest

from svm_lab.features.chess.widget import ChessLab
from svm_lab.features.lessons.widget import Lessons, places
from svm_lab.features.playground.widget import Playground
from svm_lab.features.tuning.widget import TuningMap
from svm_lab.features.your_data.store import Store
from svm_lab.features.your_data.widget import YourData
from svm_lab.runtime.assets import PACKAGE_FOLDER
from svm_lab.runtime.channel import encode
from svm_lab.runtime.host import Host
from tests.driving import example, parts, send

# Each on the poorest host, with actions that bring most of its page into use.
WIDGETS = {
    "playground": (Playground, [("open-dialog", {"name": "gallery", "page": ""})]),
    "lessons": (Lessons, [("go", {"place": "8-judging/catch-them"})]),
    "tuning": (lambda host: TuningMap(host, example(size=20).board), []),
    "chess": (ChessLab, [("set", {"name": "train_size", "value": "500"}), ("train", {})]),
    "your_data": (lambda host: YourData(host, Store()), [("open-example", {"name": "fruit"})]),
}
FOLDERS = sorted(path.parent.name for path in PACKAGE_FOLDER.glob("features/*/widget.py"))

SENT = re.compile(
    r'(?:\b(?:sends|button|upload)\(|data-submits=)"([\w-]+)"'  # In a template.
    r'|\btype: (?:\w+ \? \w+ : )?"([\w-]+)"[, ]|#report\("(\w+)"'  # In a script.
)
LOADED = re.compile(r'(?:from|include|import) "([\w./-]+\.(?:js|html))"')


@pytest.fixture(params=FOLDERS)
def widget(request):
    create, actions = WIDGETS[request.param]
    widget = create(Host())
    for name, arguments in actions:
        send(widget, name, **arguments)
    assert not parts(widget)["busy"] and widget.feature == request.param
    return widget


def sent_by(*paths):
    """The names of the actions in these files, and in all that they load."""
    pending, seen, names = list(paths), set(), set()
    while pending:
        if (path := pending.pop().resolve()) not in seen:
            seen.add(path)
            text = path.read_text("utf-8")
            names |= {"".join(groups) for groups in SENT.findall(text)}
            folder = path.parent if path.suffix == ".js" else PACKAGE_FOLDER
            pending += [folder / name for name in LOADED.findall(text)]
    return names


def test_the_browser_sends_just_the_actions_that_exist(widget):
    folder = PACKAGE_FOLDER / "features" / widget.feature
    own = sent_by(folder / "main.js", *folder.glob("*.html"))
    by_runtime = sent_by(PACKAGE_FOLDER / "runtime/widget.js")
    needs = {"open-dialog": "data-opens", "close-dialog": "data-opens", "set": "data-controls"}
    unused = {name for name, attribute in needs.items() if attribute not in widget.markup()}
    assert own | by_runtime - unused <= widget.actions().keys()
    unsent = widget.actions().keys() - own - by_runtime
    assert unsent <= {"resample"}  # It comes with the board, and lessons have no button for it.


def test_scripts_name_only_arguments_that_the_action_takes():
    taken = defaultdict(set)
    for create, _actions in WIDGETS.values():
        for name, (_owner, action) in create(Host()).actions().items():
            taken[name] |= set(action.arguments.__struct_fields__)
    scripts = "".join(path.read_text("utf-8") for path in PACKAGE_FOLDER.rglob("*.js"))
    literals = re.findall(r'\{ type: "([\w-]+)"((?:[^{}]|\{[^{}]*\})*)\}', scripts)
    assert len(literals) > 20
    for name, rest in literals:
        keys = re.findall(r", (\w+)", re.sub(r"\{.*?\}|\(.*?\)|\[.*?\]", "", rest))
        assert set(keys) <= taken[name], (name, rest)


def buttons_fit(widget):
    html = encode(parts(widget)).replace('\\"', '"')
    buttons = re.findall(r'data-action="(.*?)" data-arguments="(.*?)"', html)
    for name, arguments in buttons:
        widget.actions()[name][1].checked(msgspec.json.decode(unescape(arguments)))
    return len(buttons)


def test_every_button_has_the_arguments_that_its_action_takes(widget):
    assert buttons_fit(widget)


def test_so_does_every_button_in_the_course():
    lessons = Lessons(Host())
    for place in places():
        send(lessons, "go", place=place)
        assert buttons_fit(lessons) > 3


@pytest.mark.parametrize("junk", [None, "?", -(10**30), [], {}], ids=repr)
def test_no_argument_can_crash_or_jam_a_widget(widget, junk, caplog):
    for name, (_owner, action) in widget.actions().items():
        fields = dict.fromkeys(action.arguments.__struct_fields__, junk)
        widget.handle(1, {"type": name, **fields})
        assert name.startswith("download") or encode(parts(widget))
    assert not caplog.records


def state_of(value, seen):
    """A snapshot of all that can change in our own objects. Frozen values go by identity."""
    if isinstance(value, str | int | float | None):
        return value
    if id(value) in seen:
        return id(value)
    seen[id(value)] = value
    if isinstance(value, dict):
        return [(key, state_of(item, seen)) for key, item in value.items()]
    if isinstance(value, list | set | deque):
        return [state_of(item, seen) for item in value]
    is_frozen = is_dataclass(value) and value.__dataclass_params__.frozen
    if (
        type(value).__module__.startswith("svm_lab")
        and hasattr(value, "__dict__")
        and not is_frozen
    ):
        return state_of(vars(value), seen)
    return id(value)


def changes_nothing(widget):
    kept_alive = {}  # So that no new object can take the id of an old one.
    before = state_of(widget, kept_alive)
    widget.view()
    return state_of(widget, {}) == before


@pytest.mark.parametrize("name", FOLDERS)
def test_a_view_neither_starts_nor_collects_jobs(name):
    create, actions = WIDGETS[name]
    widget = create(Host())
    for action, arguments in actions:
        send(widget, action, **arguments)
    if name == "lessons":  # Its demo has nothing to show before the first update.
        widget.update()
    assert changes_nothing(widget)
    widget.update()
    assert changes_nothing(widget)


def test_no_step_of_the_course_changes_as_it_is_drawn():
    lessons = Lessons(Host())
    for place in places():
        send(lessons, "go", place=place)
        lessons.update()
        assert changes_nothing(lessons), place


def test_a_features_styles_apply_to_it_alone():
    for path in PACKAGE_FOLDER.glob("features/*/*.css"):
        text = re.sub(r"/\*.*?\*/", "", path.read_text("utf-8"), flags=re.S)
        heads = re.findall(r"(?:^|(?<=[{};]))\s*([^\s&@{};][^{};]*)\{", text)
        selectors = [one for head in heads for one in re.split(r",\s*(?![^(]*\))", head)]
        own = f'.live[data-feature="{path.parent.name}"]'
        loose = [one for one in selectors if not one.startswith((own, ":root:has(.presenting)"))]
        assert not loose or path.name == "offline.css", (path, loose)  # That is a page of its own.
