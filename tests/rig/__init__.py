"""Measures speakers from recordings of what they played. These names need no root. See README.md."""

from .card import Epoch, VirtualCard
from .probe import BAR_S, PROBE_FRAMES, PROBE_S, RATE, make_probe, write_probe, write_song
from .switches import Request, Switch, find_switches, switch_figures
from .sync import lateness_us, skew_us, sync_figures
from .tape import Glitches, Tape
from .track import Track, follow

__all__ = [
    "BAR_S", "PROBE_FRAMES", "PROBE_S", "RATE", "make_probe", "write_probe", "write_song",
    "Epoch", "VirtualCard", "Glitches", "Tape", "Track", "follow",
    "lateness_us", "skew_us", "sync_figures",
    "Request", "Switch", "find_switches", "switch_figures",
]
