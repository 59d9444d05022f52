"""Speakers that play through a real PipeWire or PulseAudio, whose sinks are virtual cards."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import rig
from hearing import join
from programs import BIN, wait_for
from rig.probe import RATE
from rig.sound_server import KINDS, SoundServer

LOOSE_SKEW_US = 2000  # PipeWire 0.3.65 leaves out the 0.7 ms that it takes to resample for a card
MOST_LOST_CYCLE_CLICKS = 6  # a few cycles, so that nearly all of the recording is judged
PATHS = {"pipewire": "PipeWire", "pulseaudio": "PulseAudio"}


@pytest.fixture(params=KINDS)
def desktop(request, room):
    cards = {"inside": room.card(ppm=80), "outside": room.card(ppm=-60, rate=44100), "wide": room.card(channels=6)}
    with SoundServer(request.param, room.home("desktop"), cards) as sound:
        sound.set_default_sink("inside")
        yield sound


def join_through(room, server, desktop, *options):
    command = [BIN / "tutti-speaker", server.url, "--name", "laptop", *options]
    speaker = room.start(command, "laptop", **desktop.environment)
    server.wait_for_state("laptop", "ready")
    return speaker


def wait_for_sync(room, board, card, probes):
    def is_in_sync():
        tracks = room.listen([board, SimpleNamespace(card=card)], probes, 1.5)
        return not np.isnan([track.frames for track in tracks]).any() and rig.skew_us(tracks).max() < LOOSE_SKEW_US

    wait_for(is_in_sync)


def test_it_keeps_time_with_a_bare_card_through_changes_of_cycle_and_of_sink(room, desktop, probe_song, probes):
    server = room.server(probe_song)
    board = join(room, server, "board")
    laptop = join_through(room, server, desktop)
    assert "playing on inside" in laptop.log
    assert [server.speakers()[name]["path"] for name in ("board", "laptop")] == ["ALSA", PATHS[desktop.kind]]
    wait_for_sync(room, board, desktop.cards["inside"], probes)
    hasty = desktop.start_hasty_program("inside", 512)
    wait_for_sync(room, board, desktop.cards["inside"], probes)
    desktop.end(hasty)
    desktop.set_default_sink("outside")
    wait_for_sync(room, board, desktop.cards["outside"], probes)
    wait_for(lambda: not server.speakers()["laptop"]["unsure"])


@pytest.mark.parametrize("kind", KINDS)
def test_a_change_of_default_sink_is_a_cross_fade_and_its_loss_is_survived(room, probe_song, kind):
    server = room.server(probe_song)
    with SoundServer(kind, room.home("desktop")) as desktop:
        desktop.lengthen_cycle()
        desktop.record_null_sinks(4)
        desktop.set_default_sink("p0")
        # PipeWire may lose a cycle on every sink as streams come and go. A speaker that stays where it is shows when.
        room.start([BIN / "tutti-speaker", server.url, "--name", "still", "--device", "p3"], "still",
                   **desktop.environment)
        server.wait_for_state("still", "ready")
        join_through(room, server, desktop).card = None  # so that an underrun is seen: see conftest.py

        def wait_to_hear_only(sink):
            wanted = [each in (sink, 3) for each in range(4)]
            wait_for(lambda: [tape.samples[-RATE // 2 :].any() for tape in desktop.tapes()] == wanted)

        wait_to_hear_only(0)
        streams = desktop.stream_count()
        start_s = len(desktop.tapes()[0].samples) / RATE
        for sinks in ([1], [0, 1, 0, 2]):  # the second is someone who looks through the list
            for sink in sinks:
                desktop.set_default_sink(f"p{sink}")
            wait_to_hear_only(sinks[-1])
        wait_for(lambda: desktop.stream_count() == streams)
        # At unequal levels, so that a cut from one sink to the next is a click.
        *moving, still = desktop.tapes()
        together = rig.Tape(np.dot([1, 1.2, 1.4], [tape.samples for tape in moving]), RATE)
        end_s = len(together.samples) / RATE
        assert together.glitches(start_s, end_s).dropouts == 0
        assert still.glitches(start_s, end_s).clicks <= MOST_LOST_CYCLE_CLICKS
        for at_s in np.arange(start_s, end_s - 0.03, 0.02):
            assert not together.glitches(at_s, at_s + 0.04).clicks or still.glitches(at_s - 0.01, at_s + 0.05).clicks

        desktop.remove_sink("p2")
        desktop.set_default_sink("p0")
        wait_to_hear_only(0)


def test_a_sink_is_listed_and_named_and_the_check_plays_each_of_its_channels(room, desktop):
    listed = room.run("tutti-speaker", "--list-devices", **desktop.environment).stdout
    assert re.search(rf"^inside \({PATHS[desktop.kind]}\) +2 outputs .*default", listed, re.M)
    checked = room.run("tutti-speaker", room.server().url, "--check", "--device", "wide", **desktop.environment)
    assert re.search(rf"^Path +{PATHS[desktop.kind]}$", checked.stdout, re.M), checked.stdout
    tones_s = [desktop.cards["wide"].tape(channel).first_sound_s() for channel in range(6)]
    assert np.isfinite(tones_s).all() and (np.diff(tones_s) > 0.5).all()


def test_a_speaker_waits_for_a_sound_server_that_starts_again(room, probe_song, probes):
    server, card = room.server(probe_song), room.card()
    board = join(room, server, "board")
    with SoundServer("pipewire", room.home("desktop"), {"inside": card}) as desktop:
        laptop = join_through(room, server, desktop)
    laptop.wait_for_log("waiting for the sound card: the sound server does not answer")
    with SoundServer("pipewire", room.home("desktop"), {"inside": card}):
        wait_for_sync(room, board, card, probes)


@pytest.mark.parametrize("kind", KINDS)
def test_calibration_hears_through_a_sound_server(room, probe_song, kind):
    server = room.server(probe_song)
    with SoundServer(kind, room.home("desktop")) as desktop:
        desktop.record_null_sinks(2)
        for n in range(2):
            command = [BIN / "tutti-speaker", server.url, "--name", f"p{n}", "--device", f"p{n}"]
            room.start(command, f"p{n}", **desktop.environment)
            server.wait_for_state(f"p{n}", "ready")
        server.ctl("trim", "p1", 7)
        done = room.run("tutti", "calibrate", "--server", server.url, "--device", "microphone", **desktop.environment)
    assert done.returncode == 0, done.stdout + done.stderr
    trims_ms = [server.speakers()[name]["trim_ms"] for name in ("p0", "p1")]
    assert abs(trims_ms[0] - trims_ms[1]) < 0.5
