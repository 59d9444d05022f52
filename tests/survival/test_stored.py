"""What the host has set outlasts upgrades, moves, damage and late drives."""

import ctypes
import hashlib
import json
import os
import shutil
import time

import pytest

from programs import BIN, REPOSITORY, StandIn, wait_for
from uploading import beep, outcome, upload

STATE = ".local/state/tutti/server"
IN_OPEN = 0x20
VERSION_1 = REPOSITORY / "tests/fixtures/version-1"


def key_of_version_1(path):
    return hashlib.sha256(str(path).encode()).hexdigest()[:32]


def write_song(folder, *hertz):
    folder.mkdir(parents=True, exist_ok=True)
    for number, each in enumerate(hertz):
        (folder / f"voice{number + 1}.wav").write_bytes(beep(each))
    return folder


def write_config(path, **session):
    path.write_text(json.dumps({"version": 1, "volume_ceiling": 60, "sessions": [session]}))
    return path


def titles(server):
    return [song["title"] for song in server.api("GET", "songs")[1]["songs"]]


def id_of(server, title):
    return [song["id"] for song in server.api("GET", "songs")[1]["songs"] if song["title"] == title][-1]


def edit(server, title, /, **edits):
    assert server.api("POST", f"songs/{id_of(server, title)}/edits", {"edits": edits})[0] == 200
    assert outcome(server)["state"] == "done"


def codes(server):
    return {problem["code"] for problem in server.api("GET", "health")[1]["problems"]}


def kill_a_second_later(server):
    time.sleep(1)
    server.kill()


def assert_is_the_exhibit_of_version_1(server):
    assert titles(server) == ["Pocket Mirrorball", "Chimes", "Drone, edited", "Bells, edited"]
    main, garden = server.status(), server.status("garden")
    assert (main["song"], main["arrangement"], main["playing"]) == ("Chimes", "dusk", True)
    assert (main["volume"], main["mode"], main["locked"], main["volume_ceiling"]) == (35, "spread", True, 80)
    assert [fader["level"] for fader in main["mix"]] == [100, 40]
    seats = [(speaker["name"], speaker["volume"], speaker["muted"]) for speaker in main["speakers"]]
    assert seats == [("second", 100, True), ("first", 70, False)]
    race = server.api("GET", "sessions/main/race")[1]
    assert race["settings"]["laps"] == 7 and [(one["name"], one["x"]) for one in race["placed"]] == [("first", 10)]
    assert (garden["song"], garden["state"]) == ("Bells, edited", "stopped")
    assert [fader["layer"] for fader in garden["mix"] if fader["muted"]] == ["small"]
    assert server.api("GET", "exhibit/file")[1] == json.loads((VERSION_1 / "exhibit.json").read_text())
    assert StandIn(server, "stranger").error()["code"] == "locked"
    guest = StandIn(server, "gone", session="garden", token="3" * 32).joined().state
    assert (guest["speaker"]["name"], guest["speaker"]["trim_ms"]) == ("Gone guest", -12.5)
    assert guest["server"] == json.loads((VERSION_1 / "state/server-id.json").read_text())["id"]


def test_what_version_1_stored_opens_whole_and_then_moves_to_a_new_machine(room):
    old, new = room.folder / "old", room.folder / "new"
    shutil.copytree(VERSION_1 / "library", old / "library")
    state = shutil.copytree(VERSION_1 / "state", room.home("server") / STATE)
    # Version 1 filed these edits by path, so this is the name that it would have given them here.
    record = state / f"songs/{key_of_version_1('/srv/exhibit/library/Drone')}.json"
    record.rename(record.with_stem(key_of_version_1(old / "library/Drone")))
    (old / "exhibit.json").write_text("{ a mistake, so the last good copy counts")
    server = room.server("--library", old / "library", "--config", old / "exhibit.json")
    assert_is_the_exhibit_of_version_1(server)
    server.stop()

    old.rename(new)
    (new / "library/Drone").rename(new / "library/Renamed")
    shutil.copytree(state, room.home("spare") / STATE)
    (new / "exhibit.json").write_text('{"version": 1}\n')  # as a package installs it
    server = room.server("--library", new / "library", "--config", new / "exhibit.json", home="spare")
    assert_is_the_exhibit_of_version_1(server)
    assert json.loads((new / "exhibit.json").read_text())["volume_ceiling"] == 80


def test_the_position_that_version_1_stored_is_taken_back(room):
    state = shutil.copytree(VERSION_1 / "state", room.home("server") / STATE)
    saved = json.loads((state / "state.json").read_text())["sessions"][0]
    server = room.server("--library", VERSION_1 / "library")
    guests = [StandIn(server, "guest", token=digit * 32, epoch=saved["epoch"]).joined() for digit in "12"]
    for guest in guests:
        guest.send("report", shift=-saved["frame"])
    timeline = guests[0].receive(lambda state: "timeline" in state["session"])["session"]["timeline"]
    assert (timeline[-1]["grid"], timeline[-1]["arrangement"]) == (saved["timeline"][-1]["grid"] - saved["frame"], 1)


@pytest.mark.parametrize(
    "damage", [lambda whole: b"", lambda whole: bytes(len(whole)), lambda whole: whole[: len(whole) // 2]],
    ids=["empty", "zeroed", "cut short"],
)
def test_damaged_files_give_way_to_their_good_copies_and_are_kept_and_flagged(room, probe_song, damage):
    server, state = room.server(probe_song), room.home("server") / STATE
    upload(server, "Bell", {"bell.wav": beep()})
    guest = StandIn(server, "guest").joined()
    server.ctl("master", 20)
    server.ctl("volume", "guest", 30)
    keys = server.key, server.api("GET", "exhibit")[1]["staff_key"]
    server.stop()
    names = ["state.json", "guests.jsonl", "server-id.json", "host-key", "staff-key"]
    damaged = {path: damage(path.read_bytes()) for path in [*map(state.joinpath, names), *state.glob("songs/*.json")]}
    for path, content in damaged.items():
        path.write_bytes(content)

    server = room.server(probe_song)
    back = StandIn(server, "guest", token=guest.token).joined().state
    assert (back["server"], back["session"]["volume"], back["speaker"]["volume"]) == (guest.state["server"], 20, 30)
    assert (server.key, server.api("GET", "exhibit")[1]["staff_key"]) == keys and len(titles(server)) == 2
    assert "state_damaged" in codes(server)
    for path, content in damaged.items():
        aside = path.with_name(f"{path.name}.damaged")
        assert aside.read_bytes() == content
        aside.unlink()
    assert "state_damaged" not in codes(server)


def test_half_a_line_from_a_power_cut_costs_nothing(room, probe_song):
    server, journal = room.server(probe_song), room.home("server") / STATE / "guests.jsonl"
    guest = StandIn(server, "guest").joined()
    for volume in (30, 20):
        server.ctl("volume", "guest", volume)
        server.stop()
        with journal.open("a") as torn:
            torn.write('{"identity":"12')
        server = room.server(probe_song)
        assert StandIn(server, "guest", token=guest.token).joined().state["speaker"]["volume"] == volume
        assert "state_damaged" not in codes(server)


@pytest.mark.parametrize("playlist", [[], [{"song": "Motet"}]], ids=["chosen", "playlist"])
def test_a_session_waits_for_a_library_that_is_late(room, playlist):
    drive, mounted = room.folder / "drive", room.folder / "mount/songs"
    write_song(mounted / "Motet", 220, 330)
    arguments = "--library", mounted, "--config", write_config(room.folder / "exhibit.json", playlist=playlist)
    server = room.server(*arguments)
    server.ctl("song", "Motet", "bar")
    server.ctl("mute-layer", 2)
    server.stop()
    mounted.rename(drive)

    for _ in range(2):  # a boot with no drive at all changes nothing either
        server.stop()
        server = room.server(*arguments)
        phone = StandIn(server, "phone", kind="phone", token="1" * 32).joined()
        assert phone.state["session"]["timeline"] == [] and server.status()["missing_song"] == "Motet"
        assert "song_missing" in codes(server) and "waiting" in server.ctl("status")
        wait_for(lambda: server.request("GET", "/health").status == 503)
    drive.rename(mounted)
    wait_for(lambda: phone.send("report") or server.status()["playing"], patience_s=10)
    assert server.status()["song"] == "Motet" and server.status()["mix"][1]["muted"]
    assert not codes(server) and "encoding" not in server.log


def test_a_song_on_the_command_line_may_be_late_once_it_has_played(room):
    mounted = write_song(room.folder / "mount/Motet", 220)
    assert room.run("tutti-server", room.folder / "mount/Typo", "--listen", "127.0.0.1", "--port", 0).returncode == 1
    room.server(mounted).stop()
    mounted.parent.rename(room.folder / "drive")
    server = room.server(mounted)
    assert server.status()["missing_song"] == "Motet" and "songs_missing" in codes(server)
    (room.folder / "drive").rename(mounted.parent)
    wait_for(lambda: server.status()["song"] == "Motet", patience_s=10)


def test_an_empty_library_is_read_only_when_it_changes(room):
    library = room.home("library")
    server = room.server("--library", library)
    libc = ctypes.CDLL(None)
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as openings:
        assert libc.inotify_add_watch(openings.fileno(), bytes(library), IN_OPEN) > 0
        time.sleep(2.5)
        assert openings.read(4096) is None
        write_song(library / "Motet", 220)
        wait_for(lambda: "Motet" in titles(server))
        assert openings.read(4096)


def test_copies_of_one_song_keep_their_own_edits(room):
    library, moved = room.folder / "library", room.folder / "moved"
    for name in "bcd":
        write_song(library / name, 220)
    server = room.server("--library", library)
    for name in "bcd":
        edit(server, name, title=name.upper())
    server.stop()
    library.rename(moved)
    for name in "ae":
        write_song(moved / name, 220)
    shutil.rmtree(moved / "d")
    record = room.home("server") / STATE / f"songs/{key_of_version_1(moved / 'a')}.json"
    record.write_text('{"version": 1, "edits": {"title": "From version 1"}}')
    assert titles(room.server("--library", moved))[1:] == ["From version 1", "B", "C", "D"]


def test_a_waiting_session_plays_the_hosts_choice_or_the_command_lines(room, probe_song):
    library = room.folder / "library"
    write_song(library / "Motet", 220)
    server = room.server("--library", library)
    server.ctl("song", "Motet")
    server.ctl("create", "garden")
    server.ctl("--session", "garden", "song", "Motet")
    server.stop()
    shutil.rmtree(library / "Motet")
    server = room.server("--library", library)
    server.ctl("song", "Pocket Mirrorball")
    assert server.status()["missing_song"] is None and server.status("garden")["missing_song"] == "Motet"
    server.stop()
    assert room.server(probe_song, "--library", library).status("garden")["song"] == "Probes"


def test_faders_outlast_an_edit_and_the_removal_of_the_song_before(room, probe_song):
    server = room.server(probe_song)
    StandIn(server, "guest").joined()
    for name, hertz in (("before", 200), ("motet", 300)):
        upload(server, name, {"alto.wav": beep(hertz), "bass.wav": beep(hertz + 50)})
        server.ctl("song", name)
    server.ctl("level", "alto", 40)
    edit(server, "motet", title="Edited")
    server.ctl("song", "Edited")
    server.ctl("mute-layer", "bass")
    assert server.api("DELETE", f"songs/{id_of(server, 'before')}")[0] == 200
    kill_a_second_later(server)
    status = room.server(probe_song).status()
    faders = {fader["layer"]: (fader["level"], fader["muted"]) for fader in status["mix"]}
    assert status["song"] == "Edited" and faders == {"alto": (40, False), "bass": (100, True)}


def test_of_two_songs_with_one_title_the_newer_plays_after_a_restart_too(room, probe_song):
    library = room.home("library")
    server = room.server(probe_song, "--library", library)
    older = upload(server, "Motet", {"alto.wav": beep(200), "bass.wav": beep(250)})["song"]
    write_config(room.home("server") / STATE / "exhibit.json", playlist=[{"song": "Motet"}])
    write_song(library / "Motet", 300, 400, 500)
    server.ctl("reload")
    wait_for(lambda: len(server.status()["layers"]) == 3 and server.status()["song"] == "Motet")
    server.stop()
    server = room.server(probe_song, "--library", library)
    StandIn(server, "guest").joined()
    assert server.status()["song"] == "Motet" and server.status()["song_id"] != older


@pytest.mark.parametrize("where", ["library", "command line"])
@pytest.mark.parametrize("last_segment", ["missing", "cut short"])
def test_a_half_copied_packed_song_gives_way_to_its_last_good_version(room, where, last_segment):
    packed, newer = room.folder / "library/Motet", room.folder / "newer"
    for hertz, folder in ((220, packed), (330, newer)):
        assert room.run("tutti", "pack", write_song(room.folder / "Motet", hertz, 440), folder).returncode == 0
    shutil.rmtree(room.home("server") / ".cache")
    arguments = [packed] if where == "command line" else ["--library", packed.parent]
    server = room.server(*arguments)
    good = id_of(server, "Motet")
    server.stop()
    (fresh,) = {path.name for path in newer.glob("segments/*")} - {path.name for path in packed.glob("segments/*")}
    shutil.copy(newer / "song.json", packed)
    if last_segment == "cut short":
        (packed / "segments" / fresh).write_bytes((newer / "segments" / fresh).read_bytes()[:1000])
    server = room.server(*arguments)
    assert id_of(server, "Motet") == good and "the last good version is used" in server.log
    manifest = json.loads(server.request("GET", f"/songs/{good}/song.json").content)
    for stem in manifest["packed"]["arrangements"][0]["stems"]:
        assert server.request("GET", f"/songs/{good}/{stem['segments'][0]}.opus").status == 200


def test_a_library_is_enough_without_the_bundled_song(room):
    write_song(room.folder / "library/Motet", 220)
    program = shutil.copy(BIN / "tutti-server", room.home("bin"))
    command = [program, "--library", room.folder / "library", "--listen", "127.0.0.1", "--port", "0"]
    room.start(command, "server").wait_for_log('serving "Motet"')


def test_among_50000_guests_a_change_is_on_disk_within_a_second_and_the_oldest_make_way(room, probe_song):
    def record(number):
        identity = hashlib.sha256(f"{number:032}".encode()).hexdigest()[:32]
        return identity, {"name": "guest", "renamed": False, "set_by_host": number == 0, "trim_ms": 5}

    def trim_of(number):
        return StandIn(server, "guest", token=f"{number:032}").joined().state["speaker"]["trim_ms"]

    state = room.home("server") / STATE
    state.mkdir(parents=True)
    speakers = dict(map(record, range(50_001)))
    (state / "state.json").write_text(json.dumps({"version": 1, "speakers": speakers, "sessions": []}))
    server = room.server(probe_song)
    wait_for(lambda: json.loads((state / "state.json").read_text())["version"] == 2)
    newcomer = StandIn(server, "newcomer").joined()
    newcomer.send("set", trim_ms=-7)
    newcomer.receive(lambda state: state["speaker"]["trim_ms"] == -7)
    server.ctl("mute", "newcomer")
    server.ctl("mute-all")
    kill_a_second_later(server)
    server = room.server(probe_song)
    back = StandIn(server, "newcomer", token=newcomer.token).joined().state
    assert (back["session"]["muted"], back["speaker"]["muted"], back["speaker"]["trim_ms"]) == (True, True, -7)
    assert [trim_of(number) for number in (0, 1, 2, 50_000)] == [5, 0, 5, 5]
    assert (state / "state.json").stat().st_size < 4096
