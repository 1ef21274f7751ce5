"""The tuning map: the Playground's points across the C × γ plane."""

from svm_lab.features.tuning.widget import TuningMap
from svm_lab.hosts.streamlit.mount import channel_for, mount, playground

source = playground()
# After a reload on this page, it is the Playground's scene that must be restored.
mount("board", channel_for("tuning", lambda host: TuningMap(host, source.widget.board), source))
