"""The server's side of the protocol, with stand-ins for speakers."""

import hashlib
import json
import socket
import struct
import subprocess

import pytest

from programs import StandIn, wait_for

PROBE = struct.Struct("<BxHIQ")


def seat_of(state):
    return state["speaker"]["seating"][-1]["seat"]


def test_probes_are_answered_over_both_transports_and_only_for_this_epoch(server):
    guest = StandIn(server, "guest").joined()
    epoch = guest.state["epoch"]
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.settimeout(30)
        udp.connect((server.host, server.port))
        too_long, stale = PROBE.pack(1, 1, epoch, 0) + b"x", PROBE.pack(1, 2, epoch ^ 1, 0)
        for ignored in (b"", b"\1", too_long, stale, PROBE.pack(2, 3, epoch, 0)):
            udp.send(ignored)
        udp.send(PROBE.pack(1, 7, epoch, 0))
        kind, sequence, _, first_ns = PROBE.unpack(udp.recv(100))
    assert (kind, sequence) == (2, 7)
    guest.socket.send_binary(PROBE.pack(1, 8, epoch, 0))
    while isinstance(reply := guest.socket.recv(), str):
        pass
    kind, sequence, _, second_ns = PROBE.unpack(reply)
    assert (kind, sequence) == (2, 8) and 0 < second_ns - first_ns < 30e9


def test_songs_are_served_by_hash_as_immutable_and_nothing_else_is(server):
    song = StandIn(server, "guest").joined().state["session"]["timeline"][-1]["song"]
    manifest = server.request("GET", f"/songs/{song}/song.json").content
    assert hashlib.sha256(manifest).hexdigest()[:32] == song
    name = json.loads(manifest)["packed"]["arrangements"][1]["stems"][2]["segments"][3]
    segment = server.request("GET", f"/songs/{song}/{name}.opus")
    assert hashlib.sha256(segment.content).hexdigest()[:32] == name and "immutable" in segment.headers["cache-control"]
    for path in (f"{song}/{'0' * 32}.opus", f"{song}/..%2fsong.json", f"{song}/{name}", f"{'0' * 32}/song.json", song):
        assert server.request("GET", f"/songs/{path}").status == 404


@pytest.mark.parametrize("hello, message, cause", [
    (False, "{", "not a JSON object"),
    (False, '{"type": "report"}', "hello"),
    (False, '{"type": "hello", "protocol": 9}', "speaker has protocol 9 and the server has protocol 1"),
    (False, '{"type": "hello", "protocol": 1, "token": "x"}', '"token"'),
    (True, '{"type": "hello"}', "second hello"),
    (True, '{"type": "switch"}', 'unknown message type "switch"'),
    (True, '{"type": "report", "lead_ms": "soon"}', '"lead_ms" must be a number'),
    (True, '{"type": "report", "clock": [1.7976931348623157e308, 0, 0, 0, 0]}', "five numbers"),
    (True, '{"type": "set", "name": "\\u001b[2J"}', "plain text"),
    (True, '{"type": "set", "name": " \\u3000 "}', "cannot be blank"),
    (True, '{"type": "set", "muted": false}', 'unknown key "muted"'),
    (True, "[" * 4000, "nested over the limit of 16"),
    (True, " " * 5000, "over the limit"),
    (True, b"\1\2\3", "must be a probe"),
], ids=range(14))
def test_a_bad_message_costs_only_its_sender_the_connection(server, hello, message, cause):
    bystander = StandIn(server, "bystander").joined()
    sender = StandIn(server, "sender" if hello else None)
    (sender.socket.send_binary if isinstance(message, bytes) else sender.socket.send)(message)
    assert cause in sender.error()["error"] and cause in server.log
    server.ctl("volume", "bystander", 12)
    assert bystander.receive(lambda state: state["speaker"]["volume"] == 12)


def test_names_stay_whole_text_in_the_log_and_cannot_reverse_what_follows(server):
    guest = StandIn(server, "\u202eevil\u2067").joined()
    assert guest.state["speaker"]["name"] == "evil"
    guest.send("set", name="a\u202db")
    guest.receive(lambda state: state["speaker"]["name"] == "ab")
    stranger = StandIn(server)
    stranger.send("hello", server="x" + "é" * 20)  # which the log cuts at byte 32
    assert stranger.error()["code"] == "stranger"
    assert "\u202e" not in server.log_path.read_bytes().decode("utf-8", "strict")


def test_errors_have_stable_codes(server):
    def code(*call):
        return server.api(*call)[1]["code"]

    assert code("POST", "sessions/main/song", {"song": "none"}) == "unknown_song"
    assert code("PATCH", "sessions/main/mix", {"layer": 4}) == "unknown_layer"
    assert code("PATCH", "sessions/main", {"volume": 101}) == "invalid"
    assert code("DELETE", "sessions/main") == "session_in_use"
    assert code("GET", "sessions/none") == "not_found"


def test_of_three_clones_the_first_keeps_its_identity(server):
    first = StandIn(server, "first").joined()
    second = StandIn(server, "second", token=first.token).joined()
    StandIn(server, "third", token=first.token).joined()
    for clone in (first, second):
        clone.receive(lambda message: message["type"] == "challenge")
        clone.send("here")
        assert ("token" in clone.receive()) == (clone is second)
    assert server.seats() == ["first", "third", "second"]


def test_a_phones_newest_tab_takes_over_unless_it_is_refused_or_only_reconnecting(server):
    old = StandIn(server, "Ann", kind="phone").joined()

    def tab(**hello):
        return StandIn(server, "Ann", token=old.token, kind="phone", **hello)

    assert tab(takeover=False).error()["code"] == "replaced"
    assert tab(session="gardn", create=False).error()["code"] == "unknown"
    server.ctl("create", "shut")
    server.ctl("--session", "shut", "lock")
    assert tab(session="shut").error()["code"] == "locked"
    server.ctl("lock")
    server.ctl("mute", "Ann")
    old.receive(lambda state: state["speaker"]["muted"])

    new = tab(takeover=True, create=False).joined()
    assert old.receive(lambda message: message["type"] == "error")["code"] == "replaced"
    assert new.state["speaker"]["muted"] and server.seats() == ["Ann"]
    assert not tab(session="garden").joined().state["speaker"]["muted"]
    assert new.receive(lambda message: message["type"] == "error")["code"] == "replaced"
    assert server.seats() == []


def test_spread_leaves_no_layer_to_a_speaker_that_is_not_ready(server):
    server.ctl("mode", "spread")
    guests = {name: StandIn(server, name).joined() for name in ("ready", "stuck", "also ready")}
    for name in ("ready", "also ready"):
        guests[name].send("report", ready=True)
        server.wait_for_state(name, "ready")
    assert server.speakers()["ready"]["layers"] == server.status()["layers"]


@pytest.mark.parametrize("first", ["/", f"/songs/{'0' * 32}/song.json", "/api/songs"])
def test_pipelined_requests_and_http2_do_not_hold_up_the_server(server, first):
    for request in (
        f"GET {first} HTTP/1.1\r\nHost: x\r\n\r\nPOST /x HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{{}}",
        f"POST {first} HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{{}}GET / HTTP/1.1\r\n\r\n",
        f"GET {first} HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n\r\n",
    ):
        with socket.create_connection((server.host, server.port), timeout=30) as connection:
            connection.sendall(request.encode())
            assert b" 101 " not in connection.recv(100)
            assert server.status()["session"] == "main"


def test_the_look_ahead_follows_the_slowest_speaker_up_to_its_cap(server):
    guest = StandIn(server, "guest").joined()
    assert server.status()["look_ahead_ms"] == pytest.approx(200, abs=50)
    for lead_ms, trim_ms, expected_ms in ((400, 0, 500), (400, -600, 1100), (1e8, 0, 1500)):
        guest.send("set", trim_ms=trim_ms)
        guest.send("report", lead_ms=lead_ms)
        wait_for(lambda: abs(server.status()["look_ahead_ms"] - expected_ms) < 50)


def test_a_join_beyond_the_layers_is_no_news_to_the_others(server):
    guests = [StandIn(server, f"guest {n}").joined() for n in range(4)]
    server.ctl("master", 50)
    guests[0].receive(lambda state: state["session"]["volume"] == 50)
    guests += [StandIn(server, f"late {n}").joined() for n in range(20)]
    server.ctl("master", 60)
    assert guests[0].receive()["session"]["volume"] == 60


def test_the_host_reorders_renames_locks_and_removes(room, server, probe_song):
    first, second, third = (StandIn(server, name).joined() for name in ("first", "second", "third"))
    server.ctl("move", "third", 1)
    server.ctl("rename", "second", "<b>é</b>")
    server.ctl("lock")
    assert server.seats() == ["third", "<b>é</b>", "first"]
    assert StandIn(server, "stranger").error()["code"] == "locked"
    server.ctl("remove", "third")
    assert third.error()["code"] == "removed" and server.seats() == ["first", "<b>é</b>"]

    server.stop()
    server = room.server(probe_song)
    assert StandIn(server, "third", token=third.token).error()["code"] == "locked"
    assert StandIn(server, "second", token=second.token).joined().state["speaker"]["name"] == "<b>é</b>"
    server.ctl("unlock")
    assert seat_of(StandIn(server, "stranger").joined().state) == 3 and first.token not in server.log


def test_guests_cannot_use_up_the_hosts_sessions(server):
    guests = [StandIn(server, "guest", session=f"s{n}").joined() for n in range(16)]
    assert "ask the host" in StandIn(server, "guest", session="more").error()["error"]
    server.ctl("create", "more")
    assert StandIn(server, "guest", session="MORE").joined().state["session"]["name"] == "more"
    assert len(server.ctl("sessions").splitlines()) == len(guests) + 2


def test_the_api_needs_the_key_and_slows_guessing_but_not_the_host(server):
    assert server.request("POST", "/api/sessions/main/play").status == 401
    assert server.request("GET", f"/api/sessions/main?key={server.key}").status == 401
    guesser = {"X-Forwarded-For": "192.0.2.7"}
    guesses = [{"Authorization": f"Bearer {n}", **guesser} for n in range(40)]
    codes = [server.request("GET", "/api/songs", None, headers).status for headers in guesses]
    assert codes[:10] == [401] * 10 and codes.count(429) > 15
    assert server.request("GET", "/api/songs", None, {"Authorization": f"Bearer {server.key}", **guesser}).status == 200
    assert not server.status()["playing"]


def test_ctl_follows_events_and_bars(server):
    with subprocess.Popen(server.ctl_command("follow", "--json"), env=server.env, stdout=subprocess.PIPE) as follow:
        events = map(json.loads, follow.stdout)
        assert next(events)["playing"] is False
        guest = StandIn(server, "guest").joined()
        assert next(event for event in events if event["event"] == "speaker")["what"] == "joined"
        bars = (event for event in events if event["event"] == "bar")
        assert [next(bars)["bar"], next(bars)["bar"]] == [1, 2]
        guest.send("report")
        server.ctl("switch", "B")
        assert next(bar for bar in bars if bar["arrangement"] == "b")["bar"] > 2
        follow.stdout.close()  # as `| head` does
    assert follow.returncode == 0
