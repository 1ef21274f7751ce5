"""The course: a step at a time, on the live board."""

from svm_ui.lessons.widget import Lessons
from svm_ui.live.mount import channel_for, mount
from svm_ui.visitor import follow_handover

channel = channel_for("lessons", Lessons)
follow_handover(channel)
mount("lessons", channel)
