"""The ARM packages' speakers, under qemu."""

import os
import subprocess

import pytest

import rig
from programs import REPOSITORY, wait_for
from programs.process import Process, environment
from rig.native import SOURCES, native_parts

TOOLS = {"arm64": ("aarch64-linux-gnu-gcc", "qemu-aarch64"), "armhf": ("arm-linux-gnueabihf-gcc", "qemu-arm")}


@pytest.mark.skipif(not os.environ.get("TUTTI_LONG"), reason="only with TUTTI_LONG=1")
@pytest.mark.parametrize("architecture", TOOLS)
def test_the_packaged_speaker_joins_and_sounds(room, architecture):
    (compiler, emulator), sysroot = TOOLS[architecture], REPOSITORY / f"build-sysroot-{architecture}"
    built = subprocess.check_output([REPOSITORY / "tools/package", architecture], text=True)
    package = REPOSITORY / built.split()[-1]
    fields = subprocess.check_output(["dpkg-deb", "--field", package, "Architecture", "Depends"], text=True)
    assert f"Architecture: {architecture}" in fields and "libportaudio2" in fields
    assert not any(library in fields for library in ("libatomic", "pipewire", "pulse"))
    board = room.home("board")
    subprocess.run(["dpkg-deb", "--extract", package, board], check=True)

    card, plugin = rig.VirtualCard(room.home("card"), room.epoch, 600), board / "sound_card.so"
    # The card reads the time by a raw system call, which fills the processor's original time_t.
    subprocess.run([compiler, f"--sysroot={sysroot}", "-O2", "-D_GNU_SOURCE", "-U_TIME_BITS", "-DPIC", "-shared",
                    "-fPIC", SOURCES / "sound_card.c", "-lasound", "-o", plugin], check=True)
    config = card.folder / "alsa.conf"
    config.write_text(config.read_text().replace(str(native_parts().sound_card), str(plugin)))

    server = room.server()
    command = [emulator, "-L", sysroot, board / "usr/bin/tutti-speaker", server.url, "--name", "board"]
    room.programs.append(Process(command, environment(board, **card.environment()), board / "log"))
    server.wait_for_state("board", "ready")
    wait_for(lambda: card.tape().first_sound_s() < room.now_s())
