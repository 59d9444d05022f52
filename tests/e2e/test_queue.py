"""The queue, judged by what real speakers played."""

import numpy as np

import rig
from hearing import assert_in_sync, assert_unbroken, join, usual_probes, wait_to_hear


def test_songs_cross_fade_with_the_server_dead_and_a_pause_goes_on_from_its_frame(room, probes, tmp_path):
    songs = [rig.write_song(tmp_path / title, {"all.wav": probe}) for title, probe in zip(["One", "Two"], probes)]
    server = room.server(*songs)
    server.ctl("stop")
    for command in (["queue", "add", "One"], ["queue", "add", "Two"], ["queue", "fade", 2], ["seek", 1]):
        server.ctl(*command)
    speakers = [join(room, server, name) for name in ("first", "second")]
    server.ctl("play")
    wait_to_hear(room, speakers[0], probes, {0})

    def start_of_song_s():
        (track,) = room.listen(speakers[:1], probes, 0.75, after_s=0.6)
        return np.nanmedian(track.times_s - track.frames / rig.RATE)

    began_s = start_of_song_s()
    paused_s = server.api("POST", "sessions/main/pause")[1]["progress"]["seconds"]
    wait_to_hear(room, speakers[0], probes, set())
    silent_s = room.now_s()
    server.ctl("play")
    began_again_s = start_of_song_s()
    tape = speakers[0].card.tape()
    sounding_s = np.flatnonzero(np.abs(tape.samples[: int(room.now_s() * rig.RATE)]) > 1e-4) / rig.RATE
    assert abs(sounding_s[sounding_s < silent_s][-1] - began_s - paused_s) < 0.02
    assert abs(sounding_s[sounding_s > silent_s][0] - began_again_s - paused_s) < 0.02

    server.ctl("seek", 11)
    fade_s = start_of_song_s() + 14
    server.kill()
    room.epoch.wait_until(fade_s + 3.5)
    assert usual_probes(room.recall(speakers, probes, fade_s - 1, fade_s)[0]) == {0}
    tracks = room.recall(speakers, probes, fade_s + 2, fade_s + 3.2)
    assert [usual_probes(track) for track in tracks] == [{1}, {1}]
    assert abs(np.nanmedian(tracks[0].times_s - tracks[0].frames / rig.RATE) - fade_s) < 0.002
    assert_in_sync(tracks)
    levels = [speakers[0].card.tape().window(fade_s + step / 4, 0.2).std() for step in range(-2, 11)]
    assert max(levels) / min(levels) < 1.1
    assert_unbroken(room, speakers[0], fade_s - 1, fade_s + 3)
