"""Tempo and downbeat by the sound, and loops that miss the grid."""
import subprocess

import numpy as np
import pytest

from song_tools import (RATE, band, error_db, part, rms, sweep, times, tone, write, write_long, write_parts,
                        write_song_json)


@pytest.mark.parametrize("bpm, start, beats_per_bar", [(123.4, 0.37, 4), (96, 0, 4), (141, 1.1, 3)])
def test_a_plain_export_gets_its_tempo_and_downbeat(tutti, song, bpm, start, beats_per_bar):
    write_parts(song, band(bpm, 45, start, 0.3, beats_per_bar=beats_per_bar))
    report = tutti.check(song)
    assert (report["bpm"], report["metre"]) == (pytest.approx(bpm, abs=0.05), f"{beats_per_bar}/4")
    assert report["layout"].get("downbeat", 0) == pytest.approx(start, abs=0.015)
    assert [each["name"] for each in tutti.check(song, "--sections", "8")["arrangements"]][0] == "bars 1-8"


def test_a_pickup_is_kept_and_the_downbeat_falls_on_the_bar(tutti, song):
    keys = band(120, 48, 0.7)["keys"]
    write_parts(song, {**band(120, 48, 0.7), "voice": np.concatenate([tone(500, 0.5, 16000), 0 * keys])[:len(keys)]})
    packed = tutti.pack(song)
    assert packed.manifest["arrangements"] == [{"name": "main", "bars": 13}]
    assert np.argmax(np.abs(packed.play(layer=2)) > 0.01) == pytest.approx(2 * RATE, abs=0.015 * RATE)
    assert rms(packed.play(layer=3)[:2 * RATE]) == pytest.approx(rms(tone(500, 0.5)) / 2, rel=0.05)


def test_bars_at_a_typed_tempo_count_from_the_start(tutti, song):
    write_parts(song, band(120, 48, 0.7))
    write_song_json(song, bpm=120, sections=8)
    report = tutti.check(song)
    assert "downbeat" not in report["layout"] and any("downbeat is heard at" in guess for guess in report["guesses"])


@pytest.mark.parametrize("bpm, tail", [(128, 2.7), (120, 4)], ids=["any length", "eight bars at another tempo"])
def test_loops_that_all_have_tails(tutti, song, bpm, tail):
    write_parts(song, band(bpm, 32, tail=tail))
    report = tutti.check(song)
    assert (report["bpm"], report["arrangements"][0]["bars"]) == (bpm, 8) and report["arrangements"][0]["tail_seconds"]


@pytest.mark.parametrize("beats, turned", [(35, 0), (48, 1), (140, 0.3)])
def test_music_that_is_made_to_repeat_gets_no_gap(tutti, song, beats, turned):
    loop = np.roll(sum(band(117.3, beats).values()), round(turned * 60 / 117.3 * 16000))
    report = tutti.check(write(song / "a.wav", loop, 16000))
    assert report["bpm"] == pytest.approx(117.3, abs=0.05)
    assert report["arrangements"][0]["seconds"] == pytest.approx(len(loop) / 16000, abs=0.001)


def drifting(samples):
    place = np.arange(len(samples))
    return np.interp(place + 0.02 * place * place / len(samples), place, samples)


def three_against_two():
    """Even notes, every second of them with one accent and every third with another."""
    t = times(41.3, 16000)
    return sum(level * np.exp(-40 * (t % (every * 0.17))) * np.sin(2 * np.pi * hertz * t)
               for every, level, hertz in ((1, 0.2, 2000), (2, 0.1, 700), (3, 0.2, 150)))


@pytest.mark.parametrize("make", [
    three_against_two,
    lambda: part(1, 41.3), lambda: drifting(sum(band(120, 83).values())),
    lambda: np.concatenate([sum(band(bpm, 41).values()) for bpm in (120, 131)]),
    lambda: np.random.default_rng(1).normal(0, 0.1, 500001)],
    ids=["three against two", "free", "drifting", "changing", "noise"])
def test_no_tempo_rather_than_a_wrong_one(tutti, song, make):
    assert tutti.check(write(song / "a.wav", make(), 16000))["bpm"] is None


def test_loops_trimmed_by_hand_and_half_bars_go_on_the_grid(tutti, song):
    write(song / "a.wav", tone(440, 1.991))
    write(song / "b.wav", sweep(1.02))
    write(song / "c.wav", sweep(0.5)[::-1])
    write_song_json(song, bpm=240)
    packed = tutti.pack(song)
    assert packed.manifest["arrangements"][0]["bars"] == 2
    assert error_db(packed.play(layer=1)[RATE:][:40000], sweep(1.02)[:40000]) < -25
    assert error_db(packed.play(layer=2)[3 * RATE // 2:][:20000], sweep(0.5)[::-1][:20000]) < -25


def test_a_trimmed_loop_at_another_tempo_is_skipped(tutti, song):
    write_long(song / "beat - 120 BPM.wav", 4)
    write_long(song / "hat - 180 BPM.wav", 2.661)
    assert [each["code"] for each in tutti.check(song)["skipped"]] == ["other_tempo"]


def write_tagged(path, seconds, *tags):
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", f"sine={100 * seconds}:d={seconds}:r=44100",
                    *(word for tag in tags for word in ("-metadata", tag)), path], check=True)


def test_a_name_outranks_tags_that_a_program_measured(tutti, song):
    for name, seconds, tag in (("bass", 1.726871, 139.693), ("synth", 3.45, 139.705), ("pad", 6.857143, 140.305)):
        write_tagged(song / f"{name} - 140 BPM.ogg", seconds, f"BPM={tag}")
    report = tutti.check(song)
    assert (report["bpm"], len(report["layers"]), report["arrangements"][0]["bars"]) == (140, 3, 4)


def test_loop_points_in_comments(tutti, song):
    write_tagged(song / "a.ogg", 2.3, "LOOPSTART=5733", "LOOPLENGTH=44100")
    assert tutti.check(song)["arrangements"][0]["seconds"] == 1


def test_a_section_enters_at_its_top_and_a_loop_at_the_same_bar(tutti, song):
    write(song / "a.wav", sweep(8))
    write_song_json(song, bpm=240, sections=4)
    played = tutti.render(song, 4, "--switch", "1.5:bars 5-8")
    assert error_db(played[2 * RATE:], sweep(8)[4 * RATE:6 * RATE]) < -25
    (song / "a.wav").unlink()
    write(song / "one" / "a.wav", sweep(8)[:4 * RATE])
    write(song / "two" / "a.wav", sweep(8)[4 * RATE:])
    write_song_json(song, bpm=240)
    assert error_db(tutti.render(song, 4, "--switch", "1.5:two")[2 * RATE:], sweep(8)[6 * RATE:]) < -25
