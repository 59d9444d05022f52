"""What a speaker does for amplifiers that sleep: it lets them in closed hours, and can keep them awake in rests."""

from pathlib import Path

import numpy as np

from exhibits import Exhibit
from hearing import join, wait_to_hear
from programs import wait_for


def holds_card(speaker):
    return str(speaker.card.folder) in Path(f"/proc/{speaker.process.pid}/maps").read_text()


def test_the_card_is_let_go_in_closed_hours_and_opened_in_time(room, probe_song, probes):
    session = {"hours": {"every_day": "10:00-18:00"}, "fade_s": 0.2}
    exhibit = Exhibit(room, probe_song, session=session, time_zone="UTC", clock="console")
    speaker = join(room, exhibit.server, "board")
    assert holds_card(speaker)
    exhibit.set_time("2027-03-27T03:00+00:00")
    speaker.wait_for_log("the sound card is released")
    assert not holds_card(speaker) and exhibit.problems() == []

    exhibit.set_time("2027-03-27T09:59:45+00:00")
    wait_for(lambda: holds_card(speaker))
    assert exhibit.server.status()["state"] == "closed"
    exhibit.set_time("2027-03-27T10:00+00:00")
    wait_to_hear(room, speaker, probes, {0})
    assert exhibit.problems() == [] and "problem" not in exhibit.server.log.split("main: closed")[1]


def test_an_output_that_asks_for_it_has_a_low_quiet_tone_in_silence(room, probe_song):
    outputs = [{"channel": 1, "keep_awake": True, "high_pass_hz": 80}, {"channel": 2}]
    exhibit = Exhibit(room, probe_song, session={"name": "main", "speakers": [{"name": "board", "outputs": outputs}]})
    speaker = join(room, exhibit.server, "board")
    exhibit.server.ctl("stop")

    def last_second(channel):
        return speaker.card.tape(channel).window(room.now_s() - 1.1, 1)

    wait_for(lambda: room.now_s() > 2 and not last_second(1).any() and np.abs(last_second(0)).max() < 0.004)
    spectrum = np.abs(np.fft.rfft(last_second(0))) / 24000
    assert 0.0028 < spectrum[15] < 0.0032 and spectrum[20:].max() < 1e-6
