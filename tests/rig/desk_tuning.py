"""Tuning on the desk: a microphone that hears each player behind a hidden delay, and somebody who listens with it."""

import contextlib
import json
import os
import time
import urllib.request
from pathlib import Path

import numpy as np

from .probe import RATE
from .sound_server import PATIENCE_S, SoundServer
from .tape import Tape

HOST_KEY = "the-host-key-of-the-desk"
LISTENERS = {
    "calibrate": "{bin}/tutti calibrate --server {url}",
    "console": f"node {Path(__file__).with_name('console.js')} http://localhost:4440/host/#key={HOST_KEY}",
}


def hide_delays(sound: SoundServer, hidden_ms: list[float]) -> None:
    """Puts a delay line between each null sink and the microphone, within PipeWire's own graph."""
    players = range(len(hidden_ms))
    nodes = [{"type": "builtin", "name": f"d{n}", "label": "delay", "config": {"max-delay": 1},
              "control": {"Delay (s)": (frames_of(hidden_ms[n]) + 0.5) / RATE}} for n in players]
    ends = {"node.autoconnect": False, "audio.position": [f"AUX{n}" for n in players]}
    chain = {"filter.graph": {"nodes": nodes, "inputs": [f"d{n}:In" for n in players],
                              "outputs": [f"d{n}:Out" for n in players]},
             "audio.rate": RATE, "audio.channels": len(hidden_ms),
             "capture.props": ends | {"node.name": "spoken"}, "playback.props": ends | {"node.name": "delayed"}}
    modules = [{"name": f"libpipewire-module-{name}"} for name in ("protocol-native", "client-node", "adapter")]
    config = sound.folder / "delays.conf"
    config.write_text(json.dumps({
        "context.spa-libs": {"audio.convert.*": "audioconvert/libspa-audioconvert",
                             "support.*": "support/libspa-support"},
        "context.modules": [*modules, {"name": "libpipewire-module-filter-chain", "args": chain}],
    }))
    sound.start("delays", f"{sound.urgent} pipewire -c {config}")
    for n in players:
        sound.insist(f"pw-link -d p{n}:monitor_FL microphone:input_MONO")
        sound.insist(f"pw-link p{n}:monitor_FL spoken:input_AUX{n}")
        sound.insist(f"pw-link delayed:output_AUX{n} microphone:input_MONO")


def frames_of(ms: float) -> int:
    return round(ms * RATE / 1000)


def as_heard(tapes: list[Tape], hidden_ms: list[float]) -> list[Tape]:
    return [Tape(np.pad(tape.samples, (frames_of(ms), 0))[:len(tape.samples)], RATE)
            for tape, ms in zip(tapes, hidden_ms)]


def start_listener(sound: SoundServer, command: str) -> None:
    home = sound.folder / "listener"
    home.mkdir(exist_ok=True)
    sound.insist("pactl set-default-source microphone")
    own = {"PATH": os.environ["PATH"], "HOME": str(home), "TUTTI_HOST_KEY": HOST_KEY}
    sound.start("listener", command, sound.environment | own)


def wait_for_outputs(url: str, count: int, state: str) -> float:
    """Until that many are in that state, with no tuning under way. Returns the seconds that it took."""
    request = urllib.request.Request(f"{url}api/sessions/main/tuning", headers={"Authorization": f"Bearer {HOST_KEY}"})
    opener, start_s = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.monotonic()
    status = None
    while time.monotonic() < start_s + 2 * PATIENCE_S:
        with contextlib.suppress(OSError):  # the server may still be starting
            status = json.load(opener.open(request))
            if not status["run"] and [output["state"] for output in status["outputs"]] == [state] * count:
                return time.monotonic() - start_s
        time.sleep(0.25)
    raise TimeoutError(f"{count} outputs were never {state}: {status}")
