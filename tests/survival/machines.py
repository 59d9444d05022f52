"""Machines with a network and mounts of their own, joined by the rig's network. An ordinary user gets a user namespace.

Nothing in them can reach the real network, or the real system bus."""

import contextlib
import os
import socket
import subprocess
import sys
from pathlib import Path

from programs import REPOSITORY
from programs.process import PATIENCE_S
from rig.hosts import NETWORKS, SUBNET
from rig.native import native_parts

IS_ROOT = os.geteuid() == 0
TOOLS = {**os.environ, "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}

# Holds the namespaces for as long as the test lives, and makes sockets in them.
HOLDER = """
import socket
test = socket.socket(fileno=0)
while test.recv(1):
    with socket.socket() as made:
        socket.send_fds(test, [b"s"], [made.fileno()])
"""
BUS = """<busconfig><listen>unix:path=/run/dbus/system_bus_socket</listen><auth>EXTERNAL</auth>
<policy context="default">
<allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""
AVAHI = "[server]\nhost-name={name}\nallow-point-to-point=yes\n[publish]\npublish-workstation=no\n"


def fill(disk):
    with contextlib.suppress(OSError), open(disk / "filler", "wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


class Machine:
    def __init__(self, room, name, parent=None):
        self.room, self.name, self.folder = room, name, room.home(f"machine-{name}")
        self.line, far_end = socket.socketpair()
        self.line.settimeout(PATIENCE_S)
        unshare = ["unshare", "--net", "--mount", *([] if IS_ROOT or parent else ["--map-root-user"])]
        with far_end:
            command = [*(parent.wrapper if parent else ()), *unshare, sys.executable, "-Sc", HOLDER]
            self.holder = subprocess.Popen(command, stdin=far_end)
        self.new_socket().close()
        self.wrapper = ["nsenter", f"--target={self.holder.pid}", "--net", "--mount"]
        self.wrapper += [] if IS_ROOT else ["--user", "--preserve-credentials"]
        self.run("sh", "-ec", "ip link set lo up; mount -n -t tmpfs run /run; mkdir /run/dbus")
        self.bus = None

    def run(self, *command):
        subprocess.run([*self.wrapper, *map(str, command)], check=True, env=TOOLS)

    def new_socket(self):
        self.line.send(b"s")
        return socket.socket(fileno=socket.recv_fds(self.line, 1, 1)[1][0])

    def connect(self, host, port):
        made = self.new_socket()
        made.settimeout(PATIENCE_S)
        made.connect((host, port))
        return made

    def view(self, path):
        """The path as this machine sees it."""
        return Path(f"/proc/{self.holder.pid}/root{path}")

    def replace_file(self, path, text):
        """Returns the file that now stands in its place, which may be written again."""
        stand_in = self.folder / Path(path).name
        stand_in.write_text(text)
        self.run("mount", "-n", "--bind", stand_in, path)
        return stand_in

    def make_read_only(self, folder):
        self.run("mount", "-n", "--bind", folder, folder)
        self.run("mount", "-n", "-o", "remount,bind,ro", folder)

    def small_disk(self, folder, kilobytes):
        self.run("mount", "-n", "-t", "tmpfs", "-o", f"size={kilobytes}k", "disk", folder)
        return self.view(folder)

    def set_link(self, state):
        self.run("ip", "link", "set", self.name, state)

    def set_address(self, address):
        """The rig's network goes by the last number alone."""
        self.address = address
        self.run("sh", "-ec", f"ip -4 addr flush dev {self.name}; ip addr add {address}/16 dev {self.name}")

    def start_avahi(self):
        if not self.bus:
            self.replace_file("/etc/passwd", "root:x:0:0::/:/bin/sh\navahi:x:0:0::/:/bin/sh\n")
            self.replace_file("/etc/group", "root:x:0:\navahi:x:0:\n")
            (self.folder / "bus.conf").write_text(BUS)
            (self.folder / "avahi.conf").write_text(AVAHI.format(name=self.name))
            self.bus = self._daemon("dbus-daemon", "--config-file", self.folder / "bus.conf", "--print-address")
            self.bus.wait_for_log("unix:")
        program = REPOSITORY / "build-daemons/usr/sbin/avahi-daemon"
        return self._daemon(program, "--no-drop-root", "--no-chroot", "--no-rlimits", "-f", self.folder / "avahi.conf")

    def _daemon(self, *command):
        return self.room.start([*self.wrapper, *command], self.folder.name)

    def server(self, *arguments, **settings):
        return self.room.server(*arguments, **{"listen": None, "port": 4440, "machine": self, **settings})

    def speaker(self, url, name, **settings):
        return self.room.speaker(url, name, wrapper=self.wrapper, **settings)

    def close(self):
        self.line.close()
        self.holder.wait()


class Site:
    def __init__(self, room):
        self.room, self.machines, self.carrier = room, [], None

    def machine(self, name="alone", parent=None):
        self.machines.append(Machine(self.room, name, parent))
        return self.machines[-1]

    def network(self, count, model="wired"):
        """Returns the machines. The first is on a cable."""
        switch = self.machine("switch")
        priority = ["chrt", "-f", "90"] if subprocess.run(["chrt", "-f", "90", "true"]).returncode == 0 else []
        command = [*priority, *switch.wrapper, native_parts().network, "host", str(count), "1"]
        self.carrier = subprocess.Popen([*command, *NETWORKS[model].split(), "0"], stdout=subprocess.PIPE)
        assert self.carrier.stdout.readline(), "the rig's network needs /dev/net/tun"
        hosts = [self.machine(f"host{index}", switch) for index in range(count)]
        for index, host in enumerate(hosts):
            switch.run("ip", "link", "set", host.name, "netns", host.holder.pid)
            host.set_address(f"{SUBNET}.{index + 1}")
            host.set_link("up")
        return hosts

    def bare_cable(self):
        """Two machines that have only the IPv6 addresses that they gave themselves, as with no DHCP server."""
        first = self.machine("first")
        second = self.machine("second", first)
        first.run("ip", "link", "add", "first", "type", "veth", "peer", "name", "second", "netns", second.holder.pid)
        for machine in (first, second):
            machine.set_link("up")
        return first, second

    def close(self):
        if self.carrier:
            self.carrier.kill()
            self.carrier.communicate()
        for machine in self.machines:
            machine.close()
