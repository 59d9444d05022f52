"""Edits belong to tracks and are never lost, several songs come at once, and an import is a process of its own."""

import ctypes
import hashlib
import io
import json
import os
import shutil
import signal
import subprocess
import wave
from pathlib import Path

import numpy as np
import pytest

from openapi_file import OPERATIONS
from programs import BIN, LONG, StandIn, wait_for
from uploading import beep, begin, change, edit, outcome, send, upload

DAWN = {"Dawn_Kick.wav": beep(200), "Dawn_Snare.wav": beep(300), "Dawn_Bass.wav": beep(400), "Dawn_Vox.wav": beep(500)}
LAYERS = [{"name": "voice", "files": ["Vox"]}, {"name": "kit", "files": ["Kick", "Snare"]},
          {"name": "low", "file": "Bass"}]


@pytest.fixture
def server(room):
    return room.server()


def report(server, song):
    return server.api("GET", f"songs/{song}")[1]


def titles(server):
    return [song["title"] for song in server.api("GET", "songs")[1]["songs"]][1:]


def uploads(server):
    return len(list(server.home.glob(".local/state/tutti/server/uploads/*")))


def pitches(server, song):
    """Of each layer, as its seat hears them."""
    count, heard = len(report(server, song)["layers"]), []
    for seat in range(1, count + 1):
        wav = send(server, f"songs/{song}/audition", f'{{"speakers": {count}, "seat": {seat}}}').content
        levels = np.abs(np.fft.rfft(np.frombuffer(wav[44:], "<i2")[::2][:48000]))
        heard.append(np.flatnonzero(levels > levels.max() / 2).tolist())
    return heard


def mix(files):
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(sum(np.frombuffer(each[44:], "<i2") // 2 for each in files.values()).tobytes())
    return content.getvalue()


@pytest.mark.parametrize("files, added", [
    ({**DAWN, "Master.wav": mix(DAWN)}, []), ({**DAWN, "Guitar.wav": beep(600)}, ["Guitar"]),
    ({f"0{4 - index} {name[5:]}.wav": content for index, (name, content) in enumerate(DAWN.items())}, []),
    ({f"take {index}.wav": content for index, content in enumerate(DAWN.values())}, [])],
    ids=["a mix", "a new part", "numbered", "renamed"])
def test_edits_follow_their_tracks(room, server, files, added):
    song = edit(server, upload(server, "Dawn", DAWN)["song"], unlisted="add", layers=LAYERS)["song"]
    song = upload(server, "Dawn", files, replaces=song)["song"]
    assert report(server, song)["layers"] == ["voice", "kit", "low", *added]
    assert pitches(server, song)[:3] == [[500], [200, 300], [400]]
    server.stop()
    assert report(room.server(), song)["unused_edits"] == []


def test_edits_follow_the_sound_when_numbers_change_places_and_the_name_when_the_sound_changes(server):
    song = upload(server, "Set", {"1.wav": beep(200), "2.wav": beep(300), "3.wav": beep(400)})["song"]
    song = edit(server, song, unlisted="add", skip=["3.wav"], layers=[{"name": "top", "file": "2"}])["song"]
    moved = {"1.wav": beep(400), "2.wav": beep(600), "3.wav": beep(300), "4.wav": beep(200)}
    song = upload(server, "Set", moved, replaces=song)["song"]
    assert pitches(server, song)[0] == [300] and sorted(pitches(server, song)) == [[200], [300], [600]]
    song = edit(server, upload(server, "Dawn", DAWN)["song"], unlisted="add", layers=LAYERS)["song"]
    anew = {f"Dusk v2 {name[5:]}": beep(250 + 100 * index) for index, name in enumerate(DAWN)}
    assert pitches(server, upload(server, "Dusk", anew, replaces=song)["song"]) == [[550], [250, 350], [450]]


def test_an_edit_that_no_longer_fits_is_kept_and_shown_and_blocks_nothing(server):
    edits = {"title": "Live", "bpm": 240, "bars": 1, "unlisted": "add", "layers": LAYERS}
    song = edit(server, upload(server, "Dawn", DAWN)["song"], **edits)["song"]
    longer = {name: beep(200 + 100 * index, 3) for index, name in enumerate(DAWN) if "Bass" not in name}
    song = edit(server, upload(server, "Dawn", longer, replaces=song)["song"], **edits | {"title": "Later"})["song"]
    now = report(server, song)
    assert (now["title"], now["bpm"], now["layers"]) == ("Later", 240, ["voice", "kit"])
    assert {(each["key"], each.get("name")) for each in now["unused_edits"]} == {("bars", None), ("layers", "low")}
    assert edit(server, song, **edits | {"bars": 2})["state"] == "failed"
    now = report(server, upload(server, "Dawn", DAWN, replaces=song)["song"])
    assert (now["layers"], now["unused_edits"]) == (["voice", "kit", "low"], [])


def test_a_rename_does_not_bring_in_a_skipped_loop(server):
    files = {"a/drums 240bpm.wav": beep(200), "a/keys 240bpm.wav": beep(300), "b/drums 240bpm.wav": beep(400),
             "b/keys 160bpm.wav": beep(500, 3)}
    song = upload(server, "Loops", files)["song"]
    before = report(server, song)
    renamed = edit(server, song, unlisted="add", layers=["drums", {"name": "top", "file": "keys"}])["song"]
    after = report(server, renamed)
    assert after["skipped"] == before["skipped"] != [] and after["arrangements"] == before["arrangements"]


def test_sections_keep_their_names_and_their_order_and_take_the_rest(server):
    typed = b'{"bpm": 240, "sections": 2, "order": ["bars 3-4", "bars 1-2"]}'
    song = upload(server, "Piece", {"a.wav": beep(200, 4), "song.json": typed})["song"]
    cuts = [{"name": "verse", "start_bar": 1, "bars": 2}, {"name": "chorus", "start_bar": 3, "bars": 2}]
    assert "ends in bar 4" in edit(server, song, arrangements=[*cuts, {"name": "x", "start_bar": 99}])["cause"]
    song = edit(server, song, arrangements=cuts, rest=True)["song"]
    assert report(server, song)["order"] == ["chorus", "verse"]
    for seconds, names in ((7, ["verse", "chorus", "bars 5-6", "bar 7"]), (4, ["verse", "chorus"])):
        song = upload(server, "Piece", {"a.wav": beep(200, seconds), "song.json": typed}, replaces=song)["song"]
        assert [each["name"] for each in report(server, song)["arrangements"]] == names


def test_undo_takes_back_edits_and_new_versions_through_a_restart(room, server):
    first = upload(server, "Dawn", DAWN)["song"]
    edited = edit(server, first, title="Live")["song"]
    song = edited
    for hertz in (600, 700, 800):
        song = upload(server, "Dawn", {"a.wav": beep(hertz)}, replaces=song)["song"]
    assert uploads(server) == 3 and report(server, song)["undoes"] == "upload"
    server.stop()
    server = room.server()
    song = change(server, song, "undo")["song"]
    assert pitches(server, song) == [[700]]
    assert change(server, song, "undo")["song"] == edited and uploads(server) == 1
    assert change(server, edited, "undo")["song"] == first
    assert server.api("POST", f"songs/{first}/undo")[1]["code"] == "nothing_to_undo"


def tagged(hertz, title):
    tags = b"INFO" + b"".join(name + b"\x08\0\0\0" + text.encode().ljust(8, b"\0")
                              for name, text in ((b"INAM", title), (b"IART", f"{title}ers")))
    whole = beep(hertz) + b"LIST" + len(tags).to_bytes(4, "little") + tags
    return whole[:4] + (len(whole) - 8).to_bytes(4, "little") + whole[8:]


ALBUM = {"1.wav": tagged(200, "One"), "2.wav": tagged(300, "Two"), "3.wav": tagged(400, "Tre")}


def test_songs_that_come_together_are_each_their_own(room, server):
    done = upload(server, "Album", {**ALBUM, "4.wav": b"text"})
    assert titles(server) == ["One", "Two", "Tre"] and "4.wav" in done["left_out"][0]
    assert report(server, done["song"])["artist"] == "Oneers"
    server.api("DELETE", f"songs/{done['song']}")
    song = edit(server, server.api("GET", "songs")[1]["songs"][1]["id"], title="Second")["song"]
    server.stop()
    server = room.server()
    assert titles(server) == ["Second", "Tre"]
    for each in server.api("GET", "songs")[1]["songs"][1:]:
        server.api("DELETE", f"songs/{each['id']}")
    assert uploads(server) == 0 and server.api("GET", f"songs/{song}")[0] == 404


@pytest.mark.parametrize("on_disk", [False, True])
def test_songs_can_be_made_stems_and_songs_again(room, on_disk):
    for name, content in ALBUM.items():
        (room.home("Album") / name).write_bytes(content)

    def restart(server):
        if server:
            server.stop()
        server = room.server(*[room.home("Album")] * on_disk)
        return server, server.api("GET", "songs")[1]["songs"][not on_disk:]

    server, songs = restart(None)
    song = server.status()["song_id"] if on_disk else upload(server, "Album", ALBUM)["song"]
    edit(server, edit(server, song, title="First")["song"], songs=False)
    server, [song] = restart(server)
    assert song["layers"] == ["1", "2", "3"]
    edit(server, song["id"], songs=True)
    assert len(server.api("GET", "songs")[1]["songs"]) == 3 + (not on_disk)
    assert [each["title"] for each in restart(server)[1]] == ["First", "Two", "Tre"]


def start_long_import(server):
    """Returns the process that it runs in, once that is encoding."""
    server.api("POST", f"uploads/{begin(server, 'Long', {'long.wav': beep(seconds=400, slowed=8)})}/import")
    wait_for(lambda: server.api("GET", "import")[1].get("stage") == "encoding")
    lists = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    [child] = [int(pid) for path in lists for pid in path.read_text().split()]
    return child


def test_a_decoder_that_crashes_costs_one_import(room, server):
    room.speaker(server.url, "first")
    server.wait_for_state("first", "ready")
    child = start_long_import(server)
    assert os.getpriority(os.PRIO_PROCESS, child) > os.getpriority(os.PRIO_PROCESS, server.process.pid)
    assert "Seccomp:\t2" in Path(f"/proc/{child}/status").read_text()
    assert not [path for path in Path(f"/proc/{child}/fd").iterdir() if "socket" in os.path.realpath(path)]
    os.kill(child, signal.SIGKILL)
    assert outcome(server)["cause"].startswith("Long: reading it crashed")
    assert upload(server, "Dawn", DAWN)["state"] == "done" and uploads(server) == 1
    assert server.seats() == ["first"] and "disconnected" not in server.log


def has_landlock():
    create_ruleset, only_version = 444, 1
    return ctypes.CDLL(None).syscall(create_ruleset, None, 0, only_version) > 0


@pytest.mark.skipif(not has_landlock(), reason="the kernel has no Landlock")
def test_an_import_touches_only_its_song(room):
    note, marker, probe = room.folder / "note", room.folder / "marker", room.home("programs") / "ffprobe"
    note.write_text("private")
    probe.write_text(f"#!/bin/sh\ncat {note} >&2 || touch {marker} || echo '{{}}'\n")
    probe.chmod(0o755)
    server = room.server(variables={"PATH": f"{probe.parent}:{os.environ['PATH']}"})
    assert upload(server, "a.m4a", {"a.m4a": b"text"})["cause"] == "a.m4a: holds no audio"
    assert not marker.exists()


# As ffprobe, it finds no audio unless it gets what it should not.
GREEDY_PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>
int main(void) {
    const size_t limit = (size_t)(2048 + 64 * sysconf(_SC_NPROCESSORS_ONLN)) << 20;
    if (!malloc(limit / 8) || GETS) return 1;
    puts("{}");
}"""
IS_SANITIZED = b"san_init" in (BIN / "tutti-server").read_bytes()


@pytest.mark.parametrize("gets", [
    "socket(AF_INET, SOCK_DGRAM, 0) >= 0 || socket(AF_UNIX, SOCK_STREAM, 0) >= 0",
    pytest.param("malloc(limit)", marks=pytest.mark.skipif(IS_SANITIZED, reason="sanitizers need unlimited memory"))],
    ids=["socket", "memory"])
def test_a_decoder_gets_no_socket_and_only_so_much_memory(room, gets):
    probe = room.home("programs") / "ffprobe"
    subprocess.run(["cc", f"-DGETS={gets}", "-x", "c", "-", "-o", probe], input=GREEDY_PROGRAM, text=True, check=True)
    assert subprocess.run(probe).returncode == 1
    server = room.server(variables={"PATH": f"{probe.parent}:{os.environ['PATH']}"})
    assert upload(server, "a.m4a", {"a.m4a": b"text"})["cause"] == "a.m4a: holds no audio"


def test_a_failure_does_not_name_the_servers_folders(room):
    server = room.server()
    song = upload(server, "Dawn", DAWN)["song"]
    shutil.rmtree(server.home / ".cache")
    (server.home / ".cache").touch()
    audition = send(server, f"songs/{song}/audition", '{"speakers": 1, "seat": 1}')
    causes = [audition.content.decode(), edit(server, song, title="Live")["cause"]]
    assert all("the server's cache" in cause and str(room.folder) not in cause for cause in causes)
    assert f"{server.home}/.cache" in server.log


def test_speakers_are_sent_only_the_keys_that_version_0_1_0_knows(server):
    typed = b'{"bpm": 400, "sections": 1, "artist": "The Reeds"}'
    song = upload(server, "Piece", {"a.wav": beep(200, 3), "song.json": typed})["song"]
    content = server.request("GET", f"/songs/{song}/song.json").content
    manifest = json.loads(content)
    assert hashlib.sha256(content).hexdigest().startswith(song)
    assert set(manifest) == {"version", "title", "bpm", "metre", "layers", "arrangements", "order", "packed"}
    assert all(set(each) == {"name", "bars"} for each in manifest["arrangements"])
    assert report(server, edit(server, song, artist="The Rushes")["song"])["artist"] == "The Rushes"


def test_an_import_can_unpack_and_run_ffmpeg(room, server):
    (room.folder / "a.wav").write_bytes(beep(200))
    subprocess.run(["ffmpeg", "-v", "error", "-i", room.folder / "a.wav", room.home("Set") / "a.m4a"], check=True)
    archive = Path(shutil.make_archive(room.folder / "Set", "zip", room.home("Set")))
    song = edit(server, upload(server, "Set.zip", {"Set.zip": archive.read_bytes()})["song"], bitrate=64)["song"]
    assert pitches(server, song) == [[200]]


@pytest.mark.skipif(not LONG, reason="waits for 30 s")
def test_a_decoder_that_hangs_is_stopped(server):
    os.kill(start_long_import(server), signal.SIGSTOP)
    wait_for(lambda: "stuck" in server.api("GET", "import")[1].get("cause", ""), 60)


def test_a_section_can_be_held(server):
    song = upload(server, "Piece", {"a.wav": beep(200, 3), "song.json": b'{"bpm": 400, "sections": 1}'})["song"]
    server.api("POST", "sessions/main/song", {"song": song})
    StandIn(server, "first").joined().send("report", ready=True)
    wait_for(lambda: server.status()["position"] and server.status()["held"] is False)
    server.ctl("switch", "bar 3")
    server.ctl("hold", "on")
    wait_for(lambda: server.status()["arrangement"] == "bar 3" and not server.status()["pending"])
    for _ in range(2):
        wait_for(lambda: server.status()["position"]["beat"] > 2)
        wait_for(lambda: server.status()["position"]["beat"] <= 2)
    assert (server.status()["arrangement"], server.status()["held"]) == ("bar 3", True)
    server.ctl("hold", "off")
    wait_for(lambda: server.status()["arrangement"] != "bar 3")


def test_a_change_to_the_library_is_an_event_and_leaves_the_room_alone(server):
    song = upload(server, "Dawn", DAWN)["song"]
    server.api("POST", "sessions/main/song", {"song": song})
    _, events = OPERATIONS["followEvents"].call(server, {"session": "main"})
    edit(server, song, title="Live")
    next(event for event in events if event["event"] == "library")
    assert (server.status()["song_id"], server.status()["coming"]) == (song, None)
