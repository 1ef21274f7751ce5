"""The course: a step at a time, on the live board."""

from svm_lab.features.lessons.widget import Lessons
from svm_lab.hosts.streamlit.mount import channel_for, mount

mount("lessons", channel_for("lessons", Lessons))
