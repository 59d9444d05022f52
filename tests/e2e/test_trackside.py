"""A native speaker by the track of a race between computer drivers."""

import wave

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


def write_cue(path, hertz, seconds):
    path.parent.mkdir(parents=True)
    tone = 8000 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rig.RATE)) / rig.RATE)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rig.RATE, 0, "NONE", ""))
        file.writeframes(tone.astype("<i2").tobytes())
    return path.parents[1]


def seconds_of(samples, hertz, level):
    """How long a tone is above a level."""
    slices = samples[:len(samples) // 960 * 960].reshape(-1, 960)
    return np.sum(np.abs(slices @ np.exp(2j * np.pi * hertz * np.arange(960) / rig.RATE)) / 480 > level) / 50


def test_a_songs_cues_replace_the_sprites_of_their_names_until_the_song_changes(room):
    """The tones are above all that is in the built-in sounds, whose countdown is an E of 659 Hz."""
    first = write_cue(room.folder / "First" / "cues" / "Countdown.wav", 10000, 0.2)
    second = write_cue(room.folder / "Second" / "cues" / "start.wav", 12000, 9)
    server = room.server(first, second)
    placed = join(room, server, "placed")
    server.ctl("race", "place", "placed", 50, 50)

    def hear_a_start(seconds):
        start_s = room.now_s()
        server.ctl("race", "start")
        wait_for(lambda: server.api("GET", "sessions/main/race")[1]["phase"] == "race")
        counted_s = room.now_s() - start_s
        room.epoch.wait_until(start_s + counted_s + seconds + 0.1)
        server.ctl("race", "abort")
        tape = placed.card.tape()
        return tape.window(start_s, counted_s - 0.3), tape.window(start_s, counted_s + seconds)

    countdown, whole = hear_a_start(0.3)
    assert 0.5 < seconds_of(countdown, 10000, 0.03) < 0.7  # three of them
    assert seconds_of(countdown, 659, 0.1) == seconds_of(whole, 12000, 0.03) == 0
    server.ctl("song", "Second")
    wait_for(lambda: server.status()["song"] == "Second")
    countdown, whole = hear_a_start(6.5)
    assert seconds_of(countdown, 659, 0.1) > 0.3 and seconds_of(whole, 10000, 0.03) == 0
    assert 5.9 < seconds_of(whole, 12000, 0.03) < 6.1  # where a sprite is cut
