"""A recording, and the faults that show in it without knowing what was played."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import signal

from .probe import RATE

WINDOW_S = 0.1
SILENCE = 0.01
CLICK_LEVEL = 10 ** (-50 / 20)  # above 12 kHz, where the probe is silent, relative to its RMS
DROPOUT_LEVEL = 0.5  # of the usual RMS
FADE_IN_S = 0.25
SLICE_FRAMES = 480


class Glitches(NamedTuple):
    """10 ms slices that hold a discontinuity, and that have lost their level."""

    clicks: float
    dropouts: float


@dataclass
class Tape:
    """One channel of a recording; frame n was heard n / hz seconds after the epoch."""

    samples: np.ndarray
    hz: float

    def first_sound_s(self) -> float:
        """Infinite for a silent tape."""
        loud = np.abs(self.samples) > SILENCE
        return float(loud.argmax() / self.hz) if loud.any() else np.inf

    def window(self, start_s: float, length_s: float = WINDOW_S) -> np.ndarray:
        """The sound from start_s, interpolated onto the true 48 kHz grid by a 16-tap windowed sinc."""
        at = (start_s + np.arange(round(length_s * RATE)) / RATE) * self.hz
        taps = np.floor(at).astype(int)[:, None] + np.arange(-7, 9)
        distance = taps - at[:, None]
        return (self.samples[taps] * np.sinc(distance) * np.cos(np.pi * distance / 16) ** 2).sum(axis=1)

    def glitches(self, start_s: float, end_s: float) -> Glitches:
        """Counts them between two times."""
        part = np.nan_to_num(self.samples[int(start_s * self.hz) : int(end_s * self.hz)], nan=1, posinf=1, neginf=1)
        part = part[: len(part) // SLICE_FRAMES * SLICE_FRAMES]
        high = signal.sosfilt(signal.butter(12, 12000, "high", fs=self.hz, output="sos"), part)
        levels = part.reshape(-1, SLICE_FRAMES).std(axis=1)
        usual = np.percentile(levels, 75)
        peaks = np.abs(high).reshape(-1, SLICE_FRAMES).max(axis=1)[1:]  # the filter rings in the first slice
        return Glitches(int((peaks > CLICK_LEVEL * usual).sum()), int((levels <= DROPOUT_LEVEL * usual).sum()))

    def glitches_per_minute(self, end_s: float) -> Glitches:
        """Since the first sound. A tape with under a second of sound is one endless dropout."""
        start_s = self.first_sound_s() + FADE_IN_S
        if start_s > end_s - 1:
            return Glitches(0, np.inf)
        minutes = (end_s - start_s) / 60
        clicks, dropouts = self.glitches(start_s, end_s)
        return Glitches(clicks / minutes, dropouts / minutes)
