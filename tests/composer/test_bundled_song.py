"""Judges the song in stems/ by its decoded audio."""
import ctypes
import json
from pathlib import Path

import numpy as np
import pytest
from scipy import signal

STEMS = Path(__file__).resolve().parents[2] / "stems"
RATE = 48000
BARS = 8
LAYERS = ["groove", "chords", "lead", "arpeggio", "strings", "percussion"]
ARRANGEMENTS = ["intro", "verse", "build", "chorus", "finale"]
PHONE_SPEAKER = signal.butter(8, 300, "highpass", fs=RATE, output="sos")


def decode(path: Path) -> np.ndarray:
    """The samples of a mono Ogg Opus file."""
    opusfile = ctypes.CDLL("libopusfile.so.0")
    opusfile.op_open_file.restype = ctypes.c_void_p
    file = ctypes.c_void_p(opusfile.op_open_file(bytes(path), None))
    assert file, f"cannot open {path}"
    assert opusfile.op_channel_count(file, -1) == 1
    block = (ctypes.c_float * RATE)()
    blocks = []
    while (frames := opusfile.op_read_float(file, block, len(block), None)) > 0:
        blocks.append(np.frombuffer(block, np.float32, frames).copy())
    opusfile.op_free(file)
    assert frames == 0, f"{path} is damaged"
    return np.concatenate(blocks)


def level_db(audio: np.ndarray) -> np.ndarray:
    """RMS along the last axis."""
    return 10 * np.log10(np.mean(audio**2, axis=-1) + 1e-20)


def split(audio: np.ndarray, pieces: int) -> np.ndarray:
    return audio.reshape(*audio.shape[:-1], pieces, -1)


@pytest.fixture(scope="module")
def manifest() -> dict:
    return json.loads((STEMS / "song.json").read_text())


@pytest.fixture(scope="module")
def stems(manifest: dict) -> np.ndarray:
    """Indexed by arrangement, layer and frame."""
    packed = manifest["packed"]
    body = slice(packed["guard_frames"], -packed["guard_frames"])

    def join(stem: dict) -> np.ndarray:
        return np.concatenate([decode(STEMS / "segments" / f"{name}.opus")[body] for name in stem["segments"]])

    audio = np.array([[join(stem) for stem in arrangement["stems"]] for arrangement in packed["arrangements"]])
    return audio * 10 ** (packed["gain_db"] / 20)


@pytest.fixture(scope="module")
def on_phone(stems: np.ndarray) -> np.ndarray:
    return signal.sosfilt(PHONE_SPEAKER.astype(np.float32), stems)


def test_is_under_six_megabytes() -> None:
    assert 0 < sum(path.stat().st_size for path in STEMS.rglob("*") if path.is_file()) < 6_000_000


def test_has_six_layers_in_five_arrangements_of_eight_bars(manifest: dict, stems: np.ndarray) -> None:
    assert [layer["name"] for layer in manifest["layers"]] == LAYERS
    assert [arrangement["name"] for arrangement in manifest["arrangements"]] == ARRANGEMENTS
    assert "order" not in manifest
    assert stems.shape == (len(ARRANGEMENTS), len(LAYERS), round(4 * BARS * RATE * 60 / manifest["bpm"]))


def test_every_stem_carries_on_a_phone_in_every_bar_and_from_the_first_beat(on_phone: np.ndarray) -> None:
    assert level_db(split(on_phone, BARS)).min() > -30
    assert level_db(split(on_phone, 4 * BARS))[..., 0].min() > -30


def test_no_layer_drowns_another_on_phones(on_phone: np.ndarray) -> None:
    assert np.ptp(level_db(on_phone), axis=1).max() < 6


def test_the_sum_is_loud_and_does_not_clip(stems: np.ndarray) -> None:
    mix = stems.sum(axis=1)
    assert 20 * np.log10(np.abs(mix).max()) < -1
    assert level_db(mix).min() > -16


def test_each_arrangement_is_louder_than_the_last(on_phone: np.ndarray) -> None:
    assert np.diff(level_db(on_phone.sum(axis=1))).min() > 0.2


def test_stems_loop_without_a_click(stems: np.ndarray) -> None:
    """The waveform bends hardly more sharply across the seam than in the 10 ms on either side."""
    reach = RATE // 100
    bends = np.abs(np.diff(np.concatenate([stems[..., -reach - 1 :], stems[..., : reach + 1]], axis=-1), 2))
    seam = [reach - 1, reach]
    assert (bends[..., seam].max(axis=-1) / np.delete(bends, seam, axis=-1).max(axis=-1)).max() < 1.5


def test_its_cues_carry_on_a_phone_and_die_away_and_the_riser_peaks_two_bars_on(manifest: dict) -> None:
    packed = json.loads((STEMS / "cues" / "song.json").read_text())["packed"]
    body = slice(packed["guard_frames"], -packed["guard_frames"])
    assert [cue["name"] for cue in manifest["cues"]] == ["bell", "clap", "gong", "riser"]
    for cue, shape in zip(manifest["cues"], packed["arrangements"]):
        files = [STEMS / "cues" / "segments" / f"{name}.opus" for name in shape["stems"][0]["segments"]]
        audio = np.concatenate([decode(file)[body] for file in files])
        levels = level_db(signal.sosfilt(PHONE_SPEAKER, audio).reshape(-1, RATE // 20))
        assert np.abs(audio).max() < 0.9 and levels.max() > -16 and levels[-1] < -70
        loudest_s = 8 * 60 / manifest["bpm"] if cue["name"] == "riser" else 0
        assert levels.argmax() / 20 == pytest.approx(loudest_s, abs=0.4)


def test_speakers_get_the_manifest_that_0_1_0_had_so_their_caches_stay_good(room) -> None:
    assert room.server().status()["song_id"] == "232fcaf0a9b01d787e73d864aec879a2"
