"""Follows a guide as its reader would, on a machine that has only loopback.

docs/development/documentation.md says what is done with each kind of block."""

import os
import re
import shlex
import subprocess
import zlib
from pathlib import Path

import rig
from manual import Block, blocks
from programs import BIN, REPOSITORY, wait_for
from programs.process import PATIENCE_S, Process, environment
from programs.room import Room
from survival.machines import Machine

SYSTEM_PATHS = re.compile(r"(?<![\w/])/(etc/tutti|etc/default|srv/tutti|var/lib)\b")
STEM_S = 8  # four bars at 120 bpm


def first_group(pattern: str, text: str) -> str:
    found = re.search(pattern, text, re.M)
    assert found, f"{pattern} is not in {text}"
    return found[1]


class Reader:
    def __init__(self, room: Room, machine: Machine, page: Path | str) -> None:
        self.room, self.machine = room, machine
        self.blocks = list(blocks(REPOSITORY / page))
        self.home, self.source, self.root = room.home("server"), room.home("source"), room.home("root")
        self.variables = {"PATH": "/usr/bin:/bin"}
        self.server: Process | None = None
        self.speakers: list[Process] = []
        self.output = ""
        for build in ("build", "build-test"):
            (self.source / build).mkdir()
            (self.source / build / "bin").symlink_to(BIN)

    def read_through(self, heading: str) -> None:
        """Does what the guide says, up to the end of the section with this heading."""
        last = max(index for index, block in enumerate(self.blocks) if block.heading == heading)
        for _ in range(last + 1):
            block = self.blocks.pop(0)
            actions = {"sh": self.type_in, "text": self.export_stems, "output": self.compare}
            {**actions, "json": self.save, "ini": self.save}[block.language](block)

    def path(self, name: str) -> Path:
        return self.source / self.relocate(name).replace("~", str(self.home))

    def relocate(self, text: str) -> str:
        """The system's folders are moved into one of the test's own."""
        return SYSTEM_PATHS.sub(lambda found: f"{self.root}{found[0]}", text)

    def export_stems(self, block: Block) -> None:
        for name in block.text.splitlines():
            rig.write_probe(self.path(name), rig.make_probe(zlib.crc32(name.encode()))[: STEM_S * rig.RATE])

    def save(self, block: Block) -> None:
        """To the last path that the text before it names."""
        file = self.path(re.findall(r"`([~/][^`]*)`", block.lead_in)[-1])
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(block.text)

    def compare(self, block: Block) -> None:
        assert self.output.startswith(block.text), self.output

    def type_in(self, block: Block) -> None:
        for line in block.text.splitlines():
            command = self.relocate(line.removeprefix("sudo "))
            print("$", command)
            words = shlex.split(command, comments=True)
            while "=" in words[0]:
                words.pop(0)
            self.carry_out(command, os.path.basename(words[0]), words)

    def carry_out(self, command: str, program: str, words: list[str]) -> None:
        if words[0] == "tools/run":  # which builds, and then passes its arguments to the server
            self.start_server(command.replace("tools/run", "build/bin/tutti-server"))
        elif words[0].startswith("tools/"):  # which take minutes, and install packages
            script = REPOSITORY / words[0]
            assert os.access(script, os.X_OK)
            assert all(word == "build-test" or word in script.read_text() for word in words[1:])
        elif program == "tutti-server":
            self.start_server(command)
        elif program == "tutti-speaker" and "--list-devices" not in words:
            self.start_speaker(command)
        else:
            known = ("tutti", "tutti-speaker", "tutti-console-link", "cp", "oscsend")
            assert program in known, f"no way to follow: {command}"
            self.run(command)

    def in_shell(self, command: str) -> list[str]:
        return [*self.machine.wrapper, "sh", "-c", f"cd '{self.source}' && exec {command}"]

    def attempt(self, command: str, **variables: str) -> subprocess.CompletedProcess[str]:
        env = environment(self.home, **self.variables, **variables)
        return subprocess.run(self.in_shell(command), env=env, capture_output=True, text=True, timeout=PATIENCE_S)

    def run(self, command: str) -> str:
        done = self.attempt(command, **self.new_card().environment())
        assert done.returncode == 0, done.stdout + done.stderr
        self.output = done.stdout
        return done.stdout

    def new_card(self) -> rig.VirtualCard:
        """It is the default, and also has the name that the guides use."""
        card = self.room.card()
        with open(card.environment()["ALSA_CONFIG_PATH"], "a") as config:
            config.write(card.definition("USB"))
        return card

    def start_server(self, command: str) -> None:
        """In place of the one that is running."""
        assert not self.server or self.server.stop() == 0
        self.server = server = self.room.start(self.in_shell(command), "server", **self.variables)
        server.wait_for_log("on port 4440")

    def start_speaker(self, command: str) -> Process:
        """Returns once it has joined."""
        card = self.new_card()
        variables = {"PATH": self.variables["PATH"], **card.environment()}
        speaker = self.room.start(self.in_shell(command), f"speaker-{len(self.speakers)}", **variables)
        speaker.card = card
        self.speakers.append(speaker)
        speaker.wait_for_log("seat")
        return speaker


class Installer(Reader):
    """One who uses the packages. Their services are started by the command lines in their units, without systemd."""

    def carry_out(self, command: str, program: str, words: list[str]) -> None:
        if words[:2] == ["apt", "install"]:
            for file in words[2:]:
                self.install(first_group(r"^\./(?:build-packages/)?tutti-(server|speaker|tools)_.*\.deb$", file))
        elif words == ["systemctl", "restart", "tutti-speaker"]:
            self.start_speaker(self.service_command("tutti-speaker"))
        elif words == ["tutti", "ctl", "health"]:  # which fails until the boards have fetched their music
            wait_for(lambda: self.attempt(command).returncode == 0)
        else:
            super().carry_out(command, program, words)

    def install(self, package: str) -> None:
        self.variables = {"PATH": f"{BIN}:{self.root}:/usr/bin:/bin", "XDG_STATE_HOME": str(self.path("/var/lib"))}
        if package != "server":
            return
        for folder in ("/etc/tutti", "/srv/tutti/songs"):
            self.path(folder).mkdir(parents=True)
        self.path("/etc/tutti/exhibit.json").write_text('{"version": 1}')
        script = self.root / "tutti-console-link"
        script.write_text(self.relocate((REPOSITORY / "packaging/tutti-console-link").read_text()))
        script.chmod(0o755)
        self.start_server(self.service_command("tutti-server"))

    def service_command(self, name: str) -> str:
        unit = (REPOSITORY / f"packaging/systemd/{name}.service.in").read_text()
        settings = self.path(first_group(r"^EnvironmentFile=-(.*)", unit))
        options = first_group(r'^OPTIONS="(.*)"', settings.read_text()) if settings.exists() else ""
        return self.relocate(first_group(r"^ExecStart=@bin_folder@/(.*)", unit)).replace("$OPTIONS", options)


class Developer(Reader):
    """One who builds and runs tests. The build under test stands for build-test, and slow tests are only looked up."""

    def carry_out(self, command: str, program: str, words: list[str]) -> None:
        if program == "cmake":
            assert words == ["cmake", "--build", "build-test"]
        elif program == "ctest":
            self.run(command.replace("build-test", f"'{BIN.parent}'") + " --show-only")
            assert re.search(r"Test +#\d+", self.output), self.output
        elif program in ("python3", "node"):
            assert (REPOSITORY / words[-1]).is_file()
        else:
            super().carry_out(command, program, words)
