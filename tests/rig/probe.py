"""The noise loops that speakers play while they are measured."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.io import wavfile

RATE = 48000
BPM = 120
BAR_S = 4 * 60 // BPM
PROBE_S = 8 * BAR_S
PROBE_FRAMES = PROBE_S * RATE


def make_probe(seed: int = 0) -> np.ndarray:
    """Seamlessly looping noise from 200 Hz to 4 kHz at -20 dBFS. Different seeds are uncorrelated."""
    hz = np.fft.rfftfreq(PROBE_FRAMES, 1 / RATE)
    phase = np.random.default_rng(seed).uniform(0, 2 * np.pi, len(hz))
    probe = np.fft.irfft(((hz > 200) & (hz < 4000)) * np.exp(1j * phase))
    return 0.1 * probe / probe.std()


def nearest_zero(frames: ArrayLike, period: int = PROBE_FRAMES) -> np.ndarray:
    """Takes a difference of positions the short way round a loop."""
    return (np.asarray(frames) + period / 2) % period - period / 2


def write_probe(path: Path, probe: np.ndarray, repeats: int = 1) -> None:
    """Writes a mono 16-bit WAV file, and the folders above it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    wavfile.write(path, RATE, np.tile((probe * 32767).round().astype(np.int16), repeats))


def write_song(folder: Path, stems: Mapping[str, np.ndarray]) -> Path:
    """Writes a song with a tempo from probes by file name, such as "a/bass.wav". Returns the folder."""
    for name, probe in stems.items():
        write_probe(folder / name, probe)
    (folder / "song.json").write_text(json.dumps({"version": 1, "bpm": BPM}))
    return folder
