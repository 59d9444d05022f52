"""A song that Tutti 0.1.0 held keeps its layers, their order and its arrangements.

songs_0.1.0.json has the text files of the state folder and the cache as that version wrote them for these songs. With
TUTTI_OLD_BIN set to a folder of its programs, they are written anew, and the tests run on the folders that it left.
"""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

import programs.server
from test_song_edits import mix, pitches, report, tagged
from uploading import beep, change, edit, upload

STORED = Path(__file__).with_name("songs_0.1.0.json")
STATE = ".local/state/tutti/server"


def beeps(*names, lowest=200):
    return {f"{name}.wav": beep(lowest + 70 * index) for index, name in enumerate(names)}


BAND = beeps("kick", "bass", "lead")
ON_DISK = {
    "Mixed": {**BAND, "A Rough Mix.wav": mix(BAND), "metronome.wav": beep(900)},
    "Choir": beeps("I_Alto", "I_Bass", "II_Alto", "II_Bass"),
    "Sorted": beeps("Drums/Kick", "Drums/Snare", "Bass/Bass"),
    "Amber": beeps("amber", "amber_knock", "amber_ticks"),
    "Pair": beeps("01_Kick", "03_OH-Left", "04_OH-Right"),
    "Split": beeps("Kite_(Vocals)_v4", "Kite_(Drums)_v4"),
    "Plain": beeps("drums", "keys", lowest=310),
    "Stage": beeps("verse/keys", "cues/keys", lowest=420),
    "Signals": beeps("cues/bell", "cues/horn", lowest=530),
    "": {"lone.wav": tagged(610, "Tune")},
}
UPLOADED = {**beeps("Dawn_Kick", "Dawn_Vox", "Dawn_Pad"), "Master.wav": beep(800)}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def layouts(server):
    songs = server.api("GET", "songs")[1]["songs"][1:]
    return {song["title"]: [song["layers"], song["arrangements"], song["bpm"], pitches(server, song["id"])]
            for song in songs}


def key_of_mixed(room):
    return hashlib.sha256(bytes(room.home("library") / "Mixed")).hexdigest()[:32]


def run_old_server(room, monkeypatch):
    with monkeypatch.context() as old:
        old.setattr(programs.server, "BIN", Path(os.environ["TUTTI_OLD_BIN"]))
        server = room.server("--library", room.home("library"))
    song = upload(server, "Dawn", UPLOADED)["song"]
    song = edit(server, song, unlisted="add", layers=[{"name": "voice", "file": "Dawn_Vox"}])["song"]
    server.api("POST", "sessions/main/song", {"song": "Mixed"})
    stored = {"layouts": layouts(server)}
    server.stop()
    paths = [*server.home.glob(".cache/tutti/songs/*/*"), *(server.home / STATE).glob("songs/*"),
             server.home / STATE / "state.json"]
    stored["files"] = {str(path.relative_to(server.home)):
                       path.read_text().replace(str(room.folder), "ROOM").replace(key_of_mixed(room), "MIXED_KEY")
                       for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns) if path.is_file()}
    STORED.write_text(json.dumps(stored, separators=(",", ":")).replace(',".', ',\n".') + "\n")


def lay_out_stored_files(room):
    home = room.home("server")
    for age, (name, text) in enumerate(json.loads(STORED.read_text())["files"].items()):
        text = text.replace("ROOM", str(room.folder)).replace("MIXED_KEY", key_of_mixed(room))
        write_files(home, {name: text.encode()})
        os.utime(home / name, (age, age))
        if name.startswith(f"{STATE}/songs"):
            write_files(home / STATE / "uploads" / json.loads(text)["upload"] / "Dawn", UPLOADED)


@pytest.fixture
def before(room, monkeypatch):
    for title, files in ON_DISK.items():
        write_files(room.home("library") / title, files)
    if "TUTTI_OLD_BIN" in os.environ:
        run_old_server(room, monkeypatch)
    else:
        lay_out_stored_files(room)
    return json.loads(STORED.read_text())["layouts"]


def test_old_layouts_are_stored_once_as_edits_until_the_new_guesses_are_accepted(room, before):
    assert room.run("tutti", "check", room.home("library") / "Mixed").returncode == 0  # which prunes the cache
    server = room.server("--library", room.home("library"))
    assert layouts(server) == before
    server.stop()
    shutil.rmtree(server.home / ".cache")
    server = room.server("--library", room.home("library"))
    assert layouts(server) == before

    songs = {song["title"]: report(server, song["id"]) for song in server.api("GET", "songs")[1]["songs"]}
    assert songs["Plain"]["edits"] == {} and songs["Mixed"]["has_old_layout"]
    assert before["Stage"][1] == ["cues", "verse"] and songs["Stage"]["cues"] == songs["cues"]["cues"] == []
    assert songs["lone"]["gain_db"] == 0
    assert all(song.get("unused_edits", []) == [] for song in songs.values())
    accepted = edit(server, songs["Mixed"]["id"])["song"]
    edit(server, songs["Choir"]["id"])
    assert report(server, edit(server, songs["Stage"]["id"])["song"])["cues"][0]["name"] == "keys"
    server.stop()
    server = room.server("--library", room.home("library"))
    assert layouts(server)["Mixed"][0] == ["kick", "bass", "lead", "metronome"] != before["Mixed"][0]
    assert layouts(server)["Choir"][1] == ["main"] != before["Choir"][1]
    change(server, accepted, "undo")
    assert layouts(server)["Mixed"] == before["Mixed"]


def test_a_song_that_is_away_at_the_upgrade_and_a_second_server_get_the_old_layout_too(room, before):
    library = room.home("library")
    (library / "Choir").rename(room.folder / "away")
    room.server("--library", library).stop()
    (room.folder / "away").rename(library / "Choir")
    del before["Dawn"]  # which is an upload
    for state in ([], ["--state-dir", room.folder / "second"]):
        server = room.server("--library", library, *state, variables={"TUTTI_HOST_KEY": "1" * 32})
        assert before.items() <= layouts(server).items()
        server.stop()


def test_with_the_cache_gone_the_song_of_a_session_still_keeps_its_layers(room, before):
    shutil.rmtree(room.home("server") / ".cache")
    assert layouts(room.server("--library", room.home("library")))["Mixed"] == before["Mixed"]
