"""An edit changes only what it says, finds its subject by identity, and can be undone by itself."""

import copy
import json

import pytest

from exhibits import Exhibit
from programs import StandIn, wait_for

PLAN, SCHEDULE = "sessions/main/plan", "sessions/main/schedule"
SESSION = {
    "note": "the long gallery",
    "hours": {"every_day": "10:00-18:00", "note": "ask the front desk", "mon": "closed"},
    "playlist": [{"song": "Probes", "note": "first"}, {"pause_s": 180.0}],
    "speakers": [
        {"name": "a", "layers": [1], "note": "by the door"},
        {"name": "2", "position": [1, 2]},
        {"name": "c/d", "outputs": [{"channel": 1, "layers": "middle"}, {"channel": 2}, {"channel": [3, 4]}]},
    ],
}


@pytest.fixture
def exhibit(room, probe_song):
    return Exhibit(room, probe_song, session=SESSION, clock="console", time_zone="Europe/London")


def session_of(exhibit):
    return exhibit.read()["sessions"][0]


def paths(exhibit):
    return {entry["name"]: f"{PLAN}/{entry['key']}" for entry in exhibit.plan()["speakers"]}


def refusal(exhibit, method, path, body=None):
    before = exhibit.path.read_text()
    status, answer = exhibit.server.api(method, path, body)
    assert status != 200 and exhibit.path.read_text() == before
    return f"{answer['code']}: {answer['error']}"


def undo(exhibit, answer):
    return exhibit.call("POST", "exhibit/undo", {"edit": answer["edit"]})


def test_a_layer_that_comes_and_goes_leaves_the_others_as_they_were_written(exhibit):
    output = f"{paths(exhibit)['a']}/outputs/1"
    exhibit.call("PATCH", output, {"add_layer": "3 top"})
    assert session_of(exhibit)["speakers"][0]["layers"] == [1, "3 top"]
    exhibit.call("PATCH", output, {"remove_layer": "3 top"})
    assert session_of(exhibit) == SESSION
    assert "no song has a layer" in refusal(exhibit, "PATCH", output, {"add_layer": "tuba"})
    exhibit.call("PATCH", output, {"remove_layer": "1 low"})
    exhibit.call("DELETE", paths(exhibit)["c/d"])
    assert session_of(exhibit)["speakers"][0]["layers"] == [] and exhibit.server.status()["mode"] == "pinned"


def test_two_consoles_unlist_what_they_saw_and_undo_in_any_order(exhibit):
    seen = paths(exhibit)
    first = exhibit.call("DELETE", seen["a"])
    second = exhibit.call("DELETE", f"{seen['c/d']}/outputs/1")
    third = exhibit.call("DELETE", f"{seen['c/d']}/outputs/2")
    assert refusal(exhibit, "DELETE", seen["a"]).startswith("not_found")
    left = [SESSION["speakers"][1], {"name": "c/d", "outputs": [{"channel": [3, 4]}]}]
    assert session_of(exhibit)["speakers"] == left
    exhibit.call("PATCH", f"{seen['2']}/outputs/1", {"gain_db": -3})
    for answer in third, first, second:
        undo(exhibit, answer)
    wanted = copy.deepcopy(SESSION)
    wanted["speakers"][1]["gain_db"] = -3
    assert session_of(exhibit) == wanted

    louder = exhibit.call("PATCH", f"{seen['2']}/outputs/1", {"gain_db": -2})
    exhibit.call("PATCH", f"{seen['2']}/outputs/1", {"gain_db": -1})
    assert refusal(exhibit, "POST", "exhibit/undo", {"edit": louder["edit"]}).startswith("edited_meanwhile")


def test_a_stereo_board_is_given_outputs_and_keeps_its_sound(exhibit):
    board = paths(exhibit)["a"]
    assert "has channel 2" in refusal(exhibit, "POST", f"{board}/outputs", {"channel": 2})
    exhibit.call("PATCH", f"{board}/outputs/1", {"channel": 1})
    exhibit.call("POST", f"{board}/outputs", {"channel": 2})
    outputs = [{"channel": 1, "layers": [1]}, {"channel": 2}]
    assert session_of(exhibit)["speakers"][0] == {"name": "a", "note": "by the door", "outputs": outputs}


def test_a_board_that_is_renamed_while_it_is_off_returns_to_its_place(exhibit):
    for old, new in ("a", "porch"), ("porch", "hall"):
        exhibit.call("PATCH", paths(exhibit)[old], {"name": new})
    own = StandIn(exhibit.server, "a").joined().state["speaker"]
    assert (own["name"], own["muted"], list(own["pins"].values())) == ("hall", False, [["1"]])


def test_a_places_volume_and_trim_go_to_a_spare_and_through_an_export(room, exhibit, probe_song):
    def settings(server, name):
        return [server.speakers()[name][key] for key in ("volume", "trim_ms")]

    for name in "a", "2":
        StandIn(exhibit.server, name).joined()
        exhibit.server.ctl("volume", exhibit.server.speakers()[name]["id"], 60)
        exhibit.server.ctl("trim", exhibit.server.speakers()[name]["id"], -12)
        exhibit.server.ctl("remove", exhibit.server.speakers()[name]["id"])
    exhibit.server.stop()
    exhibit.start()
    exported = exhibit.call("GET", "exhibit/file")
    assert [entry.get("trim_ms") for entry in exported["sessions"][0]["speakers"]] == [-12, -12, None]
    spare, _ = (StandIn(exhibit.server, name).joined() for name in ("spare", "2"))
    exhibit.call("PATCH", paths(exhibit)["a"], {"speaker": spare.state["speaker"]["id"]})
    assert settings(exhibit.server, "a") == settings(exhibit.server, "2") == [60, -12]

    other = room.server(probe_song, home="other")
    assert other.api("POST", "exhibit/file", exported)[0] == 200
    board = StandIn(other, "a").joined()
    assert settings(other, "a") == [60, -12]
    other.ctl("volume", "a", 100)
    other.ctl("remove", "a")
    StandIn(other, "a", token=board.token).joined()
    assert settings(other, "a") == [100, -12]


def test_a_restore_needs_a_config_and_a_reload_drops_what_could_not_be_saved(exhibit):
    assert "neither" in refusal(exhibit, "POST", "exhibit/file", {})
    undo(exhibit, exhibit.call("POST", "exhibit/file", {"version": 1}))
    assert session_of(exhibit) == SESSION

    exhibit.path.with_suffix(".json.new.part").mkdir()  # so that nothing can be written, even by root
    exhibit.call("DELETE", paths(exhibit)["a"])
    assert exhibit.call("GET", "exhibit")["unsaved"] and "a" not in paths(exhibit)
    reloaded = exhibit.call("POST", "exhibit/reload")
    assert reloaded["unsaved"] is None and "a" in paths(exhibit)
    assert undo(exhibit, reloaded)["unsaved"] and "a" not in paths(exhibit)


def test_hours_and_the_playlist_are_edited_and_the_week_follows(exhibit):
    exhibit.set_time("2027-03-27T19:00+00:00")
    hours = {"mon": None, "Sun–Mon": "8pm-2am"}
    answer = exhibit.call("PATCH", SCHEDULE, {"hours": hours})
    assert [day["periods"] for day in answer["week"][:4]] == [
        [[600, 1080]], [[1200, 1440]], [[0, 120], [1200, 1440]], [[0, 120], [600, 1080]]]
    change = exhibit.server.status()["hours_change"]  # the clocks go forward in between
    assert change["local"] == "2027-03-28 20:00" and 0 <= 24 * 3600 - change["in_seconds"] < 60
    assert "1:30-5:00 could be" in refusal(exhibit, "PATCH", SCHEDULE, {"hours": {"tue": "10:00-12:30, 1:30-5:00"}})

    was = json.loads(json.dumps(answer["playlist"]).replace("180.0", "180"))
    exhibit.call("PATCH", SCHEDULE, {"playlist": was[::-1], "was": was})
    assert refusal(exhibit, "PATCH", SCHEDULE, {"playlist": was[:1], "was": was}).startswith("edited_meanwhile")
    assert refusal(exhibit, "PATCH", SCHEDULE, {"playlist": [{"song": "Nothing"}]}).startswith("unknown_song")
    undo(exhibit, answer)
    assert session_of(exhibit) == SESSION | {"playlist": SESSION["playlist"][::-1]}


def test_a_doubtful_config_that_an_earlier_version_took_runs_on_and_is_reported(exhibit):
    exhibit.server.stop()
    exhibit.write(session={"hours": {"every_day": "10:00-12:30, 1:30-5:00"}}, time_zone="EST", clock="system")
    next(exhibit.server.home.rglob("exhibit-good.json")).write_bytes(exhibit.path.read_bytes())
    exhibit.start()
    assert exhibit.call("GET", "exhibit")["error"] is None and "EST has no summer time" in exhibit.problems()[0]
    exhibit.call("PATCH", "exhibit", {"time_zone": "America/New_York"})
    assert "could be by day or by night" in exhibit.problems()[0]
    exhibit.call("PATCH", SCHEDULE, {"hours": {"every_day": "10am-12:30pm, 1:30-5pm"}})
    wait_for(lambda: exhibit.problems() == [])
