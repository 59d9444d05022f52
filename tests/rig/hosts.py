"""Network namespaces that stand for separate machines, joined by a modelled network. Needs root."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .native import native_parts

SUBNET = "10.77.0"  # exists only inside the rig's own network namespaces
# floor ms, median queueing ms, its log-normal sigma, downlink stalls per s, longest stall ms, loss;
# then, if they are given, the ms by which a host's floor may be higher and by which its two directions may differ
NETWORKS = {
    "wired": "0.1 0.05 0.5 0 0 0",
    "wifi": "0.8 1.5 1.0 0.5 100 0.005",
    "crowded": "1.5 8 1.0 2 200 0.03",
    "internet": "12 2 1.0 0.5 100 0.005 26 4",
}


class Usage(NamedTuple):
    """What a host's living processes have used so far."""

    cpu_s: float
    private_mb: float
    network_kbit: float


def ip(arguments: str) -> bytes:
    return subprocess.check_output(["ip", *arguments.split()])


def private_kb(pid: int) -> int:
    """Anonymous and shared memory, without a sound card's tape, which is shared memory if it is on a tmpfs."""
    status = Path(f"/proc/{pid}/status").read_text().splitlines()
    total_kb = sum(int(line.split()[1]) for line in status if line.startswith(("RssAnon", "RssShmem")))
    mounts = Path("/proc/self/mountinfo").read_text().splitlines()
    in_memory = {line.split()[2] for line in mounts if " - tmpfs " in line}
    tapes = re.findall(r" (\w+):(\w+) \d+ .*/tape\.f32\n(?:.*\n)*?Rss: +(\d+)", Path(f"/proc/{pid}/smaps").read_text())
    return total_kb - sum(int(kb) for major, minor, kb in tapes if f"{int(major, 16)}:{int(minor, 16)}" in in_memory)


@dataclass
class Host:
    name: str  # of both its namespace and its network device
    address: str

    def launch(
        self, command: str, home: Path, log: Path, uptime_s: int = 0, environment: Mapping[str, str] = {}
    ) -> subprocess.Popen[bytes]:
        """Starts a shell command that sees none of the caller's state folders or proxies."""
        inherited = {k: v for k, v in os.environ.items() if not (k.startswith("XDG_") or k.lower().endswith("_proxy"))}
        settings = [f"{key}={value}" for key, value in {"HOME": str(home), **environment}.items()]
        own_uptime = ["unshare", "--time", f"--monotonic={uptime_s}", f"--boottime={uptime_s}", "--fork"]
        arguments = ["ip", "netns", "exec", self.name, *own_uptime, "env", *settings, "sh", "-c", f"exec {command}"]
        with open(log, "a") as output:
            return subprocess.Popen(arguments, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=inherited)

    def pids(self) -> list[int]:
        return [int(pid) for pid in ip(f"netns pids {self.name}").split()]

    def is_listening(self, port: int) -> bool:
        return bool(ip(f"netns exec {self.name} ss -Hltn sport = {port}"))

    def usage(self) -> Usage:
        cpu_ns = memory_kb = 0
        for pid in self.pids():
            with contextlib.suppress(OSError):
                cpu_ns += sum(int(f.read_text().split()[0]) for f in Path(f"/proc/{pid}/task").glob("*/schedstat"))
                memory_kb += private_kb(pid)
        link = json.loads(ip(f"-n {self.name} -j -s link show {self.name}"))[0]["stats64"]
        return Usage(cpu_ns / 1e9, memory_kb / 1024, (link["rx"]["bytes"] + link["tx"]["bytes"]) * 8 / 1000)

    def plug_in(self) -> None:
        name = self.name
        ip(f"link set {name} netns {name}")
        ip(f"-n {name} addr add {self.address}/24 brd + dev {name}")
        ip(f"-n {name} link set lo up")
        ip(f"-n {name} link set {name} up multicast on")
        ip(f"-n {name} route add 224.0.0.0/4 dev {name}")

    def remove(self) -> None:
        for pid in self.pids():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        ip(f"netns delete {self.name}")


@contextlib.contextmanager
def connected_hosts(count: int, network: str, seed: int, mbit: float) -> Iterator[list[Host]]:
    """The first host is the server's, on a cable. Leaving removes the hosts and whatever runs in them."""
    prefix = f"rig{os.getpid()}h"
    hosts = [Host(f"{prefix}{index}", f"{SUBNET}.{index + 1}") for index in range(count)]
    numbers = NETWORKS.get(network, network).split()
    model = [prefix, str(count), str(seed), *numbers[:6], str(mbit), *numbers[6:]]
    with contextlib.ExitStack() as cleanup:
        # Real-time priority keeps a busy machine from adding delays of its own to the model's.
        carrier = subprocess.Popen(["chrt", "-f", "90", str(native_parts().network), *model], stdout=subprocess.PIPE)
        cleanup.callback(carrier.kill)
        assert carrier.stdout
        if not carrier.stdout.readline():
            sys.exit("rig: the network did not start: it needs root, /dev/net/tun and a valid --network")
        for host in hosts:
            ip(f"netns add {host.name}")
            cleanup.callback(host.remove)
            host.plug_in()
        yield hosts
