"""Sound cards that come, go and hang."""

import re
import time

import numpy as np
import pytest

from hearing import join, wait_to_hear
from judging import assert_back_in_sync, report
from programs import LONG, wait_for
from rig.native import preloading

QUEUED_S = 0.3  # what a card has been given when it fails is still heard


@pytest.fixture
def server(room, probe_song):
    return room.server(probe_song)


@pytest.fixture
def witness(room, server):
    return join(room, server, "witness")


def board_with(room, **conditions):
    """The default card, and others by name."""
    cards = {name: room.card() for name in conditions}
    for name, card in cards.items():
        card.become(conditions[name])
        if name != "default":
            cards["default"].add_device(name, card)
    return cards


def test_a_card_is_waited_for_and_followed_to_another_index(room, server, witness, probes):
    cards = board_with(room, default="working", USB_1="unplugged", USB_2="unplugged", HDMI_1="working")
    speaker = room.speaker(server.url, "board", card=cards["default"], options=["--device", "USB: Audio (hw:1,0)"],
                           variables=preloading("card_names.c"))
    speaker.wait_for_log("waiting for the sound card")
    for name, away_s in (("USB_1", 0), ("USB_2", 60 if LONG else 2)):
        cards["USB_1"].become("unplugged")
        time.sleep(away_s)
        speaker.card = cards[name]
        speaker.card.become("working")
        assert_back_in_sync(room, speaker, witness, probes, room.now_s(), f"{name} plugged in")
    assert [cards[name].tape().first_sound_s() for name in ("default", "HDMI_1")] == [np.inf, np.inf]
    assert report("lines in the log", len(speaker.log.splitlines())) < 25


def test_a_speaker_on_the_default_card_stays_with_that_card(room, server, probes):
    cards = board_with(room, default="working", USB_0="working", USB_1="unplugged", HDMI_0="unplugged")
    speaker = room.speaker(server.url, "board", card=cards["default"], variables=preloading("card_names.c"))
    wait_to_hear(room, speaker, probes, {0})
    for name, condition in (("USB_0", "unplugged"), ("default", "unplugged"), ("HDMI_0", "working")):
        cards[name].become(condition)
    speaker.wait_for_log(r"waiting for the sound card: .*USB: Audio \(hw:0,0\) is gone")
    cards["default"].become("working")  # which now leads to the other card
    cards["USB_1"].become("working")
    speaker.card = cards["USB_1"]
    wait_to_hear(room, speaker, probes, {0})
    assert re.findall("playing on (.*), 2", speaker.log) == ["default", "USB: Audio (hw:1,0)"]


@pytest.mark.parametrize("fault", ["hangs once", "spins once"] if LONG else ["hangs once"])
def test_the_watchdog_restarts_a_speaker_whose_card_hangs(room, server, witness, probes, fault):
    speaker = join(room, server, "board")
    wait_to_hear(room, speaker, probes, {1})
    speaker.card.become(fault)
    assert_back_in_sync(room, speaker, witness, probes, room.now_s() + QUEUED_S, f"card {fault}")
    assert "started again because closing the sound card hung" in speaker.log
    assert server.seats() == ["witness", "board"]


def test_a_card_that_hangs_on_opening_stops_neither_the_connection_nor_the_programs_end(room, server, witness, probes):
    card = room.card()
    card.become("hangs on opening")
    speaker = room.speaker(server.url, "board", card=card)
    wait_for(lambda: "board" in server.speakers())
    speaker.wait_for_log("no sound card")
    card.become("working")
    assert_back_in_sync(room, speaker, witness, probes, room.now_s(), "card hangs on opening")
    assert "started again because opening the sound card hung" in speaker.log
    card.become("hangs once")
    assert speaker.stop() == 0
