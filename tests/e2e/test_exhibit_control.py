"""Hours, hooks, OSC, the staff key and health."""

import json
import socket
import struct
import subprocess

import pytest

from exhibits import Exhibit
from hearing import join
from programs import StandIn, wait_for
from programs.process import PATIENCE_S

HOOK = """#!/usr/bin/python3
import json, os, sys
with open(sys.argv[1], "a") as log:
    print(json.dumps({**os.environ, "words": sys.argv[2:]}), file=log)
"""


@pytest.fixture
def hooks(room, tmp_path):
    """The config's hooks, and a function that lists their runs."""
    program, log = tmp_path / "hook", room.folder / "hooks.log"
    program.write_text(HOOK)
    program.chmod(0o755)
    log.touch()
    config = {event: [str(program), str(log), "$HOME; *"] for event in ("start", "stop", "fault", "recovered")}
    return config, lambda: [json.loads(line) for line in log.read_text().splitlines()]


def test_hours_go_by_local_time_and_run_the_hooks(room, probe_song, hooks):
    config, runs = hooks
    session = {"hours": {"every_day": "10:00-18:00"}, "fade_s": 0.5, "attract": True}
    exhibit = Exhibit(room, probe_song, session=session, time_zone="Europe/London", clock="console", hooks=config)
    speaker = StandIn(exhibit.server, "phone", kind="phone").joined()
    exhibit.wait_for("playing")
    assert exhibit.problems() == ["The server does not know the time, so it plays out of hours too"]
    wait_for(lambda: exhibit.call("GET", "sessions/main/race")["phase"] != "off")

    assert exhibit.set_time("2027-03-27T09:30+00:00")["local"].startswith("2027-03-27 09:30")
    exhibit.wait_for("closed")
    wait_for(lambda: exhibit.call("GET", "sessions/main/race")["phase"] == "off")
    wait_for(lambda: runs()[-1]["TUTTI_EVENT"] == "stop")
    speaker.send("report")
    assert exhibit.set_time("2027-03-28T09:30+00:00")["zone"] == "BST"
    exhibit.wait_for("playing")
    assert exhibit.problems() == []
    wait_for(lambda: [run["TUTTI_EVENT"] for run in runs() if "TUTTI_SONG" in run] == ["start", "stop", "start"])
    assert runs()[0]["words"] == ["$HOME; *"] and runs()[0]["TUTTI_SESSION"] == "main" and "HOME" not in runs()[0]

    exhibit.server.ctl("stop")
    exhibit.server.stop()
    exhibit.start()
    speaker = StandIn(exhibit.server, "phone", token=speaker.token).joined()
    assert exhibit.server.status()["state"] == "stopped" and exhibit.call("GET", "health")["time"]["known"]
    exhibit.set_time("2027-03-29T12:00+00:00")
    exhibit.wait_for("playing")

    speaker.send("report")
    exhibit.set_time("2027-03-29T22:00+00:00")
    exhibit.wait_for("closed")
    exhibit.server.ctl("play")
    assert exhibit.server.status()["state"] == "playing"


def osc_text(text):
    return text.encode() + bytes(4 - len(text.encode()) % 4)


def osc_message(address, *texts):
    return b"".join(map(osc_text, [address, "," + "s" * len(texts), *texts]))


def test_osc_takes_the_commands_of_ctl_from_listed_addresses_only(room, probe_song):
    exhibit, port = Exhibit(room, probe_song), room.free_port()
    StandIn(exhibit.server, "left wall").joined()
    desk, stranger = (socket.socket(type=socket.SOCK_DGRAM) for _ in range(2))
    stranger.bind(("127.0.0.2", 0))
    for sender in (desk, stranger):
        sender.connect(("127.0.0.1", port))
        sender.settimeout(PATIENCE_S)
    desk.send(osc_message("/tutti/main/stop"))
    with pytest.raises(ConnectionRefusedError):
        desk.recv(100)

    exhibit.change(osc={"port": port, "allow": ["::1", "127.0.0.1"]})
    stranger.send(osc_message("/tutti/main/stop"))
    exhibit.server.wait_for_log("OSC from 127.0.0.2 is ignored")
    for words in (["stop", "f", "0"], ["master", "f", "40.5"], ["volume", "si", "left wall", "30"],
                  ["race/repeat", "T"], ["lock", "f", "1"]):
        subprocess.run(["oscsend", "127.0.0.1", str(port), f"/tutti/main/{words[0]}", *words[1:]], check=True)
    status = wait_for(lambda: (status := exhibit.server.status())["locked"] and status)
    assert (status["playing"], status["volume"], status["speakers"][0]["volume"]) == (True, 40.5, 30)
    assert exhibit.call("GET", "sessions/main/race")["settings"]["repeat"]

    parts = [osc_message("/tutti/main/switch", "b", "beat"), b"junk", osc_message("/tutti/main/switch", "c"),
             osc_message("/tutti/main/follow"), osc_message("/tutti/main/health")]
    desk.send(osc_text("#bundle") + bytes(8) + b"".join(struct.pack(">I", len(part)) + part for part in parts))
    assert desk.recv(9000) == osc_message("/tutti/done", "/tutti/main/switch")
    assert desk.recv(9000).startswith(osc_text("/tutti/error"))
    assert b"events need HTTP" in desk.recv(9000)
    assert b'"problems":' in desk.recv(9000)


def test_osc_takes_buttons_faders_and_long_numbers_as_they_are_meant(room, probe_song):
    port = room.free_port()
    exhibit = Exhibit(room, probe_song, osc={"port": port, "allow": ["127.0.0.1"]})
    StandIn(exhibit.server, "left").joined()
    for words in ("stop f 1", "song/Probes f 1", "song sf Probes 1", "switch/b f 1", "switch/a f 0", "switch sf a 0",
                  "fader/master f 0.8", "fader/level/2 f 0.5", "fader/volume/left f 1", "fader/volume sf left 0",
                  "fader/master f 80", "race/track i 123456789", "race/repeat f 1", "lock"):
        address, *arguments = words.split()
        subprocess.run(["oscsend", "127.0.0.1", str(port), f"/tutti/main/{address}", *arguments], check=True)
    status = wait_for(lambda: (status := exhibit.server.status())["locked"] and status)
    assert (status["arrangement"], status["volume"], status["speakers"][0]["volume"]) == ("b", 80, 0)
    assert [fader["level"] for fader in status["mix"]] == [100, 50, 100]
    settings = exhibit.call("GET", "sessions/main/race")["settings"]
    assert (settings["track"], settings["repeat"]) == (123456789, True)


def test_the_staff_key_is_for_volume_mute_and_health_alone(room, probe_song):
    exhibit = Exhibit(room, probe_song, volume_ceiling=80)
    staff = {"Authorization": f"Bearer {exhibit.call('GET', 'exhibit')['staff_key']}"}
    request = exhibit.server.request
    answer = request("PATCH", "/api/sessions/main/volume", '{"volume": 100, "muted": true}', staff)
    assert json.loads(answer.content) == {"volume": 80, "muted": True}
    assert request("GET", "/api/health", None, staff).status == 200
    for method, path in [("GET", "exhibit"), ("PATCH", "sessions/main"), ("POST", "sessions/main/stop")]:
        assert request(method, f"/api/{path}", None, staff).status == 403
    assert request("GET", "/api/health").status == 401


def test_health_follows_the_sound_card_and_not_the_socket(room, probe_song, hooks):
    config, runs = hooks
    name = 'a "quoted" \\ $(name)'
    exhibit = Exhibit(room, probe_song, session={"speakers": [{"name": name, "layers": [1]}]}, hooks=config)
    server = exhibit.server
    speaker = join(room, server, name)
    wait_for(lambda: server.request("GET", "/health").status == 200)
    metrics = server.request("GET", "/metrics", None, {"Authorization": f"Bearer {server.key}"}).content.decode()
    labels = r'{session="main",speaker="a \"quoted\" \\ $(name)"}'
    assert f"tutti_speaker_healthy{labels} 1\n" in metrics
    for figure in ("sync_uncertainty_seconds", "underruns_total"):
        assert f"tutti_speaker_{figure}{labels} " in metrics
    assert b"quoted" not in server.request("GET", "/metrics").content

    speaker.card.become("unplugged")
    said, wanted = [], f"{name} is connected, but its sound card is not playing"
    wait_for(lambda: said.extend(exhibit.problems()) or wanted in said)
    assert not any("loading" in text for text in said)
    assert server.speakers()[name]["state"] != "away" and server.try_ctl("health").returncode == 1
    fault = wait_for(lambda: [run for run in runs() if "not playing" in run.get("TUTTI_PROBLEMS", "")])[0]
    assert (fault["TUTTI_EVENT"], fault["TUTTI_SPEAKER"]) == ("fault", name)
    assert server.request("GET", "/health").status == 503
    speaker.card.become("working")
    wait_for(lambda: runs()[-1]["TUTTI_EVENT"] == "recovered")


def seated(exhibit, token=None):
    return StandIn(exhibit.server, "phone", kind="phone", token=token).joined()


def test_a_power_cut_before_closing_leaves_nothing_running_in_the_night(room, probe_song, hooks):
    config, runs = hooks
    session = {"hours": {"every_day": "00:00-24:00"}, "attract": True, "speakers": [{"name": "one", "layers": [1]}]}
    exhibit = Exhibit(room, probe_song, session=session, clock="system", hooks=config)
    seated(exhibit)
    wait_for(lambda: exhibit.call("GET", "sessions/main/race")["phase"] != "off" and runs())
    exhibit.server.stop()
    exhibit.write(session={"hours": {"every_day": "closed"}, "attract": True}, clock="system", hooks=config)
    exhibit.start()
    wait_for(lambda: exhibit.call("GET", "sessions/main/race")["phase"] == "off")
    wait_for(lambda: [run["TUTTI_EVENT"] for run in runs()] == ["start", "stop"])
    assert (exhibit.server.status()["state"], exhibit.server.status()["mode"]) == ("closed", "build-up")


def test_a_stop_is_heard_at_once_in_a_long_fade_and_does_not_outlast_an_unknown_night(room, probe_song):
    exhibit = Exhibit(room, probe_song, session={"hours": {"every_day": "10:00-18:00"}, "fade_s": 60}, clock="console")
    phone = seated(exhibit)
    exhibit.server.ctl("stop")
    exhibit.server.stop()
    exhibit.start()
    seated(exhibit, phone.token)
    exhibit.wait_for("playing")
    exhibit.change(session={"hours": {"every_day": "closed"}, "fade_s": 60}, clock="system")
    exhibit.wait_for("closed")
    assert exhibit.call("POST", "sessions/main/stop")["in_seconds"] < 2
