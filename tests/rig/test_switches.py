"""Switches with known moments and known faults must read as such."""

import numpy as np
import pytest

from . import BAR_S, RATE, Request, Tape, Track, find_switches, follow, make_probe, switch_figures, sync_figures
from .synthetic import recorded, song_from

PROBES = [make_probe(0), make_probe(1)]
START_POSITION_S = 2.95
LINE_S = 3.05  # a bar line, in the very middle of a window: the hardest place to keep the position
END_S = 6.5
REQUEST = Request(2.0, 1)


def switched(moment_s: float = LINE_S, fade_s: float = 0.005, jump_s: float = 0) -> np.ndarray:
    old, new = song_from(PROBES[0], START_POSITION_S), song_from(PROBES[1], START_POSITION_S + jump_s)
    progress = np.clip((np.arange(len(old)) / RATE - moment_s) / fade_s + 0.5, 0, 1)
    return old + (new - old) * np.sin(np.pi / 2 * progress) ** 2


def track_of(sound: np.ndarray) -> Track:
    return follow(Tape(sound, RATE), PROBES, END_S)


def figures_beside_a_good_speaker(sound: np.ndarray) -> dict[str, float]:
    return switch_figures([track_of(switched()), track_of(sound)], [REQUEST])


def test_a_clean_switch_shows_only_the_speakers_skew() -> None:
    tapes = [recorded(switched(), ppm=80), recorded(0.5 * switched(), late_s=37e-6, ppm=-60, rate=44100)]
    tracks = [follow(tape, PROBES, END_S) for tape in tapes]
    figures = switch_figures(tracks, [REQUEST]) | sync_figures(tracks, [0, 0], settled_s=1)
    assert (figures["switches_asked"], figures["switches_heard"], figures["switches_unasked"]) == (1, 1, 0)
    assert figures["switch_spread_max_us"] == pytest.approx(37, abs=2)
    assert figures["switch_off_bar_max_ms"] < 0.01
    assert figures["switch_jump_max_us"] < 2
    assert figures["switch_wait_max_s"] == pytest.approx(LINE_S - REQUEST.time_s, abs=0.001)
    assert figures["skew_max_us"] == pytest.approx(37, abs=1)
    assert figures["clicks_per_minute"] == figures["dropouts_per_minute"] == figures["silent_percent"] == 0


@pytest.mark.parametrize("fade_s", [1e-6, 0.005, 0.05])
@pytest.mark.parametrize("after_bar_s", [-0.04, -0.0025, 0.04, 0.13])
def test_the_moment_is_the_middle_of_a_fade_of_any_length(fade_s: float, after_bar_s: float) -> None:
    (switch,) = find_switches(track_of(switched(LINE_S + after_bar_s, fade_s)))
    assert (switch.old_probe, switch.new_probe) == (0, 1)
    assert switch.moment_s == pytest.approx(LINE_S + after_bar_s, abs=25e-6)
    assert switch.after_bar_s == pytest.approx(after_bar_s, abs=25e-6)


def test_coding_noise_that_speakers_share_adds_no_spread() -> None:
    coded = switched() + 0.1 * song_from(make_probe(2), 0)
    tracks = [follow(recorded(coded, late_s), PROBES, END_S) for late_s in (0, 10e-6)]
    figures = switch_figures(tracks, [REQUEST])
    assert figures["switch_spread_max_us"] == pytest.approx(10, abs=2)
    assert figures["switch_off_bar_max_ms"] < 0.1


def test_a_speaker_a_bar_late_shows_in_the_spread() -> None:
    figures = figures_beside_a_good_speaker(switched(LINE_S + BAR_S))
    assert figures["switch_spread_max_us"] == pytest.approx(BAR_S * 1e6, abs=10)
    assert figures["switch_off_bar_max_ms"] < 0.01


def test_a_switch_off_the_bar_shows() -> None:
    assert figures_beside_a_good_speaker(switched(LINE_S - 0.3))["switch_off_bar_max_ms"] == pytest.approx(300, abs=0.1)


def test_a_restarted_position_shows_as_a_jump() -> None:
    position_s = START_POSITION_S + LINE_S
    figures = figures_beside_a_good_speaker(switched(jump_s=-position_s))
    assert figures["switch_jump_max_us"] == pytest.approx(position_s * 1e6, abs=10)


def test_a_switch_that_one_speaker_misses_is_not_heard() -> None:
    assert figures_beside_a_good_speaker(song_from(PROBES[0], START_POSITION_S))["switches_heard"] == 0


@pytest.mark.parametrize("requests", [[Request(LINE_S + 1, 1)], [Request(1, 0)], [Request(1, 1), Request(2, 0)]])
def test_a_switch_that_is_early_wrong_or_overdue_answers_nothing(requests: list[Request]) -> None:
    figures = switch_figures([track_of(switched())], requests)
    assert (figures["switches_heard"], figures["switches_unasked"]) == (0, 1)
    assert figures["switch_spread_max_us"] == np.inf
