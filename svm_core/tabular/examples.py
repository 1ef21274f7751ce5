"""Tables to try: scikit-learn's bundled ones, and made-up fruit in the shape of the homework."""

import numpy as np
import pandas as pd

from svm_core.formats.tables.reader import Table

# Each fruit's mean mass in grams, width and height in centimetres, and colour score.
_FRUIT = {
    "苹果": (165, 7.5, 7.3, 0.78),
    "橘子": (85, 5.9, 4.5, 0.80),
    "橙子": (190, 7.6, 7.9, 0.76),
    "柠檬": (150, 6.5, 8.8, 0.72),
}
_UNLABELLED = 8


def example(name: str) -> Table:
    frame = _fruit() if name == "fruit" else _bundled(name)
    return Table(frame, np.arange(len(frame)) + 2)


def _bundled(name: str) -> pd.DataFrame:
    from sklearn import datasets  # noqa: PLC0415 (slow to import, seldom needed)

    options = {"scaled": False} if name == "diabetes" else {}
    bunch = getattr(datasets, f"load_{name}")(as_frame=True, **options)
    if "target_names" in bunch:
        bunch.frame["target"] = pd.array(bunch.target_names[bunch.target], dtype="str")
    return bunch.frame


def _fruit(count: int = 128) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    kinds = rng.permutation(np.arange(count) % len(_FRUIT))
    sizes = rng.normal(1, 0.05, (count, 1)) ** np.array([3, 1, 1, 0])
    measured = np.array(list(_FRUIT.values()))[kinds] * sizes * rng.normal(1, 0.035, (count, 4))
    frame = pd.DataFrame(measured, columns=["质量", "宽度", "高度", "颜色"])
    frame = frame.round({"质量": 0, "宽度": 1, "高度": 1, "颜色": 2})
    frame.insert(0, "序号", np.arange(count) + 1)
    frame["名称"], frame["类别"] = pd.array(np.array(list(_FRUIT))[kinds], dtype="str"), kinds + 1.0
    frame.loc[count - _UNLABELLED :, ["名称", "类别"]] = np.nan
    return frame
