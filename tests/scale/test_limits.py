"""The limits of docs/scale.md that the tests of the protocol and the API do not reach."""

import contextlib
import json
import shutil
import socket
import time

import pytest

from capped import PROBE, capped_server, connect, stall
from programs import StandIn, wait_for
from programs.crowd import Crowd


@pytest.fixture
def server(room, probe_song):
    return capped_server(room, probe_song)


def test_size_nesting_names_sessions_and_uploads(server):
    def refusal(message):
        guest = StandIn(server, "guest")
        guest.socket.send(message)
        return guest.error()["error"]

    def nested(depth):
        return '{"type": "report", "x": ' + "[" * (depth - 1) + '"]\\"[["' + "]" * (depth - 1) + "}"

    guest = StandIn(server, "n" * 64).joined()
    guest.socket.send(nested(16).ljust(4096))
    guest.send("set", volume=7)
    assert guest.receive()["speaker"]["volume"] == 7
    assert "limit of 16 deep" in refusal(nested(17))
    assert "limit of 4096 bytes" in refusal(nested(16).ljust(4097))
    assert "too long" in StandIn(server, "n" * 65).error()["error"]
    assert "1 to 32 letters" in StandIn(server, session="s" * 33).error()["error"]

    made = [server.api("POST", "sessions", {"name": f"s{number}"}) for number in range(64)]
    assert [status for status, _ in made] == [200] * 63 + [400] and "limit of 64" in made[-1][1]["error"]
    assert "may be up to" in server.api("POST", "uploads", {"name": "a.zip", "bytes": 1e12})[1]["error"]
    key = {"Authorization": f"Bearer {server.key}"}
    assert server.request("POST", "/api/uploads/1/bytes", None, {"Content-Length": "9" * 12, **key}).status == 413
    assert b"16 deep" in server.request("POST", "/api/sessions", "[" * 4000, key).content


@pytest.mark.parametrize("frame, cause", [
    (b'\x81\x91\0\0\0\0{"type":"report"}', "text messages are over the limit of 50 a second"),
    (b"\x82\x90\0\0\0\0" + PROBE.pack(1, 0, 0, 0), "messages are over the limit of 1000 a second"),
], ids=["text", "probes"])
def test_a_flood_on_a_websocket_is_cut_off(server, frame, cause):
    flooder = StandIn(server, "flooder").joined()
    with contextlib.suppress(ConnectionError):
        flooder.socket.sock.sendall(frame * 50000)
    server.wait_for_log(f"closed the connection of flooder: its {cause}")
    server.wait_for_state("flooder", "away")


def test_a_flood_of_datagrams_takes_no_answers_from_another_at_the_same_address(server):
    request = PROBE.pack(1, 0, StandIn(server, "guest").joined().state["epoch"], 0)
    with socket.socket(type=socket.SOCK_DGRAM) as flooder, socket.socket(type=socket.SOCK_DGRAM) as honest:
        for sender in (flooder, honest):
            sender.connect((server.host, server.port))
        honest.settimeout(30)
        flooder.setblocking(False)
        began_s, sent, answers = time.monotonic(), 0, 0
        # Until it has sent twice its allowance, however slow the machine is.
        while sent < 2 * (4000 + 1000 * (time.monotonic() - began_s)):
            sent += sum(flooder.send(request) > 0 for _ in range(200))
            honest.send(request)
            assert honest.recv(100)[0] == 2
            with contextlib.suppress(BlockingIOError):
                while True:
                    answers += len(flooder.recv(100)) > 0
        assert 4000 <= answers <= 4000 + 1000 * (time.monotonic() - began_s)


def test_past_an_addresses_limit_its_slowest_connections_go_and_no_others(server):
    patient = connect(server, "127.0.0.3", "GET /health HTTP/1.1\r\n")
    stalled = stall(server, 2049, "127.0.0.2")
    assert b"503" in (answer := stalled[0].recv(1000)) and b"the address has its limit of 2048 connections" in answer
    patient.sendall(b"Host: x\r\n\r\n")
    assert b" 200 " in patient.recv(100)
    assert b" 200 " in connect(server, "127.0.0.2", "GET /health HTTP/1.1\r\nHost: x\r\n\r\n").recv(100)


def test_guests_who_fill_seats_and_connections_keep_out_neither_the_host_nor_a_listed_speaker(room, probe_song):
    server = capped_server(room, probe_song, descriptors=208, config={"speakers": [{"name": "stage"}]})
    with Crowd(server, 112, "--have-stems", "--phones", "--over", 0.2) as crowd:
        crowd.wait_until_all(lambda guest: guest["seated"])
        refusal = StandIn(server, "late").error()
        assert (refusal["code"], refusal["error"]) == ("full", "the server has its limit of 112 speakers")
        stalled = [connection for number in range(30) for connection in stall(server, 10, f"127.0.1.{number + 1}")]
        assert b"the server has its limit of 128 connections" in stalled[0].recv(1000)
        assert all(guest["seated"] for guest in crowd.guests())
        assert StandIn(server, "stage").joined().state["speaker"]["name"] == "stage"
        speakers = server.speakers()
        assert len(speakers) == 112 and speakers["stage"]["listed"] == 1


def test_the_descriptors_of_many_songs_do_not_shut_out_the_host(room):
    for number in range(100):
        (room.folder / f"library/{number}").mkdir(parents=True)
        manifest = {"title": str(number), "layers": [{"name": "rest"}], "arrangements": [{"name": "a"}]}
        silence = {"frames": 48000, "segment_frames": 48000, "stems": [{"channels": 1, "segments": [None]}]}
        manifest["packed"] = {"gain_db": 0, "guard_frames": 240, "arrangements": [silence]}
        (room.folder / f"library/{number}/song.json").write_text(json.dumps(manifest))
    server = capped_server(room, "--library", room.folder / "library", descriptors=512)
    stalled = [connection for number in range(6) for connection in stall(server, 100, f"127.0.1.{number + 1}")]
    assert b"has its limit" in stalled[0].recv(1000) and len(server.api("GET", "songs")[1]["songs"]) == 101


def test_speakers_per_address_believes_only_a_proxy(room, probe_song):
    server = capped_server(room, probe_song, "--per-address", "2", "--proxy", "127.0.0.9")

    def answers(source, forwarded):
        ways = [{"socket": connect(server, source), "header": [f"X-Forwarded-For: {one}"]} for one in forwarded]
        return [StandIn(server, "guest", way=way).receive().get("error") for way in ways]

    assert answers("127.0.0.2", "abc") == [None, None, "the address 127.0.0.2 has its limit of 2 speakers"]
    for proxy in ("127.0.0.1", "127.0.0.9"):
        forwarded = [f"lie {number}, {proxy}{number // 3}" for number in range(4)]
        assert answers(proxy, forwarded) == [None, None, f"the address {proxy}0 has its limit of 2 speakers", None]
    server.ctl("remove", 1)
    assert answers("127.0.0.2", "a") == [None]


def test_those_who_never_read_share_one_copy_of_a_large_file(room, probe_song):
    """A copy each would pass the cap on memory."""
    folder = shutil.copytree(probe_song, room.folder / "song")
    (folder / "song.json").write_text((probe_song / "song.json").read_text().ljust(16 << 20))
    server = capped_server(room, folder)
    path = f"/songs/{server.status()['song_id']}/song.json"
    idlers = [connect(server, request=f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n") for _ in range(100)]
    assert all(b" 200 " in idler.recv(20) for idler in idlers)
    manifest = server.request("GET", path).content
    name = json.loads(manifest)["packed"]["arrangements"][0]["stems"][0]["segments"][0] + ".opus"
    for _ in range(2):  # with no room left, it is let go each time
        segment = server.request("GET", path.replace("song.json", name))
        assert segment.content == (folder / "segments" / name).read_bytes()
    idlers.clear()
    assert server.request("GET", path).content == manifest == (folder / "song.json").read_bytes()


def test_a_speaker_that_does_not_read_builds_up_no_queue_and_then_gets_the_latest_state(server):
    deaf = StandIn(server, "deaf", way={"sockopt": [(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)]}).joined()
    for number in range(600):
        server.api("PATCH", "sessions/main/volume", {"volume": number / 10})
        if number % 10 == 0:
            deaf.send("report")
    volumes = []
    deaf.receive(lambda state: volumes.append(state["session"]["volume"]) or volumes[-1] == 59.9)
    assert len(volumes) < 300


def test_a_guest_who_keeps_turning_a_phone_gets_few_new_tracks_and_then_the_right_one(server):
    guest = StandIn(server, "guest", kind="phone").joined()
    server.ctl("race", "open")
    began_s = time.monotonic()
    for number in range(60):
        guest.send("race", width=400 + number, height=800)
        time.sleep(0.05)
    setups, last_width = set(), bytes([459 * 2 & 127 | 128, 459 * 2 >> 7])
    while not any(last_width + b"\xc0\x0c" in setup for setup in setups):
        if (message := guest.socket.recv())[:1] == b"\3":
            setups.add(message)
    assert len(setups) <= 1 + 16 + (time.monotonic() - began_s) / 2


def test_a_guest_who_never_fetches_does_not_hold_back_a_coming_song(room, probe_song):
    server = capped_server(room, probe_song)
    guest = StandIn(server, "guest").joined()
    assert server.api("POST", "sessions/main/song", {"song": "Probes", "on": "ready"})[1]["coming"]["waiting_for"] == 1
    wait_for(lambda: guest.send("report") or not server.status()["coming"] or time.sleep(0.5), 60)
    assert server.speakers()["guest"]["state"] != "away"


@pytest.mark.parametrize("shifts, taken", [([-48000 * 3600, 5, 7], 5), ([48000 * 3600, 9], 9), ([3, -48000], 3)])
def test_after_a_restart_a_lie_about_the_shift_moves_nobody(room, probe_song, shifts, taken):
    """The machine has not rebooted, so an honest shift is close to 0."""
    server = capped_server(room, probe_song)
    guests = [StandIn(server, "guest").joined() for _ in shifts]
    before = guests[-1].state
    server.stop()
    server = capped_server(room, probe_song)
    guests = [StandIn(server, "guest", token=guest.token, epoch=before["epoch"]).joined() for guest in guests]
    for guest, shift in zip(guests, shifts):
        guest.send("report", shift=shift)
    after = guests[0].receive(lambda state: "timeline" in state["session"])
    assert after["session"]["timeline"][-1]["grid"] == before["session"]["timeline"][-1]["grid"] + taken
    assert json.loads((server.home / ".local/state/tutti/server/state.json").read_text())["sessions"][0]["frame"] > 0
