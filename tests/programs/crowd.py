"""A crowd of tutti-load's simulated speakers."""

import json
import re
import subprocess

from .process import BIN, PATIENCE_S, wait_for

PER_PROCESS = 5000  # two descriptors each


def page_files(server):
    """The phone page, and every file that it or they name."""
    found = [""]
    for path in found:
        text = server.request("GET", f"/{path}").content.decode("latin-1")
        for name in dict.fromkeys(re.findall(r"[\w-]+\.(?:js|css|wasm|svg|mp4)\b", text)):
            if f"assets/{name}" not in found and server.request("HEAD", f"/assets/{name}").status == 200:
                found.append(f"assets/{name}")
    return found


class Crowd:
    def __init__(self, server, count, *options, first=1, sessions=()):
        """With `sessions`, each of them gets an equal share of the speakers, in turn."""
        self.parts = []
        for start in range(0, count, PER_PROCESS):
            size = min(PER_PROCESS, count - start)
            command = [BIN / "tutti-load", server.url, "--speakers", size, "--first", first + start, *options]
            for name in sessions[start * len(sessions) // count:(start + size) * len(sessions) // count]:
                command += ["--session", name]
            load = subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            self.parts.append((load, size))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for load, _ in self.parts:
            load.communicate(timeout=PATIENCE_S)
        assert all(load.returncode == 0 for load, _ in self.parts)

    def guests(self):
        """What guest_print() in tools/load says of each."""
        found = []
        for load, size in self.parts:
            print(file=load.stdin, flush=True)
            found += [json.loads(load.stdout.readline()) for _ in range(size)]
        return found

    def wait_until_all(self, condition, patience_s=PATIENCE_S):
        wait_for(lambda: all(map(condition, self.guests())), patience_s)
