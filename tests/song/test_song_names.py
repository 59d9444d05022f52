"""Folders as music software, separators and games write them."""
import unicodedata

import numpy as np
import pytest

from song_tools import error_db, part, rms, skip_codes, tone, write, write_parts, write_song_json

BEEP = tone(440, 0.2, level=0.05)


def write_all(song, names):
    for name in names:
        write(song / name, BEEP)


def skipped(report):
    return sorted(each["file"] for each in report["skipped"])


@pytest.mark.parametrize("files, title, layers, left_out", [
    ("Set 10-Pad=a|Set 2-Bass=b|Set 1-Kick=c|Set=abc|Set_Master=abc", "Set", "Kick|Bass|Pad", "Set|Set_Master"),
    ("Set 1-Audio=a|Set 2-Audio=b|Set 3-808=c", "Set", "Set 1-Audio|Set 2-Audio|3-808", ""),
    ("Track 1=a|Track 2=b", "My Song", "Track 1|Track 2", ""),
    ("Soprano 1=a|Alto 1=b|Tenor 1=c", "My Song", "Alto 1|Soprano 1|Tenor 1", ""),
    ("Drums_1=a|Bass_1=b", "My Song", "Drums|Bass", ""),
    ("Vocals=a|Vocals Double=b|Vocals Low=c", "My Song", "Vocals|Vocals Double|Vocals Low", ""),
    ("My Song=kd|keys=k|drums=d", "My Song", "drums|keys", "My Song"),
    ("amber=a|amber_knock=b|amber_ticks=c", "amber", "amber|knock|ticks", ""),
    ("Dawn_Kick=k|Dawn_Vox=v|Master=kv", "Dawn", "Kick|Vox", "Master"),
    ("vocals=v|other=o|bass=b|drums=d|no_vocals=obd|mixture=vobd", "My Song", "drums|bass|other|vocals",
     "mixture|no_vocals"),
    ("vocals=v|no_vocals=obd", "My Song", "no_vocals|vocals", ""),
    ("vocals=v|no_vocals=obd|drums=d|no_drums=vob", "My Song", "drums|no_drums", "no_vocals|vocals"),
    ("1_Hit_(Vocals)=v|1_Hit_(Instrumental)=bd", "Hit", "Instrumental|Vocals", ""),
    ("Hit_(Vocals)_v4=v|Hit_(Drums)_v4=d|Hit_(Bass)_v4=b|Hit_(Instrumental)_HQ=db", "Hit", "Drums|Bass|Vocals",
     "Hit_(Instrumental)_HQ"),
    ("Hit-bass-E minor=b|Hit-drums-E minor=d|Hit-metronome-E minor=.", "Hit", "drums|bass", "Hit-metronome-E minor"),
    ("guitar=g|song=s|preview=gs", "My Song", "song|guitar", "preview"),
    ("lead-vocals=a|backing-vocals=b|lead-guitar=c", "My Song", "lead-guitar|backing-vocals|lead-vocals", ""),
    ("01_Kick=k|03_OH-Left=l|04_OH-Right=r", "My Song", "Kick|OH", ""),
    ("master=a", "My Song", "master", ""),
])
def test_names(tutti, song, files, title, layers, left_out):
    """Each letter after a name is a part that the file holds, and a dot is a click."""
    click = tone(1000, 1.3, 16000) * (np.arange(20800) % 4000 < 200)
    write_parts(song, {f"{name}.wav": sum(click if letter == "." else part(ord(letter), 1.3) for letter in letters)
                       for name, letters in (file.split("=") for file in files.split("|"))})
    report = tutti.check(song)
    assert (report["title"], report["layers"]) == (title, layers.split("|"))
    assert skipped(report) == [f"{name}.wav" for name in left_out.split("|") if name]
    assert len(report["arrangements"]) == 1


def test_song_json_may_use_the_names_that_are_shown(tutti, song):
    write_parts(song, {"Dawn_Kick": part(1), "Dawn_Vox": part(2), "Master": part(1) + part(2), "Talk": part(3)})
    write_song_json(song, skip="Talk.wav", layers=["Vox", {"name": "low", "file": "Kick"}])
    assert tutti.check(song)["layers"] == ["Vox", "low"]


def test_silent_tracks_and_mixes_can_be_kept(tutti, song):
    write_parts(song, {"Set 1-Kick": part(1), "Set 2-Bass": part(2), "Set": part(1) + part(2),
                       "Set 3-Return": 0 * part(1)})
    assert skip_codes(tutti.check(song)) == {"Set 3-Return.wav": "silent", "Set.wav": "mix"}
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
