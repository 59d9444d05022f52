"""Judges `tutti spatialise` by the files that it writes."""
import os
import subprocess
import wave
from pathlib import Path

import numpy as np
import pytest
from scipy import signal
from scipy.io import wavfile

TUTTI = Path(os.environ.get("TUTTI_BIN", Path(__file__).resolve().parents[2] / "build" / "bin")).resolve() / "tutti"
RATE = 48000


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    return subprocess.run([TUTTI, "spatialise", *map(str, words)], capture_output=True, text=True, timeout=60)


def read(name, rate):
    with wave.open(name) as file:
        assert (file.getframerate(), file.getnchannels(), file.getsampwidth()) == (rate, 2, 3)
    return wavfile.read(name)[1] / 2**31


def place(samples, *options, rate=RATE):
    wavfile.write("in.wav", rate, samples.astype(np.float32))
    result = run("in.wav", "out.wav", *options)
    assert (result.returncode, result.stderr) == (0, "")
    return read("out.wav", rate)


def noise(*shape):
    return np.random.default_rng(1).uniform(-0.4, 0.4, shape)


@pytest.mark.parametrize("rate, frames, channels", [(8000, 1, 1), (44100, 10001, 2), (192000, 2560, 6)])
def test_ahead_is_the_mono_mix_with_no_delay(rate, frames, channels):
    sound = noise(frames, channels)
    expected = np.outer(sound.mean(axis=1), [0.5**0.5] * 2)
    np.testing.assert_allclose(place(sound, "--azimuth", 0, rate=rate), expected, atol=1e-6)


@pytest.mark.parametrize("azimuth, gains", [(90, [0, 0.25]), (-90, [0.25, 0]), (30, [0.125, 0.2165])])
def test_azimuth_and_distance(azimuth, gains):
    out = place(np.full(4800, 0.5), "--azimuth", azimuth, "--distance", 4)
    np.testing.assert_allclose(out[-1] / 0.5, gains, atol=1e-3)


@pytest.mark.parametrize("rate, order, ripple, cutoff", [(48000, 2, 1.2494, 2456), (44100, 5, 0.5, 900),
                                                         (96000, 8, 2, 5000)])
def test_behind_is_a_chebyshev_filter(rate, order, ripple, cutoff):
    options = [] if order == 2 else ["--order", order, "--ripple", ripple, "--cutoff", cutoff]
    sound, design = noise(rate // 4), signal.cheby1(order, ripple, cutoff, fs=rate, output="sos")
    expected = signal.sosfilt(design, sound) / abs(signal.sosfreqz(design, [0])[1]) / 2**0.5
    np.testing.assert_allclose(place(sound, "--azimuth", 180, *options, rate=rate)[:, 0], expected, atol=2e-5)


def test_a_path_circles_the_listener():
    out = place(np.full(2 * RATE, 0.5), "--path", "0.5:0,1.5:360") / 0.5
    azimuth = 2 * np.pi * np.clip(np.arange(2 * RATE) / RATE - 0.5, 0, 1)
    np.testing.assert_allclose(out[:, 1] ** 2 - out[:, 0] ** 2, np.sin(azimuth), atol=0.01)


def test_an_approach_raises_the_pitch_cleanly():
    out = place(0.5 * np.sin(2 * np.pi * 9000 * np.arange(RATE) / RATE), "--path", "0:0:40,1:0:5.7")[:, 0]
    assert len(out) == pytest.approx(0.9 * RATE, abs=2)
    hz, power = signal.periodogram(out, RATE, ("kaiser", 14))
    assert hz[power.argmax()] == pytest.approx(10000, abs=2)
    assert power[abs(hz - 10000) > 500].sum() < 1e-7 * power.sum()


def test_flac_goes_out_and_in_and_an_overload_is_limited():
    wavfile.write("in.wav", RATE, 3 * np.sin(np.arange(RATE, dtype=np.float32) / 16))
    assert run("in.wav", "loud.FLAC", "--azimuth", 0).returncode == 0
    assert run("loud.FLAC", "out.wav", "--azimuth", 0).returncode == 0
    expected = np.sin(np.arange(RATE) / 16) / 2**0.5
    np.testing.assert_allclose(read("out.wav", RATE)[1000:, 0], expected[1000:], atol=0.01)


@pytest.mark.parametrize("words, cause", [
    ("in.wav in.wav --azimuth 0", "is the input"),
    ("in.wav link.wav --azimuth 0", "is the input"),
    ("none.wav out.wav --azimuth 0", "none.wav"),
    ("out.wav new.wav --azimuth 0", "out.wav"),
    ("nan.wav out.wav --azimuth 0", "damaged"),
    ("empty.wav out.wav --azimuth 0", "no audio"),
    ("in.wav no/out.wav --azimuth 0", "no/out.wav"),
    ("in.wav out.txt --azimuth 0", ".flac"),
    ("in.wav out.wav", "--azimuth or --path"),
    ("in.wav out.wav --azimuth nan", "--azimuth"),
    ("in.wav out.wav --azimuth 0 --distance -1", "--distance"),
    ("in.wav out.wav --azimuth 0 --order 9", "--order"),
    ("in.wav out.wav --azimuth 0 --cutoff 30000", "--cutoff"),
    ("in.wav out.wav --path 0:0,90", "SECONDS:DEGREES"),
    ("in.wav out.wav --path 2:0,1:90", "after the point before"),
])
def test_bad_input_gets_one_line_and_changes_no_file(words, cause):
    wavfile.write("in.wav", RATE, noise(100).astype(np.float32))
    wavfile.write("nan.wav", RATE, np.append(noise(5000), np.nan).astype(np.float32))
    wavfile.write("empty.wav", RATE, np.zeros(0, np.int16))
    Path("out.wav").write_text("an earlier file")
    os.symlink("in.wav", "link.wav")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(*words.split())
    assert result.returncode in (1, 2) and cause in result.stderr and result.stderr.count("\n") == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
