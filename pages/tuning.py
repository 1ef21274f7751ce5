"""The tuning map: the Playground's points across the C × γ plane."""

from svm_ui.live.mount import channel_for, mount
from svm_ui.tuning.widget import TuningMap
from svm_ui.visitor import follow_handover, playground

channel = channel_for("tuning", lambda: TuningMap(playground()))
follow_handover(channel)
mount("tuning", channel, memento_of="board")
