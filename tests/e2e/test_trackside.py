"""A native speaker by the track of a race between computer drivers."""

import numpy as np

import rig
from hearing import join
from programs import wait_for


def loudest(room, speaker, seconds):
    start_s = room.now_s()
    room.epoch.wait_until(start_s + seconds)
    return np.abs(speaker.card.tape().window(start_s, seconds - 0.01)).max()


def test_only_a_placed_speaker_plays_the_race_and_a_mute_silences_it(room, server):
    placed, apart = join(room, server, "placed"), join(room, server, "apart")
    for layer in server.status()["layers"]:
        server.ctl("mute-layer", layer)
    wait_for(lambda: loudest(room, placed, 0.3) == loudest(room, apart, 0.3) == 0)
    start_s = room.now_s()

    server.ctl("race", "place", "placed", 50, 50)
    server.ctl("race", "start")
    wait_for(lambda: all(loudest(room, placed, 0.3) > 0.02 for _ in range(8)))  # engines, not just the countdown
    server.ctl("mute", "placed")
    wait_for(lambda: loudest(room, placed, 0.5) == 0)
    server.ctl("unmute", "placed")
    wait_for(lambda: loudest(room, placed, 0.3) > 0.02)
    assert not apart.card.tape().samples[int(start_s * rig.RATE) :].any()
