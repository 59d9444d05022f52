"""An exhibit's speakers, judged by what their sound cards recorded."""

import signal

import numpy as np
import pytest
from scipy.io import wavfile

import rig
from exhibits import Exhibit
from hearing import LOOSE_SKEW_US, assert_in_sync, assert_unbroken, join, usual_probes, wait_to_hear
from programs import wait_for

PIECE_S = 2


def write_piece(folder, probes):
    """With no tempo."""
    for number, probe in enumerate(probes):
        rig.write_probe(folder / f"voice {number + 1}.wav", probe[: PIECE_S * rig.RATE])
    return folder


def heard(room, speaker, channel, probes, seconds=0.8):
    start_s = room.now_s()
    room.epoch.wait_until(start_s + seconds)
    return rig.follow(speaker.card.tape(channel), probes, start_s + seconds, start_s)


def test_a_stem_whose_sides_are_out_of_phase_is_heard_on_one_channel(room, tmp_path, probes):
    piece = probes[0][: PIECE_S * rig.RATE]
    (tmp_path / "Wide").mkdir()
    wavfile.write(tmp_path / "Wide/pad.wav", rig.RATE, np.stack([piece, -piece], axis=1).astype(np.float32))
    exhibit = Exhibit(room, tmp_path / "Wide", session={"speakers": [
        {"name": "wall", "outputs": [{"channel": 1, "layers": ["pad"]}, {"channel": [3, 4], "layers": ["pad"]}]}]})
    wall = join(room, exhibit.server, "wall", channels=4)
    wait_for(lambda: wall.card.tape(2).first_sound_s() < room.now_s())
    start_s = room.now_s()
    room.epoch.wait_until(start_s + 0.6)
    alone, left = (wall.card.tape(c).samples[int(start_s * rig.RATE) :][: rig.RATE // 2].std() for c in (0, 2))
    assert left > 0.01 and alone == pytest.approx(left, rel=0.05)


def test_32_outputs_play_a_layer_each_and_an_unlisted_speaker_gets_no_sound(room, tmp_path):
    probes = [rig.make_probe(seed) for seed in range(32)]
    outputs = [{"channel": 32 - index, "layers": [f"voice {index + 1}"]} for index in range(32)]
    speakers = [{"name": "rack", "outputs": outputs}]
    exhibit = Exhibit(room, write_piece(tmp_path / "Choir", probes), session={"speakers": speakers})
    stranger = join(room, exhibit.server, "stranger")
    rack = join(room, exhibit.server, "rack", card=rig.VirtualCard(room.home("card"), room.epoch, 40, channels=32))

    def all_are_right():
        start_s = room.now_s()
        room.epoch.wait_until(start_s + 0.2)
        first = rig.track.locate(rack.card.tape(31).window(start_s), probes[:1])
        windows = (rack.card.tape(31 - index).window(start_s) for index in range(32))
        return all(rig.track.probes_in(window, probes, first) == {index} for index, window in enumerate(windows))

    wait_for(all_are_right)
    assert stranger.card.tape().first_sound_s() == np.inf


def test_a_reload_changes_each_outputs_sound_without_a_gap(room, probe_song, probes):
    def session(**second):
        outputs = [{"channel": 1, "layers": ["1 low"]}, {"channel": 2, "layers": ["1 low"], **second}]
        return {"speakers": [{"name": "pair", "outputs": outputs}]}

    exhibit = Exhibit(room, probe_song, session=session())
    pair = join(room, exhibit.server, "pair")
    wait_to_hear(room, pair, probes, {0})
    start_s = room.now_s()

    def is_so(judge):
        time_s = room.now_s()
        room.epoch.wait_until(time_s + 0.3)
        return judge(*(pair.card.tape(channel).samples[int(time_s * rig.RATE) :][:9600] for channel in (0, 1)))

    def low_level(samples):
        return np.abs(np.fft.rfft(samples * np.hanning(len(samples))))[45:55].sum()  # about 250 Hz

    exhibit.change(session=session(gain_db=-6, polarity="inverted", delay_ms=10))
    wait_for(lambda: is_so(lambda one, two: one.std() > 0.05 and np.abs(two[480:] + 0.501 * one[:-480]).max() < 0.01))
    exhibit.change(session=session(high_pass_hz=1000))
    wait_for(lambda: is_so(lambda one, two: 0.04 < low_level(two) / low_level(one) < 0.09))
    exhibit.change(session=session())
    wait_for(lambda: is_so(np.array_equal))
    swap_s = room.now_s()
    exhibit.change(session=session(layers=["3 top"]))
    wait_for(lambda: usual_probes(heard(room, pair, 1, probes)) == {2})
    exhibit.path.write_text("{")
    assert exhibit.server.try_ctl("reload").returncode == 1
    assert_unbroken(room, pair, start_s, room.now_s())
    assert pair.card.tape(1).glitches(swap_s, room.now_s()) == (0, 0)


def edges_s(speaker, end_s):
    """When sound starts and stops, to 10 ms."""
    samples = speaker.card.tape().samples[: int(end_s * 100) * 480]
    return np.flatnonzero(np.diff(samples.reshape(-1, 480).std(axis=1) > 0.02)) / 100


def test_a_playlist_keeps_its_pauses_while_the_server_is_dead_and_after(room, tmp_path, probes):
    session = {"playlist": [{"song": "Piece"}, {"pause_s": 1.5}]}
    exhibit = Exhibit(room, write_piece(tmp_path / "Piece", probes[:1]), session=session)
    speaker = join(room, exhibit.server, "one")
    exhibit.wait_for("pause")
    assert exhibit.server.status()["next"]["song"] == "Piece"
    start_s = room.now_s()
    exhibit.server.kill()
    room.epoch.wait_until(start_s + 5)
    exhibit.start(exhibit.server.port)
    exhibit.server.wait_for_log("took the song position back")
    room.epoch.wait_until(room.now_s() + 5)
    edges = edges_s(speaker, room.now_s())[1:]  # it may have joined after the first start
    lengths = np.diff(edges)
    assert len(lengths) >= 5
    assert lengths == pytest.approx(np.resize([1.5, PIECE_S], len(lengths)), abs=0.025)


def test_opening_and_closing_fade(room, probe_song):
    session = {"hours": {"every_day": "10:00-18:00"}, "fade_s": 2}
    exhibit = Exhibit(room, probe_song, session=session, time_zone="UTC")
    exhibit.set_time("2027-05-01T09:00+00:00")
    exhibit.wait_for("closed")
    speaker = join(room, exhibit.server, "one")
    assert speaker.card.tape().first_sound_s() == np.inf
    exhibit.set_time("2027-05-01T17:59:55+00:00")
    exhibit.wait_for("playing")
    exhibit.wait_for("closed")
    room.epoch.wait_until(room.now_s() + 4)
    levels = speaker.card.tape().samples[: int(room.now_s() * 20) * 2400].reshape(-1, 2400).std(axis=1)
    levels /= levels.max()
    rising, falling = np.flatnonzero(levels > 0.1), np.flatnonzero(levels > 0.8)
    fades_s = np.array([falling[0] - rising[0], rising[-1] - falling[-1]]) / 20
    assert levels[-1] == 0 and np.all((0.8 < fades_s) & (fades_s < 1.4))


def test_new_content_is_fetched_first_and_switched_to_together(room, tmp_path, probes):
    library = tmp_path / "library"
    first = rig.write_song(library / "Piece", {"1 a.wav": probes[0], "2 b.wav": probes[1]})
    speakers = [{"name": "one", "layers": [1]}, {"name": "two", "layers": [2]}]
    exhibit = Exhibit(room, first, "--library", library, session={"speakers": speakers})
    server = exhibit.server
    pair = [join(room, server, name) for name in ("one", "two")]
    wait_to_hear(room, pair[1], probes, {1})
    rig.write_song(library / "Sequel", {"1 a.wav": probes[2], "2 b.wav": probes[3]})
    server.ctl("reload")
    wait_for(lambda: "Sequel" in server.ctl("songs"))

    start_s = room.now_s()
    assert 'fetching "Sequel"' in server.ctl("song", "Sequel")
    wait_for(lambda: server.status()["coming"] is None)
    for name in ("one", "two"):
        assert len(list((room.home(name) / ".cache/tutti/stems").iterdir())) == 2 * (1 + 4)
    wait_to_hear(room, pair[1], probes, {3})
    assert_in_sync(room.listen(pair, probes, 1))
    tracks = room.recall(pair, probes, start_s, room.now_s())
    changes = [next(i for i, now in enumerate(track.sounding) if now == {new}) for track, new in zip(tracks, (2, 3))]
    starts_s = [track.times_s[i] - track.frames[i] / rig.RATE for track, i in zip(tracks, changes)]
    assert changes[0] == changes[1] and np.ptp(starts_s) < LOOSE_SKEW_US / 1e6
    for speaker in pair:
        assert_unbroken(room, speaker, start_s, room.now_s())


def test_a_playlist_takes_a_new_version_of_its_song_at_the_next_start(room, tmp_path, probes):
    piece = write_piece(tmp_path / "Piece", probes[:1])
    exhibit = Exhibit(room, piece, session={"playlist": [{"song": "Piece"}]})
    speaker = join(room, exhibit.server, "one")
    wait_to_hear(room, speaker, probes, {0})
    start_s = room.now_s()
    write_piece(piece, probes[1:2])
    exhibit.server.ctl("reload")
    wait_to_hear(room, speaker, probes, {1})
    (track,) = room.recall([speaker], probes, start_s, room.now_s())
    entered_frame = rig.probe.nearest_zero(track.frames[track.sounding.index({1})])
    assert abs(entered_frame) < 0.4 * rig.RATE
    assert_unbroken(room, speaker, start_s, room.now_s())


def test_an_effect_crosses_the_room_and_a_test_sounds_one_output(room, probe_song, probes):
    outputs = [{"channel": 1, "position": [0, 0], "layers": [1]}, {"channel": 2, "position": [4, 0], "layers": [2]}]
    speakers = [{"name": "pair", "outputs": outputs}, {"name": "far", "position": [8, 0], "layers": [3]}]
    exhibit = Exhibit(room, probe_song, session={"speakers": speakers})
    server = exhibit.server
    pair, far = (join(room, server, name) for name in ("pair", "far"))
    tapes = [pair.card.tape(0), pair.card.tape(1), far.card.tape(0)]

    def loud_at(time_s):
        room.epoch.wait_until(time_s + 0.2)
        return [bool(tape.window(time_s).std() > 0.005) for tape in tapes]

    wait_for(lambda: all(loud_at(room.now_s())))
    server.ctl("test", "pair", "music", 2)
    wait_for(lambda: loud_at(room.now_s()) == [False, True, False])
    exhibit.call("DELETE", "sessions/main/test")
    wait_for(lambda: all(loud_at(room.now_s())))

    def loudest_at(time_s):
        room.epoch.wait_until(time_s + 0.2)
        levels = [tape.window(time_s).std() for tape in tapes]
        return np.argmax(levels) if max(levels) > 0.005 else None

    server.ctl("stop")
    wait_for(lambda: loudest_at(room.now_s()) is None)
    server.ctl("effect", "crash", 7, 1)
    wait_for(lambda: loudest_at(room.now_s()) == 2)
    wait_for(lambda: loudest_at(room.now_s()) is None)
    effect = {"effect": "engine", "path": [[0, 1], [8, 1]], "seconds": 4}
    start_s = exhibit.call("POST", "sessions/main/effects", effect)["in_seconds"] + room.now_s()
    assert [loudest_at(start_s + after_s) for after_s in (0.3, 2, 3.5, 4.5)] == [0, 1, 2, None]


def test_a_board_that_reboots_with_the_server_does_not_restart_those_that_return_later(room, probe_song, probes):
    speakers = [{"name": "beside", "layers": [1]}, {"name": "far", "layers": [2]}]
    exhibit = Exhibit(room, probe_song, session={"playlist": [{"song": "Probes"}], "speakers": speakers})
    beside, far = (join(room, exhibit.server, name) for name in ("beside", "far"))
    (before,) = room.listen([far], probes, 1, after_s=2)
    for program in (exhibit.server, beside):
        program.kill()
    far.signal(signal.SIGSTOP)
    exhibit.start(exhibit.server.port)
    beside = room.speaker(exhibit.server.url, "beside")
    wait_to_hear(room, beside, probes, {0})
    far.signal(signal.SIGCONT)
    exhibit.server.wait_for_log("took the song position back")
    wait_to_hear(room, far, probes, {1})
    tracks = room.listen([beside, far], probes, 2, after_s=1)
    assert_in_sync(tracks)
    starts = [np.nanmedian(rig.probe.nearest_zero(t.frames - t.times_s * rig.RATE)) for t in (before, tracks[1])]
    assert abs(rig.probe.nearest_zero(starts[1] - starts[0])) < 0.01 * rig.RATE


def test_a_pa_plays_the_whole_mix_beside_a_crowd_and_its_group_has_a_fader(room, probe_song, probes):
    session = {"mode": "build-up", "speakers": [{"name": "pa", "layers": "all", "group": "Stage"}]}
    exhibit = Exhibit(room, probe_song, session=session)
    pa, guest = (join(room, exhibit.server, name) for name in ("pa", "guest"))
    wait_to_hear(room, pa, probes, {0, 1, 2})
    wait_to_hear(room, guest, probes, {0})

    def level(speaker):
        time_s = room.now_s()
        room.epoch.wait_until(time_s + 0.2)
        return speaker.card.tape().window(time_s).std()

    full = level(pa)
    exhibit.server.ctl("group", "stage", 50)
    wait_for(lambda: level(pa) == pytest.approx(full / 4, rel=0.2))
    exhibit.server.ctl("mute-group", "stage")
    wait_for(lambda: level(pa) == 0 < level(guest))
    assert exhibit.problems() == ["pa is silenced by the fader of its group, Stage"]
    exhibit.server.kill()
    exhibit.start(exhibit.server.port)
    assert exhibit.server.status()["groups"] == [{"group": "Stage", "volume": 50, "muted": True}]
    exhibit.server.ctl("unmute-group", "stage")
    wait_to_hear(room, pa, probes, {0, 1, 2})
    wait_to_hear(room, guest, probes, {0})
