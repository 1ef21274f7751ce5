import re

import pytest
from babel.messages.pofile import read_po

from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.board.scene import Scene, Source
from svm_lab.features.chess.widget import ChessLab
from svm_lab.runtime import i18n
from svm_lab.runtime.locale.extract import extract
from tests.driving import host, parts, playground, settled

NOTATION = {"exp", "tanh", "coef", "degree", "LIBSVM", "scikit", "learn", "PNG", "SVG"}


def catalogued():
    with (i18n.LOCALE_FOLDER / "messages.pot").open(encoding="utf-8") as file:
        return {message.id for message in read_po(file) if message.id}


@pytest.fixture
def bracketed(monkeypatch):
    """A language that translates each catalogued message by putting it in brackets."""
    messages = {message: f"⟦{message}⟧" for message in catalogued()}
    monkeypatch.setattr(i18n, "catalogue", lambda code: messages)
    token = i18n.language.set("brackets")
    yield
    i18n.language.reset(token)


def untranslated(text):
    while (shorter := re.sub(r"⟦[^⟦⟧]*⟧", "", text)) != text:
        text = shorter
    return set(re.findall(r"[A-Za-z]{3,}", text)) - NOTATION


def words_of(html):
    attributes = re.findall(r'(?:title|aria-label|placeholder)="([^"]*)"', html)
    return " ".join([re.sub(r"<[^>]*>", " ", html), *attributes])


def placeholders(message):
    return sorted(re.findall(r"\{[^}]*\}", message))


@pytest.mark.parametrize("code", i18n.LANGUAGES.keys() - {"en"})
def test_every_message_is_translated_with_its_placeholders(code):
    translations = i18n.catalogue(code)
    assert translations.keys() == catalogued()
    assert [m for m, own in translations.items() if placeholders(m) != placeholders(own)] == []


def test_the_catalogue_is_up_to_date():
    extracted = {message.id for message in extract() if message.id}
    assert extracted == catalogued(), "Run python -m svm_lab.runtime.locale.extract"


@pytest.mark.parametrize("panel", PARAMETERS["panel"].choices)
def test_all_of_the_boards_words_are_translatable(bracketed, panel):
    board = playground(Scene().generated(Source()).with_setting("panel", panel))
    board.handle(1, {"type": "set", "name": "C", "value": "-1"})
    board.handle(1, {"type": "seek", "step": 0, "want": [-1, 0, 1]})
    reply = parts(board)
    texts = [
        text for frame in reply["playback"]["frames"].values() for text in frame["text"].values()
    ]
    assert "⟦" in reply["markup"]["html"]
    assert not untranslated(
        " ".join([words_of(reply["markup"]["html"]), reply["refusal"]["text"], *texts])
    )


def test_all_of_the_chess_pages_words_are_translatable(bracketed):
    lab = ChessLab(host())
    lab.values |= {"train_size": "500", "rounds": 1}
    lab.handle(1, {"type": "run"})
    reply = settled(lab)
    texts = [
        t for name in ("search", "result", "roc", "explorer") for t in reply[name]["text"].values()
    ]
    assert not untranslated(" ".join([words_of(reply["markup"]["html"]), *texts]))
