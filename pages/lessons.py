"""The course: a step at a time, on the live board."""

from svm_lab.features.lessons.widget import Lessons
from svm_lab.hosts.streamlit.mount import channel_for, mount
from svm_lab.hosts.streamlit.visitor import follow_handover

channel = channel_for("lessons", Lessons)
follow_handover(channel)
mount("lessons", channel)
