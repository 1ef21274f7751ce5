"""Set the board from svm-train's options, and say what each one means."""

import re
from typing import Any

from svm_core import InputError
from svm_core.formats.libsvm_options import FLAGS, KERNEL_FLAGS, Options, parse_options
from svm_core.search.held_out import held_out_predictions
from svm_lab.components.board import solving
from svm_lab.components.board.kinds import KINDS, Kind
from svm_lab.components.board.parameters import PARAMETERS, WEIGHTS
from svm_lab.components.board.scene import Scene
from svm_lab.runtime.i18n import N_, _
from svm_lab.runtime.numerals import number

MAX_FOLDS = 20

_MEANINGS = {
    "-s": N_("The type of SVM: {value}."),
    "-t": N_("The kernel: {value}."),
    "-c": N_("C = {value}, the price of slack."),
    "-n": N_("ν = {value}: at most this share of the points have slack."),
    "-p": N_("ε = {value}, the tube's half-width."),
    "-g": N_("γ = {value}, the kernel's scale. Left out or 0, it is 1 / features."),
    "-d": N_("The polynomial's degree, {value}."),
    "-r": N_("coef0 = {value}, the constant added to γ x·z."),
    "-e": N_("The stopping tolerance, {value}. The board keeps its own, 0.0001."),
    "-m": N_("The kernel cache, {value} MB. It affects only speed."),
    "-h": N_("Shrinking, on (1) or off (0). It affects only speed."),
    "-b": N_("Probabilities, on (1) or off (0). The board shows them for classifiers."),
}


def with_options(scene: Scene, text: str) -> tuple[Scene, list[tuple[str, str]]]:
    """Flags that are left out take LIBSVM's defaults, as they would in svm-train."""
    # Slides and PDFs turn hyphens into dashes.
    command = re.sub(r"^\s*(\$\s*)?\S*svm-(train\S*|lab train)", "", re.sub("[−–—]", "-", text))
    options = parse_options(command.split())
    if not (options.given or options.weights or options.is_quiet or command != text):
        raise InputError("Paste options that start with a hyphen, such as -t 2 -c 10 -g 0.5.")
    scene = scene.with_settings(_settings(options))
    return scene, _explanations(options, scene)


def _kind(options: Options) -> Kind:
    return next(kind for kind in KINDS if kind.libsvm_type == options["-s"])


def _settings(options: Options) -> dict[str, Any]:
    if options.kernel == "precomputed":
        raise InputError(
            "-t 4 reads a kernel matrix from the data file. The board has only points."
        )
    if unknown := options.weights.keys() - WEIGHTS.keys():
        raise InputError(
            "-w{label} names no class. The board's are −1, 1, 2, 3 and 4.", label=min(unknown)
        )
    kind = _kind(options)
    settings = {
        "task": kind.task.name,
        "use_nu": False,
        **kind.chosen_by,
        "kernel": options.kernel,
        "hard_margin": False,
        "blend": "none",
        "stretch": 1,
        "show_probability": bool(options["-b"]),
    }
    settings |= {FLAGS[flag].parameter: options[flag] for flag in _in_effect(options)}
    if settings.get("gamma") == 0:
        settings["gamma"] = 1 / kind.task.features
    return settings | {name: options.weights.get(label, 1) for label, name in WEIGHTS.items()}


def _in_effect(options: Options) -> list[str]:
    known = _kind(options).settings
    own = [flag for flag in ("-c", "-n", "-p") if FLAGS[flag].parameter in known]
    return [*own, *KERNEL_FLAGS.get(options.kernel, ())]


def _explanations(options: Options, scene: Scene) -> list[tuple[str, str]]:
    rows, in_effect = [], _in_effect(options)
    for flag in FLAGS:
        is_given = flag in options.given
        if flag in _MEANINGS and (is_given or flag in ("-s", "-t", *in_effect)):
            meaning = _(_MEANINGS[flag], value=_shown(flag, options, scene))
            if flag in ("-c", "-n", "-p", "-g", "-d", "-r") and flag not in in_effect:
                meaning += " " + _("This type and kernel do not use it.")
            written = f"{flag} {options[flag]:g}" if is_given else _("{flag} (default)", flag=flag)
            rows.append((written, meaning))
    for label, weight in options.weights.items():
        meaning = _(
            "C is multiplied by {weight} for class {label}.", weight=number(weight), label=label
        )
        rows.append((f"-w{label} {weight:g}", meaning))
    if options["-v"]:
        rows.append((f"-v {options['-v']:g}", _cross_validation(scene, int(options["-v"]))))
    return rows + [("-q", _("Quiet: svm-train prints nothing."))] * options.is_quiet


def _shown(flag: str, options: Options, scene: Scene) -> str:
    if flag == "-s":
        return _(_kind(options).name)
    if flag == "-t":
        return _(PARAMETERS["kernel"].choices[options.kernel])
    return number(options[flag] or (scene.model.gamma if flag == "-g" else 0), 6)


def _cross_validation(scene: Scene, folds: int) -> str:
    if folds > MAX_FOLDS:
        raise InputError("On the board, -v takes at most {limit} folds.", limit=MAX_FOLDS)
    if len(scene.points) < 2:
        return _("Cross-validation, which needs more points.")
    X, y = solving.data_of(scene.points, scene.model)
    predicted = held_out_predictions(solving.settings_of(scene.points, scene.model), X, y, folds)
    validation = scene.model.kind.task.validation
    return validation.sentence(validation.score(y, predicted))
