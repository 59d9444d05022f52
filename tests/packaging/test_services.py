"""The packages' whole life on a new Debian system, under its systemd."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest

import rig
from programs import wait_for
from rig.native import native_parts

SERVICES = ["tutti-server", "tutti-speaker"]
CONFIG = "/etc/tutti/exhibit.json"
IDENTITY = "cat /var/lib/tutti/server/host-key /var/lib/tutti/speaker/1/identity.json"


def write(machine, path, text):
    (machine.shared / "draft").write_text(text)
    machine.run(f"mkdir -p $(dirname {path}); cat {machine.shared}/draft >{path}")


def main_pid(machine, service):
    return int(machine.run(f"systemctl show --value -p MainPID {service}"))


def wait_until_active(machine):
    for service in SERVICES:
        wait_for(lambda: machine.succeeds(f"systemctl is-active {service}"))


def wait_for_sound(machine, card):
    wait_until_active(machine)
    since = int(card.epoch.now_s() * card.rate)
    wait_for(lambda: np.abs(card.tape().samples[since : int(card.epoch.now_s() * card.rate)]).max(initial=0) > 0.01)


def install(machine, packages="/opt/*.deb"):
    machine.run(f"apt-get install -y {packages}")
    wait_until_active(machine)
    for service in SERVICES:
        assert machine.run(f"stat -c %U /proc/{main_pid(machine, service)}") == service
    assert json.loads(machine.run(f"cat {CONFIG}")) == {"version": 1}
    key = machine.run("cat /var/lib/tutti/server/host-key")
    assert machine.run("sudo tutti-console-link").endswith(f":4440/host/#key={key}")
    assert not machine.succeeds("sudo -u nobody tutti-console-link")
    assert not machine.succeeds("sudo -u nobody tutti ctl status")
    assert not machine.succeeds("sudo -u tutti-speaker cat /var/lib/tutti/server/host-key")
    assert key not in machine.run("journalctl --no-pager")


def give_the_speaker_a_card(machine):
    card = rig.VirtualCard(machine.shared, rig.Epoch(), 600)
    config, plugin = machine.shared / "alsa.conf", shutil.copy(native_parts().sound_card, machine.shared)
    config.write_text(config.read_text().replace(str(native_parts().sound_card), plugin))
    subprocess.run(["chmod", "-R", "a+rwX", machine.shared], check=True)
    write(machine, "/etc/default/tutti-speaker", f"OPTIONS=\"localhost --name 'alto 1'\"\nALSA_CONFIG_PATH={config}\n")
    machine.run("systemctl restart tutti-speaker")
    wait_for_sound(machine, card)
    assert "alto 1" in machine.run("sudo tutti ctl status")
    assert machine.run("find /var/cache/tutti-speaker -type f")
    return card


def reload_with_a_song_and_a_hook(machine):
    """The hook shows what the sandbox lets the server do."""
    source = "#include <sys/timex.h>\nint main(void) { return adjtimex(&(struct timex){0}) < 0; }"
    subprocess.run(["cc", "-x", "c", "-", "-o", machine.shared / "read-clock"], input=source, text=True, check=True)
    machine.run(f"install {machine.shared}/read-clock /usr/local/bin")
    script = "touch /srv/tutti/escaped; read-clock; echo $? >/etc/tutti/clock"
    machine.run("tutti ctl stop")
    write(machine, CONFIG, json.dumps({"version": 1, "hooks": {"start": ["/bin/sh", "-c", script]}}))
    machine.run("tutti render /usr/share/tutti/stems --speakers 2 --seconds 4 --out /srv/tutti/songs/Duet")
    machine.run("cd /srv/tutti/songs; ffmpeg -v error -i Duet/speaker-1.wav Solo.m4a")
    server = main_pid(machine, "tutti-server")
    machine.run("chmod 777 /srv/tutti; systemctl reload tutti-server")
    wait_for(lambda: all(title in machine.run("tutti ctl songs") for title in ("Duet", "Solo")))
    machine.run("tutti ctl play")
    wait_for(lambda: machine.succeeds("test -s /etc/tutti/clock"))
    assert machine.run("cat /etc/tutti/clock") == "0"
    assert not machine.succeeds("test -e /srv/tutti/escaped")
    assert main_pid(machine, "tutti-server") == server


def outlive_crashes_and_a_hang(machine, card):
    # More crashes than systemd allows by default.
    for service, signal in [("tutti-speaker", "KILL")] * 6 + [("tutti-server", "KILL"), ("tutti-speaker", "STOP")]:
        before = main_pid(machine, service)
        machine.run(f"kill -{signal} {before}")
        wait_for(lambda: main_pid(machine, service) not in (0, before))
    wait_for_sound(machine, card)


def install_next_version(machine):
    machine.run("""mkdir /root/new; cd /root/new; for package in /opt/*.deb; do
        dpkg-deb -R $package tree; sed -i 's/^Version: .*/&.1/' tree/DEBIAN/control
        dpkg-deb -Znone -b tree .; rm -r tree; done
        apt-get install -y ./*.deb""")


def upgrade(machine, card):
    kept = f"{IDENTITY} {CONFIG} /etc/default/tutti-speaker"
    before, pids = machine.run(kept), {main_pid(machine, service) for service in SERVICES}
    install_next_version(machine)
    wait_for_sound(machine, card)
    assert machine.run(kept) == before
    assert not pids & {main_pid(machine, service) for service in SERVICES}


def boot_after_power_cuts(machine, card):
    before = machine.run(IDENTITY)
    for options in (["--read-only"], []):
        machine.cut_power()
        machine.boot(*options)
        wait_for_sound(machine, card)
        assert machine.run(IDENTITY) == before


def remove_and_purge(machine):
    kept = f"{IDENTITY} {CONFIG}"
    before = machine.run(kept)
    machine.run("apt-get remove -y tutti-server tutti-speaker tutti-tools")
    assert [main_pid(machine, service) for service in SERVICES] == [0, 0]
    assert machine.run(kept) == before
    machine.run("rm /etc/tutti/clock; apt-get purge -y tutti-server tutti-speaker")
    assert machine.run("find /etc /usr /var /srv -name '*tutti*'") == "/srv/tutti"
    assert machine.run("ls /srv/tutti/songs").split() == ["Duet", "Solo.m4a"]


@pytest.mark.skipif(not os.environ.get("TUTTI_LONG"), reason="only with TUTTI_LONG=1")
@pytest.mark.parametrize("machine", [["ffmpeg"]], indirect=True)
def test_from_installation_to_purge(machine):
    install(machine)
    card = give_the_speaker_a_card(machine)
    reload_with_a_song_and_a_hook(machine)
    outlive_crashes_and_a_hang(machine, card)
    upgrade(machine, card)
    boot_after_power_cuts(machine, card)
    remove_and_purge(machine)


DESKTOP = ["dbus-user-session", "pipewire", "pipewire-alsa", "wireplumber"]
SINK = """context.objects = [{factory = adapter, args = {factory.name = support.null-audio-sink, node.name = desk,
    media.class = Audio/Sink, audio.position = [FL FR]}}]"""
AS_PERSON = "sudo -u person env XDG_RUNTIME_DIR=/run/user/1000"


def wait_for_sound_on_the_desktop(machine):
    def is_heard():
        machine.succeeds(f"{AS_PERSON} timeout 1 pw-record -P '{{stream.capture.sink=true}}' --format f32 - "
                         f">{machine.shared}/heard")
        heard = (machine.shared / "heard").read_bytes()[1024:]
        return np.abs(np.frombuffer(heard, np.float32, len(heard) // 4)).max(initial=0) > 0.01

    wait_for(is_heard)
    return int(machine.run(f"{AS_PERSON} systemctl --user show --value -p MainPID tutti-speaker"))


@pytest.mark.skipif(not os.environ.get("TUTTI_LONG"), reason="only with TUTTI_LONG=1")
@pytest.mark.parametrize("machine", [DESKTOP], indirect=True)
def test_on_a_desktop_the_user_service_plays_through_pipewire(machine):
    write(machine, "/etc/pipewire/pipewire.conf.d/sink.conf", SINK)
    machine.run("useradd --create-home --uid 1000 person; apt-get install -y /opt/*.deb; loginctl enable-linger person")
    write(machine, "/home/person/.config/tutti/speaker.env", "OPTIONS=\"localhost --name 'my desk'\"\n")
    machine.run("chown -R person /home/person")
    wait_for(lambda: machine.succeeds(f"{AS_PERSON} systemctl --user is-active default.target"))
    assert not machine.succeeds(f"{AS_PERSON} systemctl --user is-active tutti-speaker")

    machine.run(f"systemctl disable --now tutti-speaker; {AS_PERSON} systemctl --user enable --now tutti-speaker")
    first = wait_for_sound_on_the_desktop(machine)
    assert "my desk" in machine.run("sudo tutti ctl status")
    install_next_version(machine)
    assert wait_for_sound_on_the_desktop(machine) != first and main_pid(machine, "tutti-speaker") == 0

    machine.cut_power()
    machine.boot()
    last = wait_for_sound_on_the_desktop(machine)
    assert main_pid(machine, "tutti-speaker") == 0
    machine.run("apt-get remove -y tutti-speaker")
    assert not machine.succeeds(f"test -e /proc/{last}")
