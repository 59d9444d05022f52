"""Real speakers beside a crowd and beside guests who misbehave."""

import contextlib
import itertools
import json
import socket
import threading
import time

import websocket

from capped import PROBE, capped_server, stall
from hearing import assert_in_sync, assert_unbroken, join, wait_to_hear
from programs import LONG, StandIn, wait_for
from programs.crowd import Crowd, page_files

GUESTS = 2000 if LONG else 150


def test_the_load_goes_only_to_loopback(room):
    refusal = room.run("tutti-load", "http://localhost:1/")
    assert refusal.returncode == 2 and "only to this machine" in refusal.stderr


def test_a_crowd_joins_is_told_of_a_switch_and_is_saved(room, probe_song):
    server = capped_server(room, probe_song)
    half, pace = GUESTS // 2, ["--over", GUESTS / 150]
    with Crowd(server, half, *page_files(server), "--phones", *pace) as phones:
        with Crowd(server, half, *pace, first=half + 1) as natives:
            for crowd in (phones, natives):
                crowd.wait_until_all(lambda guest: guest["seated"] and guest["ready_ms"] >= 0)
            guests = phones.guests() + natives.guests()
            assert sorted(abs(guest["error_us"]) for guest in guests)[half] < 5000
            assert guests[0]["downloaded_bytes"] > guests[-1]["downloaded_bytes"] > 10000

            wait_for(lambda: all(speaker["state"] == "ready" for speaker in server.speakers().values()))
            assert [speaker["seat"] for speaker in server.speakers().values()] == list(range(1, GUESTS + 1))
            assert len(server.api("GET", "health")[1]["sessions"][0]["speakers"]) == GUESTS
            metrics = server.request("GET", "/metrics", None, {"Authorization": f"Bearer {server.key}"}).content
            assert metrics.count(b"\ntutti_speaker_healthy{") == GUESTS

            server.ctl("switch", "b")
            for crowd in (phones, natives):
                crowd.wait_until_all(lambda guest: guest["change_frame"] > guests[0]["change_frame"])
            own_part = StandIn(server, "last").joined().state["speaker"]
            assert round(own_part["steady_hz"] * (GUESTS + 1)) == max(1500, GUESTS + 1)
            assert own_part["report_ms"] == max(1000, GUESTS + 1)
            saved = server.home / ".local/state/tutti/server/state.json"
            wait_for(lambda: len(json.loads(saved.read_text())["sessions"][0]["seats"]) == GUESTS + 1)


def test_in_spread_a_join_or_a_leave_beyond_the_layers_is_no_news_to_the_others(room, probe_song):
    server = capped_server(room, probe_song)
    server.ctl("mode", "spread")

    def join_ready(name):
        guest = StandIn(server, name).joined()
        guest.send("report", ready=True)
        server.wait_for_state(name, "ready")
        return guest

    guests = [join_ready(f"guest {number}") for number in range(3)]
    server.ctl("master", 50)
    guests[0].receive(lambda state: state["session"]["volume"] == 50)
    guests += [join_ready(f"late {number}") for number in range(5)]
    server.ctl("remove", 2)
    server.ctl("master", 60)
    assert guests[0].receive()["session"]["volume"] == 60


@contextlib.contextmanager
def repeating(*deeds):
    done = threading.Event()

    def repeat(deed):
        while not done.wait(0.01):
            with contextlib.suppress(ConnectionError, websocket.WebSocketConnectionClosedException):
                deed()

    threads = [threading.Thread(target=repeat, args=[deed]) for deed in deeds]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        done.set()
        for thread in threads:
            thread.join()


def test_guests_who_misbehave_do_not_disturb_real_speakers_or_a_switch(room, probe_song, probes):
    server = capped_server(room, probe_song)
    speakers = [join(room, server, name) for name in ("one", "two")]
    wait_to_hear(room, speakers[1], probes, {1})
    start_s = room.now_s()

    deaf = StandIn(server, "never reads").joined()
    deaf.socket.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    liar = StandIn(server, "liar").joined()
    liar.send("set", trim_ms=-1000)
    probe, volumes = PROBE.pack(1, 0, liar.state["epoch"], 0), itertools.cycle(range(100))
    stalled = stall(server, 300, "127.0.0.2")

    def lie_and_never_read():
        liar.send("report", ready=True, lead_ms=1e9, shift=1e12)
        deaf.send("set", volume=next(volumes))
        for _ in range(20):
            deaf.socket.send_binary(probe)
        time.sleep(0.03)

    def flood_datagrams():
        for _ in range(200):
            datagrams.sendto(probe, (server.host, server.port))

    def flood_and_talk_nonsense():
        StandIn(server).socket.sock.sendall((b"\x82\x90\0\0\0\0" + probe) * 5000)
        StandIn(server).socket.sock.sendall(bytes(range(256)) * 4)
        time.sleep(0.2)

    with socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        with repeating(lie_and_never_read, flood_datagrams, flood_and_talk_nonsense):
            wait_for(lambda: server.status()["look_ahead_ms"] > 1400)
            assert_in_sync(room.listen(speakers, probes, 2))
            switched_s = room.now_s()
            answer = server.api("POST", "sessions/main/switch", {"arrangement": "b"})[1]
            assert answer["in_seconds"] <= 1.5 + 2  # the cap, and a bar
            wait_to_hear(room, speakers[0], probes, {3})
            assert_in_sync(room.listen(speakers, probes, 1))
    for speaker in speakers:
        assert_unbroken(room, speaker, start_s, switched_s)
        assert "lost the server" not in speaker.log
    for connection in stalled:
        connection.close()
