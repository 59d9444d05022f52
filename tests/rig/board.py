"""A machine with numbered sound cards, under ALSA's stock configuration. Only the kernel and dmix are stood in for."""

import re
from pathlib import Path

from .card import VirtualCard
from .native import native_parts, preloading

STOCK_CONFIGURATION = Path("/usr/share/alsa/alsa.conf")
DRIVERS = {"USB": "USB-Audio", "HDMI": "vc4-hdmi", "Hat": "simple-card"}


class VirtualBoard:
    """Stands where a speaker's card would. `settings` is what its /etc/asound.conf holds."""

    def __init__(self, folder: Path, settings: str = "") -> None:
        self.folder, self.settings = folder, settings
        (folder / "slots").mkdir(parents=True)

    def plug_in(self, index: int, name: str, card: VirtualCard) -> VirtualCard:
        """The name is a key of DRIVERS. The device is "NAME: Audio (hw:INDEX,0)"."""
        (self.folder / f"slots/{index}.conf").write_text(card.settings())
        (self.folder / f"slots/{index}").write_text(f"{index} {name} {DRIVERS[name]} {name}")
        card.become("working")
        return card

    def unplug(self, index: int, card: VirtualCard) -> None:
        (self.folder / f"slots/{index}").unlink()
        card.become("unplugged")

    def environment(self) -> dict[str, str]:
        """Writes the configuration, without the stock one's first hooks: they load this machine's own settings."""
        stock = re.sub(r"^@hooks \[.*?^\]", "", STOCK_CONFIGURATION.read_text(), count=1, flags=re.M | re.S)
        library = f'lib "{native_parts().sound_card}"'
        (self.folder / "alsa.conf").write_text(
            f"{stock}\n"
            f"pcm_type.hw {{ {library} open _snd_pcm_rigslot_open }}\n"
            f"pcm_type.dmix {{ {library} open _snd_pcm_rigslot_open }}\n"
            f"pcm_hook_type.ctl_elems {{ {library} install _snd_pcm_hook_rig_install }}\n"
            f"{self.settings}\n"
        )
        own = {"ALSA_CONFIG_PATH": str(self.folder / "alsa.conf"), "RIG_SLOTS": str(self.folder / "slots")}
        return preloading("card_slots.c") | own
