"""Disks that are read-only, full or too small, and programs that die while they write."""

import contextlib
import http.client
import itertools
import json
import os
import shutil
import signal
import time

import numpy as np

import rig
from hearing import join, wait_to_hear
from judging import FILES_OF_A_LAYER, STEMS, cached, report, sound_after_s, wait_for_cache
from machines import fill
from programs import BIN, LONG, StandIn, wait_for
from programs.process import PATIENCE_S
from rig.native import preloading

KILLS = 200 if LONG else 8
SERVER_STATE = ".local/state/tutti/server"


def killed_at(step):
    return {**preloading("killer.c"), "RIG_KILL_AT": str(step)}


def assert_killed(program):
    assert program.process.wait(PATIENCE_S) == -signal.SIGKILL, program.log


def drafts(home):
    return list(home.rglob("*.part"))


def test_a_server_killed_in_its_writes_has_the_old_state_or_the_new(room, probe_song):
    def save(server, number):
        """Changes state.json and exhibit.json."""
        server.api("PATCH", "sessions/main", {"volume": number % 100})
        server.api("POST", "exhibit/file", {"version": 1, "sessions": [{"name": "main", "fade_s": number % 50}]})

    def saved(server):
        return server.status()["volume"], server.api("GET", "exhibit/file")[1]["sessions"][0]["fade_s"]

    server = room.server(probe_song)
    save(server, 1)
    old, kept_new = saved(server), 0
    server.stop()
    for number in range(2, KILLS + 2):
        with contextlib.suppress(AssertionError, OSError, http.client.HTTPException):  # it may die at any point
            server = room.server(probe_song, variables=killed_at(1 + 7 * number % 29))
            wait_for(lambda: save(server, number))
        assert_killed(room.programs[-1])
        server = room.server(probe_song)
        found, new = saved(server), (number % 100, number % 50)
        assert all(value in choices for value, choices in zip(found, zip(old, new)))
        assert server.api("GET", "exhibit")[1]["error"] is None and len(drafts(room.home("server"))) <= 3
        kept_new += found != old
        old = found
        server.kill()
    assert 0 < report("kills that left some of the new state", kept_new) < KILLS


def test_a_server_killed_in_its_first_start_comes_up_and_mends_its_cache(room, probes):
    song = rig.write_song(room.folder / "Song", {"only.wav": probes[0]})
    command = [BIN / "tutti-server", song, "--listen", "127.0.0.1", "--port", "0"]
    for step in range(1, 40) if LONG else (1, 4, 13):
        dying = room.start(command, "server", **killed_at(step))
        wait_for(lambda: dying.process.poll() is not None or "on port" in dying.log)
        dying.kill()
    server = room.server(song)
    assert not drafts(room.home("server") / ".cache")

    for segment in room.home("server").rglob("*.opus"):
        segment.write_bytes(bytes(100))
    speaker = room.speaker(server.url, "one")
    server.wait_for_log("is damaged; its song is being imported again")
    wait_to_hear(room, speaker, probes, {0})


def test_a_speaker_killed_in_its_writes_keeps_its_identity_and_a_sound_cache(room, probe_song, probes):
    server, home = room.server(probe_song), room.home("board")
    identity, tokens = home / ".local/state/tutti/speaker/1/identity.json", set()
    for number in range(KILLS):
        if number == 4:  # before the kills reach a join, where saving its first pass would take the cache's turn
            speaker = join(room, server, "board")
            wait_for(lambda: "pass" in identity.read_text())
            speaker.stop()
        for path in cached(home)[: None if number % 4 == 0 else 4]:
            path.unlink()
        # Under another name it writes its identity and the good copy, in five steps each. A cached file takes three.
        speaker = room.speaker(server.url, f"board {number}", home="board", variables=killed_at(1 + 2 * number % 15))
        assert_killed(speaker)
        shutil.rmtree(speaker.card.folder)
        tokens |= {json.loads(identity.read_text())["token"]} if identity.exists() else set()
        assert len(tokens) <= 1 and len(drafts(home)) <= 6
    (home / STEMS / f"{'0' * 32}.new.part").write_bytes(b"of a song that has gone")
    speaker = join(room, server, "board")
    wait_to_hear(room, speaker, probes, {0})
    wait_for_cache(home)
    assert len(cached(home)) == FILES_OF_A_LAYER and not drafts(home) and server.seats() == ["board"]

    speaker.kill()
    for path, damage in zip(cached(home), itertools.cycle([lambda whole: b"", lambda whole: bytes(len(whole))])):
        path.write_bytes(damage(path.read_bytes()))
    wait_to_hear(room, room.speaker(server.url, "board"), probes, {0})
    wait_for(lambda: all(any(path.read_bytes()) for path in (home / STEMS).glob("?" * 32)))
    wait_for_cache(home)
    assert len(cached(home)) == FILES_OF_A_LAYER


def test_on_a_full_disk_both_play_and_save_once_there_is_room(room, site, probe_song, probes):
    machine = site.machine()
    disks = [machine.small_disk(room.home(name), 1500) for name in ("server", "board")]
    server = machine.server(probe_song, variables={"TUTTI_HOST_KEY": "key"})
    state = disks[0] / SERVER_STATE / "state.json"

    def saved_volume():
        return json.loads(state.read_text())["sessions"][0]["volume"]

    server.api("PATCH", "sessions/main", {"volume": 90})
    wait_for(lambda: state.exists() and saved_volume() == 90)
    for disk in disks:
        fill(disk)
    speaker = machine.speaker(server.url, "board")
    server.api("PATCH", "sessions/main", {"volume": 80})
    wait_to_hear(room, speaker, probes, {0})
    server.wait_for_log("not being saved: .*No space left")
    speaker.wait_for_log("stems cannot be saved.*No space left")
    assert saved_volume() == 90

    for disk in disks:
        (disk / "filler").unlink()
    wait_for_cache(disks[1])
    wait_for(lambda: saved_volume() == 80)
    assert len(cached(disks[1])) == FILES_OF_A_LAYER and "stems are being saved to the cache again" in speaker.log


def test_on_a_read_only_disk_both_play_and_say_what_they_cannot_save(room, site, probes):
    song = rig.write_song(room.folder / "Song", {"1 low.wav": probes[0], "2 top.wav": probes[1]})
    assert room.run("tutti", "pack", song, room.folder / "packed").returncode == 0  # which leaves it in the cache
    machine = site.machine()
    machine.replace_file("/etc/machine-id", "0123456789abcdef" * 2 + "\n")
    for folder in (song, room.folder / "packed", *map(room.home, ("server", "board"))):
        machine.make_read_only(folder)
    key = {"TUTTI_HOST_KEY": "key"}
    assert machine.server(room.folder / "packed", variables=key).stop() == 0
    server = machine.server(song, variables=key)
    speaker = machine.speaker(None, "board")
    wait_to_hear(room, speaker, probes, {0})
    for what in ("identity is not being saved", "stems cannot be saved", "may join another server"):
        speaker.wait_for_log(f"{what}.*Read-only file system")
    for what in ("seats and settings are not being saved", "id is not being saved"):
        server.wait_for_log(f"{what}.*Read-only file system")

    def statuses():
        return server.status()["speakers"]

    (before,) = statuses()
    speaker.kill()
    wait_for(lambda: statuses()[0]["state"] == "away")
    speaker = machine.speaker(None, "board")
    wait_for(lambda: statuses()[0]["state"] == "ready")
    assert [status["id"] for status in statuses()] == [before["id"]]

    clone = machine.speaker(None, "board")  # with the same machine id, folder and options
    wait_to_hear(room, clone, probes, {1})
    wait_to_hear(room, speaker, probes, {0})
    assert [status["twin"] for status in statuses()] == [True, True]


def test_the_sound_effects_come_from_the_cache_unless_they_are_damaged(room, probe_song):
    server, kept = room.server(probe_song), room.home("board") / ".cache/tutti/effects.opus"
    for layer in server.status()["layers"]:
        server.ctl("mute-layer", layer)

    def hear_a_race():
        speaker = join(room, server, "board")
        server.ctl("race", "place", "board", 50, 50)
        server.try_ctl("race", "start")  # which is refused while the last one runs
        sound_after_s(room, speaker, 0)
        return speaker

    first = hear_a_race()
    wait_for(kept.exists)
    first.kill()
    whole, inode = kept.read_bytes(), kept.stat().st_ino
    assert hear_a_race().stop() == 0 and kept.stat().st_ino == inode
    kept.write_bytes(whole[:-1])
    assert hear_a_race().stop() == 0 and kept.read_bytes() == whole


def test_the_cache_keeps_to_its_limit_and_never_evicts_what_the_score_needs(room, probes):
    library = room.folder / "library"
    rig.write_song(library / "Short", {"only.wav": probes[0]})
    rig.write_probe(library / "Long/only.wav", np.concatenate([rig.make_probe(seed) for seed in range(1, 10)]))
    server, stems = room.server(library / "Short", "--library", library), room.home("board") / STEMS

    def files():
        while True:
            with contextlib.suppress(FileNotFoundError):
                return {path.name: path.stat() for path in stems.glob("?" * 32)}

    def size():
        return sum(info.st_size for info in files().values())

    stems.mkdir(parents=True)
    for number in range(10):  # from a time that this board's clock has not reached
        (stems / f"{number:032}").write_bytes(bytes(100_000))
        os.utime(stems / f"{number:032}", (time.time() + 1e8 + number,) * 2)
    speaker = join(room, server, "board", options=["--cache-limit", "1"])
    wait_for(lambda: sum(not name.startswith("0" * 31) for name in files()) == 5)
    assert size() <= 1e6 and f"{0:032}" not in files() and f"{9:032}" in files()
    assert max(files().items(), key=lambda file: file[1].st_mtime)[0] != f"{9:032}"

    server.ctl("song", "long")
    wait_to_hear(room, speaker, probes, {1})
    speaker.wait_for_log("need more than the --cache-limit of 1 MB")
    kept = {name: info.st_ino for name, info in files().items() if not name.startswith("0" * 31)}
    room.epoch.wait_until(room.now_s() + (60 if LONG else 2))
    song = StandIn(server, "guest").joined().state["session"]["timeline"][-1]["song"]
    manifest = server.request("GET", f"/songs/{song}/song.json").content.decode()
    needed = {(name, inode) for name, inode in kept.items() if name in manifest}
    assert size() <= 1e6 and len(needed) > 5 and needed <= {(name, info.st_ino) for name, info in files().items()}
