"""A virtual microphone that hears what virtual cards play."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .card import Epoch, VirtualCard
from .native import build_folder, compile_c


class SoundPath(NamedTuple):
    """One way from a card's channel to the microphone. A negative gain reverses the polarity."""

    card: VirtualCard
    delay_ms: float
    gain: float
    channel: int = 0

    def describe(self) -> str:
        tape = self.card.tape()
        assert isinstance(tape.samples, np.memmap)
        fields = self.delay_ms / 1000, self.gain, tape.hz, self.card.channels, self.channel, tape.samples.filename
        return " ".join(map(str, fields))


@functools.cache
def plugin() -> Path:
    output = build_folder() / "microphone.so"
    return compile_c(output, "-shared", "-fPIC", "-DPIC", "microphone.c", "-lasound", "-lm")


@dataclass
class VirtualMicrophone:
    """Mono, 16 bits, and the only device of an ALSA configuration in the folder."""

    folder: Path
    epoch: Epoch  # the cards'
    paths: list[SoundPath]
    rate: int = 48000
    ppm: float = 0  # how fast its crystal runs
    pointer_step: int = 1  # frames per step of the position that it reports
    noise: float = 0  # RMS, white

    def definition(self, name: str) -> str:
        """Writes down the room as it now stands, and returns ALSA's configuration for a device of that name."""
        room = self.folder.resolve() / "room.txt"
        head = f"{self.epoch.wall_ns} {self.rate} {self.rate * (1 + self.ppm * 1e-6)} {self.pointer_step} {self.noise}"
        room.write_text("\n".join([head, *(path.describe() for path in self.paths), ""]))
        return (f'pcm_type.rigmicrophone.lib "{plugin()}"\n'
                f'pcm.{name} {{ type rigmicrophone room "{room}" hint.description "Rig" }}\n')

    def environment(self) -> dict[str, str]:
        """The variables to add to a program's, for this to be its only device."""
        config = self.folder.resolve() / "microphone.conf"
        config.write_text(self.definition("default"))
        return {"ALSA_CONFIG_PATH": str(config)}
