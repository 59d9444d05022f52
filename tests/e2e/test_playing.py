"""Real speakers, through PortAudio, judged by what their sound cards recorded."""

import shutil
import signal

import numpy as np
import pytest

import rig
from hearing import LOOSE_SKEW_US, assert_in_sync, assert_unbroken, join, usual_probes, wait_to_hear
from programs import wait_for


def test_each_speaker_adds_a_layer_in_sync_and_all_switch_on_the_bar(room, server, probes):
    assert not server.status()["playing"]
    cards = {"one": {"ppm": 90}, "two": {"ppm": -80, "rate": 44100, "pointer_step": 48}, "three": {"channels": 1}}
    speakers = [join(room, server, name, **card) for name, card in cards.items()]
    start_s = room.now_s() + 1
    tracks = room.listen(speakers, probes, 3, after_s=1)
    assert [usual_probes(track) for track in tracks] == [{0}, {1}, {2}]
    assert_in_sync(tracks)

    server.ctl("switch", "b")
    tracks = room.listen(speakers, probes, 2, after_s=3.6)
    assert [usual_probes(track) for track in tracks] == [{3}, {4}, {5}]
    assert_in_sync(tracks)
    assert server.status()["arrangement"] == "b"
    end_s = room.now_s()
    for speaker in speakers:
        assert_unbroken(room, speaker, start_s, end_s)
    for track in room.recall(speakers, probes, start_s, end_s):
        (switch,) = rig.find_switches(track)
        assert abs(switch.after_bar_s) < 0.01 and abs(switch.jump_s) < 0.001


def test_stop_and_play_are_clean_and_a_stopped_session_stays_stopped(room, server, probes):
    first = join(room, server, "first")
    wait_to_hear(room, first, probes, {0})
    start_s = room.now_s()
    server.ctl("stop")
    second = join(room, server, "second")
    wait_to_hear(room, first, probes, set())
    assert second.card.tape().first_sound_s() == np.inf

    server.ctl("play")
    assert_in_sync(room.listen([first, second], probes, 3, after_s=1))
    heard = first.card.tape().samples[int(start_s * rig.RATE) : int(room.now_s() * rig.RATE)]
    assert np.abs(np.diff(heard, 6)).max() < 0.03  # a cut would reach about 1


def level(speaker, track):
    return np.median([speaker.card.tape().window(time_s).std() for time_s in track.times_s])


def test_volume_mute_and_trim_apply_live_and_outlast_both_programs(room, server, probe_song, probes):
    plain, trimmed = join(room, server, "plain"), join(room, server, "trimmed")
    server.ctl("mute", "trimmed")
    wait_to_hear(room, trimmed, probes, set())
    for change in (["volume", 2, 70], ["trim", "trimmed", -12.5], ["unmute", "trimmed"]):
        server.ctl(*change)

    def check():
        wait_to_hear(room, trimmed, probes, {1})
        tracks = room.listen([plain, trimmed], probes, 2, after_s=1)
        assert np.nanmedian(rig.lateness_us(tracks)[1]) == pytest.approx(-12500, abs=LOOSE_SKEW_US)
        assert level(trimmed, tracks[1]) / level(plain, tracks[0]) == pytest.approx(0.49, rel=0.05)

    check()
    assert trimmed.stop() == 0 and server.stop() == 0
    server = room.server(probe_song, port=server.port)
    trimmed = join(room, server, "trimmed")
    server.wait_for_state("plain", "ready")
    check()


def test_a_frozen_speaker_is_noticed_and_its_seat_refilled_on_a_bar_line(room, server, probes):
    frozen, stays, moves = (join(room, server, name) for name in ("frozen", "stays", "moves"))
    frozen.signal(signal.SIGSTOP)
    frozen_s = room.now_s()
    server.wait_for_state("frozen", "away")
    assert room.now_s() - frozen_s < 7
    assert server.seats() == ["frozen", "stays", "moves"]

    wait_for(lambda: server.seats() == ["moves", "stays"])
    wait_to_hear(room, moves, probes, {0})
    (switch,) = rig.find_switches(room.recall([moves], probes, frozen_s, room.now_s())[0])
    assert abs(switch.after_bar_s) < 0.01
    assert switch.moment_s - frozen_s < 8

    frozen.signal(signal.SIGCONT)
    wait_to_hear(room, frozen, probes, {2})
    assert_in_sync(room.listen([frozen, stays, moves], probes, 2))


def test_spread_shares_out_all_layers_and_the_hosts_faders_apply(room, server, probes):
    server.ctl("mode", "spread")
    first = join(room, server, "first")
    wait_to_hear(room, first, probes[:3], {0, 1, 2})
    second = join(room, server, "second")
    wait_to_hear(room, first, probes[:3], {0, 2})
    wait_to_hear(room, second, probes[:3], {1})
    server.ctl("solo", server.status()["layers"][2])
    wait_to_hear(room, first, probes[:3], {2})
    wait_to_hear(room, second, probes[:3], set())
    server.ctl("mute-all")
    wait_to_hear(room, first, probes[:3], set())
    server.ctl("identify", "second")
    asked_s = room.now_s()
    wait_for(lambda: second.card.tape().samples[int(asked_s * rig.RATE) :].max() > 0.2)


def test_two_speakers_from_one_folder_or_one_cloned_card_are_two(room, server, probes):
    neighbours = [join(room, server, name, home="original") for name in ("original", "beside")]
    ids = [speaker["id"] for speaker in server.speakers().values()]
    for name, speaker in zip(("original", "beside"), neighbours):
        speaker.kill()
        server.wait_for_state(name, "away")
    for name in ("beside", "original"):
        join(room, server, name, home="original")
    assert [server.speakers()[name]["id"] for name in ("original", "beside")] == ids
    shutil.copytree(room.home("original") / ".local", room.home("clone") / ".local")
    clone = join(room, server, "clone")
    wait_for(lambda: server.seats() == ["original", "beside", "clone"])
    assert [speaker["twin"] for speaker in server.speakers().values()] == [True, False, True]
    wait_to_hear(room, clone, probes, {2})
    clone.kill()
    server.wait_for_state("clone", "away")
    join(room, server, "clone")
    assert server.seats() == ["original", "beside", "clone"]


def test_a_new_song_is_followed(room, probe_song, probes):
    other = rig.write_song(room.folder / "library/Other", {"only.wav": probes[5]})
    server = room.server(probe_song, "--library", other.parent)
    speaker = room.speaker(server.url, "one")
    wait_to_hear(room, speaker, probes, {0})
    server.ctl("song", "other")
    wait_to_hear(room, speaker, probes, {5})
