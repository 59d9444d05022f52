"""Writes audio files, runs `tutti` on them, and plays packed songs with a decoder of its own."""
import ctypes
import json
import os
import struct
import subprocess
import wave
from pathlib import Path

import numpy as np

RATE = 48000
JOIN = 240
# libsndfile's codes for a container and its encoding.
FORMATS = {"wav": 0x010006, "aiff": 0x020003, "flac": 0x170003, "ogg": 0x200060, "opus": 0x200064, "mp3": 0x230082}
FLOATS = np.ctypeslib.ndpointer(np.float32, flags="C")

sndfile = ctypes.CDLL("libsndfile.so.1")
sndfile.sf_open.restype = ctypes.c_void_p
sndfile.sf_writef_float.argtypes = [ctypes.c_void_p, FLOATS, ctypes.c_int64]
sndfile.sf_close.argtypes = [ctypes.c_void_p]
opusfile = ctypes.CDLL("libopusfile.so.0")
opusfile.op_open_file.restype = ctypes.c_void_p
opusfile.op_read_float_stereo.argtypes = [ctypes.c_void_p, FLOATS, ctypes.c_int]
opusfile.op_free.argtypes = [ctypes.c_void_p]


class SoundInfo(ctypes.Structure):
    _fields_ = [("frames", ctypes.c_int64)] + [
        (name, ctypes.c_int) for name in ("rate", "channels", "format", "sections", "seekable")]


def write(path, samples, rate=RATE, code=None):
    """In the format that the suffix names, or that libsndfile has this code for."""
    path.parent.mkdir(parents=True, exist_ok=True)
    samples = np.ascontiguousarray(samples, np.float32)
    info = SoundInfo(0, rate, 1 if samples.ndim == 1 else samples.shape[1], code or FORMATS[path.suffix[1:].lower()])
    file = sndfile.sf_open(bytes(path), 0x20, ctypes.byref(info))
    assert file
    assert sndfile.sf_writef_float(file, samples, len(samples)) == len(samples)
    sndfile.sf_close(file)
    return path


def write_long(path, seconds):
    """A beep and then silence at a low rate, which is quick to import."""
    return write(path, np.concatenate([tone(440, 0.25, 8000), np.zeros(round(seconds * 8000) - 2000)]), 8000)


def add_chunk(path, name, content):
    """To the end of a WAV file."""
    whole = path.read_bytes() + name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)
    path.write_bytes(whole[:4] + struct.pack("<I", len(whole) - 8) + whole[8:])


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_song_json(folder, **fields):
    (folder / "song.json").write_text(json.dumps(fields))


def times(seconds, rate=RATE):
    return np.arange(round(seconds * rate)) / rate


def tone(hertz, seconds, rate=RATE, level=0.25):
    return level * np.cos(2 * np.pi * hertz * times(seconds, rate))


def sweep(seconds, rate=RATE):
    """Never repeats, so it matches itself at one lag only."""
    t = times(seconds, rate)
    return 0.25 * np.cos(2 * np.pi * (200 * t + 900 * t * t / seconds))


def part(seed, seconds=3.3, rate=16000, bpm=None):
    """Notes of a pitch range and rhythm that no other seed has; on sixteenths if there is a tempo."""
    random, t = np.random.default_rng(seed), times(seconds, rate)
    starts = (np.arange(0, seconds, 15 / bpm) if bpm else np.cumsum(random.uniform(0.1, 0.3, int(10 * seconds))))
    samples, lowest = np.zeros(len(t)), random.uniform(100, 800)
    for start in starts[(random.random(len(starts)) < 0.7) & (starts < seconds)]:
        note = samples[round(start * rate):][:rate // 3]
        note += np.exp(-20 * t[:len(note)]) * np.sin(2 * np.pi * lowest * random.uniform(1, 2) * t[:len(note)])
    return 0.1 * samples


def band(bpm, beats, start=0.0, tail=0.0, rate=16000, beats_per_bar=4):
    """Drums, bass and chords that change with each bar, from `start` seconds in. The chords ring for `tail` more."""
    random, t = np.random.default_rng(1), times(start + beats * 60 / bpm + tail, rate)
    parts = {name: np.zeros(len(t)) for name in ("drums", "bass", "keys")}

    def add(name, beat, sound, decay, level):
        note = parts[name][round((start + beat * 60 / bpm) * rate):][:round(8 / decay * rate)]
        note += level * np.exp(-decay * t[:len(note)]) * sound(t[:len(note)])

    for beat in range(beats):
        root = 110 * 2 ** ([0, 5, 3, 10][beat // beats_per_bar % 4] / 12)
        is_kick = beat % (2 if beats_per_bar == 4 else 3) == 0
        add("drums", beat, lambda t: np.sin(400 * t) if is_kick else random.normal(0, 0.3, len(t)), 25, 0.3)
        add("drums", beat + 0.5, lambda t: np.diff(random.normal(0, 1, len(t) + 1)), 90, 0.02)
        add("bass", beat, lambda t: np.sin(np.pi * root * t), 8, 0.15)
        if beat % beats_per_bar == 0:
            add("keys", beat, lambda t: sum(np.sin(4 * np.pi * root * by * t) for by in (1, 1.26, 1.5)), 1.5, 0.06)
    return parts


def write_parts(folder, parts, rate=16000):
    for name, samples in parts.items():
        write(folder / (name if "." in name[-5:] else f"{name}.wav"), samples, rate)


def skip_codes(report):
    return {each["file"]: each["code"] for each in report["skipped"]}


def db(ratio):
    return 20 * np.log10(ratio + 1e-12)


def rms(samples):
    return np.sqrt(np.mean(np.square(samples)))


def error_db(played, expected):
    return db(rms(played - expected) / rms(expected))


def click_db(samples, frame):
    """The peak above about 6 kHz, where the test signals have nothing, within 10 ms of a frame."""
    taps = np.arange(-64, 65)
    high_pass = (taps == 0) - np.sinc(taps / 4) / 4 * np.kaiser(len(taps), 12)
    return db(np.abs(np.convolve(samples[frame - 544:frame + 544], high_pass, "valid")).max())


def decode(path):
    file = opusfile.op_open_file(bytes(path), None)
    assert file
    blocks, block = [], np.empty((5760, 2), np.float32)
    while (count := opusfile.op_read_float_stereo(file, block, block.size)) > 0:
        blocks.append(block[:count].copy())
    opusfile.op_free(file)
    return np.concatenate(blocks)


class PackedSong:
    def __init__(self, folder):
        self.folder = folder
        self.manifest = json.loads((folder / "song.json").read_text())
        self.packed = self.manifest["packed"]

    def stem(self, arrangement=0, layer=0):
        return self.packed["arrangements"][arrangement]["stems"][layer]

    def segments(self, arrangement, layer):
        """Each with the part of its leading guard that a join uses."""
        shape, guard = self.packed["arrangements"][arrangement], self.packed["guard_frames"]
        shape = self.packed.get("free_loops", [None] * (layer + 1))[layer] or shape
        count = -(-shape["frames"] // shape["segment_frames"])
        for index, name in enumerate(self.stem(arrangement, layer)["segments"][:count]):
            size = min(shape["segment_frames"], shape["frames"] - index * shape["segment_frames"]) + 2 * guard
            audio = decode(self.folder / "segments" / f"{name}.opus") if name else np.zeros((size, 2))
            assert len(audio) == size
            yield audio[guard - JOIN:-guard] * 10 ** (self.packed["gain_db"] / 20)

    def play(self, *arrangements, layer=0, channel=0):
        """One pass of each, joined as docs/song-format.md says."""
        fade = 0.5 - 0.5 * np.cos(np.pi * (np.arange(JOIN) + 0.5) / JOIN)
        played = np.zeros(JOIN)
        for arrangement in arrangements or [0]:
            for audio in self.segments(arrangement, layer):
                played[-JOIN:] += fade * (audio[:JOIN, channel] - played[-JOIN:])
                played = np.concatenate([played, audio[JOIN:, channel]])
        return played[JOIN:]


class Tutti:
    """The command, with a cache of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.cache = folder / "cache" / "tutti" / "songs"
        self.env = {"XDG_CACHE_HOME": str(folder / "cache")}

    def start(self, *arguments, **settings):
        return subprocess.Popen([Path(os.environ["TUTTI_BIN"]) / "tutti", *arguments], text=True,
                                stdout=subprocess.PIPE, env={**os.environ, **self.env},
                                **{"stderr": subprocess.PIPE, **settings})

    def run(self, *arguments, status=0, **settings):
        process = self.start(*arguments, **settings)
        out, errors = process.communicate(timeout=120)
        assert process.returncode == status, errors
        return out, errors

    def check(self, song, *options):
        return json.loads(self.run("check", song, "--json", *options)[0])

    def pack(self, song, out="packed", *options):
        self.run("pack", song, self.folder / out, *options)
        return PackedSong(self.folder / out)

    def render(self, song, seconds, *options):
        """The left channel of the first speaker, through the real player."""
        self.run("render", song, "--speakers", "1", "--seconds", str(seconds), "--out", self.folder / "out", *options)
        with wave.open(str(self.folder / "out" / "speaker-1.wav")) as file:
            return np.frombuffer(file.readframes(file.getnframes()), np.int16)[::2] / 32768

    def refusal(self, *arguments):
        """The one line that a failure prints."""
        out, errors = self.run(*arguments, status=1)
        assert out == "" and errors.count("\n") == 1, errors
        return errors
