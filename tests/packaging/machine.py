"""A new Debian system that boots systemd in a container, with a network of its own."""

import fcntl
import os
import subprocess
from pathlib import Path

from programs import wait_for

AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]
PATH = "PATH=/usr/sbin:/usr/bin"


def as_root(*command, check=True):
    done = subprocess.run([*AS_ROOT, *map(str, command)], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0 or not check, f"{command}\n{done.stdout}{done.stderr}"
    return done


def build_packages(source):
    """Tests that run side by side take turns, since they share the build folder."""
    with open(source / "tools/package") as script:
        fcntl.flock(script, fcntl.LOCK_EX)
        built = subprocess.check_output([script.name], text=True)
    return [source / word for word in built.split() if word.endswith(".deb")]


def children(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


class Machine:
    def __init__(self, root, shared):
        """The folder `shared` has the same path inside."""
        self.root, self.shared, self.container = root, shared, None

    def make(self, packages, extras=()):
        """Downloads what the packages need, for an installation with no network."""
        as_root("debootstrap", "--variant=minbase", "--include=systemd-sysv,dbus,sudo", "bookworm", self.root)
        as_root("cp", *packages, self.root / "opt")
        as_root("chroot", self.root, "sh", "-ec", f"""apt-get install -y --download-only /opt/*.deb
                apt-get install -y --no-install-recommends {" ".join(extras)}
                echo board >/etc/hostname; echo 127.0.0.1 localhost board >/etc/hosts""")

    def boot(self, *options):
        # On a /run of its own, systemd-nspawn leaves nothing on the host and does not talk to the host's systemd.
        script = 'mount -t tmpfs none /run && exec systemd-nspawn "$@"'
        self.container = subprocess.Popen(
            [*AS_ROOT, "unshare", "--mount", "sh", "-c", script, "-", "--boot", "--quiet", "--register=no",
             "--keep-unit", "--private-network", "--console=passive", "--link-journal=no", "--resolv-conf=off",
             f"--directory={self.root}", f"--bind={self.shared}", "--system-call-filter=adjtimex clock_adjtime",
             *options], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        self.init = wait_for(self._find_init)
        wait_for(lambda: self.succeeds("systemctl is-active basic.target"))

    def _find_init(self):
        assert self.container.poll() is None, "systemd-nspawn cannot boot here"
        found = [self.container.pid]
        try:
            while found and Path(f"/proc/{found[-1]}/comm").read_text() != "systemd\n":
                found = children(found[-1])
        except (FileNotFoundError, ProcessLookupError):
            return None
        return found and found[-1]

    def cut_power(self):
        if self.container and self.container.poll() is None:
            as_root("sh", "-c", f"kill -KILL {self.init}")
            self.container.wait()

    def _enter(self, script, check):
        return as_root("nsenter", "--all", f"--target={self.init}", "env", "-i", PATH, "sh", "-ec", script, check=check)

    def run(self, script):
        return self._enter(script, True).stdout.strip()

    def succeeds(self, script):
        return self._enter(script, False).returncode == 0
