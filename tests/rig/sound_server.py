"""A real PipeWire or PulseAudio of our own, which nothing else on the machine can see. It needs no root."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np

from .card import VirtualCard
from .probe import RATE
from .tape import Tape

KINDS = ["pipewire", "pulseaudio"]
PATIENCE_S = 30
# Keeps WirePlumber 0.4 from opening the machine's own cards and cameras.
NO_HARDWARE = {
    "main.lua.d/60-rig.lua": "alsa_monitor.enabled = false v4l2_monitor.enabled = false "
                             "libcamera_monitor.enabled = false",
}


def numbered(count: int) -> str:
    """A map of channels that have no places."""
    return ",".join(f"aux{c}" for c in range(count))


class SoundServer:
    """Its sinks are either virtual cards, or null sinks that are recorded together. Leaving `with` ends it."""

    def __init__(self, kind: str, folder: Path, cards: dict[str, VirtualCard] = {}) -> None:
        self.kind, self.folder, self.cards = kind, folder, cards
        self.cleanup = contextlib.ExitStack()
        (folder / "run").mkdir(mode=0o700, parents=True, exist_ok=True)
        # For its clients. ALSA is left with no device, so that none of them can reach the machine's own cards.
        self.environment = {
            "XDG_RUNTIME_DIR": str(folder / "run"),
            "PULSE_COOKIE": str(folder / "cookie"),
            "PULSE_SERVER": f"unix:{folder}/run/pulse/native",
            "ALSA_CONFIG_PATH": "/dev/null",
        }
        self.own_environment = self.environment | {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/run/bus",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={folder}/run/bus",
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
        }
        self.urgent = "chrt -f 50" if os.geteuid() == 0 else ""

    def __enter__(self) -> "SoundServer":
        # PulseAudio takes it for granted that a card's stamps are monotonic.
        devices = [card.definition(name, 'stamps "monotonic"') for name, card in self.cards.items()]
        (self.folder / "alsa.conf").write_text("".join(devices))
        with self.cleanup:
            getattr(self, f"_start_{self.kind}")()
            self.cleanup = self.cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.cleanup.close()

    def start(self, name: str, command: str, environment: dict[str, str] | None = None) -> subprocess.Popen[bytes]:
        """A shell command that ends with the server."""
        with open(self.folder / f"{name}.log", "a") as log:
            process = subprocess.Popen(f"exec {command}", shell=True, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                       env=environment or self.own_environment, start_new_session=True)
        self.cleanup.callback(self.end, process)
        # Linux may share the processors among sessions first, and a new session does not inherit our niceness.
        with contextlib.suppress(OSError):
            Path(f"/proc/{process.pid}/autogroup").write_text(str(os.nice(0)))
        return process

    @staticmethod
    def end(process: subprocess.Popen[bytes]) -> None:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def insist(self, command: str) -> None:
        """Repeats a shell command until it works."""
        deadline = time.monotonic() + PATIENCE_S
        while (done := subprocess.run(command, shell=True, env=self.own_environment, capture_output=True)).returncode:
            assert time.monotonic() < deadline, f"this never worked: {command}: {done.stderr.decode()}"
            time.sleep(0.1)

    def _start_pulseaudio(self) -> None:
        self.start("sound", f"{self.urgent} pulseaudio -n --exit-idle-time=-1 --use-pid-file=no "
                            f"-L 'module-native-protocol-unix auth-cookie={self.folder}/cookie'")
        self.insist("pactl info")
        for name, card in self.cards.items():
            channels = f"channel_map={numbered(card.channels)}" if name == "clock" else ""
            fragment_bytes = 4 * card.channels * (480 if name == "clock" else 1024)  # WebKit starves on long ones
            self.insist(f"pactl load-module module-alsa-sink sink_name={name} device={name} rate={card.rate} tsched=0 "
                        f"format=float32le channels={card.channels} fragments=4 fragment_size={fragment_bytes} "
                        f"sink_properties=device.description={name} {channels}")

    def _start_pipewire(self) -> None:
        self.start("bus", "dbus-daemon --session --address=$DBUS_SESSION_BUS_ADDRESS")
        self.insist(f"test -S {self.folder}/run/bus")
        self.start("sound", f"{self.urgent} pipewire")
        self.insist("pw-cli info 0")
        for name, text in NO_HARDWARE.items():
            path = self.folder / ".config/wireplumber" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        self.start("policy", "wireplumber")
        self.start("pulse", f"{self.urgent} pipewire-pulse")
        self.insist("pactl info")
        for name, card in self.cards.items():
            self.insist(f"pw-cli create-node adapter '{{factory.name=api.alsa.pcm.sink api.alsa.path={name} "
                        f"node.name={name} media.class=Audio/Sink audio.format=F32LE audio.rate={card.rate} "
                        f"audio.channels={card.channels} priority.driver=30000 object.linger=true}}'")
            self.insist(f"pw-link -i | grep -q ^{name}:")

    def record_null_sinks(self, count: int) -> None:
        """Adds the stereo sinks p0, p1 and so on, all on one clock. The source `microphone` hears them all.

        If there is a card named `clock`, with two channels for each sink, its crystal is that clock.
        """
        self.null_sinks = count
        tape = f"--rate={RATE} --channels={2 * count}"
        if self.kind == "pulseaudio":
            channels = numbered(2 * count)
            if "clock" not in self.cards:
                self.insist(f"pactl load-module module-null-sink sink_name=clock rate={RATE} format=float32le "
                            f"norewinds=1 channels={2 * count} channel_map={channels}")
            for n in range(count):
                self.insist(f"pactl load-module module-remap-sink sink_name=p{n} master=clock remix=no channels=2 "
                            f"channel_map=left,right master_channel_map=aux{2 * n},aux{2 * n + 1}")
            self.insist("pactl load-module module-remap-source source_name=microphone master=clock.monitor "
                        "channels=1 channel_map=mono master_channel_map=mono")
            self.start("recorder", f"{self.urgent} parec -d clock.monitor --format=float32le {tape} --no-remix "
                                   f"--channel-map={channels} --latency-msec=100 >{self.folder}/tape.f32")
            return
        # The sink that drives the graph reaches the recorder one cycle after the others, so no player may have it.
        if "clock" not in self.cards:
            self.insist("pactl load-module module-null-sink sink_name=clock sink_properties=priority.driver=30000")
        self.insist("pactl load-module module-null-sink sink_name=microphone media.class=Audio/Source/Virtual "
                    "channel_map=mono")
        channels = numbered(2 * count).upper()
        self.start("recorder", f"{self.urgent} pw-record --target=0 -P '{{node.name=tape}}' --format=f32 {tape} "
                               f"--channel-map={channels} - >{self.folder}/tape.f32")
        self.insist("pw-link $(pw-link -o | grep -m1 ^clock:) tape:input_AUX1")
        for n in range(count):
            self.insist(f"pactl load-module module-null-sink sink_name=p{n} rate={RATE}")
            self.insist(f"pw-link p{n}:monitor_FL tape:input_AUX{2 * n}")
            self.insist(f"pw-link p{n}:monitor_FL microphone:input_MONO")

    def tapes(self) -> list[Tape]:
        """Of the null sinks' left channels, so far."""
        samples, channels = np.fromfile(self.folder / "tape.f32", np.float32), 2 * self.null_sinks
        frames = samples[: len(samples) // channels * channels].reshape(-1, channels)
        return [Tape(frames[:, 2 * n], RATE) for n in range(self.null_sinks)]

    def stream_count(self) -> int:
        listed = subprocess.check_output("pactl list short sink-inputs", shell=True, env=self.own_environment)
        return len(listed.splitlines())

    def set_default_sink(self, name: str) -> None:
        self.insist(f"pactl set-default-sink {name}")

    def remove_sink(self, name: str) -> None:
        """Of the null sinks, as if it were unplugged."""
        self.insist(f"pactl unload-module $(pactl list short modules | grep 'sink_name={name} ' | cut -f1)")

    def lengthen_cycle(self) -> None:
        """To 85 ms, so that PipeWire loses none when a busy machine stalls. PulseAudio's queues do that for it."""
        if self.kind == "pipewire":
            self.insist("pw-metadata -n settings 0 clock.force-quantum 4096")

    def start_hasty_program(self, sink: str, frames: int) -> subprocess.Popen[bytes]:
        """Plays silence with so short a queue that the server shortens its cycle, as it would for a game or a call."""
        if self.kind == "pipewire":
            return self.start("hasty", f"{self.urgent} pw-play --target={sink} --latency={frames} - </dev/zero")
        return self.start("hasty", f"{self.urgent} pacat -d {sink} --latency={16 * frames} /dev/zero")
