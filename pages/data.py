"""Your data: from a spreadsheet to a tuned model and predictions."""

from svm_ui.live.mount import channel_for, mount
from svm_ui.own_data.widget import YourData
from svm_ui.visitor import follow_handover

channel = channel_for("data", YourData)
follow_handover(channel)
mount("data", channel)
