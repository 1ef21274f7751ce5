"""The chess page: the whole krkopt experiment, live."""

from svm_lab.features.chess.widget import ChessLab
from svm_lab.hosts.streamlit.mount import channel_for, mount

mount("chess", channel_for("chess", ChessLab))
