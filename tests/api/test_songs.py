"""Uploading, editing and removing songs on a running server."""

import json

import numpy as np
import pytest

from programs import StandIn, wait_for
from uploading import beep, begin, change, edit, outcome, send, upload

BAND = {"drums.wav": beep(200), "bass.wav": beep(300), "vocals.wav": beep(500)}


@pytest.fixture
def server(room):
    return room.server()


def titles(server):
    return [song["title"] for song in server.api("GET", "songs")[1]["songs"]][1:]


def uploads(server):
    return list(server.home.glob(".local/state/tutti/server/uploads/*"))


def test_an_upload_and_its_edits_outlast_a_restart_and_a_new_version(room, server):
    first = upload(server, "Band", BAND)["song"]
    edited = edit(server, first, title="Live", unlisted="add", layers=[{"name": "voice", "file": "vocals"}])["song"]
    server.stop()
    server = room.server()
    assert server.api("GET", f"songs/{edited}")[1]["layers"] == ["voice", "drums", "bass"]
    second = upload(server, "Band 2", {**BAND, "keys.wav": beep(400)}, replaces=edited)["song"]
    assert server.api("GET", f"songs/{second}")[1]["layers"] == ["voice", "drums", "bass", "keys"]
    assert titles(server) == ["Live"] and len(uploads(server)) == 2
    assert change(server, second, "accept")["song"] == second and len(uploads(server)) == 1
    assert server.api("DELETE", f"songs/{second}")[0] == 200
    assert titles(server) == uploads(server) == []
    server.stop()
    assert titles(room.server()) == []


def test_editing_a_folder_on_the_servers_disk_leaves_it_alone(room, tmp_path):
    for name, content in BAND.items():
        (tmp_path / name).write_bytes(content)
    server = room.server(tmp_path)
    edited = edit(server, server.status()["song_id"], bpm=240, bars=1)["song"]
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == BAND
    assert server.api("DELETE", f"songs/{edited}")[0] == 409
    server.stop()
    assert room.server(tmp_path).status()["bpm"] == 240


def test_a_session_plays_on_while_its_song_is_edited_and_removed(server):
    song = upload(server, "Band", BAND)["song"]
    server.api("POST", "sessions/main/song", {"song": song})
    StandIn(server, "first").joined()
    edited = edit(server, song, bitrate=32)["song"]
    assert edit(server, edited)["song"] == song
    server.api("DELETE", f"songs/{edit(server, song, title='Other')['song']}")
    assert titles(server) == [] and server.status()["song_id"] == song
    assert first_segment(server, song).content.startswith(b"OggS")


def first_segment(server, song):
    manifest = json.loads(server.request("GET", f"/songs/{song}/song.json").content)
    [name] = manifest["packed"]["arrangements"][0]["stems"][0]["segments"]
    return server.request("GET", f"/songs/{song}/{name}.opus")


def pack_band(room):
    for name, content in BAND.items():
        (room.home("Band") / name).write_bytes(content)
    assert room.run("tutti", "pack", room.home("Band"), room.folder / "packed").returncode == 0
    return room.folder / "packed"


def test_a_packed_folder_can_be_uploaded_again(room, server):
    packed = pack_band(room)
    files = {str(path.relative_to(packed)): path.read_bytes() for path in packed.rglob("*.*")}
    song = upload(server, "Band", files)["song"]
    assert upload(server, "Band", files, replaces=song)["song"] == song
    assert first_segment(server, song).status == 200
    assert server.api("POST", f"songs/{song}/edits", {"edits": {"title": "Other"}})[0] == 409


def test_a_link_in_a_packed_folder_gives_guests_nothing(room):
    packed = pack_band(room)
    (packed / f"segments/{'0' * 32}.opus").symlink_to(room.home("Band") / "bass.wav")
    server = room.server(packed)
    assert server.request("GET", f"/songs/{server.status()['song_id']}/{'0' * 32}.opus").status == 404


def test_new_files_need_not_fit_old_edits_and_the_room_keeps_its_song(room, server):
    song = edit(server, upload(server, "Band", BAND)["song"], layers=[{"name": "low", "file": "bass"}])["song"]
    server.api("POST", "sessions/main/song", {"song": song})
    renamed = upload(server, "Band", {"one.wav": beep(250), "two.wav": beep(350)}, replaces=song)["song"]
    assert "is ignored" in server.api("GET", f"songs/{renamed}")[1]["guesses"][-1]
    server.stop()
    assert room.server().status()["song_id"] == renamed


def test_what_fails_leaves_the_library_as_it_was(server):
    song = upload(server, "Band", BAND)["song"]
    assert upload(server, "Bad", {**BAND, "x.wav": b"text"}, replaces=song)["cause"].startswith("Bad/x.wav: cannot be")
    assert 'did you mean "bpm"' in edit(server, song, bmp=90)["cause"]
    assert "already" in upload(server, "Band", BAND)["cause"]
    assert server.api("GET", f"songs/{song}")[1]["edits"] == {}
    assert titles(server) == ["Band"] and len(uploads(server)) == 1


def test_an_import_can_be_cancelled_or_killed(room, server):
    long = {"long.wav": beep(seconds=400, slowed=8)}
    server.api("POST", f"uploads/{begin(server, 'Long', long)}/import")
    assert server.api("POST", f"uploads/{begin(server, 'Band', BAND)}/import")[0] == 409
    server.api("DELETE", "import")
    assert "cancelled" in outcome(server)["cause"]
    server.api("POST", f"uploads/{begin(server, 'Long', long)}/import")
    wait_for(lambda: server.api("GET", "import")[1]["share"])
    server.kill()
    server = room.server()
    assert titles(server) == uploads(server) == []


def test_an_upload_stays_in_its_folder_and_within_its_size(server):
    path = f"uploads/{begin(server, 'Band', BAND)}"
    for outside in ("../x.wav", "/x.wav", "a/../../x.wav", ""):
        assert server.api("POST", f"{path}/files", {"path": outside})[0] == 400
    assert server.api("POST", "uploads", {"name": "..", "bytes": 1})[0] == 400
    assert send(server, f"{path}/bytes", b"more").status == 409
    assert server.request("POST", f"/api/{path}/bytes", None, {"Content-Length": "5000"}).status == 401
    assert server.request("POST", f"/api/{path}/bytes", None, {"Content-Length": "9000000"}).status == 413
    server.api("DELETE", path)
    wait_for(lambda: not uploads(server))


@pytest.mark.parametrize("asked, hertz", [({"speakers": 9, "seat": 5}, [300]),
                                          ({"speakers": 1, "seat": 1, "mode": "spread"}, [200, 300, 500])])
def test_an_audition_is_the_seats_layers(server, asked, hertz):
    song = upload(server, "Band", BAND)["song"]
    left = np.frombuffer(send(server, f"songs/{song}/audition", json.dumps(asked)).content[44:], "<i2")[::2]
    assert list(np.flatnonzero(np.abs(np.fft.rfft(left[:48000])) / 24000 > 7000)) == hertz


def test_a_waveform_follows_the_sound(server):
    song = upload(server, "Two", {"long.wav": beep(seconds=2), "short.wav": beep()})["song"]
    [peaks] = server.api("GET", f"songs/{song}/waveforms/2")[1]["peaks"]
    assert peaks[len(peaks) // 4] == pytest.approx(0.244, abs=0.02) and peaks[-10] == 0
