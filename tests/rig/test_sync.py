"""Tapes with known timing and known faults must read as such."""

import numpy as np
import pytest

from . import RATE, Tape, follow, lateness_us, make_probe, sync_figures
from .synthetic import recorded, song_from

PROBE = make_probe()
SONG = song_from(PROBE, 13)  # crosses the loop's seam
END_S = 5


def figures_of(*tapes: Tape) -> dict[str, float]:
    return sync_figures([follow(tape, [PROBE], END_S) for tape in tapes], [0] * len(tapes), settled_s=2)


def silenced(start_s: float, end_s: float) -> Tape:
    samples = SONG.copy()
    samples[int(start_s * RATE) : int(end_s * RATE)] = 0
    return Tape(samples, RATE)


@pytest.mark.parametrize("rate", [48000, 44100])
def test_skew_is_read_to_a_microsecond_through_wrong_crystals(rate: int) -> None:
    figures = figures_of(recorded(SONG, ppm=80), recorded(SONG, late_s=37e-6, ppm=-60, rate=rate))
    assert figures["skew_p50_us"] == pytest.approx(37, abs=1)
    assert figures["skew_max_us"] == pytest.approx(37, abs=1)
    assert figures["clicks_per_minute"] == figures["dropouts_per_minute"] == figures["silent_percent"] == 0


def test_lateness_is_positive_for_a_speaker_that_is_behind() -> None:
    tracks = [follow(Tape(song_from(PROBE, position_s), RATE), [PROBE], END_S) for position_s in (13, 12)]
    assert lateness_us(tracks)[1] == pytest.approx(1e6, abs=1)


def test_a_dropped_sample_is_a_click() -> None:
    assert Tape(np.delete(SONG, 100000), RATE).glitches(1, END_S) == (1, 0)


def test_a_faded_gap_is_a_dropout_and_no_click() -> None:
    samples = SONG.copy()
    samples[100000:101440] *= 1 - np.hanning(1440)
    clicks, dropouts = Tape(samples, RATE).glitches_per_minute(END_S)
    assert clicks == 0 and dropouts > 0


def test_a_late_start_shows_in_first_sound_alone() -> None:
    figures = figures_of(Tape(SONG, RATE), silenced(0, 1.5))
    assert figures["first_sound_s"] == pytest.approx(1.5, abs=0.001)
    assert figures["silent_percent"] == figures["dropouts_per_minute"] == 0


def test_a_speaker_that_never_plays_cannot_look_good() -> None:
    figures = figures_of(Tape(SONG, RATE), silenced(0, END_S + 3))
    assert figures["silent_percent"] == 50
    assert figures["first_sound_s"] == figures["dropouts_per_minute"] == np.inf


def test_another_noise_is_not_the_probe() -> None:
    assert np.isnan(follow(Tape(make_probe(1), RATE), [PROBE], 1).frames).all()


def test_mixed_layers_are_told_apart() -> None:
    probes = [make_probe(seed) for seed in range(6)]
    track = follow(Tape(song_from(sum(probes[1:], np.zeros_like(PROBE)), 3), RATE), probes, 2)
    assert track.sounding_at(1) == {1, 2, 3, 4, 5}
    assert track.frames == pytest.approx((3 + track.times_s) * RATE, abs=0.5)
