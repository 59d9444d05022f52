"""What the sound decides: mixes, copies, clicks, what plays together, and songs or stems."""
import subprocess
import zipfile

import numpy as np
import pytest
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from scipy.signal import butter, lfilter

from song_tools import band, db, part, rms, skip_codes, times, tone, write, write_parts, write_song_json

LOW_RATE = 16000


def limited(samples, by_db):
    gain = np.minimum(1, np.abs(samples).max() * 10 ** (-by_db / 20) / (maximum_filter1d(np.abs(samples), 400) + 1e-9))
    return samples * uniform_filter1d(gain, 200) * 10 ** (by_db / 20)


def mastered(samples):
    return limited(lfilter(*butter(2, (0.004, 0.3), "bandpass"), np.roll(samples, 200)), 6)


def convert(source, target, *options):
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, *options, target], check=True)


@pytest.mark.parametrize("name, process", [
    ("bounce 7.wav", lambda mix: 0.3 * mix), ("bounce 7.wav", lambda mix: limited(mix, 6)), ("v2.mp3", lambda mix: mix),
    ("v3.wav", lambda mix: np.roll(limited(mix, 6), 700)), ("v3.wav", lambda mix: -mastered(mix))],
    ids=["quieter", "limited", "lossy", "shifted", "equalised"])
def test_a_mix_is_what_the_others_add_up_to(tutti, song, name, process):
    parts = band(120, 12, start=0.1, rate=44100)
    write_parts(song, {**parts, name: process(sum(parts.values()))}, 44100)
    assert skip_codes(tutti.check(song)) == {name: "mix"}


def test_two_masters_do_not_hide_each_other(tutti, song):
    parts = {name: part(seed, 6) for seed, name in enumerate("abcd")}
    mix = sum(parts.values())
    write_parts(song, {**parts, "v1": mastered(mix), "v2": np.roll(mix, 90)})
    assert skip_codes(tutti.check(song)) == {"v1.wav": "mix", "v2.wav": "mix"}


@pytest.mark.parametrize("name, is_mix", [("take 9.wav", True), ("Master.wav", True), ("Master.wav", False)])
def test_a_file_beside_the_arrangements_goes_if_they_are_heard_in_it(tutti, song, name, is_mix):
    a, b, c, d = (part(seed, 4) for seed in range(4))
    whole = mastered(np.concatenate([np.zeros(999), a + b, c + d, a + b])) if is_mix else part(7, 12)
    write_parts(song, {"verse/x": a, "verse/y": b, "chorus/x": c, "chorus/y": d, name: whole})
    report = tutti.check(song)
    assert skip_codes(report) == ({name: "mix"} if is_mix else {})
    assert is_mix or any("Master.wav plays" in guess for guess in report["guesses"])


def test_music_that_is_named_like_a_click_or_a_guide_plays(tutti, song):
    t = times(6, LOW_RATE)
    bell = np.exp(-10 * (t % 0.4)) * tone(800, 6, LOW_RATE)
    write_parts(song, {"bass": part(0, 6), "metronome": part(1, 6), "guide": part(2, 6), "Metronome bell": bell})
    report = tutti.check(song)
    assert skip_codes(report) == {"Metronome bell.wav": "click"}
    assert sum("plays, since it sounds like music" in guess for guess in report["guesses"]) == 2


def test_buses_and_copies_go_and_their_parts_stay(tutti, song):
    a, b, c, d = map(part, range(4))
    write_parts(song, {"a": a, "b": b, "c": c, "d": d, "bus": a + b, "all": limited(a + b + c + d, 3), "c again": c / 2,
                       "d.mp3": d})
    report = tutti.check(song)
    assert report["layers"] == ["a", "b", "c", "d"]
    assert skip_codes(report) == {"bus.wav": "mix", "all.wav": "mix", "c again.wav": "copy", "d.mp3": "copy"}
    assert tutti.check(song, "--skip", "a", "--skip", "b", "--skip", "all")["layers"] == ["bus", "c", "d"]


def test_nothing_goes_that_is_not_in_the_others(tutti, song):
    a, b, c = (part(seed, 12) * (times(12, LOW_RATE) < 11) for seed in range(3))
    solo = part(9, 12) * (times(12, LOW_RATE) > 11.2)
    write_parts(song, {"a": a, "b": b, "c": c, "with a solo": a + b + solo, "far microphone": np.roll(c, 37),
                       "Master": part(5, 12)})
    report = tutti.check(song)
    assert report["skipped"] == [] and any("Master.wav plays" in guess for guess in report["guesses"])


def test_clicks_and_guides(tutti, song):
    t = times(24, LOW_RATE)
    click = 0.5 * np.exp(-150 * (t % 0.5)) * np.sin(2 * np.pi * np.where(t % 2 < 0.5, 1500, 1000) * t)
    hat = np.exp(-150 * (t % 0.5)) * np.random.default_rng(1).normal(0, 0.1, len(t))
    kick = 0.3 * np.exp(-40 * (t % 0.5)) * np.sin(2 * np.pi * 60 * t)
    write_parts(song, {"Track 1": kick, "Track 2": hat, "Track 3": click, "Guide Vox": part(1, 24) * (t % 8 < 1),
                       "Click Synth": part(2, 24), "preview": part(3, 4)})
    assert skip_codes(tutti.check(song)) == {"Track 3.wav": "click", "Guide Vox.wav": "guide", "preview.wav": "preview"}


@pytest.mark.parametrize("files, arrangements", [
    ("I_Alto|I_Bass|I_Tenor|II_Alto|II_Bass|II_Tenor", 1), ("S1_DYN|S1_HSM|A2_DYN|A2_HSM", 1),
    ("Drums/Kick|Drums/Snare|Vocals/Lead", 1), ("Guitar/DI|Bass/DI", 1), ("north/a|south/b", 1),
    ("verse/a|chorus/b", 2), ("north/a|north/b|south/b", 2), ("calm_drums|calm_pad|wild_drums|wild_pad", 2)])
def test_what_sounds_together_is_one_arrangement(tutti, song, files, arrangements):
    names = files.split("|")
    write_parts(song, {name: part(seed, 1.3) for seed, name in enumerate(names)})
    report = tutti.check(song)
    assert len(report["arrangements"]) == arrangements
    assert sum(stem != "silent" for each in report["arrangements"] for stem in each["stems"]) == len(names)


@pytest.mark.parametrize("typed", [{"order": ["II", "I"]}, {"arrangements": ["I", "II"]}, {"layers": ["Alto", "Tenor"]},
                                   {"split_names": True}, {"race": {"lobby": "II"}}])
def test_song_json_that_names_the_halves_of_names_still_splits_them(tutti, song, typed):
    write_parts(song, {name: part(seed, 0.5) for seed, name in enumerate(["I_Alto", "I_Tenor", "II_Alto", "II_Tenor"])})
    write_song_json(song, **typed)
    assert [each["name"] for each in tutti.check(song)["arrangements"]] == ["I", "II"]


def write_album(folder, tmp_path):
    for index in range(3):
        source = write(tmp_path / "source.wav", part(index, 4 + index) * 2.0 ** (1 - index), LOW_RATE)
        convert(source, folder / f"0{index}.{'mp3 flac m4a'.split()[index]}", "-metadata", f"title=Tüne {index}",
                "-metadata", "artist=The Reeds")


def test_tagged_files_are_songs_of_their_own_at_one_loudness(tutti, song, tmp_path):
    write_album(song, tmp_path)
    songs = tutti.check(song)["songs"]
    assert [(each["title"], each["artist"], len(each["layers"])) for each in songs] == [
        (f"Tüne {index}", "The Reeds", 1) for index in range(3)]
    tutti.run("pack", song, tmp_path / "out")
    levels = [db(rms(tutti.pack(folder, "copy").play())) for folder in sorted((tmp_path / "out").iterdir())]
    assert len(levels) == 3 and max(levels) - min(levels) < 2
    assert len(tutti.check(song, "--songs", "no")["layers"]) == 3
    assert "3 separate songs" in tutti.refusal("render", song, "--speakers", "1", "--seconds", "1", "--out", tmp_path)
    with zipfile.ZipFile(tmp_path / "album.zip", "w") as archive:
        for path in song.iterdir():
            archive.write(path, f"album/{path.name}")
    assert tutti.check(tmp_path / "album.zip")["songs"] == songs


def test_a_lone_tagged_file_is_the_same_song_as_in_its_album(tutti, song, tmp_path):
    write_album(song, tmp_path)
    for path, in_album in zip(sorted(song.iterdir()), tutti.check(song)["songs"], strict=True):
        alone = tutti.check(path)
        assert all(alone[key] == in_album[key] for key in ("title", "artist", "gain_db")) and alone["gain_db"]
    as_stem = tutti.check(song / "00.mp3", "--songs", "no")
    assert (as_stem["title"], as_stem["artist"], as_stem["gain_db"]) == ("00", None, 0)


def test_long_files_with_no_tags_are_asked_about_unless_they_play_together(tutti, song):
    def write_two(bpm):
        for seed, name in enumerate(["north", "south"]):
            write(song / f"{name}.wav", part(seed, 31 + seed, 4000, bpm) + tone(50 + seed, 31 + seed, 4000, 0.01), 4000)

    write_two(None)
    assert tutti.check(song)["may_be_songs"]
    assert len(tutti.check(song, "--songs", "yes")["songs"]) == 2
    write_two(97)
    assert not tutti.check(song)["may_be_songs"]


@pytest.mark.parametrize("typed, message", [
    ({"skip": "clik"}, '"clik" in "skip" matches no'), ({"keep": "x*"}, '"x*" in "keep" matches no'),
    ({"keep": "a", "skip": "a"}, "a.wav is not kept"), ({"mp3_delay": 0}, '"mp3_delay" has no effect'),
    ({"tails": True}, '"tails" has no effect'), ({"split_names": True}, '"split_names" has no effect'),
    ({"layers": [{"name": "a", "repeat": True}]}, "a does not repeat"),
    ({"bpm": 400, "arrangements": [{"name": "x", "start_bar": 1, "bars": 1}]}, "never plays"),
    ({"bpm": 400, "arrangements": [{"name": "x", "start_bar": 99}]}, "the music ends in bar 3")])
def test_what_is_typed_in_vain_gets_a_message(tutti, song, typed, message):
    write_parts(song, {"a": part(1, 1.3), "b": part(2, 1.3)})
    write_song_json(song, **typed)
    assert any(message in guess for guess in tutti.check(song)["guesses"])


def test_archives_in_an_archive_are_named_and_its_folders_are_not_counted(tutti, song, tmp_path):
    with zipfile.ZipFile(tmp_path / "outer.zip", "w") as archive:
        archive.writestr("inner.zip", "")
    assert "the archive inner.zip" in tutti.refusal("check", tmp_path / "outer.zip")
    with zipfile.ZipFile(tmp_path / "full.zip", "w") as archive:
        archive.mkdir("song")
        archive.write(write(song / "a.wav", tone(440, 0.2)), "song/a.wav")
        for index in range(49999):
            archive.writestr(f"song/{index}.asd", "")
    assert tutti.check(tmp_path / "full.zip")["layers"] == ["a"]


def test_song_json_in_any_case_and_with_windows_paths(tutti, song):
    write_parts(song, {"intro/a": part(1, 0.5), "intro/b": part(2, 0.5)})
    (song / "Song.JSON").write_text(r'{"skip": "intro\\b.wav"}')
    assert tutti.check(song)["layers"] == ["a"]


def test_a_silent_song_says_so(tutti, song):
    assert "whole song is silent" in tutti.check(write(song / "a.wav", np.zeros(9600)))["guesses"][0]


def test_audio_is_found_beside_empty_folders_or_its_place_is_named(tutti, song):
    write(song / "cards" / "take 1" / "a.wav", tone(440, 0.2))
    (song / "other").mkdir()
    assert tutti.check(song)["layers"] == ["a"]
    write(song / "other" / "take 2" / "a.wav", tone(440, 0.2))
    assert "if the song is in cards/take 1" in tutti.refusal("check", song)


@pytest.mark.parametrize("name, options", [("a.caf", ["-c:a", "alac"]), ("a.wav", ["-c:a", "libmp3lame"]),
                                           ("a.mp3", ["-f", "mp4"]), ("a.mp3", ["-f", "wav"]),
                                           ("a.mp3", ["-write_xing", "0"])])
def test_a_file_is_read_by_its_content(tutti, song, tmp_path, name, options):
    convert(write(tmp_path / "source.wav", tone(240, 3.3, 44100), 44100), song / name, *options)
    report = tutti.check(song)
    assert report["bpm"] is None and report["arrangements"][0]["seconds"] == pytest.approx(3.3, abs=0.06)


@pytest.mark.parametrize("code", [0x220002, 0x0b0002, 0x180002, 0x170002], ids=["rf64", "w64", "caf", "flac"])
def test_a_file_that_is_cut_off_is_refused(tutti, song, code):
    path = write(song / "a.wav", np.random.default_rng(1).normal(0, 0.1, 8 * LOW_RATE), LOW_RATE, code)
    path.write_bytes(path.read_bytes()[:path.stat().st_size * 55 // 100])
    line = tutti.refusal("check", song)
    assert "cut off" in line and ("near" not in line or "near 4." in line)
