"""The phone's page in real browser engines, heard through PulseAudio beside a native speaker.

A busy machine can break up any moment's sound, so each check waits for one stretch that is right."""

import json
import time

import numpy as np
import pytest

import rig
from hearing import usual_probes
from programs import BIN, wait_for
from rig.desk_run import ADDRESS, PHONE
from rig.probe import RATE
from rig.sound_server import SoundServer
from survival.machines import Machine
from webdriver import Firefox, WebKit, start_browser

UNREPORTED_US = 200_000  # Firefox has been 75 ms later than it said. The desk measures how steady they are
GAP_FRAMES = RATE // 20  # a new context is silent for several times this, and a busy machine for less


class Desk:
    """A server on an address that is no secure context, with a native speaker on sink p0."""

    def __init__(self, room, machine, sound, song):
        self.machine, self.sound = machine, sound
        machine.run("ip", "address", "add", f"{ADDRESS}/24", "dev", "lo")
        sound.record_null_sinks(2)
        self.server = machine.server(song, listen=ADDRESS)
        command = [*machine.wrapper, BIN / "tutti-speaker", self.server.url, "--name", "native", "--device", "p0"]
        room.start(command, "native", **sound.environment)
        self.server.wait_for_state("native", "ready")

    def now_s(self):
        return len(self.sound.tapes()[0].samples) / RATE

    def listen(self, seconds):
        """The native speaker's tape and the browser's, and the times in them of the next seconds."""
        start_s = self.now_s()
        time.sleep(seconds)
        wait_for(lambda: self.now_s() > start_s + seconds + 0.1)
        return self.sound.tapes(), start_s, start_s + seconds

    def wait_to_hear(self, probes, wanted):
        """From the browser: in time, with no click or gap."""

        def is_right():
            tapes, start_s, end_s = self.listen(1)
            tracks = [rig.follow(tape, probes, end_s, start_s + 0.01) for tape in tapes]
            return (usual_probes(tracks[1]) == {wanted} and tapes[1].glitches(start_s, end_s) == (0, 0)
                    and not np.isnan([track.frames for track in tracks]).any()
                    and rig.skew_us(tracks).max() < UNREPORTED_US)

        wait_for(is_right)

    def race(self):
        return json.loads(self.server.ctl("race", "--json"))


@pytest.fixture
def desk(room, probe_song):
    machine = Machine(room, "desk")
    with SoundServer("pulseaudio", room.home("desktop")) as sound:
        yield Desk(room, machine, sound, probe_song)
    machine.close()


@pytest.mark.parametrize("engine", [Firefox, WebKit])
def test_a_guest_joins_hears_a_switch_and_races(desk, probes, engine):
    browser = engine(desk.machine, desk.sound, "p1")
    browser.visit(desk.server.url)
    assert browser.evaluate("isSecureContext") is False
    wait_for(lambda: "Join in" in browser.text() or len(desk.server.seats()) == 2)
    if "Join in" in browser.text():
        browser.press("#gate-button")
    desk.wait_to_hear(probes, 1)
    assert "middle" in browser.text()
    desk.server.ctl("switch", "b")
    desk.wait_to_hear(probes, 4)

    desk.server.ctl("stop")
    desk.server.ctl("race", "cars", 1)
    desk.server.ctl("race", "start")
    wait_for(lambda: desk.race()["phase"] == "race")
    start_s = desk.now_s()
    browser.press("#race .race-picture", hold_ms=2000)
    wait_for(lambda: desk.race()["cars"][0]["crashes"])  # as a thumb that is never lifted must
    assert not desk.race()["cars"][0]["taken_over"]
    assert desk.sound.tapes()[1].samples[int(start_s * RATE) :].std() > 0.01, "its engine is heard"


def test_chromiums_music_has_no_gap_when_it_gets_a_lane_and_so_a_shorter_buffer(desk, probes):
    start_browser(desk.machine, desk.sound, "p1", f"{PHONE} {desk.server.url}")
    desk.wait_to_hear(probes, 1)
    streams = desk.sound.stream_count()
    start_s = desk.now_s()
    desk.server.ctl("race", "open")
    wait_for(lambda: desk.sound.stream_count() > streams)
    tapes, _, end_s = desk.listen(3)
    slices = tapes[1].window(start_s, int(end_s - start_s)).reshape(-1, GAP_FRAMES)
    assert slices.std(axis=1).min() > 0.01
    desk.wait_to_hear(probes, 1)
