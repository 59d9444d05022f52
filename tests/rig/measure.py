"""One run of the rig: a server and speakers on their own hosts, and the figures from their tapes."""

import json
import random
import shutil
import signal
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path

import numpy as np

from .card import Epoch, VirtualCard
from .hosts import Host, Usage, connected_hosts
from .microphone import SoundPath, VirtualMicrophone
from .options import JOIN_INTERVAL_S, TUNING_S, parse_options, settled_s, switch_times_s
from .probe import make_probe, write_probe, write_song
from .switches import Request, switch_figures
from .sync import lateness_us, sync_figures
from .track import follow

ARRANGEMENTS = ("a", "b")
MAX_UPTIME_S = 10**6


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def prepare_song(options: Namespace, folder: Path) -> list[np.ndarray]:
    """Returns its probes, one for each arrangement."""
    if options.switch:
        stems = {f"{name}/probe.wav": make_probe(seed) for seed, name in enumerate(ARRANGEMENTS)}
        write_song(folder, stems)
        return list(stems.values())
    probe = make_probe()
    write_probe(folder / "probe.wav", probe, options.repeats)
    return [probe]


def launch_speakers(
    options: Namespace, work: Path, server: Host, hosts: list[Host], epoch: Epoch
) -> tuple[list[VirtualCard], list[float]]:
    """Returns their cards and the times of their launches."""
    rng = random.Random(options.seed)  # the order of its draws decides what a seed means
    rates = [int(rate) for rate in options.rates.split(",")]
    cards, launched_s = [], []
    for n, host in enumerate(hosts):
        home, rate = emptied(work / f"speaker{n}"), rates[n % len(rates)]
        card_ppm = options.card_ppm * rng.uniform(-1, 1)
        clock_ppm = options.clock_ppm * rng.uniform(-1, 1)
        card = VirtualCard(home, epoch, options.seconds, rate, options.channels, card_ppm, options.pointer_step)
        command = options.speaker[n % len(options.speaker)].format(server=server.address, n=n, home=home)
        epoch.wait_until(n * JOIN_INTERVAL_S)
        launched_s.append(epoch.now_s())
        host.launch(command, home, home / "log", rng.randrange(MAX_UPTIME_S), card.environment(clock_ppm))
        cards.append(card)
    return cards, launched_s


def request_switches(options: Namespace, server: Host, home: Path, epoch: Epoch) -> list[Request]:
    """Asks for b, a, b and so on. Returns after the last request."""
    requests = []
    for count, time_s in enumerate(switch_times_s(options), 1):
        probe = count % len(ARRANGEMENTS)
        epoch.wait_until(time_s)
        requests.append(Request(epoch.now_s(), probe))
        server.launch(options.switch.format(arrangement=ARRANGEMENTS[probe], home=home), home, home / "switch.log")
    return requests


def cost_figures(before: list[Usage], after: list[Usage], seconds: float) -> dict[str, float]:
    """From each host's usage at two times, the server's first."""
    cpu_share, _, kbit_s = (np.array(after) - np.array(before)).T / seconds
    return {
        "speaker_cpu_percent": 100 * cpu_share[1:].mean(),
        "speaker_private_mb": max(usage.private_mb for usage in after[1:]),
        "speaker_kbit_s": kbit_s[1:].mean(),
        "server_cpu_percent": 100 * cpu_share[0],
        "server_private_mb": after[0].private_mb,
    }


def watch_memory(options: Namespace, hosts: list[Host], epoch: Epoch, work: Path) -> dict[str, float]:
    """Samples until the run's end. Growth is from the median of the first fifth to that of the last."""
    rows = []
    for time_s in np.arange(settled_s(options), options.seconds, options.memory_every):
        epoch.wait_until(time_s)
        rows.append([time_s, *(host.usage().private_mb for host in hosts)])
    np.savetxt(work / "memory.csv", rows, "%.3f", ",", header="seconds, then the server's and each speaker's MB")
    samples, fifth = np.array(rows)[:, 1:], max(1, len(rows) // 5)
    growth = np.median(samples[-fifth:], axis=0) - np.median(samples[:fifth], axis=0)
    return {
        "speaker_private_max_mb": samples[:, 1:].max(),
        "speaker_growth_mb": growth[1:].max(),
        "server_growth_mb": growth[0],
    }


def measure(options: Namespace, work: Path) -> dict[str, float]:
    song, home = emptied(work / "song"), emptied(work / "server")
    probes = prepare_song(options, song)
    with connected_hosts(options.speakers + 1, options.network, options.seed, options.mbit) as hosts:
        server = hosts[0]
        serving = server.launch(options.server.format(song=song, home=home), home, home / "log")
        while options.server_port and not server.is_listening(options.server_port):
            if serving.poll() is not None:
                sys.exit(f"rig: the server ended before it listened: {(home / 'log').read_text()}")
            time.sleep(0.5)
        time.sleep(options.server_lead)
        epoch = Epoch()
        cards, launched_s = launch_speakers(options, work, server, hosts[1:], epoch)
        if options.tune:
            epoch.wait_until(settled_s(options) - TUNING_S)
            microphone = VirtualMicrophone(home, epoch, [SoundPath(card, 5, 0.2) for card in cards], noise=0.002)
            server.launch(options.tune, home, home / "tune.log", 0, microphone.environment())
        epoch.wait_until(settled_s(options))
        before = [host.usage() for host in hosts]
        requests = request_switches(options, server, home, epoch) if options.switch else []
        memory = watch_memory(options, hosts, epoch, work) if options.memory_every else {}
        epoch.wait_until(options.seconds)
        after = [host.usage() for host in hosts]

    tracks = [follow(card.tape(), probes, options.seconds) for card in cards]
    lateness = np.vstack([tracks[0].times_s, lateness_us(tracks)]).T
    np.savetxt(work / "lateness.csv", lateness, "%.2f", ",", header="seconds, then each speaker's lateness in us")
    figures = sync_figures(tracks, launched_s, settled_s(options))
    figures |= cost_figures(before, after, options.seconds - settled_s(options)) | memory
    return figures | switch_figures(tracks, requests) if options.switch else figures


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinds, so that the hosts are removed
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        figures = measure(options, (options.keep or Path(scratch)).resolve())
    print(json.dumps({name: round(float(value), 2) for name, value in figures.items()}))
