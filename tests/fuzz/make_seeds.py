"""Writes the fuzzers' binary starting points into a folder, with a sub-folder for each target."""

import io
import json
import math
import random
import struct
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

EFFECTS_INDEX = Path(__file__).resolve().parents[2] / "stems/effects/effects.json"


def chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content


def wav(channels: int = 1, frames: int = 250, extra: bytes = b"") -> bytes:
    """At 1,000 Hz and 8 bits, so that seconds fit in an input."""
    samples = bytes(128 + int(100 * math.sin(i / 3)) for i in range(frames * channels))
    form = struct.pack("<HHIIHH", 1, channels, 1000, 1000 * channels, channels, 8)
    return chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", form) + extra + chunk(b"data", samples))


def tone(suffix: str, *options: str) -> bytes:
    with tempfile.NamedTemporaryFile(suffix=suffix) as out:
        source = ["-f", "lavfi", "-i", "sine=d=0.12:r=8000", "-metadata", "TBPM=120", "-metadata", "BPM=120"]
        subprocess.run(["ffmpeg", "-v", "error", "-y", *source, *options, "-bitexact", out.name], check=True)
        return out.read()


def box(name: bytes, content: bytes) -> bytes:
    return struct.pack(">I", 8 + len(content)) + name + content


def audio_files() -> dict[str, bytes]:
    acid = chunk(b"acid", struct.pack("<IHHfIHHf", 0, 60, 0, 0, 4, 4, 4, 400))
    loop = chunk(b"smpl", struct.pack("<15I", 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 10, 260, 0, 0))
    stems = box(b"stem", json.dumps({"stems": [{"name": "drums"}]}).encode())
    return {
        "acid": wav(frames=600, extra=acid),
        "loop-points": wav(2, 300, loop),
        "channels": wav(3, 110),
        "stem-box": box(b"ftyp", b"M4A ") + box(b"moov", box(b"free", b"") + box(b"udta", stems)),
        "flac": tone(".flac", "-metadata_header_padding", "0"),
        "opus-chain": 2 * tone(".opus", "-b:a", "8k"),
        **{suffix: tone(f".{suffix}") for suffix in ("ogg", "mp3", "aiff", "caf", "w64")},
    }


def archives() -> dict[str, bytes]:
    files = {"Set/song.json": b'{"bpm": 120}', "Set/verse/drums.wav": wav(frames=20), "Set/é.wav": bytes(99)}
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as as_zip, tarfile.open(fileobj=tarred, mode="w:gz") as as_tar:
        for name, content in files.items():
            as_zip.writestr(name, content)
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            as_tar.addfile(entry, io.BytesIO(content))
    return {"zip": zipped.getvalue(), "tgz": tarred.getvalue()}


def race_message(kind: int, *numbers: int) -> bytes:
    message = bytearray([kind])
    for number in numbers:
        folded = 2 * number if number >= 0 else -2 * number - 1
        while folded > 127:
            message.append(folded & 127 | 128)
            folded >>= 7
        message.append(folded)
    return bytes(message)


def race(places: tuple[int, ...], car: tuple[int, ...], step: int) -> bytes:
    setup = race_message(3, 1, 3, 7, 2, 3, 1, 48000, 24000, *places)
    snapshot = race_message(4, 1, step, 432000, 2, *car, -1, 0, *car, -1, -1)
    messages = (setup, snapshot, race_message(5, 1, 0, 1000, 1), snapshot)
    return b"".join(bytes([len(message), 41]) + message for message in messages)


def races() -> dict[str, bytes]:
    """Each field at both of its limits, which mutations seldom hit."""
    places = [(2, 400, 800, 900, 500, 1, 500, 500, 1, -1, 1), (0, 0, -1, -1, 3)]
    limits = [(0, 2000000000), (0, 19200), (0, 1), (-(2**24), 2**24), (0, 0, 0, 180), (0, 1), *[(0, 2**24)] * 11]
    dice = random.Random(1)
    cars = [(900000, 4000, 1, 50, 0, 0, 3000, 3000, 10, 1, 1, 500, 9000, 8000, 8000, 0, 0)]
    cars += [tuple(map(dice.choice, limits)) for _ in range(200)]
    return {str(n): race(places[n % 2], car, (1000, -30, 431900)[n % 3]) for n, car in enumerate(cars)}


def seeds() -> dict[str, dict[str, bytes]]:
    return {
        "archive": archives(),
        "audio_file": audio_files(),
        "clock": {"every-kind": b"".join(struct.pack("<BBQ", kind, 40, 100000) for kind in range(8))},
        "manifest": {"effects": EFFECTS_INDEX.read_bytes()},
        "ogg": {str(n): tone(".opus", "-b:a", f"{n * 250}k", "-ac", str(n)) for n in (1, 2)},
        "race": races(),
        "segment": {str(n): bytes([n - 1, 0, 0]) + tone(".opus", "-b:a", "16k", "-ac", str(n)) for n in (1, 2)},
    }


if __name__ == "__main__":
    for target, made in seeds().items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in made.items():
            (folder / name).write_bytes(content)
