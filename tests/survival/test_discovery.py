"""Speakers with no URL, with a real avahi-daemon on each machine."""

import json
import shutil

from hearing import wait_to_hear
from judging import RECOVERY_S, report, sound_after_s
from programs import wait_for

STATE = ".local/state/tutti"
ADVERTISED = "speakers with no URL can find this server, (.*)"


def test_with_no_avahi_it_joins_the_server_on_its_own_machine(room, site, probe_song, probes):
    machine = site.machine()
    speaker = machine.speaker(None, "local", options=["--session", "garden"])
    speaker.wait_for_log("waiting for a server .*avahi-daemon is not running")
    server = machine.server(probe_song)
    wait_to_hear(room, speaker, probes, {0})
    assert server.seats("garden") == ["local"] and server.log.count("need this server's URL") == 1


def test_it_waits_for_the_advertisement_and_follows_it_to_a_new_address(room, site, probe_song, probes):
    cable, board = site.network(2)
    private = cable.server(probe_song, listen="127.0.0.1", port=0, home="private")
    server = cable.server(probe_song, port=0)
    speaker = board.speaker(None, "board")
    speaker.wait_for_log("waiting for a server")
    board.start_avahi()
    daemon = cable.start_avahi()
    server.wait_for_log(ADVERTISED)
    assert report("seconds from the advertisement to sound", sound_after_s(room, speaker, room.now_s())) < RECOVERY_S

    assert daemon.stop() == 0
    cable.set_address("10.77.9.1")
    cable.start_avahi()
    speaker.wait_for_log(f"stays with the server .* at 10.77.9.1:{server.port}")
    assert server.seats() == ["board"] and "no URL" not in private.log and "server's URL" not in private.log


def test_it_finds_its_server_on_a_network_that_gives_out_no_addresses(room, site, probe_song, probes):
    cable, board = site.bare_cable()
    for machine in (cable, board):
        machine.start_avahi()
    cable.server(probe_song)
    speaker = board.speaker(None, "board")
    speaker.wait_for_log(r"which is at \[fe80:")
    wait_to_hear(room, speaker, probes, {0})


def test_it_stays_with_its_first_server_until_that_is_restored_or_forgotten(room, site, probe_song, probes):
    cable, board, spare = hosts = site.network(3)
    for host in hosts:
        host.start_avahi()
    first = cable.server(probe_song, home="first")
    first_id = first.wait_for_log(ADVERTISED)[1]
    speaker = board.speaker(None, "board")
    first.wait_for_state("board", "ready")
    choice = room.home("board") / STATE / "speaker/1/server.json"
    wait_for(choice.exists)
    assert json.loads(choice.read_text())["id"] == first_id
    first.kill()
    speaker.kill()

    stranger = cable.server(probe_song, home="stranger")  # even at the same address
    stranger.wait_for_log(ADVERTISED)
    speaker = board.speaker(None, "board")
    speaker.wait_for_log(f"waiting for the server {first_id}.*a different server answers.*remove {choice}")

    shutil.copytree(room.home("first") / STATE, room.home("restored") / STATE)
    started_s = room.now_s()
    restored = spare.server(probe_song, home="restored")
    assert report("restored server, seconds to sound", sound_after_s(room, speaker, started_s)) < RECOVERY_S
    assert (restored.seats(), stranger.seats()) == (["board"], [])

    restored.kill()
    speaker.stop()
    choice.unlink()
    board.speaker(None, "board")
    stranger.wait_for_state("board", "ready")
