"""Healthy means heard, by one judgement wherever it is asked."""

import contextlib
import itertools
import threading

import pytest

import rig
from exhibits import Exhibit
from programs import StandIn, wait_for


@pytest.fixture
def boards():
    """A function that joins stand-ins whose cards take frames until the test ends."""
    joined, is_over = [], threading.Event()

    def report():
        for frames in itertools.count(1):
            for board in [board for board in joined if board.socket.connected]:
                with contextlib.suppress(ConnectionError):  # the host has removed it
                    board.send("report", ready=True, frames=frames, channels=2)
            if is_over.wait(0.1):
                return

    def join(server, *names, **hello):
        joined.extend(StandIn(server, name, **hello).joined() for name in names)
        return joined[-len(names):]

    thread = threading.Thread(target=report)
    thread.start()
    yield join
    is_over.set()
    thread.join()


def codes(exhibit):
    """Each listed speaker's problem, once the plan, the staff's list, the metrics and /health all agree on it."""
    server = exhibit.server
    plan = [entry["problem_code"] for entry in exhibit.plan()["speakers"]]
    rows = [row["problem_code"] for row in exhibit.call("GET", "health")["sessions"][0]["speakers"] if row["counts"]]
    lines = server.request("GET", "/metrics", None, {"Authorization": f"Bearer {server.key}"}).content.decode()
    gauges = [line[-1] == "1" for line in lines.splitlines() if line.startswith("tutti_speaker_healthy")]
    is_ok = server.request("GET", "/health").status == 200
    return plan == rows and gauges[: len(plan)] == [not code for code in plan] and is_ok != any(plan) and plan


def becomes(exhibit, *wanted):
    wait_for(lambda: codes(exhibit) == list(wanted))


def test_an_output_that_is_silent_is_a_problem_whatever_the_cause(room, probe_song, boards):
    rack = {"name": "rack", "outputs": [{"channel": 1, "layers": [2]}, {"channel": 2, "position": [0, 0]}]}
    exhibit = Exhibit(room, probe_song, session={"speakers": [{"name": "one", "layers": [1]}, rack]})
    boards(exhibit.server, "one", "rack")
    becomes(exhibit, None, None)
    for do, undo, wanted in [("mute one", "unmute one", ["muted", None]),
                             ("volume rack 0", "volume rack 1", [None, "muted"]),
                             ("solo 1", "unsolo 1", [None, "layers_muted"]),
                             ("mute-all", "unmute-all", ["all_muted"] * 2)]:
        exhibit.server.ctl(*do.split())
        becomes(exhibit, *wanted)
        assert len(exhibit.problems()) == 1
        exhibit.server.ctl(*undo.split())
    exhibit.call("PATCH", "sessions/main/plan/2/outputs/2", {"layers": []})
    becomes(exhibit, None, "no_layers")
    assert exhibit.problems() == ["rack has no layer to play, on channel 2"]
    assert [output["problem_code"] for output in exhibit.plan()["speakers"][1]["outputs"]] == [None, "no_layers"]

    exhibit.change(session={"speakers": [{"name": "one", "layers": []}, {"name": "rack", "layers": []}]})
    exhibit.server.ctl("mode", "pinned")
    assert [entry["layers"] for entry in exhibit.read()["sessions"][0]["speakers"]] == [["1 low"], ["2 middle"]]
    becomes(exhibit, None, None)
    closed = {"speakers": [{"name": "gone", "layers": 1}], "hours": {"every_day": "closed"}}
    exhibit.change(session=closed, clock="system")
    becomes(exhibit, None)


def test_a_rest_is_healthy_and_a_song_that_nobody_plays_is_not(room, probe_song, probes, tmp_path, boards):
    rig.write_probe(tmp_path / "Solo/oboe.wav", probes[0][: rig.RATE])
    speakers = [{"name": "one", "layers": ["low"]}, {"name": "two", "layers": ["oboe"]}]
    exhibit = Exhibit(room, probe_song, tmp_path / "Solo", session={"speakers": speakers})
    boards(exhibit.server, "one", "two")
    becomes(exhibit, None, None)
    assert [entry["outputs"][0]["plays"] for entry in exhibit.plan()["speakers"]] == ["layers", "rest"]
    exhibit.change(session={"speakers": speakers[1:]})
    becomes(exhibit, "layers_missing")
    exhibit.change(session={"speakers": speakers[1:], "playlist": [{"song": "Probes"}, {"song": "Solo"}]})
    becomes(exhibit, None)
    assert "no speaker has a layer" in exhibit.call("GET", "sessions/main/schedule")["warnings"][0]


def test_an_output_that_plays_only_sounds_with_a_place_is_judged_by_those(room, probe_song, boards):
    session = {"mode": "pinned", "playlist": [{"song": "Probes"}], "speakers": [{"name": "one", "position": [0, 0]}]}
    exhibit = Exhibit(room, probe_song, session=session)
    boards(exhibit.server, "one")
    wait_for(lambda: exhibit.problems() == ["It is silent, because it is pinned and no speaker has a layer"])
    exhibit.change(session={**session, "sounds": [{"name": "top", "position": [3, 3]}]})
    assert exhibit.problems() == [] and exhibit.call("GET", "sessions/main/schedule")["warnings"] == [None]
    assert exhibit.server.speakers()["one"]["layers"] == ["3 top"]
    exhibit.server.ctl("mute-layer", 3)
    becomes(exhibit, "layers_muted")


def test_a_board_in_two_plans_a_twin_that_has_gone_and_an_effect_with_nobody_to_play_it(room, probe_song, boards):
    exhibit = Exhibit(room, probe_song)
    server = exhibit.server
    (phone,) = boards(server, "phone", kind="phone")
    listed = [{"name": "one"}, {"name": "tablet", "id": phone.state["speaker"]["id"], "position": [0, 0]}]
    exhibit.change(sessions=[{"speakers": listed}, {"name": "foyer", "speakers": listed[:1]}])
    boards(server, "one")
    problem = "one has joined the session main, which lists it too; take it off one of the plans"
    wait_for(lambda: exhibit.problems() == [problem])
    effect = {"effect": "lap", "position": [0, 0]}
    exhibit.call("POST", "sessions/main/effects", effect)
    assert phone.receive(lambda message: "cues" in message.get("speaker", {}))["speaker"]["floor_points"] == [1]
    server.ctl("remove", "tablet")
    assert server.api("POST", "sessions/main/effects", effect)[1]["code"] == "no_positions"

    twin = StandIn(server, "one").joined()
    wait_for(lambda: sum(speaker["twin"] for speaker in server.status()["speakers"]) == 2)
    twin.socket.close()
    wait_for(lambda: not any(speaker["twin"] for speaker in server.status()["speakers"]))
