"""Rooms, on a real server: what a room's key reaches, the limits, passing the role on, and restarts."""

import http.client
import json
import re
import signal

import pytest

from openapi_file import OPERATIONS, command_table
from programs import StandIn, wait_for
from uploading import beep, begin, outcome, upload

ROUTES = [
    (handler, role, method, f"{in_session and 'sessions/{session}'}{path}")
    for handler, role, method, in_session, path in re.findall(
        r'^(?:LARGE_)?ROUTE\((\w+), +(\w+), +(\w+), +(S?) ?"?([^",]*)"?,',
        command_table(),
        re.M,
    )
]
# Said again here, so that opening a route to anybody who starts a room takes two edits.
FOR_ROOMS = re.compile(
    r"GET songs|DELETE songs/\{song\}|\w+ (uploads.*|import)|DELETE rooms/\{session\}|"
    r"(GET|PATCH) sessions/\{session\}|\w+ sessions/\{session\}/"
    r"(events|play|stop|pause|seek|next|switch|hold|song|mix|find|effects|scene|queue.*|tuning.*|race(?!/ticket).*"
    r"|speakers/\{speaker\}(/identify|/host)?)"
)


@pytest.fixture
def server(room):
    return room.server("--rooms", "open")


def call(server, key, method, path, body=None, sender="192.0.2.1"):
    headers = {"X-Forwarded-For": sender} | ({"Authorization": f"Bearer {key}"} if key else {})
    connection = http.client.HTTPConnection(server.host, server.port, timeout=20)
    connection.request(method, f"/api/{path}", None if body is None else json.dumps(body), headers)
    response = connection.getresponse()
    return response.status, response if path.endswith("/events") and response.status == 200 else json.load(response)


def start(server, sender="192.0.2.1"):
    status, answer = call(server, None, "POST", "rooms", sender=sender)
    assert status == 200, answer
    return answer["session"], answer["key"]


def phone(server, name, code, sender="192.0.2.1", **hello):
    return StandIn(server, name, code, way={"header": {"X-Forwarded-For": sender}}, kind="phone", **hello)


def state_folder(server):
    return server.home / ".local/state/tutti/server"


def test_rooms_are_off_by_default(room):
    server = room.server()
    assert call(server, None, "POST", "rooms")[1]["code"] == "rooms_off"
    assert json.loads(server.request("GET", "/rooms.json").content) == {"open": False}
    assert StandIn(server, "guest", "123456789").joined().state["session"]["name"] == "123456789"
    assert "needs --rooms open" in room.run("tutti-server", "--rooms-per-address", "3").stderr


@pytest.mark.parametrize("quota", ["0", "5"])
def test_a_rooms_key_reaches_only_its_own_room_on_every_route(room, quota):
    server = room.server("--rooms", "open", "--room-quota", quota)
    song, unfinished = upload(server, "one", {"one.wav": beep()})["song"], begin(server, "two", {"two.wav": beep(660)})
    (own, key), (other, _) = start(server), start(server)
    guests = {code: phone(server, "guest", code).joined() for code in (own, other, "main")}
    ids = {code: guest.state["speaker"]["id"] for code, guest in guests.items()}
    examples = {(op.method, op.pattern): op.example for op in OPERATIONS.values()}
    names = {"song": song, "layer": 1, "listed": 1, "channel": 1, "upload": unfinished, "group": 1}
    assert len(ROUTES) == len(OPERATIONS)

    last = ["pass_room_on", "remove_speaker", "end_room"]
    for handler, role, method, path in sorted(ROUTES, key=lambda route: route[0] in last and 1 + last.index(route[0])):
        assert (role == "ROOM") == bool(FOR_ROOMS.fullmatch(f"{method} {path}")), handler
        assert (role == "ANYONE") == (handler == "start_room")
        if role == "ANYONE":
            continue
        body = examples[method, re.sub(r"\{\w+\}", "*", f"/api/{path}")]

        def ask(session, speaker=None, body=body):
            speaker = speaker or ids.get(session, ids[own])
            return call(server, key, method, path.format(session=session, speaker=speaker, **names), body)

        if "{session}" in path:
            refusals = [ask(session) for session in (other, "main", "000000000", "nowhere")]
            assert refusals[0][0] == 403 and refusals == refusals[:1] * 4, handler
        if role != "ROOM":
            assert ask(own)[0] == 403, handler
            continue
        if "{speaker}" in path:
            assert ask(own, ids[other])[0] == 404, handler
        status, answer = ask(own)
        if "{song}" in path or "{upload}" in path or (handler, quota) == ("begin_upload", "0"):
            assert status == (404 if "{upload}" in path else 403), handler  # they are the operator's
            continue
        assert path != "import" or answer["state"] == "none"
        assert status in (200, 400, 409) or "the queue" in answer["error"], handler  # the examples may not fit

    assert call(server, key, "GET", "songs")[0] == 401
    assert [server.seats(code) for code in (other, "main")] == [["guest"], ["guest"]]
    assert not (state_folder(server) / "exhibit.json").exists()
    assert server.api("GET", f"songs/{song}")[0] == server.api("POST", f"uploads/{unfinished}/import")[0] == 200
    assert outcome(server)["state"] == "done"


def test_a_large_body_is_let_in_only_for_a_rooms_own_routes(server):
    code, key = start(server)
    songs = {"song": [server.status()["song_id"]] * 200}
    assert call(server, key, "POST", f"sessions/{code}/queue", songs)[0] == 200
    assert call(server, key, "POST", "sessions/main/queue", songs)[0] == 403
    assert call(server, key, "POST", "exhibit/file", songs)[0] == 403


def test_a_config_that_names_a_room_is_not_its_hosts_to_edit(server):
    code, key = start(server)
    config = state_folder(server) / "exhibit.json"
    config.write_text(text := json.dumps({"version": 1, "sessions": [{"name": code}]}))
    server.ctl("reload")
    assert call(server, key, "PATCH", f"sessions/{code}", {"mode": "spread"})[0] == 200
    assert config.read_text() == text
    assert server.api("POST", "sessions", {"name": code})[0] == 400


def test_wrong_codes_are_limited_and_no_other_door_tells_a_right_one(server):
    code, _ = start(server)
    wrong = f"{(int(code) + 1) % 10**9:09}"
    for door in ("/s/{}/", "/{}", "/s/{}/effects/none", "/api/sessions/{}", "/api/rooms/{}", "/s/{}/qr"):
        right, mistaken = (server.request("GET", door.format(each)) for each in (code, wrong))
        assert right.status == mistaken.status, door
        assert "qr" in door or right.content.replace(code.encode(), wrong.encode()) == mistaken.content
    watchers = [StandIn(server, session=each) for each in (code, wrong)]
    for watcher in watchers:
        watcher.send("watch", ticket="0" * 32)
    assert watchers[0].error() == watchers[1].error()

    inside = phone(server, "inside", code, "2001:db8::1").joined()
    codes = [phone(server, "guess", wrong, f"2001:db8:0:{n}::2").error()["code"] for n in range(22)]
    assert codes[:20] == ["unknown"] * 20 and codes[-1] == "too_many_guesses"
    assert phone(server, "guess", code, "2001:db8::3").error()["code"] == "too_many_guesses"
    phone(server, "inside", code, "2001:db8::1", token=inside.token).joined()
    # Two networks share an allowance once in 1,024 times.
    assert any(phone(server, "guest", code, f"192.0.2.{n}").receive()["type"] == "state" for n in range(3))


def test_an_address_has_a_limit_until_it_ends_a_room(room):
    server = room.server("--rooms", "open", "--rooms-per-address", "2")
    (code, key), _ = start(server), start(server)
    status, answer = call(server, None, "POST", "rooms")
    assert (status, answer["code"]) == (429, "too_many_rooms")
    start(server, "192.0.2.2")
    guest = phone(server, "guest", code).joined()
    assert call(server, key, "DELETE", f"rooms/{code}")[0] == 200
    assert phone(server, "guest", code, token=guest.token).error()["code"] == "unknown"
    start(server)
    assert len(server.api("GET", "rooms")[1]["rooms"]) == 3


def test_the_role_passes_on_once_the_next_host_uses_its_key(server):
    code, key = start(server)
    heir, board = phone(server, "heir", code).joined(), StandIn(server, "board", code).joined()
    events = call(server, key, "GET", f"sessions/{code}/events")[1]

    def offer(speaker):
        return call(server, key, "POST", f"sessions/{code}/speakers/{speaker.state['speaker']['id']}/host")[0]

    assert [offer(board), offer(heir), offer(heir)] == [409, 200, 200]
    withdrawn, offered = (heir.receive(lambda message: message["type"] == "host")["key"] for _ in range(2))
    statuses = [call(server, each, "GET", f"sessions/{code}")[0] for each in (withdrawn, key, offered, key, offered)]
    assert statuses == [401, 200, 200, 401, 200]
    events.read()  # it ends


def test_a_rooms_oldest_stream_makes_way_and_takes_none_of_the_operators(server):
    code, key = start(server)
    streams = [call(server, key, "GET", f"sessions/{code}/events") for _ in range(40)]
    assert {status for status, _ in streams} == {200}
    streams[35][1].read()  # it ends
    assert streams[36][1].readline() == b"event: session\n"
    assert call(server, server.key, "GET", "sessions/main/events")[0] == 200


def test_the_operators_pages_and_hooks_know_nothing_of_a_room(room, tmp_path):
    hook = tmp_path / "hook"
    hook.write_text(f'#!/bin/sh\necho "$TUTTI_SESSION" >> {tmp_path}/ran\n')
    hook.chmod(0o755)
    (tmp_path / "exhibit.json").write_text(json.dumps({"version": 1, "hooks": {"start": str(hook)}}))
    server = room.server("--rooms", "open", "--config", tmp_path / "exhibit.json")
    code, key = start(server)
    guest = phone(server, "partygoer", code).joined()
    call(server, key, "POST", f"sessions/{code}/race/start")
    call(server, key, "PATCH", f"sessions/{code}", {"mode": "pinned"})  # a problem in any other session
    own = StandIn(server, "own").joined()
    wait_for(lambda: (tmp_path / "ran").exists() and (tmp_path / "ran").read_text())
    assert (tmp_path / "ran").read_text() == "main\n"
    staff = (state_folder(server) / "staff-key").read_text().strip()
    metrics = server.request("GET", "/metrics", headers={"Authorization": f"Bearer {staff}"}).content.decode()
    seen = json.dumps([server.api("GET", path) for path in ("health", "faults", "sessions")]) + metrics + server.log
    assert code not in seen and guest.state["speaker"]["name"] not in seen and own.state["speaker"]["name"] in seen
    assert "tutti_rooms 1\n" in metrics and "no_pins" not in seen
    assert call(server, staff, "PATCH", f"sessions/{code}/volume", {"muted": True})[0] == 404


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_rooms_and_keys_outlast_a_restart(room, server, how):
    (code, key), (ended, ended_key) = start(server), start(server)
    guest, stored = phone(server, "guest", code).joined(), state_folder(server) / "rooms.jsonl"
    wait_for(lambda: stored.exists() and ended in stored.read_text())
    call(server, ended_key, "DELETE", f"rooms/{ended}")
    call(server, key, "PATCH", f"sessions/{code}", {"volume": 37.5, "locked": True})
    if how == signal.SIGKILL:
        wait_for(lambda: '"volume":37.5' in stored.read_text())
    server.kill() if how == signal.SIGKILL else server.stop()
    assert stored.read_text().startswith('{"version":1}\n') and key not in stored.read_text()
    with stored.open("a") as file:
        file.write('{"code":"12')  # as a power cut leaves it
    again = room.server("--rooms", "open")
    status = call(again, key, "GET", f"sessions/{code}")[1]
    assert (status["volume"], status["locked"], status["speakers"][0]["name"]) == (37.5, True, "guest")
    phone(again, "guest", code, token=guest.token).joined()
    assert call(again, ended_key, "GET", "songs")[0] == 401
    again.stop()
    assert call(room.server(), key, "GET", "songs")[0] == 401
