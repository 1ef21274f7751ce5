"""Requests in and replies out, on a small widget that knows nothing of SVMs."""

import json

import pytest

from svm_core import InputError
from svm_lab.runtime.actions import Position, Spot, action, automatic_action
from svm_lab.runtime.channel import Channel, Request
from svm_lab.runtime.host import Host
from svm_lab.runtime.widget import Widget


class Counter(Widget):
    feature = "counter"
    count = 0

    @action
    def add_some(self, amount: Position = 1) -> None:
        if amount > 100:
            raise InputError("Too many.")
        self.count += amount

    @automatic_action
    def point(self, at: Spot) -> None:
        self.at = at

    @action
    def crash(self) -> None:
        raise KeyError("a secret path")

    def restore(self, saved):
        self.count = int(saved)

    def markup(self):
        return "<p></p>"

    def view(self):
        return {"saved": str(self.count), "share": 1 / (self.count - 13)}


class Browser:
    def __init__(self):
        self.channel, self.sent, self.have, self.parts = Channel(Counter(Host())), 0, {}, {}

    def send(self, *actions, saved=None, again=0):
        """Return the names of the changed parts. `again` of the actions were sent before."""
        numbered = list(enumerate(actions, start=self.sent - again + 1))
        reply = json.loads(self.channel.answer(Request(numbered, self.have, saved)))
        self.sent = numbered[-1][0]
        assert reply["ack"] == self.sent
        for name, part in reply["parts"].items():
            self.have[name], self.parts[name] = part["digest"], part["value"]
        return set(reply["parts"])


ADD = {"type": "add-some"}


def test_actions_sent_twice_count_once_and_only_changes_come_back():
    browser = Browser()
    assert "markup" in browser.send(ADD, ADD)
    assert browser.send(ADD, ADD, ADD, again=2) == {"saved", "share"}
    assert browser.parts["saved"] == "3"


def test_saved_state_is_restored_before_the_first_action_and_never_again():
    browser = Browser()
    browser.send(ADD, saved="40")
    browser.send(ADD, saved="7")
    assert browser.parts["saved"] == "42"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"type": "subtract"}, "no action 'subtract'"),
        ({"type": "view"}, "no action 'view'"),
        ({"type": ["add-some"]}, "no action"),
        ({}, "no action None"),
        (ADD | {"amount": "2"}, "Expected `int`, got `str`"),
        (ADD | {"amount": True}, "Expected `int`, got `bool`"),
        (ADD | {"amount": -1}, ">= 0"),
        (ADD | {"self": 1}, "unknown field `self`"),
        ({"type": "point"}, "missing required field `at`"),
        ({"type": "point", "at": [0, None]}, "got `null`"),
        ({"type": "point", "at": [0, float("nan")]}, "Expected `float`"),
        ({"type": "point", "at": [0, 1, 2]}, "of length 2"),
    ],
)
def test_a_bad_action_is_refused_and_the_next_works(bad, cause):
    browser = Browser()
    browser.send(ADD, bad)
    assert cause in browser.parts["refusal"]["fault"]
    browser.send(ADD)
    assert (browser.parts["saved"], browser.parts["refusal"]) == ("2", None)


def test_a_refusal_stays_until_the_user_does_something_new():
    browser = Browser()
    browser.send(ADD | {"amount": 101}, {"type": "point", "at": [1, 2]}, {"type": "refresh"})
    assert browser.parts["refusal"] == {"action": 1, "text": "Too many.", "fault": ""}
    assert browser.channel.widget.at == (1.0, 2.0)


@pytest.mark.parametrize("bad", [{"type": "crash"}, ADD | {"amount": 13}], ids=["action", "view"])
def test_a_fault_of_ours_is_logged_and_does_not_jam_the_widget(bad, caplog):
    browser = Browser()
    browser.send(bad)
    assert "failed" in browser.parts["refusal"]["text"] and "Traceback" in caplog.text
    assert "secret" not in json.dumps(browser.parts)
    browser.send(ADD)
    assert browser.parts["refusal"] is None and int(browser.parts["saved"]) in (1, 14)
