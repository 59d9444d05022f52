"""How closely and how cleanly speakers played together."""

from collections.abc import Sequence

import numpy as np

from .probe import RATE, nearest_zero
from .track import Track


def lateness_us(tracks: Sequence[Track]) -> np.ndarray:
    """How far each speaker (row) is behind the first audible one, at each time (column). NaN while silent."""
    frames = np.array([track.frames for track in tracks])
    reference = frames[np.isnan(frames).argmin(axis=0), np.arange(frames.shape[1])]
    return nearest_zero(reference - frames) / RATE * 1e6


def skew_us(tracks: Sequence[Track]) -> np.ndarray:
    """The latest audible speaker minus the earliest, at each time. NaN while all are silent."""
    late = lateness_us(tracks)
    return np.fmax.reduce(late) - np.fmin.reduce(late)


def sync_figures(tracks: Sequence[Track], launched_s: Sequence[float], settled_s: float) -> dict[str, float]:
    """The figures that README.md defines. Steady ones count from settled_s."""
    skew = skew_us(tracks)
    settled = tracks[0].times_s >= settled_s
    steady = np.nan_to_num(skew[settled], nan=np.inf)
    clicks, dropouts = np.mean([track.tape.glitches_per_minute(track.end_s) for track in tracks], axis=0)
    return {
        "skew_p50_us": float(np.percentile(steady, 50, method="higher")),
        "skew_p95_us": float(np.percentile(steady, 95, method="higher")),
        "skew_max_us": steady.max(),
        "skew_joining_max_us": np.fmax.reduce(skew[~settled], initial=0),
        "first_sound_s": max(track.tape.first_sound_s() - at_s for track, at_s in zip(tracks, launched_s)),
        "silent_percent": 100 * np.isnan([track.frames[settled] for track in tracks]).mean(),
        "clicks_per_minute": clicks,
        "dropouts_per_minute": dropouts,
    }
