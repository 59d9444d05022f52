"""Free loops and weighted orders."""
import numpy as np
import pytest

from song_tools import RATE, click_db, db, error_db, part, sweep, times, tone, write, write_parts, write_song_json


def whole_cycles(frames, cycles, level=0.25):
    return level * np.cos(2 * np.pi * cycles * np.arange(frames) / frames)


def test_free_layers_keep_their_lengths_to_the_frame_loop_without_a_seam_and_imply_no_tempo(tutti, song):
    loops = [whole_cycles(4 * RATE, 1201), whole_cycles(4 * RATE + 1, 2001), tone(333.3, 1.1)]
    write_parts(song, dict(zip(["1 low", "2 middle", "3 top"], loops)), RATE)
    assert tutti.check(song, "--skip", "3 top")["bpm"] == 120
    write_song_json(song, free=True)
    packed = tutti.pack(song)
    assert "bpm" not in packed.manifest
    assert [loop["frames"] for loop in packed.packed["free_loops"]] == [len(loop) for loop in loops]
    for layer, loop in enumerate(loops):
        played = packed.play(0, 0, layer=layer)
        assert error_db(played[len(loop):-240], loop[:-240]) < -30
        assert click_db(played, len(loop)) < -55
    report = tutti.check(song)
    assert report["free_seconds"] == pytest.approx([len(loop) / RATE for loop in loops]) and report["guesses"] == []
    assert "3 top, a free loop of 1.1 s\n" in tutti.run("check", song)[0]
    assert tutti.check(song, "--bpm", "97")["free_seconds"] == report["free_seconds"]


def test_a_free_layer_has_no_say_in_the_tempo_and_is_one_length_in_all_arrangements(tutti, song):
    beat = part(1, 2.4, bpm=100)
    write_parts(song, {"verse/drums": beat, "chorus/drums": beat / 2, "verse/wind 140bpm": sweep(60 / 140 * 12, 16000),
                       "chorus/wind 140bpm": sweep(1, 16000), "outro/wind 140bpm": sweep(2, 16000)})
    write_song_json(song, free=True, layers=["wind", {"name": "drums", "free": False}], bars=1)
    packed, report = tutti.pack(song), tutti.check(song)
    assert report["bpm"] == 100 and report["skipped"] == []
    assert [each["seconds"] for each in report["arrangements"]] == [2.4] * 3
    assert [layer.get("free") for layer in report["layout"]["layers"]] == [None, False]
    assert packed.packed["free_loops"][1] is None
    frames = packed.packed["free_loops"][0]["frames"]
    assert frames == 3 * len(times(60 / 140 * 12, 16000))
    assert error_db(packed.play(1)[:RATE], sweep(1)) < -25 and len(packed.play(1)) == frames
    assert np.abs(packed.play(1)[RATE + 2400:]).max() < 1e-3
    assert error_db(packed.play(1, layer=1)[:-240:3], beat[:-80] / 2) < -15
    assert "lasts 1.000 s, and silence fills the rest of its free layer's 5.143 s" in str(report["guesses"])


def test_a_free_layer_is_whole_in_every_section_of_a_piece_that_is_cut_up(tutti, song):
    write_parts(song, {"keys": part(1, 2), "wind": sweep(2.7, 16000)})
    write_song_json(song, bpm=240, sections=1, layers=["keys", {"name": "wind", "free": True}])
    packed = tutti.pack(song)
    assert len(packed.manifest["arrangements"]) == 2 and packed.stem(0, 1) == packed.stem(1, 1)
    assert error_db(packed.play(1, layer=1), sweep(2.7)) < -25


def test_the_gain_allows_for_free_layers_whose_peaks_meet_only_in_a_later_pass(tutti, song):
    for index, seconds in enumerate((0.7, 1.1, 1.3)):
        loop = np.zeros(round(seconds * RATE))
        loop[index * 9600:][:4800] = tone(500, 0.1, level=0.6) * np.hanning(4800)
        write(song / f"{index} hit.wav", loop)
    assert tutti.check(song, "--bpm", "none")["gain_db"] == 0
    write_song_json(song, layers=["0 hit", *({"name": f"{index} hit", "free": True} for index in (1, 2))])
    packed = tutti.pack(song)
    assert db(sum(np.abs(packed.play(layer=layer)).max() for layer in range(3))) == pytest.approx(-1, abs=0.2)


def test_weights_are_packed_as_weights(tutti, song):
    write_parts(song, {f"{name}/keys": part(seed, 0.3) for seed, name in enumerate(("verse", "chorus", "cod\u00e0"))})
    write_song_json(song, order={"Chorus": 2, "verse": 6, "coda\u0300": 0})
    packed = tutti.pack(song)
    assert packed.manifest["order"] == tutti.check(packed.folder)["weights"] == {"verse": 3, "chorus": 1}
    assert "3 x verse" in tutti.run("check", song)[0]
    write_song_json(song, order={"bridge": 1})
    assert 'line 1: "order": no arrangement is named "bridge"' in tutti.refusal("check", song)
