"""What the importer makes of folders, lengths and song.json, and what it refuses."""
import os
import struct

import numpy as np
import pytest

from song_tools import RATE, error_db, rms, sweep, tone, write, write_long, write_song_json

BEEP = tone(440, 0.2)


def test_files_are_layers_in_natural_order(tutti, song):
    for name in ("10 Keys.wav", "2 bäss.wav", "1 Drums.wav", "03 Pad.wav", "Zither.wav", "alto.wav", ".hidden.wav"):
        write(song / name, BEEP / 4)
    (song / "cover.png").write_text("")
    (song / "notes.txt").write_text("")
    (song / "empty").mkdir()
    report = tutti.check(f"{song}/")
    assert report["title"] == "My Song" and report["bpm"] is None
    assert report["layers"] == ["1 Drums", "2 bäss", "03 Pad", "10 Keys", "alto", "Zither"]
    assert [(each["name"], each["seconds"]) for each in report["arrangements"]] == [("main", 0.2)]
    assert [each["file"] for each in report["skipped"]] == ["empty", "notes.txt"]
    assert "notes.txt: not WAV" in tutti.run("check", song)[0]


def test_a_lone_file_whose_name_is_not_utf8(tutti, song):
    report = tutti.check(write(song / os.fsdecode(b"caf\xe9.wav"), BEEP))
    assert (report["title"], report["layers"]) == ("caf?", ["caf?"])


def test_sub_folders_are_arrangements(tutti, song):
    for name in ("verse/drums.wav", "chorus/Drums.flac", "chorus/bass.wav"):
        write(song / name, BEEP)
    packed = tutti.pack(song)
    assert packed.manifest["arrangements"] == [{"name": "verse"}, {"name": "chorus"}]
    assert [[rms(packed.play(each, layer=layer)) > 0.1 for layer in (0, 1)] for each in (0, 1)] == [
        [True, False], [True, True]]


def test_song_json_names_orders_and_selects(tutti, song):
    write(song / "A" / "low.wav", tone(110, 0.875))
    write(song / "A" / "top.wav", sweep(0.875))
    write(song / "A" / "click.wav", BEEP)
    write(song / "b" / "top.wav", sweep(1.75))
    write_song_json(song, title="Séance", bpm=240, metre="7/8", order=["intro", "B", "b"],
                    layers=[{"name": "lead", "file": "top.wav"}, "low"],
                    arrangements=["b", {"name": "intro", "folder": "A", "bars": 1}])
    packed = tutti.pack(song)
    assert {**packed.manifest, "packed": None} == {
        "version": 1, "title": "Séance", "bpm": 240, "metre": "7/8", "layers": [{"name": "lead"}, {"name": "low"}],
        "arrangements": [{"name": "b", "bars": 2}, {"name": "intro", "bars": 1}], "order": ["intro", "b", "b"],
        "packed": None}
    assert error_db(packed.play(1, layer=0), sweep(0.875)) < -25
    assert tutti.check(song)["skipped"] == [
        {"file": "A/click.wav", "code": "unlisted", "reason": "not listed in song.json"}]


def test_bitrate_for_the_song_and_for_a_layer(tutti, song):
    for name in "ab":
        write(song / f"{name}.wav", np.random.default_rng(1).normal(0, 0.05, RATE))
    write_song_json(song, bitrate=40, layers=["a", {"name": "b", "bitrate": 120}])
    packed = tutti.pack(song)
    for layer, kbps in enumerate((40, 120)):
        size = (packed.folder / "segments" / f"{packed.stem(layer=layer)['segments'][0]}.opus").stat().st_size
        assert size * 8 / 1100 == pytest.approx(kbps, rel=0.25)


@pytest.mark.parametrize("seconds, bpm", [((1920 / 124, 1920 / 124), 124), ((1920 / 127.5,), 127.5),
                                          ((16, 15), None), ((5,), None), ((30,), None)])
def test_tempo_is_inferred_only_from_eight_plausible_bars(tutti, song, seconds, bpm):
    for index, length in enumerate(seconds):
        write_long(song / str(index) / "a.wav", length)
    report = tutti.check(song)
    assert report["bpm"] == pytest.approx(bpm, abs=0.001)
    assert "tempo" in report["guesses"][0]
    assert [each["seconds"] for each in report["arrangements"]] == pytest.approx(seconds, abs=0.001)


def test_a_stem_that_is_not_a_loop_is_padded(tutti, song):
    write(song / "hit.wav", tone(440, 1))
    write(song / "odd.wav", tone(440, 0.7))
    write_song_json(song, bpm=240, bars=2, layers=[{"name": "hit", "repeat": False}, "odd"])
    packed = tutti.pack(song)
    assert all(rms(packed.play(layer=layer)[50000:90000]) < 1e-3 for layer in (0, 1))
    assert "odd.wav lasts 0.700 bars" in tutti.check(song)["guesses"][1]


def test_audible_excess_is_never_dropped(tutti, song):
    write(song / "a.wav", tone(440, 5, 8000), 8000)
    write_song_json(song, bpm=400, bars=8)
    assert "a.wav: lasts 8.333 bars at 400 bpm" in tutti.refusal("check", song)
    write_song_json(song, bpm=400)
    assert tutti.check(song)["arrangements"][0]["bars"] == 9
    write_long(song / "a.wav", 5)
    assert tutti.check(song)["arrangements"][0]["bars"] == 8


def test_byte_order_mark_and_crlf(tutti, song):
    write(song / "a.wav", tone(440, 1))
    (song / "song.json").write_bytes(b'\xef\xbb\xbf{\r\n"bpm": 240.0,\r\n"bars": 1.0\r\n}\r\n')
    assert tutti.check(song / "song.json")["bpm"] == 240


@pytest.mark.parametrize("text, cause", [
    ('{\n"bpm": 120,\n}', "line 3"),
    ('{"bpm": 120,\n"bpm": 121}', "line 2: duplicate"),
    ('{"title": "a,\\"[",\n"tempo": 120}', 'line 2: unknown key "tempo"; did you mean "bpm"?'),
    ('{"layers": [\n{"name": "a"},\n{"name": "b",\n"fiel": "a"}]}', 'line 4: layer 2: unknown key "fiel"; did you'),
    ('{"zebra": 1}', "the keys are version, title"),
    ('{\n\n"race": {"lobby": "x"}}', 'line 3: "race": "lobby": no arrangement'),
    ('{"version": 2, "novelty": 1}', "newer"),
    ('{\r\n"bpm": "120"}', 'line 2: "bpm" must be a number from 20 to 400, without quotes'),
    ('{"metre": "4/3"}', '"metre"'),
    ('{"bars": 8}', 'need "bpm"'),
    ('{"layers": ["a", {"name": "b", "file": "../a.wav"}]}', 'layer 2: no audio file is named "../a.wav"'),
    ('{"layers": ["a", "A"]}', "two layers"),
    ('{"arrangements": ["x", "y"]}', "arrangement 1: no sub-folder"),
    ('{"order": ["verse"]}', "the song has main"),
])
def test_mistakes_in_song_json(tutti, song, text, cause):
    write(song / "a.wav", BEEP)
    (song / "song.json").write_text(text)
    line = tutti.refusal("check", song)
    assert "song.json" in line and cause in line


@pytest.mark.parametrize("suffix", ["wav", "aiff", "flac", "ogg", "opus", "mp3"])
def test_a_damaged_file_is_named(tutti, song, suffix):
    path = write(song / f"bad.{suffix}", np.random.default_rng(1).normal(0, 0.1, 3 * RATE))
    whole = path.read_bytes()
    for content in (whole[:len(whole) * 3 // 4], b"", b"plain text\n" * 500):
        path.write_bytes(content)
        assert path.name in tutti.refusal("check", song)
    assert list(tutti.cache.iterdir()) == []


@pytest.mark.parametrize("samples, cause", [(np.zeros((9600, 65)), "65 channels"), (np.full(RATE, np.nan), "number"),
                                            (np.zeros(0), "no audio"), (BEEP[:100], "shorter than")])
def test_audio_that_cannot_be_played(tutti, song, samples, cause):
    assert cause in tutti.refusal("check", write(song / "a.wav", samples))


@pytest.mark.parametrize("suffix", ["ogg", "opus"])
def test_chained_ogg_is_read_whole(tutti, song, suffix):
    path = song / f"a.{suffix}"
    links = [samples * np.hanning(len(samples)) for samples in (BEEP, sweep(0.3))]
    path.write_bytes(b"".join(write(path, samples).read_bytes() for samples in links))
    assert error_db(tutti.pack(song).play(), np.concatenate(links)) < -20


def test_two_files_for_one_layer(tutti, song):
    write(song / "a.wav", BEEP)
    write(song / "a.flac", sweep(0.2))
    assert "a.flac and a.wav" in tutti.refusal("check", song)
    assert tutti.check(song, "--skip", "*.flac")["layers"] == ["a"]


def test_limits(tutti, song):
    assert "no WAV" in tutti.refusal("check", song)
    size = 5 * 3600 * 1000
    with open(song / "long.wav", "wb") as file:
        file.write(struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 1, 1000, 1000, 1, 8,
                               b"data", size))
        file.truncate(size + 44)
    assert "5.0 hours" in tutti.refusal("check", song)
    (song / "long.wav").unlink()
    for index in range(65):
        write(song / f"{index}.wav", BEEP)
    assert "more than 64 layers" in tutti.refusal("check", song)
