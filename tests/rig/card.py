"""A virtual sound card that records what a speaker plays, in true time."""

import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .native import native_parts
from .tape import Tape

SPARE_TAPE_S = 5  # for what a speaker has queued beyond the end

CONDITIONS = {
    "working": b"-", "unplugged": b"u", "hangs once": b"h", "spins once": b"s", "hangs on opening": b"o",
    "in use": b"b",  # by a program that has the card's own device
    "shared": b"m",  # by a program that plays through dmix
}


@dataclass(frozen=True)
class Epoch:
    """Time zero of a measurement, now by default. Cards whose tapes are compared share one."""

    wall_ns: int = field(default_factory=time.time_ns)

    def now_s(self) -> float:
        return (time.time_ns() - self.wall_ns) / 1e9

    def wait_until(self, time_s: float) -> None:
        time.sleep(max(0, time_s - self.now_s()))


@dataclass
class VirtualCard:
    """Makes a blank tape and an ALSA configuration in the folder. The card is that configuration's only device."""

    folder: Path
    epoch: Epoch
    seconds: float  # how long after the epoch it records
    rate: int = 48000
    channels: int = 2
    ppm: float = 0  # how fast its crystal runs
    pointer_step: int = 1  # frames per step of the position that it reports
    format: str = ""  # the only sample format that it takes, by ALSA's name; or else the usual three

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._tape_path = self.folder.resolve() / "tape.f32"
        self._config_path = self.folder.resolve() / "alsa.conf"
        with open(self._tape_path, "wb") as tape:
            tape.truncate(int((self.seconds + SPARE_TAPE_S) * self.rate) * self.channels * np.float32().itemsize)
        (self.folder / "condition").write_bytes(CONDITIONS["working"])
        self._config_path.write_text(self.definition("default"))

    def settings(self) -> str:
        return (
            f'tape "{self._tape_path}" epoch_ns "{self.epoch.wall_ns}" rate "{self.rate}" ppm "{self.ppm}"\n'
            f'channels "{self.channels}" pointer_step "{self.pointer_step}" format "{self.format}"\n'
            f'condition "{self.folder.resolve() / "condition"}"\n'
        )

    def definition(self, name: str, more: str = "") -> str:
        """As a device of that name in an ALSA configuration."""
        return (
            f'pcm_type.rigcard.lib "{native_parts().sound_card}"\n'
            f'pcm.{name} {{ type rigcard {self.settings()} {more} hint.description "Rig" }}\n'
        )

    def become(self, condition: str) -> None:
        """One of CONDITIONS, from this moment."""
        with open(self.folder / "condition", "r+b") as file:
            file.write(CONDITIONS[condition])

    def environment(self, clock_ppm: float | None = None) -> dict[str, str]:
        """Variables to add to a speaker's. With clock_ppm, a preloaded library makes its system clocks that fast.

        A program built with AddressSanitizer accepts that library only with ASAN_OPTIONS=verify_asan_link_order=0.
        """
        variables = {"ALSA_CONFIG_PATH": str(self._config_path)}
        if clock_ppm is not None:
            variables["LD_PRELOAD"] = str(native_parts().preload)
            variables["RIG_CLOCK_PPM"] = str(clock_ppm)
            variables["RIG_EPOCH_NS"] = str(self.epoch.wall_ns)
        return variables

    def tape(self, channel: int = 0) -> Tape:
        """A live view of the recording, final up to epoch.now_s()."""
        samples = np.memmap(self._tape_path, np.float32, "r")
        return Tape(samples[channel :: self.channels], self.rate * (1 + self.ppm * 1e-6))
