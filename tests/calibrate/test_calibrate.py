"""tutti calibrate with a real server and speakers, and a virtual microphone that hears their tapes late."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

import rig
from programs import BIN, REPOSITORY, wait_for
from programs.process import Process, environment
from rig.microphone import SoundPath, VirtualMicrophone

PROBE = rig.make_probe()
LONG = os.environ.get("TUTTI_LONG") == "1"
WITHIN_MS = 0.1 if LONG else 0.3  # the short form may share a machine that is too busy for good clocks
PHONE_WITHIN_MS = 1
METRES_PER_MS = 0.343

only_long = pytest.mark.skipif(not LONG, reason="only with TUTTI_LONG=1")


@pytest.fixture
def song(room):
    """One layer, so every speaker plays the same."""
    return rig.write_song(room.home("songs") / "Probe", {"noise.wav": PROBE})


def paths_from(speaker, delay_ms, gain=0.1, channel=0):
    """The direct sound, a louder reflection, and a late one."""
    arrivals = [(0, 1), (4.3, 1.8), (61, 0.7)]
    return [SoundPath(speaker.card, delay_ms + later, gain * share, channel) for later, share in arrivals]


def microphone(room, paths, **settings):
    return VirtualMicrophone(room.home("microphone"), room.epoch, paths, **{"noise": 0.005, **settings})


def start(server, heard_by, *options):
    command = [BIN / "tutti", "calibrate", "--server", server.url, *options]
    env = {**server.env, **heard_by.environment()}
    return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(run, status=0):
    try:
        out, errors = run.communicate(timeout=300)
    finally:
        run.kill()
    print(out, errors)
    assert run.returncode == status
    return out, errors


def join(room, server, name, **card):
    speaker = room.speaker(server.url, name, **card)
    server.wait_for_state(name, "ready")
    return speaker


def level_now(room, tape):
    return tape.window(room.now_s() - 0.11).std()


def assert_aligned(room, tapes, hidden_ms, within_ms=WITHIN_MS):
    """Listens to the music, adds the hidden delays, and returns each tape's level in dB."""
    wait_for(lambda: all(level_now(room, tape) > rig.tape.SILENCE for tape in tapes))
    start_s = room.now_s() + 1
    room.epoch.wait_until(start_s + 1.5)
    tracks = [rig.follow(tape, [PROBE], start_s + 1.5, start_s) for tape in tapes]
    arrivals_ms = np.nanmedian(rig.lateness_us(tracks), axis=1) / 1000 + hidden_ms
    print(f"they arrive within {np.ptp(arrivals_ms):.3f} ms")
    assert np.ptp(arrivals_ms) < within_ms
    return 20 * np.log10([np.median([tape.window(at_s).std() for at_s in tracks[0].times_s]) for tape in tapes])


def write_config(room, speakers):
    session = {"name": "main", "mode": "pinned", "playlist": [{"song": "Probe"}], "speakers": speakers}
    config = room.home("config") / "exhibit.json"
    config.write_text(json.dumps({"version": 1, "clock": "system", "sessions": [session]}))
    return config


def test_listed_outputs_are_aligned_and_matched_without_their_travel_time(room, song):
    plays = {"layers": ["noise"]}
    outputs = [{"channel": 1, "position": [3, 4], "delay_ms": 77, "gain_db": -9}, {"channel": 4, "position": [-9, 0]}]
    listed = [
        {"name": "rack", "outputs": [{**output, **plays} for output in outputs]},
        {"name": "dead", "position": [0, 1], "delay_ms": 12, **plays},
        {"name": "solo", "position": [0, 2], **plays},
    ]
    config = write_config(room, listed)
    server = room.server(song, "--config", config)
    rack = join(room, server, "rack", channels=4, ppm=90)
    solo = join(room, server, "solo", rate=44100, ppm=-70)
    server.ctl("play")
    hidden_ms, metres, gains = np.array([0, 31.37, 299.5]), np.array([5, 9, 2]), np.array([0.1, -0.2, 0.14])
    sources = zip([rack, rack, solo], hidden_ms + metres / METRES_PER_MS, gains, [0, 3, 0])
    heard_by = microphone(room, [path for source in sources for path in paths_from(*source)], rate=44100, ppm=350)

    out, errors = finish(start(server, heard_by, "--json", "--match-levels", "--microphone", "0,0"), status=1)
    rows = json.loads(out)["outputs"]
    assert rows.pop(2)["refused"] == "it is not connected" and "dead is left as it was" in errors
    assert np.abs([row["delay_ms"] for row in rows] - hidden_ms).max() < WITHIN_MS
    assert [row["polarity"] for row in rows] == ["normal", "reversed", "normal"]
    saved = json.loads(config.read_text())["sessions"][0]["speakers"]
    assert saved[1]["delay_ms"] == 12 and saved[0]["outputs"][0].get("delay_ms", 0) == 0
    assert abs(rows[2]["settings"]["measured_ms"] - 299.5) < WITHIN_MS

    levels_db = assert_aligned(room, [rack.card.tape(0), rack.card.tape(3), solo.card.tape()], hidden_ms)
    assert np.ptp(levels_db + 20 * np.log10(np.abs(gains))) < 0.5


def trims(server):
    return [speaker["trim_ms"] for speaker in server.speakers().values()]


def tuning(server):
    return server.api("GET", "sessions/main/tuning")[1]


def delays(server):
    return [output["delay_ms"] for output in tuning(server)["outputs"]]


def wait_for_signal(server):
    wait_for(lambda: (tuning(server)["run"] or {"seconds_left": 9})["seconds_left"] < 4.9)


def plays_music(room, speaker):
    [track] = room.recall([speaker], [PROBE], room.now_s() - 0.6, room.now_s() - 0.2)
    return np.isfinite(track.frames).any()


def test_trims_are_replaced_despite_an_overrun_and_an_interrupted_run_changes_nothing(room, song):
    server = room.server(song)
    speakers = near, far = [join(room, server, "near", ppm=-50), join(room, server, "far", ppm=120)]
    server.ctl("trim", "far", 40)
    hidden_ms = np.array([3.21, 187.65])
    heard_by = microphone(room, paths_from(near, hidden_ms[0]) + paths_from(far, hidden_ms[1]), ppm=-400)

    run = start(server, heard_by)
    wait_for_signal(server)
    run.send_signal(signal.SIGINT)
    assert finish(run, status=130) == ("", "tutti: nothing was changed: interrupted\n")
    wait_for(lambda: plays_music(room, far), patience_s=3)  # left alone, the hush lasts longer
    assert trims(server) == [0, 40] and delays(server) == [None, None]

    run = start(server, heard_by)
    wait_for_signal(server)
    run.send_signal(signal.SIGSTOP)
    room.epoch.wait_until(room.now_s() + 0.6)
    run.send_signal(signal.SIGCONT)
    out, _ = finish(run)
    assert re.search(r"\nfar +18[78]\.\d\d .* 184\.\d\d ms early, trim_ms 0\.00 \(was 40\.00\)\n2 of 2 calibrated", out)
    assert_aligned(room, [speaker.card.tape() for speaker in speakers], hidden_ms)
    assert [speaker["volume"] for speaker in server.speakers().values()] == [100, 100]

    for _ in range(2 * LONG):
        earlier = delays(server)
        finish(start(server, heard_by))
        assert delays(server) == pytest.approx(earlier, abs=WITHIN_MS)


def test_a_dry_run_changes_nothing(room, song):
    server = room.server(song)
    heard = join(room, server, "heard")
    server.ctl("trim", "heard", 25)
    out, _ = finish(start(server, microphone(room, paths_from(heard, 10)), "--dry-run"))
    assert "trim_ms 0.00 (was 25.00)\n1 of 1 measured. Nothing was changed." in out
    assert trims(server) == [25] and delays(server) == [None]


@only_long
def test_an_unheard_speaker_keeps_its_trim_and_a_lost_server_ends_the_run(room, song):
    server = room.server(song)
    speaker = join(room, server, "unheard")
    server.ctl("trim", "unheard", 25)
    out, errors = finish(start(server, microphone(room, [])), status=1)
    assert "unheard is left as it was: it was not heard" in errors and "refused: it was not heard" in out
    assert trims(server) == [25]

    run = start(server, microphone(room, paths_from(speaker, 10)))
    wait_for_signal(server)
    server.kill()
    assert "nothing was changed: cannot reach" in finish(run, status=1)[1]


def test_mistakes_are_named_before_any_signal(room, song):
    server = room.server(song)
    heard_by = microphone(room, [], rate=8000)
    assert re.match(r"default +1 input +8000 Hz", finish(start(server, heard_by, "--list-devices"))[0])
    for place in ["1", "1,", "1,2,x", "1,2,3,4", "1,5000", "nan,0"]:
        assert f'not "{place}"' in finish(start(server, heard_by, "--microphone", place), status=2)[1]
    assert "the session main has no speakers" in finish(start(server, heard_by), status=1)[1]
    join(room, server, "one")
    assert "its rate of 8000 Hz is not from 16000" in finish(start(server, heard_by), status=1)[1]
    assert "no microphone has that name" in finish(start(server, heard_by, "--device", "usb"), status=1)[1]


def test_a_speakers_microphone_tunes_the_room_and_then_a_newcomer_under_the_music(room, song):
    server = room.server(song)
    hidden_ms = np.array([4.4, 61.7, 233.3])
    cards = [room.card(ppm=ppm) for ppm in (60, -90, 20)]
    near = room.speaker(server.url, "near", card=cards[0])
    server.wait_for_state("near", "ready")
    assert "no speaker has a microphone" in server.try_ctl("tune", "start").stderr
    players = [near, join(room, server, "far", card=cards[1]), join(room, server, "late", card=cards[2])]
    server.ctl("mute", "late")
    heard_by = microphone(room, [path for pair in zip(players, hidden_ms) for path in paths_from(*pair)], ppm=-310)
    own_card = room.card()
    alsa = room.home("ear") / "both.conf"
    alsa.write_text(heard_by.definition("usb") + own_card.definition("default"))  # PortAudio aborts in the other order
    command = [BIN / "tutti-speaker", server.url, "--name", "ear", "--microphone", "usb"]
    ear = room.start(command, "ear", ALSA_CONFIG_PATH=str(alsa))
    server.wait_for_state("ear", "ready")
    server.ctl("volume", "ear", 0)
    children = Path(f"/proc/{ear.process.pid}/task/{ear.process.pid}/children")
    assert not children.read_text()

    assert "Tuning, with the microphone of ear" in server.ctl("tune", "start")
    wait_for(lambda: not tuning(server)["run"])
    assert [output["state"] for output in tuning(server)["outputs"]] == ["measured", "measured", "muted", "muted"]
    assert level_now(room, cards[2].tape()) == 0
    wait_for(lambda: not children.read_text())

    server.ctl("tune", "keep", "on", "ear")
    server.ctl("unmute", "late")
    unmuted_s = room.now_s()
    wait_for(lambda: delays(server)[2] is not None)
    assert np.isfinite(room.recall([near], [PROBE], unmuted_s, room.now_s() - 0.2)[0].frames).all()  # with no hush
    assert re.search(r"^late +22[89]\.\d\d +sure +slow, so every change", server.ctl("tune"), re.M)
    assert_aligned(room, [card.tape() for card in cards], hidden_ms, 0.5)


@only_long
def test_a_phone_is_aligned_with_a_native_speaker(room, song):
    server = room.server(song)
    native = join(room, server, "native")
    card = rig.VirtualCard(room.home("phone"), room.epoch, 120)
    env = environment(room.home("phone"), **card.environment(clock_ppm=0))
    phone = Process([REPOSITORY / "tests/rig/phone", server.url], env, room.home("phone") / "log")
    phone.card = card
    try:
        wait_for(lambda: [speaker["state"] for speaker in server.speakers().values()] == ["ready", "ready"])
        hidden_ms = np.array([5, 212.3])
        finish(start(server, microphone(room, paths_from(native, 5) + paths_from(phone, 212.3), ppm=200)))
        assert_aligned(room, [native.card.tape(), card.tape()], hidden_ms, PHONE_WITHIN_MS)
    finally:
        phone.stop()
