"""The tuning map: the Playground's points across the C × γ plane."""

from svm_lab.features.tuning.widget import TuningMap
from svm_lab.hosts.streamlit.mount import channel_for, mount
from svm_lab.hosts.streamlit.visitor import follow_handover, playground

channel = channel_for("tuning", lambda: TuningMap(playground()))
follow_handover(channel)
mount("tuning", channel, memento_of="board")
