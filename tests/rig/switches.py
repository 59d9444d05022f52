"""Finds where a speaker changed from one probe to another, and compares the speakers' changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import optimize

from .probe import BAR_S, RATE, nearest_zero
from .tape import WINDOW_S, Tape
from .track import Track, excerpt

SINC_MARGIN_FRAMES = 16
FIRST_FADE_GUESS_FRAMES = 480


class Request(NamedTuple):
    """A switch that was asked for."""

    time_s: float
    probe: int


@dataclass
class Switch:
    """A switch that one speaker played."""

    old_probe: int
    new_probe: int
    moment_s: float  # the middle of the fade, where both probes are equally loud
    after_bar_s: float  # from the old probe's nearest bar line to the moment; negative is before the line
    jump_s: float  # the new probe's position minus the old one's; 0 if the position carried on


def played_from(probe: np.ndarray, frame: float, length_s: float) -> np.ndarray:
    """The probe from a fractional frame on."""
    first = int(frame) - SINC_MARGIN_FRAMES
    part = excerpt(probe, first, round(length_s * RATE) + 2 * SINC_MARGIN_FRAMES)
    return Tape(part, RATE).window((frame - first) / RATE, length_s)


def fade_middle_frame(heard: np.ndarray, old: np.ndarray, new: np.ndarray) -> float:
    """Fits a fade of any length from old to new. A cut or another symmetrical shape has the same middle."""
    frames = np.arange(len(heard))

    def misfit(guess: np.ndarray) -> np.ndarray:
        middle, length, old_gain, new_gain = guess
        rise = 0.5 + 0.5 * np.sin(np.pi * np.clip((frames - middle) / length, -0.5, 0.5))
        return old_gain * (1 - rise) * old + new_gain * rise * new - heard

    gain = heard.std() / old.std()
    best_cut = np.cumsum((heard - gain * old) ** 2 - (heard - gain * new) ** 2).argmin()
    start = [best_cut, FIRST_FADE_GUESS_FRAMES, gain, gain]
    return optimize.least_squares(misfit, start, bounds=([0, 1, 0, 0], np.inf), x_scale="jac").x[0]


def measure_switch(track: Track, before: int, after: int) -> Switch:
    """Between two windows of the track that each hold one probe."""
    (old_probe,), (new_probe,) = track.sounding[before], track.sounding[after]
    start_s, apart_s = track.times_s[before], track.times_s[after] - track.times_s[before]
    old_frame, new_frame = track.frames[before], track.frames[after] - apart_s * RATE
    length_s = apart_s + WINDOW_S
    middle = fade_middle_frame(
        track.tape.window(start_s, length_s),
        played_from(track.probes[old_probe], old_frame, length_s),
        played_from(track.probes[new_probe], new_frame, length_s),
    )
    return Switch(
        old_probe,
        new_probe,
        moment_s=start_s + middle / RATE,
        after_bar_s=float(nearest_zero(old_frame + middle, BAR_S * RATE)) / RATE,
        jump_s=float(nearest_zero(new_frame - old_frame)) / RATE,
    )


def find_switches(track: Track) -> list[Switch]:
    """Every change from one probe alone to another alone, in order."""
    solos = [index for index, probes in enumerate(track.sounding) if len(probes) == 1]
    return [measure_switch(track, a, b) for a, b in pairwise(solos) if track.sounding[a] != track.sounding[b]]


def answers(played: Sequence[Sequence[Switch]], request: Request, until_s: float) -> list[Switch]:
    """The first switch to the requested probe of each speaker that made one in time."""
    matches = (
        [s for s in switches if s.new_probe == request.probe and request.time_s < s.moment_s < until_s]
        for switches in played
    )
    return [switches[0] for switches in matches if switches]


def switch_figures(tracks: Sequence[Track], requests: Sequence[Request]) -> dict[str, float]:
    """The figures that README.md defines. A request must be answered before the next; times are infinite if none is."""
    played = [find_switches(track) for track in tracks]
    deadlines_s = [request.time_s for request in requests[1:]] + [np.inf]
    answered = [answers(played, request, until_s) for request, until_s in zip(requests, deadlines_s)]
    heard = [switch for switches in answered for switch in switches]
    spreads_s = [np.ptp([s.moment_s for s in switches]) for switches in answered if switches]
    waits_s = [max(s.moment_s for s in switches) - r.time_s for r, switches in zip(requests, answered) if switches]
    return {
        "switches_asked": len(requests),
        "switches_heard": sum(len(switches) == len(tracks) for switches in answered),
        "switches_unasked": sum(map(len, played)) - len(heard),
        "switch_spread_max_us": 1e6 * max(spreads_s, default=np.inf),
        "switch_off_bar_max_ms": 1e3 * max((abs(s.after_bar_s) for s in heard), default=np.inf),
        "switch_jump_max_us": 1e6 * max((abs(s.jump_s) for s in heard), default=np.inf),
        "switch_wait_min_s": min(waits_s, default=np.inf),
        "switch_wait_max_s": max(waits_s, default=np.inf),
    }
