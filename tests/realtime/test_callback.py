"""The audio callback of a real speaker, under PortAudio, never allocates, locks or makes a system call."""

import re
import signal
import time

import numpy as np
import pytest

from hearing import join
from programs import wait_for
from rig.native import preloading


@pytest.fixture
def guarded():
    return preloading("../realtime/callback_guard.c")


def wait_for_sound(room, speaker, channel, sounds=True):
    def is_so():
        assert speaker.process.poll() is None, speaker.log
        return sounds == (np.abs(speaker.card.tape(channel).window(room.now_s() - 0.3, 0.25)).max() > 0.001)

    wait_for(is_so)


def set_outputs(server, mode, *outputs):
    session = {"name": "main", "mode": mode, "speakers": [{"name": "guarded", "outputs": outputs}]}
    code, answer = server.api("POST", "exhibit/file", {"version": 1, "sessions": [session]})
    assert code == 200, answer


def test_through_a_join_a_switch_new_outputs_effects_a_race_and_an_underrun(room, guarded):
    server = room.server()
    speaker = join(room, server, "guarded", variables=guarded, channels=4)
    wait_for_sound(room, speaker, 0)
    assert server.api("POST", "sessions/main/switch", {"arrangement": server.status()["arrangements"][1]})[0] == 200
    wait_for(lambda: server.status()["arrangement"] == server.status()["arrangements"][1])
    server.ctl("identify", "guarded")

    layers = server.status()["layers"]
    set_outputs(server, "pinned", {"channel": [1, 2], "layers": layers[:1], "position": [0, 0], "delay_ms": 7},
                {"channel": 3, "layers": layers, "position": [9, 0], "high_pass_hz": 80, "polarity": "inverted"})
    wait_for_sound(room, speaker, 2)

    speaker.signal(signal.SIGSTOP)
    time.sleep(0.5)
    speaker.signal(signal.SIGCONT)
    wait_for(lambda: server.speakers()["guarded"]["underruns"])

    for layer in layers:
        server.ctl("mute-layer", layer)
    for channel in (0, 2):
        wait_for_sound(room, speaker, channel, sounds=False)
    server.ctl("effect", "engine", 9, 1, 8, 1, 60)
    server.ctl("effect", "bell")
    server.ctl("scene", server.status()["arrangements"][2], 1, 0.2)
    server.ctl("place", layers[0], 0, 0, 9, 0, 1)
    wait_for_sound(room, speaker, 2)
    server.ctl("stop-effects")
    for channel in (0, 2):
        wait_for_sound(room, speaker, channel, sounds=False)

    server.ctl("race", "place", "guarded", 50, 50)
    server.ctl("race", "start")
    wait_for(lambda: server.api("GET", "sessions/main/race")[1]["phase"] == "race")
    time.sleep(0.5)
    wait_for_sound(room, speaker, 0)

    assert speaker.stop() == 0, speaker.log
    periods, underruns = map(int, re.search(r"guard: saw (\d+) periods and (\d+) underruns", speaker.log).groups())
    assert periods > 50 and underruns > 0


@pytest.mark.parametrize("fault, caught", [("malloc", "alloc"), ("lock", "mutex_lock"), ("call", "a system call")])
def test_the_guard_catches_each_fault(room, guarded, fault, caught):
    speaker = room.speaker(room.server().url, "faulty", variables={**guarded, "GUARD_FAULT": fault})
    room.programs.remove(speaker)
    try:
        found = speaker.wait_for_log(f"guard: (the callback used .*{caught}|this kernel does not)")
        if fault == "call" and "kernel" in found[0]:
            pytest.skip("this kernel has no syscall user dispatch")
        assert speaker.process.wait(30) == 3 and re.search(f"the callback used .*{caught}", speaker.log)
    finally:
        speaker.kill()
