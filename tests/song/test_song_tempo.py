"""Tempo, loops, tails and sections."""
import struct
import subprocess

import numpy as np
import pytest

from song_tools import (RATE, add_chunk, click_db, error_db, part, rms, sweep, times, tone, write, write_long,
                        write_song_json)


def bars(count, bpm, beats=4):
    return count * beats * 60 / bpm


def notes(beats, bpm, tail, rate=RATE, hertz=300):
    """A note on every beat, each ringing on under the next."""
    t = times(beats * 60 / bpm + tail, rate)
    levels = sum(np.exp(-5 / tail * np.maximum(t - beat * 60 / bpm, 0)) * np.clip((t - beat * 60 / bpm) * 200, 0, 1)
                 for beat in range(beats))
    return 0.3 * levels / levels.max() * np.sin(2 * np.pi * hertz * t)


@pytest.mark.parametrize("name, seconds, bpm", [
    ("a 128bpm", bars(2, 128), 128), ("PT_128_loop", bars(1, 128), 128), ("BPM_92.5 keys", bars(2, 92.5), 92.5),
    ("a_65 BPM", bars(16, 65), 65), ("808 tb303", 3.3, None), ("take 128", 3.3, None), ("a 128bpm", 3.3, None),
    ("whole song 128bpm", 41.3, 128), ("take 128", 41.3, None), ("loop", bars(2, 124), 124), ("field", 17.3217, None)])
def test_a_name_gives_the_tempo_when_the_length_agrees(tutti, song, name, seconds, bpm):
    assert tutti.check(write_long(song / f"{name}.wav", seconds))["bpm"] == bpm


def test_a_guessed_tempo_can_be_overruled(tutti, song):
    path = write_long(song / "a 120bpm.wav", 4)
    assert [tutti.check(path, "--bpm", given)["bpm"] for given in ("60", "none")] == [60, None]


def test_tempo_and_metre_from_an_acid_chunk(tutti, song):
    path = write_long(song / "a.wav", bars(2, 57, 5))
    add_chunk(path, b"acid", struct.pack("<IHHfIHHf", 0, 60, 0, 0, 10, 4, 5, 57))
    report = tutti.check(song)
    assert (report["bpm"], report["metre"], report["arrangements"][0]["bars"]) == (57, "5/4", 2)


@pytest.mark.parametrize("suffix, tag", [("flac", "BPM"), ("mp3", "TBPM")])
def test_tempo_from_a_tag(tutti, song, tmp_path, suffix, tag):
    source = write_long(tmp_path / "a.wav", bars(1, 60))
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, "-metadata", f"{tag}=60", song / f"a.{suffix}"], check=True)
    assert tutti.check(song)["bpm"] == 60


def test_loops_of_several_lengths_play_together(tutti, song):
    for count in (1, 2, 4, 8):
        write_long(song / f"{count}.wav", bars(count, 174))
    write_long(song / "stray.wav", bars(4, 126))
    report = tutti.check(song)
    assert (report["bpm"], report["arrangements"][0]["bars"]) == (174, 8)
    assert sum("repeats to fill 8 bars" in guess for guess in report["guesses"]) == 3
    assert report["skipped"] == [
        {"file": "stray.wav", "code": "other_tempo", "reason": "at 126 bpm, while the song is at 174"}]


def test_named_tempos_are_not_mixed(tutti, song):
    for name, bpm in (("bass", 120), ("drums", 120), ("keys", 128), ("pad", 60)):
        write_long(song / f"{name}_{bpm}bpm.wav", bars(1, bpm))
    report = tutti.check(song)
    assert (report["bpm"], report["layers"]) == (120, ["drums", "bass", "pad"])
    assert "128 bpm" in report["skipped"][0]["reason"]


def test_full_length_stems_of_unequal_length_are_one_piece(tutti, song):
    for index, seconds in enumerate((20, 18.7, 17.3)):
        write_long(song / f"{index}.wav", seconds)
    report = tutti.check(song)
    assert (report["bpm"], len(report["layers"]), report["arrangements"][0]["seconds"]) == (None, 3, 20)


def test_loop_points(tutti, song):
    path = write(song / "a.wav", np.concatenate([np.ones(1001) / 4, sweep(1, 44100), np.ones(999) / 4]), 44100)
    add_chunk(path, b"smpl", struct.pack("<15I", 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 1001, 1000 + 44100, 0, 0))
    write_song_json(song, bpm=240, bars=2)
    assert error_db(tutti.pack(song).play(), np.tile(sweep(1), 2)) < -25


@pytest.mark.parametrize("beats, tail, metre", [(4, 1.3, "4/4"), (3, 1.3, "3/4"), (4, 2 * bars(1, 180), "4/4")])
def test_eight_bars_and_a_tail(tutti, song, beats, tail, metre):
    write(song / "pad 180bpm.wav", notes(8 * beats, 180, tail, 8000), 8000)
    report = tutti.check(song)
    [arrangement] = report["arrangements"]
    assert (report["bpm"], report["metre"], arrangement["bars"]) == (180, metre, 8)
    assert arrangement["tail_seconds"] == pytest.approx(tail, abs=0.05)


def test_a_dry_stem_gives_the_tempo_of_those_with_tails(tutti, song):
    write_long(song / "drums.wav", bars(8, 180))
    for name, hertz in (("keys", 300), ("pad", 450)):
        write(song / f"{name}.wav", notes(32, 180, 4 / 3, 8000, hertz), 8000)
    report = tutti.check(song)
    assert (report["bpm"], report["arrangements"][0]["bars"], len(report["layers"])) == (180, 8, 3)


def test_a_note_let_go_late_is_a_tail(tutti, song):
    write(song / "a 180bpm.wav", tone(300, bars(10, 180), 8000) * (times(bars(10, 180), 8000) < 11), 8000)
    [arrangement] = tutti.check(song)["arrangements"]
    assert (arrangement["bars"], round(arrangement["tail_seconds"], 1)) == (8, 0.3)


def test_a_ninth_bar_of_music_is_no_tail(tutti, song):
    write(song / "a 180bpm.wav", notes(36, 180, 0.2, 8000)[:96000], 8000)
    [arrangement] = tutti.check(song)["arrangements"]
    assert (arrangement["bars"], arrangement["tail_seconds"]) == (9, 0)


def laid_out(seconds, *passes):
    heard = np.zeros((seconds + 20) * RATE)
    for start, samples in passes:
        heard[round(start * RATE):][:len(samples)] += samples
    return heard[:seconds * RATE]


def test_a_tail_rings_over_the_next_pass_and_a_switch_but_not_the_first(tutti, song):
    ringing, dry = notes(8, 240, 1.5), tone(700, 2, level=0.1) * np.hanning(2 * RATE)
    write(song / "a" / "x.wav", ringing)
    write(song / "b" / "x.wav", dry)
    write_song_json(song, bpm=240, bars=2)
    played = tutti.render(song, 8, "--switch", "3:b", "--on", "phrase")
    expected = laid_out(8, (0, ringing), (2, ringing), (4, dry), (6, dry))
    for second in range(8):
        part = slice(second * RATE, (second + 1) * RATE)
        assert error_db(played[part], expected[part]) < -25, second
    assert all(click_db(played, round(join * RATE)) < -75 for join in (2, 3.5, 4, 5.5))


def test_a_switch_in_mid_pass_keeps_the_ringing_tail_and_starts_none(tutti, song):
    ringing = notes(8, 240, 1.8)
    write(song / "a" / "x.wav", ringing)
    write(song / "b" / "x.wav", np.zeros(2 * RATE))
    write_song_json(song, bpm=240, bars=2)
    played = tutti.render(song, 6, "--switch", "2.5:b")
    assert error_db(played[3 * RATE:round(3.7 * RATE)], ringing[3 * RATE:round(3.7 * RATE)]) < -20
    assert rms(played[4 * RATE:]) == 0


def test_a_tail_of_several_segments_in_a_group_with_a_short_loop(tutti, song):
    long, short = notes(20, 240, 4.9) / 2, notes(4, 240, 0.6, hertz=523) / 2
    write(song / "long.wav", long)
    write(song / "short loop.wav", short)
    write_song_json(song, bpm=240, bars=5, layers=[{"name": "both", "file": "*"}])
    expected = laid_out(11, *((start, long) for start in (0, 5, 10)), *((start, short) for start in range(11)))
    played = tutti.render(song, 11)
    assert error_db(played, expected) < -25
    assert all(click_db(played, round(join * RATE)) < -75 for join in (5, 7.5, 10))


@pytest.mark.parametrize("suffix, rate", [("wav", 48000), ("flac", 44100), ("ogg", 44100), ("opus", 48000),
                                          ("mp3", 44100)])
def test_a_piece_is_cut_from_its_downbeat_and_plays_through(tutti, song, suffix, rate):
    write(song / f"a.{suffix}", sweep(5, rate), rate)
    write_song_json(song, bpm=250, sections=2, downbeat=0.3)
    assert [(each["name"], each["bars"]) for each in tutti.check(song)["arrangements"]] == [
        ("pickup", 1), ("bars 1-2", 2), ("bars 3-4", 2), ("bar 5", 1)]
    played = tutti.render(song, 5.66)[round(0.66 * RATE):]
    assert error_db(played, sweep(5)) < -20
    for join in (round(seconds * RATE) for seconds in (0.3, 2.22, 4.14)):
        assert error_db(played[join - 480:join + 480], sweep(5)[join - 480:join + 480]) < -20


def test_a_loop_whose_length_gives_its_tempo_can_be_cut(tutti, song):
    write(song / "a.wav", tone(440, bars(8, 180), 8000), 8000)
    assert [each["bars"] for each in tutti.check(song, "--sections", "4")["arrangements"]] == [4, 4]


def test_sections_by_hand(tutti, song):
    write(song / "a.wav", sweep(4))
    write_song_json(song, bpm=240, arrangements=[{"name": "end", "start_bar": 3, "bars": 2},
                                                 {"name": "top", "start_bar": 1, "bars": 1}])
    packed = tutti.pack(song)
    assert error_db(packed.play(0), sweep(4)[2 * RATE:]) < -25
    assert error_db(packed.play(1), sweep(4)[:RATE]) < -25
    assert 'need "bpm"' in tutti.refusal("check", song, "--bpm", "none")


def test_the_numbers_of_a_large_choirs_voices_are_no_tempos(tutti):
    for number in range(48, 65):
        write(tutti.folder / "Choir" / f"voice {number}.wav", part(number, 4, 8000), 8000)
    report = tutti.check(tutti.folder / "Choir")
    assert len(report["layers"]) == 17 and not any("from the name" in guess for guess in report["guesses"])
