"""An exhibit that runs on the packages of Tutti 0.1.0 is upgraded: first its server, and then its board."""

import json
import os
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

from machine import build_packages
from programs import REPOSITORY, wait_for
from test_services import CONFIG, give_the_speaker_a_card, install, main_pid, wait_until_active, write
from uploading import beep, edit, upload

OLD_COMMIT = "95a8f46"
VOICE_HZ = 620
EXHIBIT = {
    "version": 1,
    "time_zone": "Europe/London",
    "volume_ceiling": 85,
    "sessions": [{"name": "main", "playlist": [{"song": "Dawn"}],
                  "speakers": [{"name": "alto 1", "layers": ["voice"], "position": [0, 0]}]}],
}
KEPT_FILES = f"cat {CONFIG} /etc/default/tutti-speaker /var/lib/tutti/server/host-key"


@pytest.fixture
def old_packages():
    source = REPOSITORY / "build-packages" / OLD_COMMIT
    if not source.exists():
        archive = subprocess.check_output(["git", "-C", REPOSITORY, "archive", OLD_COMMIT])
        source.mkdir(parents=True)
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    return build_packages(source)


class Api:
    """The machine's server, as `uploading` expects one."""

    def __init__(self, machine):
        self.machine, self.key = machine, machine.run("cat /var/lib/tutti/server/host-key")

    def request(self, method, path, body, headers):
        (self.machine.shared / "body").write_bytes(body)
        answer = self.machine.run(f"curl -s -w '\\n%{{http_code}}' -X {method} -H Expect: localhost:4440{path} "
                                  f"-H 'Authorization: {headers['Authorization']}' "
                                  f"--data-binary @{self.machine.shared}/body")
        content, _, status = answer.rpartition("\n")
        return SimpleNamespace(status=int(status), content=content)

    def api(self, method, path, body=None):
        text = "" if body is None else json.dumps(body)
        response = self.request(method, f"/api/{path}", text.encode(), {"Authorization": f"Bearer {self.key}"})
        return response.status, json.loads(response.content)

    def board(self):
        return next(iter(self.api("GET", "sessions/main")[1]["speakers"]), {})

    def describe(self):
        """What the upgrade must keep."""
        status, songs, board = self.api("GET", "sessions/main")[1], self.api("GET", "songs")[1]["songs"], self.board()
        return {
            "files": self.machine.run(KEPT_FILES),
            "songs": {song["title"]: (song["layers"], song["arrangements"]) for song in songs},
            "session": [status[key] for key in ("song", "state", "mode", "volume")],
            "board": [board.get(key) for key in ("id", "name", "seat", "layers", "volume", "trim_ms", "state")],
        }


def levels_heard(card):
    """In the next second, for each frequency in Hz."""
    start_s = card.epoch.now_s()
    card.epoch.wait_until(start_s + 1)
    samples = card.tape().samples[int(start_s * card.rate) :][: card.rate]
    return np.abs(np.fft.rfft(samples)) * 2 / len(samples)


def wait_for_voice(card):
    """Returns its level, once that is steady."""
    def steady_level():
        first, second = levels_heard(card), levels_heard(card)
        level = second[VOICE_HZ]
        return second.argmax() == VOICE_HZ and first[VOICE_HZ] == pytest.approx(level, rel=0.01) and level

    return wait_for(steady_level)


def set_up_exhibit(machine, server):
    for part, hertz in (("Soprano 1", 500), ("Alto 1", 400)):
        (machine.shared / "draft").write_bytes(beep(hertz))
        machine.run(f"install -D -m 644 {machine.shared}/draft '/srv/tutti/songs/Motet/{part}.wav'")
    machine.run("tutti ctl reload")
    wait_for(lambda: "Motet" in machine.run("tutti ctl songs"))
    song = upload(server, "Dawn", {"Dawn_Kick.wav": beep(200), "Dawn_Vox.wav": beep(VOICE_HZ)})["song"]
    edit(server, song, unlisted="add", layers=[{"name": "voice", "file": "Dawn_Vox"}])
    write(machine, CONFIG, json.dumps(EXHIBIT))
    machine.run("tutti ctl reload; tutti ctl song Dawn; tutti ctl master 70")
    machine.run("tutti ctl volume 'alto 1' 60; tutti ctl trim 'alto 1' 12")


def hears_a_cue(machine, card):
    machine.run("tutti ctl effect finish")
    levels = levels_heard(card)
    return np.linalg.norm(np.delete(levels, range(VOICE_HZ - 20, VOICE_HZ + 20))) > 0.1 * levels[VOICE_HZ]


@pytest.mark.skipif(not os.environ.get("TUTTI_LONG"), reason="only with TUTTI_LONG=1")
@pytest.mark.parametrize("machine", [["curl"]], indirect=True)
def test_an_upgrade_from_0_1_0_loses_nothing(old_packages, machine):
    install(machine, " ".join(shutil.copy(package, machine.shared) for package in old_packages))
    card, server = give_the_speaker_a_card(machine), Api(machine)
    set_up_exhibit(machine, server)
    level = pytest.approx(wait_for_voice(card), rel=0.05)
    before, old_board = server.describe(), main_pid(machine, "tutti-speaker")
    assert before["songs"]["Dawn"][0] == ["voice", "Kick"] and before["board"][3:6] == [["voice"], 60, 12]

    def check_all_is_kept():
        wait_until_active(machine)
        wait_for(lambda: server.board().get("state") == before["board"][-1])
        assert wait_for_voice(card) == level
        assert server.describe() == before

    machine.run("apt-get install -y /opt/tutti-server_*.deb /opt/tutti-tools_*.deb")
    check_all_is_kept()
    assert server.api("GET", "server")[1]["version"] != "0.1.0" == server.board()["version"]

    # The old board knows nothing of cues or moving sounds, and must play on through them.
    assert not hears_a_cue(machine, card)
    machine.run("tutti ctl place voice 0 0 5 5 2")
    check_all_is_kept()
    machine.run("tutti ctl place voice")
    assert main_pid(machine, "tutti-speaker") == old_board

    machine.run("apt-get install -y /opt/tutti-speaker_*.deb")
    wait_for(lambda: server.board().get("version", "0.1.0") != "0.1.0")
    check_all_is_kept()
    wait_for(lambda: hears_a_cue(machine, card))

    machine.cut_power()
    machine.boot()
    check_all_is_kept()
