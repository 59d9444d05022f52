"""The rig's command line, and the timetable that follows from it."""

import argparse
import math
import random
from collections.abc import Sequence
from pathlib import Path

from .hosts import NETWORKS
from .probe import BAR_S

JOIN_INTERVAL_S = 0.7
MIN_STEADY_S = 2
TUNING_S = 15
# A request comes up to a bar into its turn, and its answer may take a bar and a look-ahead more.
MIN_SWITCH_EVERY_S = 3 * BAR_S


def parse_options(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Measures how closely a set of speakers plays together. See README.md.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--server", required=True, help="shell command with {home} and {song}, a folder that holds probe.wav")
    add("--speaker", required=True, action="append", help="shell command with {server}, {n}, {home}; repeat to mix")
    add("--speakers", type=int, default=4, help="how many")
    add("--network", default="wifi", help=f"{', '.join(NETWORKS)}, or six numbers as in README.md")
    add("--seconds", type=float, default=90, help="length of the run")
    add("--settle", type=float, default=18, help="seconds from the last launch until steady figures count")
    add("--mbit", type=float, default=0, help="speed of each speaker's link; 0 is no cap")
    add("--repeats", type=int, default=1, help="16-second loops in probe.wav, to make a long piece")
    add("--seed", type=int, default=1, help="for crystals, network and the times of switches")
    add("--clock-ppm", type=float, default=50, help="largest error of a speaker's system clock; 0 is as if on NTP")
    add("--card-ppm", type=float, default=100, help="largest error of a sound card's crystal")
    add("--rates", default="48000", help="sound card rates, cycled over the speakers")
    add("--channels", type=int, default=2, help="outputs per sound card; the first is measured")
    add("--pointer-step", type=int, default=1, help="frames per step of the card's reported position")
    add("--server-lead", type=float, default=2, help="seconds between the server's start and the first speaker's")
    add("--server-port", type=int, help="count that from when the server listens on this TCP port")
    add("--switch", help="shell command with {arrangement}, {home}; {song} then holds a/probe.wav and b/probe.wav")
    add("--switch-every", type=float, default=8, help="mean seconds between switches")
    add("--tune", help=f"shell command with a microphone that hears every speaker, {TUNING_S} s before they settle")
    add("--memory-every", type=float, help="seconds between samples of each host's memory, once settled")
    add("--keep", type=Path, help="folder to keep the logs, recordings and lateness.csv in")
    options = parser.parse_args(arguments)

    if options.switch and options.switch_every < MIN_SWITCH_EVERY_S:
        parser.error(f"--switch-every must be at least {MIN_SWITCH_EVERY_S}, to tell whose answer a switch is")
    if options.switch and options.repeats != 1:
        parser.error("--repeats makes a piece with no bars, which --switch cannot measure")
    if options.memory_every is not None and (options.switch or options.memory_every <= 0):
        parser.error("--memory-every must be above 0, and cannot go with --switch")
    shortest_s = settled_s(options) + (options.switch_every if options.switch else MIN_STEADY_S)
    if options.seconds < shortest_s:
        parser.error(f"--seconds must be at least {math.ceil(shortest_s)} to measure after these speakers settle")
    return options


def settled_s(options: argparse.Namespace) -> float:
    return (options.speakers - 1) * JOIN_INTERVAL_S + options.settle


def switch_times_s(options: argparse.Namespace) -> list[float]:
    """One request in each whole turn after settling, at a random point of the bar."""
    rng = random.Random(f"switches {options.seed}")  # apart from the crystals', which a switch run must share
    turns = int((options.seconds - settled_s(options)) / options.switch_every)
    return [settled_s(options) + turn * options.switch_every + rng.uniform(0, BAR_S) for turn in range(turns)]
