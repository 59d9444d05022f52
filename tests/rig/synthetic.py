"""Tapes whose truth is known, to measure the analysis with."""

import numpy as np

from .probe import RATE
from .tape import Tape

TAPE_S = 7


def song_from(probe: np.ndarray, position_s: float) -> np.ndarray:
    """What an ideal speaker plays if it is at this position at the epoch."""
    return np.roll(probe, -round(position_s * RATE))[: (TAPE_S + 1) * RATE]


def recorded(sound: np.ndarray, late_s: float = 0, ppm: float = 0, rate: int = RATE) -> Tape:
    """The tape of a card with a wrong crystal, whose speaker plays the sound in true time but late."""
    hz = rate * (1 + ppm * 1e-6)
    # A window has RATE frames a second, so it stands for the card's frames once time is scaled by hz / RATE.
    scale = hz / RATE
    return Tape(Tape(sound, RATE / scale).window(-late_s * scale, TAPE_S * scale), hz)
