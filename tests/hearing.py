"""Judgements of recordings. None excuses an underrun; see conftest.py."""

from collections import Counter

import numpy as np

import rig
from programs import wait_for

LOOSE_SKEW_US = 1000


def join(room, server, name, **settings):
    speaker = room.speaker(server.url, name, **settings)
    server.wait_for_state(name, "ready")
    return speaker


def usual_probes(track):
    return set(Counter(map(frozenset, track.sounding)).most_common(1)[0][0])


def wait_to_hear(room, speaker, probes, wanted):
    wait_for(lambda: usual_probes(room.listen([speaker], probes, 0.5)[0]) == wanted)


def assert_in_sync(tracks):
    assert all(np.isnan(track.frames).mean() <= 0.05 for track in tracks)
    assert np.nanmedian(rig.skew_us(tracks)) < LOOSE_SKEW_US


def assert_unbroken(room, speaker, start_s, end_s):
    room.epoch.wait_until(end_s + 0.3)
    assert speaker.card.tape().glitches(start_s, end_s) == (0, 0)
