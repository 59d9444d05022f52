"""A speaker stays the same speaker: beside a new one, under new options, and on a disk that fails."""

import hashlib
import json
import shutil
import signal
import sys

import pytest

from hearing import join, wait_to_hear
from judging import own_clocks
from machines import IS_ROOT, fill
from programs import BIN, LONG, wait_for

STATE = ".local/state/tutti/speaker"
MACHINE_ID = "0123456789abcdef" * 2 + "\n"


def ids(server):
    return {name: status["id"] for name, status in server.speakers().items()}


def switch_off(server, speaker, name):
    speaker.kill()
    server.wait_for_state(name, "away")


def test_a_renamed_speaker_keeps_its_identity_and_an_added_one_gives_it_back(room, probe_song, probes):
    server = room.server(probe_song)
    switch_off(server, join(room, server, "first", home="board"), "first")
    first_id = ids(server)["first"]
    added = join(room, server, "added", home="board")
    assert ids(server) == {"added": first_id}  # so far this is all that a new name looks like

    first = join(room, server, "first", home="board")
    wait_for(lambda: server.seats() == ["first", "added"])
    settled = ids(server)
    assert settled["first"] == first_id and not any(status["twin"] for status in server.speakers().values())
    wait_to_hear(room, added, probes, {1})
    wait_to_hear(room, first, probes, {0})

    switch_off(server, first, "first")
    switch_off(server, added, "added")
    for name in ("added", "first"):
        join(room, server, name, home="board")
        assert ids(server)[name] == settled[name]


def test_after_an_hour_a_new_name_has_the_identity_for_good(room, probe_song):
    server, saved = room.server(probe_song), room.home("board") / STATE / "1/identity.json"
    switch_off(server, join(room, server, "old", home="board"), "old")
    kept_id, before = ids(server)["old"], json.loads(saved.read_text())
    hurried = room.speaker(server.url, "new", home="board", variables=own_clocks(room, RIG_CLOCK_PPM=2e9))
    wait_for(lambda: (now := json.loads(saved.read_text()))["role"] != before["role"] and "lenders" not in now)
    hurried.kill()
    wait_for(lambda: all(status["state"] == "away" for status in server.status()["speakers"]))
    for name in ("new", "old"):
        join(room, server, name, home="board")
    assert ids(server)["new"] == kept_id != ids(server)["old"]


@pytest.mark.skipif(not LONG, reason="only with TUTTI_LONG=1")
def test_a_speaker_says_so_when_a_frozen_one_has_its_identity(room, probe_song):
    server = room.server(probe_song)
    switch_off(server, join(room, server, "first", home="board"), "first")
    first_id = ids(server)["first"]
    added = join(room, server, "added", home="board")
    added.signal(signal.SIGSTOP)
    refusal = room.run("tutti-speaker", server.url, "--name", "first", "--state-dir", room.home("board") / STATE)
    assert refusal.returncode == 1 and "does not answer" in refusal.stderr
    added.kill()
    join(room, server, "first", home="board")
    assert ids(server)["first"] == first_id


def test_a_speaker_with_a_name_and_a_card_of_its_own_never_takes_another_s_place(room, probe_song):
    server = room.server(probe_song)
    switch_off(server, join(room, server, "first", home="board"), "first")
    added = join(room, server, "added", home="board", options=["--device", "default"])
    assert len(set(ids(server).values())) == 2

    added_id = ids(server)["added"]
    switch_off(server, added, "added")
    shutil.rmtree(room.home("board") / STATE / "1")
    join(room, server, "added", home="board", options=["--device", "default"])
    assert ids(server)["added"] == added_id and len(server.status()["speakers"]) <= 2


def test_speakers_that_start_at_one_moment_sort_out_their_identities(room, probe_song):
    server = room.server(probe_song)
    switch_off(server, join(room, server, "first", home="board"), "first")
    first_id, names = ids(server)["first"], ["b", "c", "first", "d"]
    for name in names:
        room.speaker(server.url, name, home="board")
    wait_for(lambda: sorted(server.seats()) == sorted(names))
    assert ids(server)["first"] == first_id and not any(status["twin"] for status in server.speakers().values())


def test_the_files_of_the_first_release_keep_their_token(room, probe_song):
    server, path, token = room.server(probe_song), room.home("board") / STATE / "1/identity.json", "5" * 32
    path.parent.mkdir(parents=True)
    for name in ("same", "renamed"):
        path.write_text(json.dumps({"version": 1, "token": token, "role": hashlib.sha256(b"same\n").hexdigest()[:32]}))
        switch_off(server, join(room, server, name, home="board"), name)
        assert ids(server) == {name: hashlib.sha256(token.encode()).hexdigest()[: len(ids(server)[name])]}


@pytest.mark.parametrize("fault", ["read-only", "overlay"])
def test_a_board_that_could_not_keep_its_identity_has_the_same_one_when_it_can(room, site, probe_song, fault):
    machine, home = site.machine(), room.home("board")
    machine.replace_file("/etc/machine-id", MACHINE_ID)
    server = machine.server(probe_song)
    machine.make_read_only(home) if fault == "read-only" else machine.small_disk(home, 9000)
    found = []
    for boot in range(2):
        speaker = machine.speaker(server.url, "board")
        server.wait_for_state("board", "ready")
        found.append([status["id"] for status in server.status()["speakers"]])
        switch_off(server, speaker, "board")
        if boot == 0:
            machine.run("umount", "-n", home)
    assert found[0] == found[1] and (home / STATE / "1/identity.json").exists()


def test_speakers_with_the_same_options_in_folders_of_their_own_are_two(room, site, probe_song):
    machine = site.machine()
    machine.replace_file("/etc/machine-id", MACHINE_ID)
    server = machine.server(probe_song)
    for count, home in enumerate(("one", "two"), 1):
        command = ["env", "-C", room.home(home), *machine.wrapper, "--wd=."]
        speaker = room.speaker(server.url, "board", home=home, wrapper=command, options=["--state-dir", "state"])
        wait_for(lambda: len(server.status()["speakers"]) == count)
        speaker.kill()
        assert (room.home(home) / "state/1/identity.json").exists()


def test_what_a_full_disk_refused_is_saved_once_there_is_room(room, site, probe_song):
    machine = site.machine()
    machine.replace_file("/etc/machine-id", "")  # so the token is random, and only saving can keep it
    server, disk = machine.server(probe_song), machine.small_disk(room.home("board"), 1500)
    fill(disk)
    speaker = machine.speaker(None, "board")
    for what in ("identity is not being saved", "may join another server"):
        speaker.wait_for_log(f"{what}.*No space left")
    (disk / "filler").unlink()
    for name in ("identity", "server"):
        speaker.wait_for_log(f"{name}.json is saved now")
    token = json.loads((disk / STATE / "1/identity.json").read_text())["token"]
    assert hashlib.sha256(token.encode()).hexdigest().startswith(ids(server)["board"])
    assert json.loads((disk / STATE / "1/server.json").read_text())["id"]


def test_a_speaker_whose_files_are_damaged_starts_from_their_good_copies(room, site, probe_song):
    machine = site.machine()
    machine.replace_file("/etc/machine-id", "")  # so a lost token cannot be made again
    server, folder = machine.server(probe_song), room.home("board") / STATE / "1"
    speaker = machine.speaker(None, "board")
    server.wait_for_state("board", "ready")
    wait_for((folder / "server.json.good").exists)
    before = ids(server)
    whole = {path: path.read_bytes() for path in (folder / "identity.json", folder / "server.json")}
    damages = {".damaged": lambda content: b"", ".damaged-2": lambda content: bytes(len(content)),
               ".damaged-3": lambda content: content[: len(content) // 2]}
    for suffix, damage in damages.items():
        switch_off(server, speaker, "board")
        for path, content in whole.items():
            path.write_bytes(damage(content))
        speaker = machine.speaker(None, "board")
        server.wait_for_state("board", "ready")
        assert ids(server) == before and "stays with the server" not in speaker.log
        for path, content in whole.items():
            speaker.wait_for_log(f"{path} was damaged .* last good copy is used.* kept as {path}{suffix}\n")
            assert path.read_bytes() == content and path.with_name(path.name + suffix).read_bytes() == damage(content)


def test_any_host_name_makes_a_speaker_s_name(room, probe_song):
    names = {"a" * 47 + "é and more": "a" * 47, "b" * 46 + "é and more": "b" * 46 + "é", "caf\udce9": "caf?",
             "red\x1b[31m": "red?[31m", "": "speaker"}
    rename = "import os, socket, sys; socket.sethostname(os.fsencode(sys.argv[1])); os.execv(sys.argv[2], sys.argv[2:])"
    unshare = ["unshare", "--uts", *([] if IS_ROOT else ["--map-root-user"]), sys.executable, "-Sc", rename]
    server = room.server(probe_song)
    for number, host_name in enumerate(names):
        room.start([*unshare, host_name, BIN / "tutti-speaker", server.url], f"{number}", **room.card().environment())
    wait_for(lambda: len(server.seats()) == len(names))
    assert set(server.seats()) == set(names.values())
