"""`tutti-speaker --check`."""

import re

import numpy as np

from rig.native import preloading


def findings(done):
    return dict(re.findall(r"^(\S.{12}) (.*)", done.stdout, re.M))


def test_it_describes_a_card_plays_each_channel_and_joins_nothing(room, probe_song):
    server, card = room.server(probe_song), room.card(channels=4, ppm=3000)
    done = room.run("tutti-speaker", server.url, "--check", **card.environment())
    found = {topic.strip(): text for topic, text in findings(done).items()}
    assert found["Card"] == "default, 4 channels at 48000 Hz" and found["Path"] == "ALSA"
    assert re.match("good|fair", found["Timestamps"]) and "round trip" in found["Server"]
    assert abs(int(found["Card's clock"].split()[0]) - 3000) < 100
    assert done.returncode == ("To change" in done.stdout)
    tones_s = [card.tape(channel).first_sound_s() for channel in range(4)]
    assert np.isfinite(tones_s).all() and (np.diff(tones_s) > 0.5).all()
    assert not server.speakers()


def test_it_says_what_to_change(room):
    card = room.card()
    card.become("in use")
    done = room.run("tutti-speaker", f"http://127.0.0.1:{room.free_port()}/", "--check", **card.environment(),
                    **preloading("wifi.c"))
    assert done.returncode == 1
    assert re.search(r"in use by another program\n +To change: +stop that program", done.stdout)
    assert re.search(r"nothing answers at .*\n +To change: +start the server", done.stdout)
    assert re.search(r"lo: power saving is on\n +To change: .*iw dev lo set power_save off", done.stdout)
