"""The config file: mistakes, reloads, the console's edits, and which board is which."""

import json
import signal

import pytest

import rig
from exhibits import Exhibit
from programs import StandIn, wait_for

GOOD = """{
  "version": 1,
  "time_zone": "Europe/London",
  "osc": {"port": 9, "allow": ["127.0.0.1"]},
  "hooks": {"start": ["/bin/true", "on"]},
  "sessions": [{
    "name": "main", "note": "a \\"quoted\\" [note], {with} marks",
    "playlist": [{"song": "Probes", "arrangement": "a"},
                 {"pause_s": 180}],
    "hours": {"every_day": "10:00-18:00",
              "mon": "closed"},
    "speakers": [
      {"name": "one", "layers": ["1 low"], "position": [1, 2]},
      {"name": "rack", "outputs": [
        {"channel": 1, "layers": "2 middle",
         "gain_db": -3},
        {"channel": [3, 4], "layers": [3], "polarity": "inverted"}]}
    ]}]
}"""

MISTAKES = [
    ('"version": 1', '"version": 2', "needs a newer Tutti"),
    ("Europe/London", "London", 'line 3: "time_zone"'),
    ("Europe/London", "GMT", 'line 3: "time_zone": GMT has no summer time'),
    ('"127.0.0.1"', '"desk.local"', 'line 4: "allow": item 1'),
    ('["/bin/true", "on"]', '"/bin/true on"', 'line 5: "start" must be'),
    ("/bin/true", "/bin/absent", 'line 5: "start": /bin/absent cannot be run'),
    ('"Probes"', '"Probe"', 'line 8: "song": no song is called "Probe"; the library has "Probes"'),
    ('"arrangement": "a"', '"arrangement": "c"', 'line 8: "arrangement"'),
    ("180", '"3:00"', 'line 9: "pause_s" must be a number'),
    ("10:00-18:00", "10:00-5:00", 'line 10: "every_day" would run from the morning into the next day'),
    ("10:00-18:00", "10:00-12:30, 1:30-5:00", 'line 10: "every_day": 1:30-5:00 could be by day or by night'),
    ('"mon"', '"montag"', 'line 11: "montag" is not a day'),
    ('["1 low"]', '["lo"]',
     'line 13: "layers": no song has a layer called "lo"; Probes has "1 low", "2 middle", "3 top"'),
    ("[1, 2]", "[1, 2, 3]", 'line 13: "position"'),
    ('"rack"', '"One"', 'line 14: "name": two speakers'),
    ('"gain_db": -3', '"gain": -3', 'line 16: unknown key "gain"; did you mean "gain_db"?'),
    ('"gain_db": -3', '"gain_db": 3', 'line 16: "gain_db" must be a number from -60 to 0'),
    ("[3, 4]", "[4, 1]", 'line 17: "channel": an earlier output has channel 1'),
    ('"inverted"}]}', '"inverted"}]},', "line 18: "),
]


@pytest.fixture
def exhibit(room, probe_song):
    return Exhibit(room, probe_song)


def restore(exhibit, text):
    server = exhibit.server
    response = server.request("POST", "/api/exhibit/file", text.encode(), {"Authorization": f"Bearer {server.key}"})
    return response.status, json.loads(response.content)


def test_each_mistake_is_named_with_its_line_and_the_last_good_config_runs_on(room, exhibit, probe_song):
    good = GOOD.replace('"port": 9', f'"port": {room.free_port()}')
    exhibit.path.write_text("\ufeff" + good.replace("\n", "\r\n"))
    wait_for(lambda: exhibit.plan()["speakers"])
    plan = exhibit.plan()
    for old, new, message in MISTAKES:
        assert old in good
        exhibit.path.write_text(good.replace(old, new))
        assert message in exhibit.server.try_ctl("reload").stderr
        assert exhibit.plan() == plan
    assert exhibit.server.api("DELETE", "sessions/main/plan/1")[0] == 409
    assert any("line 18" in text for text in exhibit.problems())

    exhibit.server.stop()
    exhibit.start()
    assert exhibit.plan() == plan and "line 18" in exhibit.call("GET", "exhibit")["error"]
    first_start = room.run("tutti-server", probe_song, "--config", exhibit.path, "--state-dir", room.home("new"))
    assert first_start.returncode == 1 and "exhibit.json: line 18" in first_start.stderr

    exhibit.path.write_text(good)
    exhibit.server.signal(signal.SIGHUP)
    wait_for(lambda: exhibit.call("GET", "exhibit")["error"] is None)


def test_an_export_restores_but_never_hooks_or_the_ceiling(room, exhibit):
    session = {"speakers": [{"name": "one", "layers": ["1 low"], "note": "by the door"}]}
    exhibit.change(session=session, volume_ceiling=70, hooks={"stop": "/bin/true"})
    exhibit.path.chmod(0o640)
    exported = exhibit.call("GET", "exhibit/file")
    assert exported == exhibit.read()
    assert exhibit.call("PATCH", "sessions/main", {"volume": 90})["volume"] == 70

    exhibit.call("DELETE", "sessions/main/plan/1")
    before = exhibit.path.read_text()
    assert restore(exhibit, json.dumps(exported))[1]["ignored"] == []
    assert exhibit.read() == exported and exhibit.path.stat().st_mode & 0o777 == 0o640
    assert exhibit.path.with_suffix(".json.before-restore").read_text() == before

    marker = room.folder / "ran"
    hostile = exported | {"volume_ceiling": 100, "hooks": {"start": ["/usr/bin/touch", str(marker)]}}
    assert restore(exhibit, json.dumps(hostile))[1]["ignored"] == ["hooks", "volume_ceiling"]
    assert restore(exhibit, '{"sessions": [{"name": "foyer"}]}')[0] == 200
    assert exhibit.read() == exported | {"sessions": [{"name": "foyer"}]}
    assert exhibit.server.status("foyer")["volume"] == 70
    status, answer = restore(exhibit, '{\n"sessions": [\n{"mode": "fixed"}]}')
    assert status == 400 and answer["error"].startswith("line 3: mode must be")


def holders(exhibit):
    return [entry["speaker"] and entry["speaker"]["id"] for entry in exhibit.plan()["speakers"]]


def id_of(stand_in):
    return stand_in.state["speaker"]["id"]


def test_a_spare_takes_a_dead_boards_place_in_one_step(exhibit):
    exhibit.change(session={"speakers": [{"name": "alto", "layers": ["3 top"], "delay_ms": 4}]})
    phone, dead = StandIn(exhibit.server, "alto", kind="phone").joined(), StandIn(exhibit.server, "Alto").joined()
    spare = StandIn(exhibit.server, "spare").joined()
    assert holders(exhibit) == [id_of(dead)] and phone.state["speaker"]["muted"] and spare.state["speaker"]["muted"]
    dead.socket.close()
    wait_for(lambda: "alto is not answering; check its power and its network" in exhibit.problems())

    exhibit.call("PATCH", "sessions/main/plan/1", {"speaker": id_of(spare)})
    own = spare.receive(lambda state: "pins" in state["speaker"])["speaker"]
    assert (own["name"], own["muted"], own["outputs"][0]["delay_ms"]) == ("alto", False, 4)
    assert list(own["pins"].values()) == [["4"]]
    assert exhibit.read()["sessions"][0]["speakers"][0]["id"] == id_of(spare)
    assert StandIn(exhibit.server, "alto", token=dead.token).joined().state["speaker"]["muted"]


def test_two_boards_of_one_name_are_flagged_and_the_first_keeps_the_place_for_good(exhibit):
    exhibit.change(session={"speakers": [{"name": "bass", "layers": ["1 low"]}]})
    first, second = (StandIn(exhibit.server, "bass").joined() for _ in range(2))
    first.send("report")
    wait_for(lambda: all(speaker["twin"] for speaker in exhibit.server.status()["speakers"]))
    assert "bass is a copy of another board's card; give it a place of its own" in exhibit.problems()

    exhibit.server.stop()
    exhibit.start()
    back = [StandIn(exhibit.server, "bass", token=board.token).joined() for board in (second, first)]
    assert holders(exhibit) == [id_of(back[1])] == [id_of(first)]
    exhibit.call("POST", "sessions/main/plan", {"speaker": id_of(second)})
    assert holders(exhibit) == [id_of(first), id_of(second)]


def test_a_board_of_another_protocol_is_named_among_the_problems(exhibit):
    exhibit.change(session={"speakers": [{"name": "tenor"}]})
    assert exhibit.problems() == ["tenor has not joined; check its power and its network"]
    StandIn(exhibit.server, "tenor", protocol=7).error()
    (problem,) = exhibit.problems()
    assert problem.startswith("tenor cannot join: the speaker has protocol 7 and the server has protocol 1")


def test_music_that_is_renumbered_or_badly_copied_goes_on_playing(room, probe_song, probes, tmp_path):
    def export(*names):
        for old in (tmp_path / "Motet").glob("*"):
            old.unlink()
        for name, probe in zip(names, probes):
            rig.write_probe(tmp_path / f"Motet/{name}.wav", probe[: rig.RATE])

    export("01_Alto", "02_Tenor")
    speakers = [{"name": "one", "layers": ["alto"]}, {"name": "two", "layers": ["02_Tenor", 1]}]
    session = {"playlist": [{"song": "Motet"}], "speakers": speakers}
    exhibit = Exhibit(room, probe_song, "--library", tmp_path, session=session)
    export("01_Soprano", "02_Alto", "03_Tenor")
    exhibit.server.ctl("reload")
    wait_for(lambda: len(exhibit.server.status()["layers"]) == 3)
    (tmp_path / "Motet/02_Alto.wav").write_bytes(b"")
    exhibit.server.ctl("reload")
    wait_for(lambda: any("02_Alto.wav: the file is empty" in text for text in exhibit.problems()))

    exhibit.server.stop()
    exhibit.start()
    assert any("02_Alto.wav: the file is empty" in text for text in exhibit.problems())
    boards = [StandIn(exhibit.server, name).joined() for name in ("one", "two", "spare")]
    layers = [speaker["layers"] for speaker in exhibit.server.status()["speakers"]]
    assert layers == [["02_Alto"], ["01_Soprano", "03_Tenor"], []]
    assert exhibit.plan()["speakers"][1]["outputs"][0]["layers"] == ["03_Tenor", "01_Soprano"]
    assert len(boards) - 1 == len(exhibit.call("GET", "health")["sessions"][0]["speakers"])
    assert exhibit.server.api("PATCH", "sessions/main/plan/1", {"layers": ["alto", "bass"]})[0] == 400


def test_pinning_keeps_the_layers_and_a_board_in_the_wrong_session_is_pointed_out(exhibit):
    exhibit.change(session={"name": "gallery", "speakers": [{"name": "rack"}]})
    boards = [StandIn(exhibit.server, name).joined() for name in ("first", "rack")]
    assert "rack has joined the session main; start it with --session gallery" in exhibit.problems()
    exhibit.change()
    wait_for(lambda: exhibit.server.api("GET", "sessions/gallery")[0] == 404)

    exhibit.call("POST", "sessions/main/plan", {"speaker": id_of(boards[1])})
    exhibit.server.ctl("mode", "pinned")
    assert [speaker["layers"] for speaker in exhibit.server.status()["speakers"]] == [[], ["2 middle"]]


def test_a_locked_session_lets_in_a_board_that_is_listed_by_id(exhibit):
    board = StandIn(exhibit.server, "board").joined()
    exhibit.change(session={"speakers": [{"name": "left", "id": id_of(board)}, {"name": "right"}]})
    exhibit.server.ctl("remove", "left")
    exhibit.server.ctl("lock")
    assert StandIn(exhibit.server, "board", token=board.token).joined().state["speaker"]["name"] == "left"
    assert StandIn(exhibit.server, "right").error()["code"] == "locked"


def test_a_crowds_shares_stay_through_a_restart_while_a_pinned_board_is_still_away(exhibit):
    exhibit.change(session={"mode": "spread", "speakers": [{"name": "pa", "layers": "all"}]})
    pa, first, second = (StandIn(exhibit.server, name).joined() for name in ("pa", "first", "second"))
    for board in pa, first, second:
        board.send("report", ready=True)

    def shares():
        return [(speaker["name"], speaker["layers"]) for speaker in exhibit.server.status()["speakers"]]

    wanted = [("first", ["1 low", "3 top"]), ("second", ["2 middle"]), ("pa", ["1 low", "2 middle", "3 top"])]
    wait_for(lambda: shares() == wanted)
    assert [place["mode"] for place in pa.state["speaker"]["seating"]] == ["pinned"]
    exhibit.server.stop()
    exhibit.start()
    back = [StandIn(exhibit.server, token=board.token, name=name).joined()
            for board, name in ((first, "first"), (second, "second"))]
    assert shares()[: len(back)] == wanted[:2]
