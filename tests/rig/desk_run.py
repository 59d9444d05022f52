"""One run of the desk: players on the null sinks of one sound server, and the figures from its recording."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from multiprocessing import Pool
from pathlib import Path

import numpy as np

from .card import Epoch, VirtualCard
from .desk_tuning import HOST_KEY, LISTENERS, as_heard, hide_delays, start_listener, wait_for_outputs
from .probe import RATE, make_probe, write_probe
from .sound_server import KINDS, PATIENCE_S, SoundServer
from .sync import lateness_us, sync_figures
from .track import HOP_S, Track, follow

ADDRESS = "10.77.0.1"  # exists only inside the desk's own network namespace, and is no secure context
URL = f"http://{ADDRESS}:4440/"
PHONE = Path(__file__).with_name("phone")
PLAYERS = {"native": "{bin}/tutti-speaker {url}"}
PLAYERS |= {engine: f"{PHONE} --engine {engine} {{url}}" for engine in ("chromium", "firefox")}
# With no graphics card, its compositor would take more than a whole processor, and the sound server would lose cycles.
PLAYERS["webkit"] = f"env WEBKIT_DISABLE_COMPOSITING_MODE=1 {PHONE} --engine webkit --geometry=390x700 {{url}}"
DISTURBED_S = 3
STALL_LOOK_S = 0.005
# In a room each player has a machine to itself. Here they at least come before other work.
NICENESS = -20


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("players", nargs="+", help=f"{', '.join(PLAYERS)}, or a shell command with {{address}}, {{n}} and {{home}}")
    add("--sound", choices=KINDS, default="pipewire", help="the sound server")
    add("--bin", type=Path, default=Path("build/bin"), help="where Tutti's programs are")
    add("--server", default="{bin}/tutti-server {song}", help="shell command with {bin}, {song} and {home}")
    add("--seconds", type=float, default=60, help="length of the run")
    add("--settle", type=float, default=25, help="seconds until steady figures count")
    add("--disturb", action="store_true", help="once settled, keep changing the server's cycle and its default sink")
    add("--card-ppm", type=float, help="time the sinks by a virtual card whose crystal is this fast")
    add("--pipewire-alsa", default="libasound_module_pcm_pipewire.so", help="for players that use ALSA's plug-in")
    add("--keep", type=Path, help="folder to keep the logs, the recording and lateness.csv in")
    add("--hidden-ms", type=float, nargs="+", help="each player's delay on the way to the microphone; needs PipeWire")
    add("--listen", help=f"{', '.join(LISTENERS)}, or a shell command with {{bin}} and {{url}}, to tune the room; "
                         "--seconds and --settle then count from when all are in tune")
    add("--listen-at", type=float, default=15, help="seconds from the players' joining until then")
    add("--late", action="store_true", help="the last player joins only once the others are in tune")
    options = parser.parse_args()
    if options.hidden_ms and (options.sound != "pipewire" or len(options.hidden_ms) != len(options.players)):
        parser.error("--hidden-ms needs PipeWire, and a delay for each player")
    return options


def start_player(sound: SoundServer, options: argparse.Namespace, n: int) -> None:
    """Whichever library it plays through, that leads to its own sink."""
    home = sound.folder / f"player{n}"
    home.mkdir(exist_ok=True)
    device = f"type pulse device p{n}" if options.sound == "pulseaudio" else f"type pipewire playback_node p{n}"
    (home / "alsa.conf").write_text(f'pcm_type.pipewire.lib "{options.pipewire_alsa}"\npcm.default {{ {device} }}\n')
    command = PLAYERS.get(options.players[n], options.players[n])
    own = {"PATH": os.environ["PATH"], "HOME": str(home), "ALSA_CONFIG_PATH": str(home / "alsa.conf"),
           "PULSE_SINK": f"p{n}", "PIPEWIRE_NODE": f"p{n}"}
    sound.start(f"player{n}", command.format(bin=options.bin.resolve(), url=URL, address=ADDRESS, n=n, home=home),
                sound.environment | own)


def disturb(sound: SoundServer, count: int, until_s: float) -> None:
    turn = 0
    while time.monotonic() + 2 * DISTURBED_S < until_s:
        hasty = sound.start_hasty_program("p0", (256, 512)[turn % 2])
        time.sleep(DISTURBED_S)
        sound.end(hasty)
        sound.set_default_sink(f"p{turn % count}")
        time.sleep(DISTURBED_S)
        turn += 1


def watch_for_stalls(processor: int, until_s: float) -> float:
    """The longest that one processor kept even the most urgent task waiting, in ms. A virtual machine's do that."""
    os.sched_setaffinity(0, {processor})
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(99))
    longest_s = 0.0
    while (before_s := time.monotonic()) < until_s:
        time.sleep(STALL_LOOK_S)
        longest_s = max(longest_s, time.monotonic() - before_s - STALL_LOOK_S)
    return 1000 * longest_s


def tune(sound: SoundServer, options: argparse.Namespace) -> dict[str, float]:
    """Returns the seconds that it took, with the start of the listener or of the late player."""
    count = len(options.players)
    wait_for_outputs(URL, count - options.late, "unmeasured")
    time.sleep(options.listen_at)
    start_listener(sound, LISTENERS.get(options.listen, options.listen).format(bin=options.bin.resolve(), url=URL))
    seconds = {"tuning_s": wait_for_outputs(URL, count - options.late, "measured")}
    if options.late:
        start_player(sound, options, count - 1)
        seconds["late_guest_s"] = wait_for_outputs(URL, count, "measured")
    return seconds


def player_figures(name: str, track: Track, late_us: np.ndarray) -> dict[str, object]:
    if np.isnan(late_us).all():
        return {"player": name[:20], "silent": True}
    low, median, high = np.nanpercentile(late_us, [2.5, 50, 97.5])
    clicks, dropouts = track.tape.glitches_per_minute(track.end_s)
    return {"player": name[:20], "late_us": round(median), "wander_us": round(high - low),
            "clicks_per_minute": round(clicks, 1), "dropouts_per_minute": round(dropouts, 1)}


def measure(options: argparse.Namespace, work: Path) -> dict[str, object]:
    subprocess.run(f"ip link set lo up && ip addr add {ADDRESS}/24 dev lo", shell=True, check=True)
    os.setpriority(os.PRIO_PROCESS, 0, NICENESS)
    probe, count = make_probe(), len(options.players)
    write_probe(work / "song/probe.wav", probe)
    cards = {}
    tuning: dict[str, float] = {}
    tuned_s = 0.0
    if options.card_ppm is not None:
        cards["clock"] = VirtualCard(work / "card", Epoch(), options.seconds + 5 * PATIENCE_S, RATE, 2 * count,
                                     options.card_ppm)
    with Pool() as watchers, SoundServer(options.sound, work, cards) as sound:
        sound.start("server", options.server.format(bin=options.bin.resolve(), song=work / "song", home=work),
                    sound.own_environment | {"TUTTI_HOST_KEY": HOST_KEY})
        sound.record_null_sinks(count)
        if options.hidden_ms:
            hide_delays(sound, options.hidden_ms)
        start_s = time.monotonic()
        time.sleep(1)
        for n in range(count - options.late):
            start_player(sound, options, n)
        if options.listen:
            tuning = tune(sound, options)
            tuned_s = time.monotonic() - start_s
        end_s = start_s + tuned_s + options.seconds
        stalls = watchers.starmap_async(watch_for_stalls, [(each, end_s) for each in os.sched_getaffinity(0)], 1)
        if options.disturb:
            time.sleep(options.settle)
            disturb(sound, count, end_s)
        time.sleep(max(0, end_s - time.monotonic()))
        tapes = as_heard(sound.tapes(), options.hidden_ms or [0] * count)
        stalls_ms = stalls.get()

    settle_s = tuned_s + options.settle
    tracks = [follow(tape, [probe], len(tape.samples) / RATE - 1) for tape in tapes]
    lateness = np.vstack([tracks[0].times_s, lateness_us(tracks)]).T
    np.savetxt(work / "lateness.csv", lateness, "%.2f", ",", header="seconds, then each player's lateness in us")
    figures = sync_figures(tracks, [0] * count, settle_s)
    del figures["first_sound_s"]
    # Players that share a graph may all move alike, which no skew shows.
    steady = np.array([track.frames[track.times_s >= settle_s] for track in tracks])
    moves = (np.diff(steady) - HOP_S * RATE + len(probe) / 2) % len(probe) - len(probe) / 2
    figures["largest_move_us"] = np.fmax.reduce(np.abs(moves), axis=None) / RATE * 1e6
    figures["sink_ppm"] = -np.nanmean(moves[0]) / RATE / HOP_S * 1e6
    figures["longest_stall_ms"] = max(stalls_ms)
    steady_us = lateness[lateness[:, 0] >= settle_s, 1:].T
    players = [player_figures(*each) for each in zip(options.players, tracks, steady_us)]
    return {name: round(float(value), 2) for name, value in (figures | tuning).items()} | {"players": players}


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinds, so that the programs are ended
    options = parse_options()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        print(json.dumps(measure(options, (options.keep or Path(scratch)).resolve())))
