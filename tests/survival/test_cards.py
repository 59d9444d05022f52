"""Sound cards that come, go and hang."""

import re
import time

import numpy as np
import pytest

from hearing import join, wait_to_hear
from judging import assert_back_in_sync, report
from programs import LONG, wait_for
from rig.board import VirtualBoard

QUEUED_S = 0.3  # what a card has been given when it fails is still heard


@pytest.fixture
def server(room, probe_song):
    return room.server(probe_song)


@pytest.fixture
def witness(room, server):
    return join(room, server, "witness")


def test_a_card_is_waited_for_and_followed_to_another_index(room, server, witness, probes):
    board = VirtualBoard(room.home("machine"))
    others = [board.plug_in(0, "Hat", room.card()), board.plug_in(3, "HDMI", room.card())]
    speaker = room.speaker(server.url, "board", card=board, options=["--device", "USB: Audio (hw:1,0)"])
    speaker.wait_for_log("waiting for the sound card")
    speaker.card = board.plug_in(1, "USB", room.card())
    assert_back_in_sync(room, speaker, witness, probes, room.now_s(), "USB_1 plugged in")
    board.unplug(1, speaker.card)
    time.sleep(60 if LONG else 2)
    speaker.card = board.plug_in(2, "USB", room.card())
    assert_back_in_sync(room, speaker, witness, probes, room.now_s(), "USB_2 plugged in")
    assert [card.tape().first_sound_s() for card in others] == [np.inf, np.inf]
    assert report("lines in the log", len(speaker.log.splitlines())) < 25


def test_a_speaker_on_the_default_card_stays_with_that_card(room, server, probes):
    board = VirtualBoard(room.home("machine"))
    usb = board.plug_in(0, "USB", room.card())
    speaker = room.speaker(server.url, "board", card=board)
    speaker.card = usb
    wait_to_hear(room, speaker, probes, {0})
    board.unplug(0, usb)
    board.plug_in(0, "HDMI", room.card())  # which the default now leads to
    speaker.wait_for_log(r"waiting for the sound card: .*USB: Audio \(hw:0,0\) is gone")
    speaker.card = board.plug_in(1, "USB", room.card())
    wait_to_hear(room, speaker, probes, {0})
    assert re.findall("playing on (.*), 2", speaker.log) == ["USB: Audio (hw:0,0)", "USB: Audio (hw:1,0)"]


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
