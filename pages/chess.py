"""The chess page: the whole krkopt experiment, live."""

from svm_ui.chess.widget import ChessLab
from svm_ui.live.mount import channel_for, mount

mount("chess", channel_for("chess", ChessLab))
