"""The server, a speaker or the whole room goes away, and comes back."""

import json
import shutil
import signal
import struct
import time

import numpy as np
import pytest

import rig
from hearing import assert_in_sync, join, usual_probes
from judging import (RECOVERY_S, STEMS, assert_back_in_sync, assert_played_on, own_clocks, report, sound_after_s,
                     wait_for_cache)
from programs import LONG, wait_for
from rig.native import preloading


@pytest.mark.parametrize("fault", ["killed", "rebooted"])
def test_the_music_goes_on_through_the_servers_absence(room, site, probe_song, probes, fault):
    cable, *boards = site.network(4 if LONG else 3, "wifi")
    server = cable.server(probe_song)
    speakers = []
    for board, ppm in zip(boards, (40, -45, 10)):
        clocks = own_clocks(room, RIG_CLOCK_PPM=ppm)
        speakers.append(board.speaker(cable.address, board.name, variables=clocks, ppm=-2 * ppm))
        server.wait_for_state(board.name, "ready")
    for board in boards:
        wait_for_cache(room.home(board.name))
    time.sleep(30 if LONG else 0)
    seats, start_s = server.seats(), room.now_s()

    if fault == "rebooted":
        cable.set_link("down")
    server.kill()
    time.sleep(60 if LONG else 4 * (fault == "killed"))
    new_boot = ["unshare", "--time", f"--monotonic={2 - int(time.monotonic())}"]
    server = cable.server(probe_song, wrapper=new_boot if fault == "rebooted" else ())
    if fault == "rebooted":
        time.sleep(11 if LONG else 1)  # its network comes up later
        cable.set_link("up")
    server.wait_for_log("took the song position back")
    for name in seats:
        server.wait_for_state(name, "ready")
    assert server.seats() == seats

    # A newcomer has only the server's word for where the music is.
    newcomer_s = room.now_s()
    assert_back_in_sync(room, cable.speaker("127.0.0.1", "newcomer"), speakers[0], probes, newcomer_s, "newcomer")
    time.sleep(20 if LONG else 0)
    assert_played_on(room, speakers, probes, start_s, f"server {fault}")


def test_a_network_outage_costs_a_playing_room_nothing(room, site, probe_song, probes):
    cable, *boards = site.network(3)
    server, speakers = cable.server(probe_song), []
    for board in boards:
        speakers.append(board.speaker(cable.address, board.name, options=["--session", "garden"]))
        server.wait_for_state(board.name, "ready", "garden")
        wait_for_cache(room.home(board.name))
    server.ctl("--session", "garden", "master", 60)
    server.ctl("--session", "garden", "lock")
    seats, start_s = server.seats("garden"), room.now_s() + 0.5
    cable.set_link("down")
    server.wait_for_log("no speaker answers")
    time.sleep(120 if LONG else 0)
    cable.set_link("up")
    for name in seats:
        server.wait_for_state(name, "ready", "garden")
    time.sleep(1)
    status = server.status("garden")
    assert (server.seats("garden"), status["volume"], status["locked"]) == (seats, 60, True)
    assert_played_on(room, speakers, probes, start_s, "network cut")


def test_the_music_goes_on_through_a_sleep_of_the_servers_machine(room, probe_song, probes):
    slept = room.folder / "slept"
    slept.write_bytes(bytes(8))
    server = room.server(probe_song, variables={**preloading("sleeper.c"), "RIG_SLEPT": str(slept)})
    speakers = [join(room, server, name) for name in ("one", "two")]
    for name in ("one", "two"):
        wait_for_cache(room.home(name))
    start_s = sound_after_s(room, speakers[1], 0) + 0.3
    for seconds in (1, 6) if LONG else (1,):  # the shorter does not cost them their connections
        server.signal(signal.SIGSTOP)
        time.sleep(seconds)
        with open(slept, "r+b") as lag:
            total_ns = struct.unpack("q", lag.read())[0] + seconds * 10**9
            lag.seek(0)
            lag.write(struct.pack("q", total_ns))
        taken = server.log.count("took the song position back")
        server.signal(signal.SIGCONT)
        wait_for(lambda: server.log.count("took the song position back") > taken)
    newcomer_s = room.now_s()
    assert_back_in_sync(room, room.speaker(server.url, "newcomer"), speakers[0], probes, newcomer_s, "after a sleep")
    assert_played_on(room, speakers, probes, start_s, "server asleep")


def test_speakers_play_on_while_a_restarted_server_waits_for_its_library(room, probe_song, probes):
    library, drive = room.folder / "library", room.folder / "drive"
    shutil.copytree(probe_song, library / "Probes")
    server = room.server("--library", library)
    server.ctl("song", "Probes")
    time.sleep(2)  # until the bundled song has left the timeline, and so stays out of the caches
    speakers = [join(room, server, name) for name in ("one", "two")]
    for name in ("one", "two"):
        wait_for_cache(room.home(name))
    start_s = sound_after_s(room, speakers[1], 0) + 0.3
    server.stop()
    library.rename(drive)
    server = room.server("--library", library, port=server.port)
    newcomer = room.speaker(server.url, "newcomer")
    wait_for(lambda: server.log.count("is in seat") == 3)
    mounted_s = room.now_s()
    drive.rename(library)
    assert_back_in_sync(room, newcomer, speakers[0], probes, mounted_s, "late library")
    assert_played_on(room, speakers, probes, start_s, "late library")


@pytest.mark.skipif(not LONG, reason="tests/session has it in simulated time")
def test_a_playlist_goes_on_beyond_the_items_that_a_speaker_was_sent(room, probes):
    rig.write_probe(room.folder / "Short/only.wav", probes[0][: rig.RATE])
    config = room.folder / "exhibit.json"
    config.write_text(json.dumps({"sessions": [{"playlist": [{"song": "Short"}, {"pause_s": 1}]}]}))
    server = room.server(room.folder / "Short", "--config", config)
    speaker = join(room, server, "board")
    began_s = sound_after_s(room, speaker, 0)
    server.kill()
    room.epoch.wait_until(began_s + 50)
    tape = speaker.card.tape()
    loud = [tape.window(began_s + second + 0.6, 0.2).std() > 0.01 for second in range(40, 48)]
    assert np.array_equal(loud, [True, False] * 4) or np.array_equal(loud, [False, True] * 4)


def test_after_a_power_cut_sound_comes_from_the_cache_in_any_boot_order(room, site, probe_song, probes):
    cable, *boards = site.network(3)
    server = cable.server(probe_song)

    def boot_speakers(order):
        return {board.name: board.speaker(cable.address, board.name) for board in order}

    def inodes():
        return {path: path.stat().st_ino for board in boards for path in (room.home(board.name) / STEMS).iterdir()}

    speakers = {}
    for board in boards:
        speakers |= boot_speakers([board])
        server.wait_for_state(board.name, "ready")
    for board in boards:
        wait_for_cache(room.home(board.name))
    downloads = inodes()

    for first in ("server", "speakers"):
        cable.set_link("down")
        for program in (server, *speakers.values()):
            program.kill()
        if first == "speakers":
            speakers = boot_speakers(boards[::-1])
            time.sleep(20 if LONG else 1)
        cable.set_link("up")
        up_s = room.now_s()
        server = cable.server(probe_song)
        if first == "server":
            time.sleep(20 if LONG else 0)  # longer than a seat is kept for a speaker that leaves
            up_s = room.now_s()
            speakers = boot_speakers(boards[::-1])
        waited_s = max(sound_after_s(room, speaker, up_s) for speaker in speakers.values())
        assert report(f"power cut, {first} first, seconds to sound", waited_s) < RECOVERY_S
        tracks = room.listen([speakers[board.name] for board in boards], probes, 20 if LONG else 1.5, after_s=0.2)
        assert [usual_probes(track) for track in tracks] == [{0}, {1}]
        assert_in_sync(tracks)
        assert inodes() == downloads


def test_a_frozen_speaker_rejoins_in_time(room, probe_song, probes):
    server = room.server(probe_song)
    witness, frozen = (join(room, server, name) for name in ("witness", "frozen"))
    sound_after_s(room, witness, 0)
    frozen.signal(signal.SIGSTOP)
    time.sleep(180 if LONG else 7)  # longer than the watchdog's patience
    thawed_s = room.now_s()
    frozen.signal(signal.SIGCONT)
    assert_back_in_sync(room, frozen, witness, probes, thawed_s, "thawed")
    server.wait_for_state("frozen", "ready")
    assert "started again" not in frozen.log


def test_steps_of_the_wall_clock_do_not_move_the_music(room, probe_song, probes):
    steps = {side: room.folder / f"{side}-step" for side in ("server", "speaker")}
    for path in steps.values():
        path.write_bytes(bytes(8))
    server = room.server(probe_song, variables=own_clocks(room, RIG_WALL_STEP=steps["server"]))
    stepped = join(room, server, "stepped", variables=own_clocks(room, RIG_WALL_STEP=steps["speaker"]))
    speakers = [stepped, join(room, server, "steady")]
    start_s = sound_after_s(room, speakers[1], 0) + 0.3
    for side, hours in (("server", 1), ("speaker", -1), ("server", -1), ("speaker", 1)):
        time.sleep(10 if LONG else 0.6)
        with open(steps[side], "r+b") as step:
            step.write(struct.pack("q", hours * 3600 * 10**9))
    time.sleep(10 if LONG else 0.6)
    assert_played_on(room, speakers, probes, start_s, "wall clock stepped")

    def last_stamp_s(program):
        return time.mktime(time.strptime(program.log.splitlines()[-1][:19], "%Y-%m-%d %H:%M:%S"))

    server.ctl("volume", "stepped", 50)
    stepped.wait_for_log("volume 50")
    speakers[1].stop()
    server.wait_for_log("steady has disconnected")
    assert (last_stamp_s(stepped) - last_stamp_s(server)) / 3600 == pytest.approx(2, abs=0.05)


def test_a_rebooted_speaker_takes_its_seat_from_its_half_open_connection(room, site, probe_song, probes):
    cable, before, after = site.network(3)
    server = cable.server(probe_song)
    old = before.speaker(cable.address, "board")
    server.wait_for_state("board", "ready")
    witness = cable.speaker("127.0.0.1", "witness")
    server.wait_for_state("witness", "ready")
    server.ctl("volume", "board", 70)
    before.set_link("down")  # for good, so the server never hears that the connection has closed
    old.kill()

    booted_s = room.now_s()
    new = after.speaker(cable.address, "board")
    assert_back_in_sync(room, new, witness, probes, booted_s, "half-open connection")
    heard = room.listen([new, witness], probes, 1)
    assert [usual_probes(track) for track in heard] == [{0}, {1}]
    levels = [track.tape.window(track.times_s[0], 0.7).std() for track in heard]
    assert levels[0] / levels[1] == pytest.approx(0.49, rel=0.3)
    assert server.seats() == ["board", "witness"] and not server.speakers()["board"]["twin"]
    assert "disconnected" not in server.log


def test_a_dead_ipv6_address_and_a_changed_address(room, site, probe_song, probes):
    cable, board = site.network(2)
    board.run("ip", "addr", "add", "2001:db8::2/64", "dev", board.name, "nodad")  # the rig's network drops all IPv6
    names = "2001:db8::1 stage\n{} stage\n"
    hosts = board.replace_file("/etc/hosts", names.format(cable.address))
    board.replace_file("/etc/host.conf", "multi on\n")
    board.run("sh", "-c", "getent ahosts stage | head -1 | grep -q 2001:db8::1")
    server = cable.server(probe_song)
    started_s = room.now_s()
    speaker = board.speaker("stage", "board")
    assert report("dead IPv6 first, seconds to sound", sound_after_s(room, speaker, started_s)) < RECOVERY_S

    cable.set_address("10.77.9.1")
    hosts.write_text(names.format(cable.address))
    moved_s = room.now_s()
    wait_for(lambda: speaker.log.count("joined the session") == 2)
    report("changed address, seconds to reconnect", room.now_s() - moved_s)
    server.ctl("switch", "b", "--on", "beat")
    wait_for(lambda: usual_probes(room.listen([speaker], probes, 0.5)[0]) == {3})
