"""Follows a tape through the probes: where in the loop it is, and which probes are sounding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import signal

from .probe import PROBE_FRAMES, RATE
from .tape import SILENCE, WINDOW_S, Tape

HOP_S = 0.25
NEAR_FRAMES = 2400  # searched on each side of the expected position before the whole loop is
MIN_CORRELATION = 0.5
SOUNDING_CORRELATION = 0.25  # seven times what unrelated probes show by chance in one window


@dataclass
class Track:
    """What a tape held in a window at each of its times."""

    tape: Tape
    probes: Sequence[np.ndarray]
    times_s: np.ndarray
    frames: np.ndarray  # fractional position in the loop, from 0; NaN where no probe was found
    sounding: list[set[int]]  # indices into probes
    end_s: float

    def sounding_at(self, time_s: float) -> set[int]:
        """The probes in the window nearest to a time."""
        return self.sounding[np.abs(self.times_s - time_s).argmin()]


def excerpt(probe: np.ndarray, first: int, length: int) -> np.ndarray:
    return probe.take(np.arange(first, first + length), mode="wrap")


def correlations(window: np.ndarray, probe: np.ndarray, first: int, span: int) -> np.ndarray:
    """With the window laid on each of span probe frames from first; about 1 for a perfect match."""
    part = excerpt(probe, first, span + len(window) - 1)
    return signal.correlate(part, window, "valid", "fft") / (len(window) * window.std() * probe.std())


def locate(window: np.ndarray, references: Sequence[np.ndarray], near: float = np.nan) -> float:
    """Fractional frame at which the window starts in one of the references, or NaN if it is in none."""
    if not window.std() > SILENCE:
        return np.nan
    searches = [] if np.isnan(near) else [(int(near) - NEAR_FRAMES, 2 * NEAR_FRAMES)]
    for first, span in [*searches, (0, PROBE_FRAMES)]:
        for reference in references:
            score = correlations(window, reference, first - 1, span + 3)
            peak = 1 + int(score[1:-1].argmax())
            if score[peak] > MIN_CORRELATION:
                before, top, after = score[peak - 1 : peak + 2]
                return (first - 1 + peak + 0.5 * (before - after) / (before - 2 * top + after)) % PROBE_FRAMES
    return np.nan


def probes_in(window: np.ndarray, probes: Sequence[np.ndarray], frame: float) -> set[int]:
    if np.isnan(frame):
        return set()
    matches = (np.corrcoef(window, excerpt(probe, round(frame), len(window)))[0, 1] for probe in probes)
    return {index for index, match in enumerate(matches) if match > SOUNDING_CORRELATION}


def follow(tape: Tape, probes: Sequence[np.ndarray], end_s: float, start_s: float = HOP_S) -> Track:
    """Listens four times a second. Tracks that are to be compared must have the same start and end."""
    times_s = np.arange(start_s, end_s - 2 * WINDOW_S, HOP_S)
    # A window that holds a switch or several layers may match no single probe well enough, but it matches their sum.
    references = [*probes, np.sum(probes, axis=0)] if len(probes) > 1 else probes
    frames, sounding, frame = [], [], np.nan
    for time_s in times_s:
        window = tape.window(time_s)
        frame = locate(window, references, frame + HOP_S * RATE)
        frames.append(frame)
        sounding.append(probes_in(window, probes, frame))
    return Track(tape, probes, times_s, np.array(frames), sounding, end_s)
