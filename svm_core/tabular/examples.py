"""Tables to try: scikit-learn's bundled ones, and made-up fruit in the shape of the homework."""

import numpy as np
import pandas as pd

# Each fruit's mean mass in grams, width and height in centimetres, and colour score.
_FRUIT = np.array(
    [(165, 7.5, 7.3, 0.78), (85, 5.9, 4.5, 0.80), (190, 7.6, 7.9, 0.76), (150, 6.5, 8.8, 0.72)]
)
# The columns, and then the fruit.
_WORDS = {
    "en": ("id mass width height colour name class", "apple mandarin orange lemon"),
    "zh": ("序号 质量 宽度 高度 颜色 名称 类别", "苹果 橘子 橙子 柠檬"),
}
_UNLABELLED = 8


def example(name: str, language: str = "en") -> bytes:
    """As a CSV file, so that it goes the way of any other table."""
    frame = _fruit(*_WORDS.get(language, _WORDS["en"])) if name == "fruit" else _bundled(name)
    return str(frame.to_csv(index=False, float_format="%.10g")).encode()


def _bundled(name: str) -> pd.DataFrame:
    from sklearn import datasets  # noqa: PLC0415 (slow to import, seldom needed)

    options = {"scaled": False} if name == "diabetes" else {}
    bunch = getattr(datasets, f"load_{name}")(as_frame=True, **options)
    if "target_names" in bunch:
        bunch.frame["target"] = pd.array(bunch.target_names[bunch.target], dtype="str")
    return bunch.frame


def _fruit(columns: str, names: str, count: int = 128) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    kinds = rng.permutation(np.arange(count) % len(_FRUIT))
    sizes = rng.normal(1, 0.05, (count, 1)) ** np.array([3, 1, 1, 0])
    measured = _FRUIT[kinds] * sizes * rng.normal(1, 0.035, (count, 4))
    frame = pd.DataFrame(measured).round({0: 0, 1: 1, 2: 1, 3: 2})
    frame.insert(0, "id", np.arange(count) + 1)
    frame["name"], frame["class"] = np.array(names.split())[kinds], kinds + 1.0
    frame.loc[count - _UNLABELLED :, ["name", "class"]] = np.nan
    return frame.set_axis(columns.split(), axis=1)
