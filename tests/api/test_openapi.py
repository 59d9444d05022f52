"""Holds docs/openapi.yaml against a real server.

A new operation needs only its entry in that file, with an example of its body: every test here then covers it.
Add to `names` for a new path parameter, and to SUCCEEDS_WITH or CONFLICTS_WITH if it needs other subjects.
"""

import re
import wave

import pytest

from openapi_file import OPERATIONS, command_table, validate
from programs import StandIn, wait_for
from uploading import beep, begin, edit, upload

SUCCEEDS_WITH = {"endSession": {"session": "empty"}}
CONFLICTS_WITH = {"endSession": {"session": "main"}, "openRace": {"session": "racing"}}
CONFLICTS_WITH |= dict.fromkeys(["playEffect", "callScene", "placeSound"], {"session": "empty"})
CONFLICTS_WITH["next"] = CONFLICTS_WITH["holdArrangement"] = {"session": "empty"}
CONFLICTS_WITH |= dict.fromkeys(["tune", "keepInTune", "undoTuning"], {"session": "empty"})
CONFLICTS_WITH["startRace"] = CONFLICTS_WITH["openRace"]


def each_operation(status=None):
    chosen = {name: op for name, op in OPERATIONS.items() if status is None or str(status) in op.responses}
    return pytest.mark.parametrize("operation", chosen.values(), ids=chosen)


@pytest.fixture
def server(room):
    return room.server("--rooms", "open", "--rooms-per-address", "1")


@pytest.fixture
def names(server):
    """A value for each path parameter, on a server with a listed speaker that is in tune, a spare, an empty session,
    a race, an uploaded song and an upload that is ready to import."""
    speaker = StandIn(server, "first").joined()
    speaker.send("report", ready=True, clock=[12.5, 3000, 10, -2.5, 80], device=1, microphone=True)
    server.wait_for_state("first", "ready")
    server.api("POST", "sessions", {"name": "empty"})
    server.api("POST", "sessions", {"name": "racing"})
    server.api("POST", "sessions/racing/race/start")
    server.api("POST", "sessions/main/plan", {"speaker": speaker.state["speaker"]["id"], "position": [0, 0]})
    plan = server.api("PATCH", "sessions/main/plan/1/outputs/1", {"group": "garden"})[1]
    server.api("POST", "sessions/main/tuning", {"client": "0"})
    task = server.api("POST", "sessions/main/tuning/heard", {"client": "0"})[1]["listen"]
    heard = {"client": "0", "round": task["round"], "final": True, "findings": [{"verdict": "sure", "ms": 20}]}
    server.api("POST", "sessions/main/tuning/heard", heard)
    spare = StandIn(server, "spare").joined()
    song = edit(server, upload(server, "beep", {"beep.wav": beep()})["song"], title="Beep")["song"]
    server.api("POST", "sessions/main/queue", {"song": server.status()["song_id"]})
    yield {"session": "main", "speaker": speaker.state["speaker"]["id"], "song": song, "layer": "1", "listed": "1",
           "channel": "1", "edit": plan["edit"],
           "spare": spare.state["speaker"]["id"], "upload": begin(server, "next", {"next.wav": beep(660)})}


def routes_in_source():
    """Each route's body keys and required keys, by method and pattern."""
    table = command_table()
    rows = re.findall(r'^(?:LARGE_)?ROUTE\(\w+, +\w+, +(\w+), +(S?) ?"?([^",]*)"?, +(?:RAW|"([^"]*)")', table, re.M)
    assert len(rows) == len(re.findall(r"^(LARGE_)?ROUTE", table, re.M))
    return {
        (method, re.sub(r"\{\w+\}", "*", f"/api/{in_session and 'sessions/*'}{path}")): (
            {key.strip("[]") for key in body.split()},
            {key for key in body.split() if "[" not in key},
        )
        for method, in_session, path, body in rows
    }


def test_the_file_has_exactly_the_servers_routes_and_body_keys():
    schemas = {(op.method, op.pattern): op.body_schema or {} for op in OPERATIONS.values()}
    described = {route: (set(s.get("properties", [])), set(s.get("required", []))) for route, s in schemas.items()}
    assert described == routes_in_source()


def enter_room(operation, server, kind):
    """The subjects of an operation that needs a room, and the speaker, which must be kept."""
    if operation.name not in ("endRoom", "passRoomOn"):
        return {}
    code = server.api("POST", "rooms")[1]["session"]
    guest = StandIn(server, "guest", code, kind=kind).joined()
    return {"session": code, "speaker": guest.state["speaker"]["id"], "kept": guest}


@each_operation()
def test_the_example_succeeds(operation, server, names):
    names |= enter_room(operation, server, "phone")
    if operation.body_schema:
        validate(operation.example, operation.body_schema)
    status, answer = operation.call(server, names | SUCCEEDS_WITH.get(operation.name, {}))
    assert status == 200, answer


@each_operation(401)
def test_wrong_keys_are_refused_and_then_slowed(operation, server):
    names = dict.fromkeys(["spare", "edit", *re.findall(r"\{(\w+)\}", operation.path)], "1") | {"session": "main"}
    assert operation.call(server, names, key="wrong")[0] == 401
    assert any(operation.call(server, names, key="wrong")[0] == 429 for _ in range(100))


def bad_bodies(schema, example):
    yield from (b"{", b"[]", example | {"misspelt": 1})
    for key in schema.get("required", []):
        yield {other: value for other, value in example.items() if other != key}
    for key, rules in schema["properties"].items():
        yield example | {key: [[]]}
        if "minimum" in rules:
            yield example | {key: rules["minimum"] - 1}
        if "maximum" in rules:
            yield example | {key: rules["maximum"] + 1}
        if "maxLength" in rules:
            yield example | {key: "x" * (rules["maxLength"] + 1)}
        if "enum" in rules or "pattern" in rules:
            yield example | {key: "not one!"}


def test_a_body_that_the_schema_forbids_is_refused(server, names):
    """A refusal changes nothing, so one server does for all."""
    for operation in (each for each in OPERATIONS.values() if "400" in each.responses):
        for body in bad_bodies(operation.body_schema, operation.example) if operation.body_schema else [b"{"]:
            assert operation.call(server, names, body)[0] == 400, (operation.name, body)


def test_every_listed_choice_is_accepted(server, names):
    for operation in OPERATIONS.values():
        for key, rules in (operation.body_schema or {}).get("properties", {}).items():
            for choice in rules.get("enum", []):
                assert operation.call(server, names, operation.example | {key: choice})[0] == 200


def test_an_unknown_subject_is_not_found(server, names):
    for operation in OPERATIONS.values():
        for parameter in re.findall(r"\{(\w+)\}", operation.path):
            assert operation.call(server, names | {parameter: "0" * 12})[0] == 404, operation.name


@each_operation(409)
def test_a_conflict_is_refused(operation, server, names):
    names |= enter_room(operation, server, "native")
    if re.search("/(plan|schedule|exhibit)", operation.path) or operation.name == "changeSound":
        (server.home / ".local/state/tutti/server/exhibit.json").write_text("{")
    if "{session}" not in operation.path:
        names |= {"song": server.status()["song_id"], "upload": begin(server, "no files yet", {})}
    assert operation.call(server, names | CONFLICTS_WITH.get(operation.name, {}))[0] == 409


def test_every_kind_of_event_fits(server, names):
    _, events = OPERATIONS["followEvents"].call(server, names)
    assert next(events)["event"] == "session"
    guest = StandIn(server, "second").joined()
    guest.send("report", ready=True)
    guest.send("set", volume=10)
    guest.socket.close()
    server.wait_for_state("second", "away")
    OPERATIONS["removeSpeaker"].call(server, names)
    wait_for(lambda: server.status()["position"])
    OPERATIONS["switchArrangement"].call(server, names)
    OPERATIONS["openRace"].call(server, names)
    awaited = {"race", "joined", "ready", "changed", "away", "left", "bar", "pending"}
    for _ in range(50):
        event = next(events)
        awaited -= {event["event"], event.get("what"), event.get("pending") and "pending"}
        if not awaited:
            break
    assert not awaited


def test_a_song_with_no_tempo_fits(room, tmp_path):
    with wave.open(str(tmp_path / "hum.wav"), "wb") as stem:
        stem.setparams((1, 2, 48000, 0, "NONE", ""))
        stem.writeframes((b"\x00\x10" * 50 + b"\x00\xf0" * 50) * 300)
    server, names = room.server(tmp_path), {"session": "main"}
    assert OPERATIONS["listSongs"].call(server, names)[1]["songs"][0]["bpm"] is None
    OPERATIONS["play"].call(server, names)
    assert "bar" not in wait_for(lambda: OPERATIONS["getSession"].call(server, names)[1]["position"])
