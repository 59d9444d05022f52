"""Folders as music software, separators and games write them."""
import unicodedata

import numpy as np
import pytest

from song_tools import error_db, rms, tone, write, write_song_json

BEEP = tone(440, 0.2, level=0.05)


def write_all(song, names):
    for name in names:
        write(song / name, BEEP)


def skipped(report):
    return sorted(each["file"] for each in report["skipped"])


@pytest.mark.parametrize("files, title, layers, left_out", [
    ("Set 10-Pad|Set 2-Bass|Set 1-Kick|Set|Set_Master", "Set", ["Kick", "Bass", "Pad"], "Set|Set_Master"),
    ("Set 1-Audio|Set 2-Audio|Set 3-808", "Set", ["Set 1-Audio", "Set 2-Audio", "3-808"], ""),
    ("Track 1|Track 2", "My Song", ["Track 1", "Track 2"], ""),
    ("Vocals|Vocals Double|Vocals Low", "My Song", ["Vocals", "Vocals Double", "Vocals Low"], ""),
    ("My Song|keys|drums", "My Song", ["drums", "keys"], "My Song"),
    ("vocals|other|bass|drums|no_vocals|mixture", "My Song", ["drums", "bass", "other", "vocals"], "mixture|no_vocals"),
    ("vocals|no_vocals", "My Song", ["no_vocals", "vocals"], ""),
    ("vocals|no_vocals|drums|no_drums", "My Song", ["drums", "no_drums"], "no_vocals|vocals"),
    ("1_Hit_(Vocals)|1_Hit_(Instrumental)", "Hit", ["Instrumental", "Vocals"], ""),
    ("guitar|song|preview", "My Song", ["song", "guitar"], "preview"),
    ("lead-vocals|backing-vocals|lead-guitar", "My Song", ["lead-guitar", "backing-vocals", "lead-vocals"], ""),
    ("master", "My Song", ["master"], ""),
])
def test_names(tutti, song, files, title, layers, left_out):
    write_all(song, [f"{name}.wav" for name in files.split("|")])
    report = tutti.check(song)
    assert (report["title"], report["layers"]) == (title, layers)
    assert skipped(report) == [f"{name}.wav" for name in left_out.split("|") if name]
    assert len(report["arrangements"]) == 1


def test_silent_tracks_and_mixes_can_be_kept(tutti, song):
    write_all(song, ["Set 1-Kick.wav", "Set 2-Bass.wav", "Set.wav"])
    write(song / "Set 3-Return.wav", 0 * BEEP)
    assert {"file": "Set 3-Return.wav", "code": "silent", "reason": "silent"} in tutti.check(song)["skipped"]
    report = tutti.check(song, "--keep", "Return", "--keep", "Set.wav", "--skip", "kick", "--title", "Mine")
    assert (report["title"], sorted(report["layers"])) == ("Mine", ["Bass", "Return", "Set"])


def test_halves_make_one_stereo_stem(tutti, song):
    write(song / "Gtr.L.wav", tone(440, 0.3))
    write(song / "Gtr.R.wav", tone(660, 0.3))
    write(song / "Keys.L.wav", BEEP)
    packed, report = tutti.pack(song), tutti.check(song)
    assert report["layers"] == ["Gtr", "Keys.L"]
    assert "Keys.L.wav has no right half, and plays as mono" in report["guesses"]
    assert error_db(packed.play(channel=0), tone(440, 0.3)) < -25
    assert error_db(packed.play(channel=1), tone(660, 0.3)) < -25
    write_song_json(song, pairs=False)
    assert tutti.check(song)["layers"] == ["Gtr.L", "Gtr.R", "Keys.L"]


@pytest.mark.parametrize("files, arrangements", [
    ("verse-drums|verse-bass|chorus-drums", ["verse", "chorus"]),
    ("Hit Verse 2 Drums|Hit Verse 2 Bass|Hit Verse 10 Drums", ["Verse 2", "Verse 10"]),
    ("drums_intro|bass_intro|drums_drop", ["intro", "drop"]),
    ("A_drums|A_bass|B_drums|B_bass|C_drums", ["A", "B", "C"]),
    ("verse/verse-drums|verse/verse-bass|chorus/chorus-drums", ["verse", "chorus"]),
])
def test_arrangements_in_names(tutti, song, files, arrangements):
    write_all(song, [f"{name}.wav" for name in files.split("|")])
    report = tutti.check(song)
    assert [each["name"] for each in report["arrangements"]] == arrangements
    assert [name.lower() for name in report["layers"]] == ["drums", "bass"]
    assert report["arrangements"][-1]["stems"] == ["mono", "silent"]


def test_accents_and_case_in_any_script(tutti, song):
    write_all(song, ["a/" + unicodedata.normalize("NFD", "Flûte.wav"), "b/FLÛTE.wav", "a/Бас.wav", "b/бас.wav"])
    assert tutti.check(song)["layers"] == ["FLÛTE", "Бас"]
    write_song_json(song, layers=[{"name": "笛", "file": "flûte"}])
    assert [each["stems"] for each in tutti.check(song)["arrangements"]] == [["mono"], ["mono"]]


def test_song_json_as_macos_types_it(tutti, song):
    write_all(song, ["été/a.wav", "hiver/a.wav"])
    name = unicodedata.normalize("NFD", "été")
    write_song_json(song, order=[name], race={"podium": name})
    manifest = tutti.pack(song).manifest
    assert (manifest["order"], manifest["race"]) == (["été"], {"podium": "été"})


def test_each_channel_is_a_layer(tutti, song):
    channels = [tone(200 + 50 * index, 0.2, level=0.01) for index in range(64)]
    packed = tutti.pack(write(song / "choir.wav", np.stack(channels, 1)))
    assert [each["name"] for each in packed.manifest["layers"]] == [f"choir {index + 1}" for index in range(64)]
    assert all(error_db(packed.play(layer=index), channels[index]) < -20 for index in (0, 9, 63))
    assert len(list(tutti.cache.iterdir())) == 1


def test_tracks_are_grouped_by_hand_or_by_family(tutti, song):
    tones = {name: tone(200 * (index + 1), 0.3, level=0.1)
             for index, name in enumerate(["Kick In", "Kick Out", "Snare", "Bass", "Lead Vox", "Choir"])}
    for name, samples in tones.items():
        write(song / f"{name}.wav", samples)
    packed = tutti.pack(song, "packed", "--max-layers", "3")
    assert [each["name"] for each in packed.manifest["layers"]] == ["drums", "Bass", "vocals"]
    assert error_db(packed.play(layer=2), tones["Lead Vox"] + tones["Choir"]) < -25
    write_song_json(song, layers=[{"name": "low", "files": ["kick*", "Bass"]}, {"name": "rest", "file": "*"}])
    packed = tutti.pack(song)
    assert error_db(packed.play(layer=0), tones["Kick In"] + tones["Kick Out"] + tones["Bass"]) < -25
    assert error_db(packed.play(layer=1), tones["Snare"] + tones["Lead Vox"] + tones["Choir"]) < -25


def test_edits_survive_a_new_export(tutti, song):
    write_all(song, ["Set v1 1-Kick.wav", "Set v1 2-Bass.wav", "Set v1 3-Pad.wav"])
    write_song_json(song, unlisted="add", layers=[{"name": "low", "file": "Bass"}, "Pad", "Kick"])
    assert tutti.check(song)["layers"] == ["low", "Pad", "Kick"]
    for path in song.glob("*.wav"):
        path.unlink()
    write_all(song, ["Set v2 1-Kick.wav", "Set v2 2-Horn.wav", "Set v2 3-Bass.wav"])
    assert tutti.check(song)["layers"] == ["low", "Kick", "Horn"]


def test_the_gain_can_be_set(tutti, song):
    write(song / "a.wav", tone(440, 0.3))
    assert rms(tutti.pack(song, "packed", "--gain-db", "-6").play()) == pytest.approx(rms(tone(440, 0.3)) / 2, rel=0.02)
