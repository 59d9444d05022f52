"""What lets the programs run for months under systemd, and be upgraded one at a time."""

import signal
import socket

import pytest

from hearing import assert_unbroken, join, wait_to_hear
from judging import wait_for_cache
from programs import StandIn, wait_for
from programs.process import PATIENCE_S
from relay import Relay


@pytest.mark.parametrize("program", ["server", "speaker"])
def test_systemd_hears_that_it_is_ready_and_alive(room, site, probe_song, program):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(room.folder / "notify"))
        systemd.settimeout(PATIENCE_S)
        variables = {"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "400000"}
        if program == "server":
            running = room.server(probe_song, variables=variables)
        else:  # with neither a server nor a card
            card = room.card()
            card.become("unplugged")
            running = site.machine().speaker(None, "board", card=card, variables=variables)
        assert [systemd.recv(100) for _ in range(4)] == [b"READY=1"] + [b"WATCHDOG=1"] * 3
        running.signal(signal.SIGKILL)


def test_a_speaker_with_no_network_waits_and_leaks_nothing(site):
    speaker = site.machine().speaker("10.77.0.1", "board")
    speaker.wait_for_log("cannot reach 10.77.0.1")
    assert speaker.stop() == 0


def with_news(value):
    if isinstance(value, dict):
        return {"from a later version": [1], **{key: with_news(item) for key, item in value.items()}}
    return list(map(with_news, value)) if isinstance(value, list) else value


def test_news_is_ignored_and_a_protocol_mismatch_is_named_and_played_through(room, probe_song, probes):
    server = room.server(probe_song)
    with Relay(server) as relay:
        relay.down = lambda message: [{"type": "from a later version"}, b"\xee" * 40, with_news(message)]
        speaker = room.speaker(relay.url, "board")
        wait_to_hear(room, speaker, probes, {0})
        wait_for_cache(room.home("board"))
        assert "lost" not in speaker.log and "cannot reach" not in speaker.log

        start_s = room.now_s()
        relay.up = lambda message: [{**message, "protocol": 2}]
        relay.cut()
        for program in (speaker, server):
            program.wait_for_log("the speaker has protocol 2 and the server has protocol 1; upgrade the older one")
        relay.up = lambda message: [message]
        wait_for(lambda: speaker.log.count("joined the session") == 2)
        assert_unbroken(room, speaker, start_s, room.now_s() - 1.5)


def test_a_removed_speaker_stays_silent_instead_of_ending_and_being_restarted(room, probe_song, probes):
    server = room.server(probe_song)
    speaker = join(room, server, "board")
    wait_to_hear(room, speaker, probes, {0})
    server.ctl("remove", "board")
    speaker.wait_for_log("removed this speaker; it is silent until it is restarted")
    assert not any(room.listen([speaker], probes, 1.5)[0].sounding)
    assert speaker.process.poll() is None and server.seats() == [] and speaker.stop() == 0


def test_the_log_stays_bounded_when_a_fault_repeats(room, probe_song):
    server = room.server(probe_song)
    for protocol in [2] * 40 + list(range(3, 400)):
        StandIn(server, "old", protocol=protocol).error()
    assert server.log.count("has protocol 2 ") == 10 and server.log.count("speaker has protocol") < 305
    StandIn(server, "new").joined()
    server.wait_for_log("new is in seat 1")
