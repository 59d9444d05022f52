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
        count = -(-shape["frames"] // shape["segment_frames"])
        for index, name in enumerate(self.stem(arrangement, layer)["segments"][:count]):
            size = min(shape["segment_frames"], shape["frames"] - index * shape["segment_frames"]) + 2 * guard
            audio = decode(self.folder / "segments" / f"{name}.opus") if name else np.zeros((size, 2))
            assert len(audio) == size
            yield audio[guard - JOIN:-guard] * 10 ** (self.packed["gain_db"] / 20)

    def play(self, *arrangements, layer=0, channel=0):
        """One pass of each, joined as docs/songs.md says."""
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
