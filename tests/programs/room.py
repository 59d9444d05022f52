"""Servers and speakers that share a time zero, so that their recordings can be compared."""

import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import rig

from .process import BIN, LONG, PATIENCE_S, Process, environment
from .server import Server

TAPE_S = 400 if LONG else 120


class Room:
    def __init__(self, folder):
        self.folder = folder
        self.epoch = rig.Epoch()
        self.programs = []

    def home(self, name):
        (self.folder / name).mkdir(exist_ok=True)
        return self.folder / name

    def _keep(self, program):
        self.programs.append(program)
        return program

    def _new_folder(self):
        return self.home(f"program-{len(self.programs)}")

    def server(self, *arguments, listen="127.0.0.1", port=0, home="server", **settings):
        """Servers with the same home share their state, as one that is restarted does."""
        return self._keep(Server(self.home(home), self._new_folder() / "log", arguments, listen, port, **settings))

    def card(self, **settings):
        return rig.VirtualCard(Path(tempfile.mkdtemp(dir=self.folder)), self.epoch, TAPE_S, **settings)

    def start(self, command, home, **variables):
        return self._keep(Process(command, environment(self.home(home), **variables), self._new_folder() / "log"))

    def speaker(self, url, name, home=None, wrapper=(), options=(), variables={}, card=None, **card_settings):
        """A tutti-speaker on a virtual card, which is its `card`. Those with the same home share an identity."""
        card = card or self.card(**card_settings)
        command = [*wrapper, BIN / "tutti-speaker", *([url] if url else []), "--name", name, *options]
        speaker = self.start(command, home or name, **card.environment(), **variables)
        speaker.card = card
        return speaker

    def run(self, program, *arguments, **variables):
        """Runs a program to its end."""
        env = environment(self.home("server"), **variables)
        command = [BIN / program, *map(str, arguments)]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=4 * PATIENCE_S)

    def free_port(self):
        """For UDP."""
        with socket.socket(type=socket.SOCK_DGRAM) as finder:
            finder.bind(("127.0.0.1", 0))
            return finder.getsockname()[1]

    def now_s(self):
        return self.epoch.now_s()

    def listen(self, speakers, probes, seconds, after_s=0):
        """Lets the speakers play, and returns what each did."""
        start_s = self.now_s() + after_s
        self.epoch.wait_until(start_s + seconds)
        return self.recall(speakers, probes, start_s, start_s + seconds)

    def recall(self, speakers, probes, start_s, end_s):
        return [rig.follow(speaker.card.tape(), probes, end_s, start_s) for speaker in speakers]

    def close(self):
        statuses = [program.stop() for program in reversed(self.programs)]
        for program, status in zip(reversed(self.programs), statuses):
            print(program.log)
            assert status in (0, -signal.SIGKILL), program.log
