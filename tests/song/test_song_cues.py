"""A song's cues/ folder, and the rules that scatter its cues."""
import hashlib
import json
import shutil

import numpy as np
import pytest

from song_tools import (RATE, PackedSong, add_chunk, contents, db, decode, error_db, part, rms, skip_codes, sweep, tone,
                        write, write_long, write_parts, write_song_json)


def names(report):
    return [cue["name"] for cue in report["cues"]]


def test_cues_are_packed_as_a_bank_that_keeps_their_sound_and_leaves_the_song_as_it_was(tutti, song):
    write_parts(song, {"drums": part(1, 1.1), "keys": part(2, 1.1)})
    alone = tutti.pack(song, "alone")
    late = np.concatenate([np.zeros(RATE // 2), sweep(2.1)])
    write(song / "Cues" / "bell 10.flac", np.stack([late, late / 2], axis=1))
    write(song / "Cues" / "bell 2.wav", sweep(0.7, 44100), 44100)
    loop_points = np.array([0] * 7 + [1, 0, 0, 0, 9000, 25000, 0, 0], "<u4")
    add_chunk(song / "Cues" / "bell 2.wav", b"smpl", loop_points.tobytes())
    write(song / "Cues" / "tick.wav", tone(2000, 0.02))
    packed, bank = tutti.pack(song), PackedSong(tutti.folder / "packed" / "cues")

    assert packed.manifest.pop("cues") == [{"name": "bell 2"}, {"name": "bell 10"}, {"name": "tick"}]
    assert packed.packed.pop("cue_bank") == hashlib.sha256((bank.folder / "song.json").read_bytes()).hexdigest()[:32]
    assert packed.manifest == alone.manifest
    assert [each["frames"] for each in bank.packed["arrangements"]] == [33600, len(late), RATE // 10]
    assert bank.packed["arrangements"][1]["segment_frames"] == len(late) // 3
    assert [bank.stem(cue)["channels"] for cue in range(3)] == [1, 2, 1]
    assert error_db(bank.play(0), sweep(0.7)) < -25
    assert error_db(bank.play(1), late) < -25 and error_db(bank.play(1, channel=1), late / 2) < -25
    tick = bank.play(2)
    assert error_db(tick[:960], tone(2000, 0.02)) < -20 and rms(tick[2400:]) < 1e-3
    assert rms(decode(bank.folder / "segments" / f"{bank.stem(2)['segments'][0]}.opus")[:2400]) < 0.005

    report = tutti.check(packed.folder)
    assert report["cues"][1] == {"name": "bell 10", "seconds": 2.6, "sound": "stereo"}
    assert "2.60 s  stereo  bell 10\n" in tutti.run("check", song)[0]
    assert contents(tutti.pack(packed.folder, "copy").folder) == contents(packed.folder)
    shutil.rmtree(song / "Cues")
    assert contents(tutti.pack(song).folder) == contents(alone.folder) and not bank.folder.exists()


def test_cues_take_the_songs_gain_and_only_one_that_would_clip_is_turned_down_further(tutti, song):
    write(song / "drone.wav", tone(200, 0.3))
    write(song / "cues" / "loud.wav", tone(500, 0.3, level=0.9) * np.hanning(14400))
    write(song / "cues" / "soft.wav", tone(700, 0.3, level=0.1))
    for gain_db, loud_db in ((-6, -6.9), (6, -1), (0, -0.9)):
        tutti.pack(song, "packed", "--gain-db", str(gain_db))
        bank = PackedSong(tutti.folder / "packed" / "cues")
        assert db(rms(bank.play(1)) / rms(tone(700, 0.3, level=0.1))) == pytest.approx(gain_db, abs=0.2)
        assert db(np.abs(bank.play(0)).max()) == pytest.approx(loud_db, abs=0.4)
    assert "cues/loud.wav is turned down" in str(tutti.check(song, "--gain-db", "6")["guesses"])


def test_cues_are_never_taken_for_a_mix_or_a_click_and_have_no_say_in_tempo_or_layout(tutti, song):
    parts = {"drums": part(1), "bass": part(2)}
    write_parts(song / "Stems", parts)
    alone = tutti.check(song)
    write_parts(song / "cues", {"mix": parts["drums"] + parts["bass"], "drums": parts["drums"], "hush": np.zeros(3000),
                                "click": np.tile(np.r_[tone(900, 0.02, 16000), np.zeros(7680)], 8),
                                "loop 120bpm": part(3, 4, bpm=120)})
    report = tutti.check(song)
    assert names(report) == ["click", "drums", "hush", "loop 120bpm", "mix"]
    assert {**report, "cues": [], "guesses": []} == {**alone, "guesses": []}
    assert [each["name"] for each in report["arrangements"]] == ["main"]

    skipping = tutti.check(song, "--skip", "drums", "--skip", "mix", "--skip", "cues/h*")
    assert skip_codes(skipping) == {"drums.wav": "in_skip", "cues/mix.wav": "in_skip", "cues/hush.wav": "in_skip"}


def test_nothing_but_cues_is_a_song_of_one_silent_layer_also_in_an_archive_and_at_a_given_tempo(tutti, song):
    write(song / "cues" / "bell.wav", sweep(0.3))
    archive = shutil.make_archive(str(tutti.folder / "Garden"), "zip", song.parent, song.name)
    report = tutti.check(archive)
    assert (report["title"], report["layers"], report["bpm"], names(report)) == ("My Song", ["silence"], None, ["bell"])
    assert report["arrangements"][0]["stems"] == ["silent"] and report["guesses"] == []
    timed = tutti.pack(archive, "packed", "--bpm", "120", "--bitrate", "64")  # from the stored survey
    assert timed.manifest["arrangements"] == [{"name": "main", "bars": 8}]
    assert error_db(PackedSong(timed.folder / "cues").play(), sweep(0.3)) < -20
    assert "left out" in tutti.refusal("check", song, "--skip", "bell")
    assert "only cues" in tutti.refusal("check", song, "--bpm", "120", "--sections", "4")
    assert "own audio files" in tutti.refusal("pack", archive, song)


def test_separate_songs_share_the_cues_beside_them(tutti, song):
    write_parts(song, {"one": part(1, 1), "two": part(2, 1) / 8, "cues/bell": part(3, 0.5)})
    tutti.run("pack", song, tutti.folder / "out", "--songs", "yes")
    one, two = (PackedSong(folder) for folder in sorted((tutti.folder / "out").iterdir()))
    assert one.packed["gain_db"] != two.packed["gain_db"] and one.packed["cue_bank"] == two.packed["cue_bank"]


@pytest.mark.parametrize("typed", [{"arrangements": ["verse", {"name": "cues", "folder": "Cues"}]},
                                   {"order": ["verse", "cues"]}, {"cues": False}])
def test_song_json_can_keep_the_folder_as_an_arrangement(tutti, song, typed):
    write_parts(song, {"verse/keys": part(1, 0.5), "cues/keys": part(2, 0.5)})
    assert names(tutti.check(song)) == ["keys"]
    write_song_json(song, **typed)
    report = tutti.check(song)
    assert {each["name"] for each in report["arrangements"]} == {"verse", "cues"} and report["cues"] == []


@pytest.mark.parametrize("make, cause", [
    (lambda cues: write(cues / "BELL.flac", tone(300, 0.1)), "are both the cue"),
    (lambda cues: write(cues / "wide.wav", np.zeros((800, 6))), "cues/wide.wav: has 6 channels"),
    (lambda cues: (cues / "torn.wav").write_bytes(b"RIFF"), "cues/torn.wav"),
    (lambda cues: write(cues / "long.wav", np.zeros(601 * 1000), 1000), "the limit for a cue is 600 s"),
    (lambda cues: [write(cues / f"{n}.wav", np.zeros(80), 8000) for n in range(64)], "limit of 64 cues"),
])
def test_a_cue_that_cannot_play_stops_the_import_with_the_cause(tutti, song, make, cause):
    write(song / "cues" / "bell.wav", tone(300, 0.1))
    make(song / "cues")
    assert cause in tutti.refusal("check", song)


def test_a_cue_that_has_gone_from_the_cache_is_encoded_again_but_a_packed_song_must_be_whole(tutti, song):
    write_parts(song, {"keys": part(1, 0.5), "cues/bell": part(2, 0.5)})
    whole = contents(tutti.pack(song).folder)
    next(tutti.cache.glob("*/cues/segments/*")).unlink()
    assert contents(tutti.pack(song, "again").folder) == whole
    write(tutti.folder / "packed" / "cues" / "horn.wav", tone(300, 0.1))
    assert "ignored, because the song is packed" in tutti.check(tutti.folder / "packed")["guesses"][0]
    next(tutti.folder.glob("packed/cues/segments/*")).unlink()
    assert "pack the song again" in tutti.refusal("check", tutti.folder / "packed")


def test_scatter_is_packed_with_its_patterns_spelt_out_and_refused_where_cues_would_pile_up(tutti, song):
    for name in ("bird 1", "bird 2", "fl\u00fbte"):
        write(song / "cues" / f"{name}.wav", tone(900, 0.1))
    write_long(song / "cues" / "wind.wav", 4)
    write_song_json(song, scatter=[
        {"cues": "Bird*", "every_s": [0.1, 9], "gain_db": [-3.1, 0], "area": [[0, 0.3], [8, 5]]},
        {"cues": ["wind", "flu\u0302te"], "every_s": 0.25}])
    packed = tutti.pack(song)
    assert packed.manifest["scatter"] == tutti.check(packed.folder)["scatter"] == [
        {"cues": ["bird 1", "bird 2"], "every_s": [0.1, 9], "gain_db": [-3.1, 0], "area": [[0, 0.3], [8, 5]]},
        {"cues": ["fl\u00fbte", "wind"], "every_s": [0.25, 0.25], "gain_db": [0, 0], "area": "anywhere"}]
    assert "every 0.1 to 9 s, at -3.1 to 0 dB, between [0, 0.3] and [8, 5]: bird 1," in tutti.run("check", song)[0]

    crowded = [{"cues": "*", "every_s": [0.1, 0.3]}]
    write_song_json(song, scatter=crowded)
    (packed.folder / "song.json").write_text(json.dumps({**packed.manifest, "scatter": crowded}))
    for source in (song, packed.folder):
        refusal = tutti.refusal("check", source)
        assert "rule 1: wind lasts 4 s and the mean gap is 0.2 s" in refusal and "to 0.25 or more" in refusal
    write_song_json(song, scatter=[{"cues": "frog", "every_s": 5}])
    assert 'line 1: "scatter": rule 1: no cue is named "frog"; the song has bird 1' in tutti.refusal("check", song)
