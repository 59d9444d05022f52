"""Which card a speaker plays on, on virtual boards under ALSA's stock configuration."""

import re

import numpy as np
import pytest

import rig
from hearing import assert_in_sync, join, wait_to_hear
from programs import wait_for
from rig.board import VirtualBoard

IEC958 = {"format": "IEC958_SUBFRAME_LE"}


@pytest.fixture
def server(room, probe_song):
    return room.server(probe_song)


@pytest.fixture
def board(room):
    return VirtualBoard(room.home("machine"))


def boot(room, server, board, *options):
    return room.speaker(server.url, "board", card=board, options=options)


def hear_on(room, speaker, card, probes, layer=0):
    """Returns the device and the path that the log names."""
    speaker.card = card
    wait_to_hear(room, speaker, probes, {layer})
    return re.findall("playing on (.*), . channels .* through (.*)", speaker.log)[-1]


def assert_silent(*cards):
    assert [card.tape().first_sound_s() for card in cards] == [np.inf] * len(cards)


@pytest.mark.parametrize("name, form", [("Hat", "S24_LE"), ("Hat", "S32_BE"), ("HDMI", "IEC958_SUBFRAME_LE")])
def test_a_format_that_portaudio_lacks_is_converted(room, server, board, probes, name, form):
    witness = join(room, server, "witness")
    card = board.plug_in(0, name, room.card(format=form))
    speaker = boot(room, server, board, "--device", name)
    assert hear_on(room, speaker, card, probes, 1) == (f"{name}: Audio (hw:0,0)", "ALSA, converted")
    assert_in_sync(room.listen([witness, speaker], probes, 1))


def test_a_default_card_that_is_in_use_is_waited_for(room, server, board, probes):
    usb, hdmi = board.plug_in(0, "USB", room.card()), board.plug_in(1, "HDMI", room.card(**IEC958))
    usb.become("in use")
    speaker = boot(room, server, board)
    speaker.wait_for_log("waiting for the sound card: .* is in use")
    usb.become("working")
    assert hear_on(room, speaker, usb, probes) == ("USB: Audio (hw:0,0)", "ALSA")
    assert_silent(hdmi)


def test_yesterdays_card_is_waited_for_until_another_is_chosen(room, server, board, probes):
    usb = board.plug_in(0, "USB", room.card())
    speaker = boot(room, server, board)
    hear_on(room, speaker, usb, probes)
    speaker.stop()

    board.unplug(0, usb)
    hdmi = board.plug_in(0, "HDMI", room.card(**IEC958))
    speaker = boot(room, server, board)
    speaker.wait_for_log(r"waiting for the sound card: .*USB: Audio \(hw:0,0\) is gone")
    board.plug_in(1, "USB", usb)
    assert hear_on(room, speaker, usb, probes)[0] == "USB: Audio (hw:1,0)"
    assert_silent(hdmi)
    speaker.stop()

    hat = board.plug_in(2, "Hat", room.card())
    board.settings = "defaults.pcm.card 2"
    for card, options in [(hat, []), (usb, ["--device", "USB"]), (usb, [])]:
        speaker = boot(room, server, board, *options)
        speaker.wait_for_log("playing on")
        hear_on(room, speaker, card, probes)
        speaker.stop()


def test_dmix_is_passed_by_for_a_free_card_and_makes_a_speaker_unsure_on_a_shared_one(room, server, board, probes):
    witness = join(room, server, "witness")
    usb = board.plug_in(0, "USB", room.card())
    speaker = boot(room, server, board)
    assert hear_on(room, speaker, usb, probes, 1) == ("USB: Audio (hw:0,0)", "ALSA")
    assert_in_sync(room.listen([witness, speaker], probes, 1))
    speaker.stop()

    usb.become("shared")
    speaker = boot(room, server, board)
    server.wait_for_state("board", "ready")
    assert hear_on(room, speaker, usb, probes, 1) == ("default", "ALSA, shared")
    late_us = np.nanmedian(rig.skew_us(room.listen([witness, speaker], probes, 1)))
    status = server.speakers()["board"]
    assert status["unsure"] and 2000 < late_us < status["clock"]["uncertainty_us"]
    assert status["path"] == "ALSA, shared" and "sound card" in status["problem"]


def test_a_default_that_leads_to_a_missing_sound_server_gives_way_to_a_card_that_is_not_hdmi(room, server, probes):
    board = VirtualBoard(room.home("machine"), "pcm.!default { type pipewire }")
    hdmi, usb = board.plug_in(0, "HDMI", room.card(**IEC958)), board.plug_in(1, "USB", room.card())
    nowhere = {"XDG_RUNTIME_DIR": str(room.home("run")), "PULSE_SERVER": f"unix:{room.home('run')}/none"}
    speaker = room.speaker(server.url, "board", card=board, variables=nowhere)
    assert hear_on(room, speaker, usb, probes)[0] == "USB: Audio (hw:1,0)"
    assert_silent(hdmi)


def test_a_default_with_a_routing_of_its_own_is_kept(room, server, probes):
    board = VirtualBoard(room.home("machine"), 'pcm.!default { type plug slave.pcm "hw:0" ttable.0.1 1 ttable.1.1 0 }')
    hat = board.plug_in(0, "Hat", room.card())
    boot(room, server, board).wait_for_log("playing on default")
    wait_for(lambda: hat.tape(1).first_sound_s() < np.inf)
    assert_silent(hat)


def test_the_list_has_cards_that_are_in_use(room, board):
    board.plug_in(0, "USB", room.card()).become("in use")
    board.plug_in(1, "Hat", room.card(channels=8))
    listed = room.run("tutti-speaker", "--list-devices", **board.environment()).stdout
    assert re.search(r"^USB: .*\(hw:0,0\) +in use", listed, re.M) and re.search(r"\(hw:1,0\) +8 outputs", listed)


def test_a_card_that_is_half_a_per_cent_off_keeps_time(room, server, probes):
    speakers = [join(room, server, name, ppm=ppm) for name, ppm in (("witness", 0), ("fast", 5000), ("slow", -5000))]
    assert_in_sync(room.listen(speakers, probes, 2, after_s=4))
