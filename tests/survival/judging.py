"""What the short and the full forms of these tests hold the recordings to. `pytest -rP` shows the figures."""

import hashlib

import numpy as np

import rig
from hearing import LOOSE_SKEW_US, assert_in_sync
from programs import LONG, wait_for
from rig.native import native_parts

# The full forms are for a quiet machine. The short ones leave room for a busy one.
RECOVERY_S = 5 if LONG else 20
STEMS = ".cache/tutti/stems"
FILES_OF_A_LAYER = 9  # of the probe song: its manifest, and two arrangements of four segments


def report(what, value):
    print(f"FIGURE {what}: {value:.2f}")
    return value


def own_clocks(room, **settings):
    """Variables for a program whose clocks are not this machine's: RIG_CLOCK_PPM or RIG_WALL_STEP."""
    usual = {"LD_PRELOAD": native_parts().preload, "RIG_EPOCH_NS": room.epoch.wall_ns}
    return {name: str(value) for name, value in {**usual, **settings}.items()} | {
        "ASAN_OPTIONS": "verify_asan_link_order=0"
    }


def cached(home):
    """The files in a speaker's cache that are whole. No other may bear a finished file's name."""
    files = [path for path in (home / STEMS).glob("*") if path.suffix != ".part"]
    assert all(hashlib.sha256(path.read_bytes()).hexdigest()[:32] == path.name for path in files)
    return files


def wait_for_cache(home, count=FILES_OF_A_LAYER):
    wait_for(lambda: len(list((home / STEMS).glob("?" * 32))) == count)


def sound_after_s(room, speaker, start_s):
    """Waits for sound, and returns how long after `start_s` it began."""
    tape = speaker.card.tape()

    def loud():
        return np.flatnonzero(np.abs(tape.samples[int(start_s * tape.hz) : int(room.now_s() * tape.hz)]) > 0.01)

    wait_for(lambda: len(loud()))
    return loud()[0] / tape.hz


def assert_back_in_sync(room, speaker, witness, probes, start_s, what):
    """The speaker was silent at `start_s`. Its first second of sound must be in step with the witness's."""
    waited_s = report(f"{what}, seconds to sound", sound_after_s(room, speaker, start_s))
    assert waited_s < RECOVERY_S
    from_s = start_s + waited_s + 0.1
    if LONG:
        room.epoch.wait_until(from_s + 1)
        skew_us = rig.skew_us(room.recall([speaker, witness], probes, from_s, from_s + 1))
        assert report(f"{what}, worst skew in us", skew_us.max()) < LOOSE_SKEW_US
    else:
        assert_in_sync(room.listen([speaker, witness], probes, 1.2, after_s=0.2))


def assert_played_on(room, speakers, probes, start_s, what):
    """Until now: the same layers, together, with no gap, click or jump."""
    end_s = room.now_s()
    room.epoch.wait_until(end_s + 0.3)
    tracks = room.recall(speakers, probes, start_s, end_s)
    assert_in_sync(tracks)
    worst_us = report(f"{what}, worst skew in us", np.nanmax(rig.skew_us(tracks)))
    assert worst_us < (LOOSE_SKEW_US if LONG else 5 * LOOSE_SKEW_US)
    for speaker, track in zip(speakers, tracks):
        slips = track.frames - track.times_s * rig.RATE
        slips = rig.probe.nearest_zero(slips - slips[~np.isnan(slips)][0])
        moved_us = report(f"{what}, furthest from the true time in us", np.nanmax(np.abs(slips)) / rig.RATE * 1e6)
        assert moved_us < (LOOSE_SKEW_US if LONG else 20 * LOOSE_SKEW_US)
        assert speaker.card.tape().glitches(start_s, end_s) == (0, 0)
        assert all(heard == track.sounding[0] for heard in track.sounding)
