"""Compiles the rig's C. It is loaded into other people's programs, so it never takes a build's sanitizers."""

import atexit
import functools
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

SOURCES = Path(__file__).resolve().parent


class NativeParts(NamedTuple):
    sound_card: Path
    preload: Path
    network: Path


def compile_c(output: Path, *arguments: str) -> Path:
    subprocess.run(["cc", "-O2", "-D_GNU_SOURCE", "-o", str(output), *arguments], cwd=SOURCES, check=True)
    return output


@functools.cache
def build_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="rig-"))
    atexit.register(shutil.rmtree, folder)
    return folder


@functools.cache
def preloading(source: str) -> dict[str, str]:
    """The variables that load a C file, by its path from this folder, into a program."""
    library = compile_c(build_folder() / f"{Path(source).name}.so", "-shared", "-fPIC", source, "-ldl")
    return {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}


@functools.cache
def native_parts() -> NativeParts:
    """Built at the first call, which takes about a second, and removed at exit."""
    folder = build_folder()
    return NativeParts(
        compile_c(folder / "sound_card.so", "-shared", "-fPIC", "-DPIC", "sound_card.c", "-lasound"),
        compile_c(folder / "preload.so", "-shared", "-fPIC", "host_clock.c", "announce_card.c", "-ldl"),
        compile_c(folder / "network", "network.c", "-lm"),
    )
