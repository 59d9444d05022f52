"""What a program plays through ALSA must land on the card's tape at the true time."""

import ctypes
from pathlib import Path

import numpy as np
import pytest

from . import RATE, Epoch, VirtualCard, follow, make_probe

# From alsa/pcm.h.
PLAYBACK, FLOAT_LE, RW_INTERLEAVED = 0, 14, 3
BUFFER_US = 1_000_000  # long, so that a busy machine causes no underrun


def play(frames: np.ndarray) -> None:
    alsa, pcm = ctypes.CDLL("libasound.so.2"), ctypes.c_void_p()
    assert alsa.snd_pcm_open(ctypes.byref(pcm), b"default", PLAYBACK, 0) == 0
    assert alsa.snd_pcm_set_params(pcm, FLOAT_LE, RW_INTERLEAVED, frames.shape[1], RATE, 0, BUFFER_US) == 0
    assert alsa.snd_pcm_writei(pcm, frames.astype("<f4").tobytes(), ctypes.c_ulong(len(frames))) == len(frames)
    alsa.snd_pcm_drain(pcm)
    alsa.snd_pcm_close(pcm)


def test_the_tape_holds_each_channel_at_the_crystals_pace(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    probes, epoch = [make_probe(0), make_probe(1)], Epoch()
    card = VirtualCard(tmp_path, epoch, seconds=30, ppm=100)
    for name, value in card.environment().items():
        monkeypatch.setenv(name, value)
    tapes = [card.tape(0), card.tape(1)]  # taken first, since they are live

    asked_s = epoch.now_s()
    play(np.column_stack(probes)[: 2 * RATE])
    start_s = tapes[0].first_sound_s()
    assert asked_s < start_s < epoch.now_s() - 1.9

    for channel, tape in enumerate(tapes):
        track = follow(tape, probes, start_s + 2, start_s + 0.1)
        assert track.sounding == [{channel}] * len(track.times_s)
        assert (np.polyfit(track.times_s, track.frames, 1)[0] / RATE - 1) * 1e6 == pytest.approx(100, abs=1)
