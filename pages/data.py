"""Your data: from a spreadsheet to a tuned model and predictions."""

from svm_lab.features.your_data.widget import YourData
from svm_lab.hosts.streamlit.mount import channel_for, mount
from svm_lab.hosts.streamlit.visitor import follow_handover

channel = channel_for("data", YourData)
follow_handover(channel)
mount("data", channel)
