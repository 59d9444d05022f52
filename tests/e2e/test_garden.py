"""Cues, sounds that move and chance, by the recordings of real speakers and a browser, through a kill of the server.

Every sound is a noise of its own, so its moment and its level can be found in any mix."""

import json
import subprocess

import numpy as np
import pytest
from scipy import signal

import rig
from exhibits import Exhibit
from hearing import join
from programs import REPOSITORY, wait_for
from programs.process import Process, environment

BED, BEE, BELL, HORN, BIRD, STORM = range(6)
LENGTHS_S = {BED: 16, BEE: 16, BELL: 0.4, HORN: 7, BIRD: 0.25, STORM: 16}
SPEAKERS = [
    {"name": "west", "outputs": [{"channel": 1, "position": [0, 0], "layers": ["bed"]},
                                 {"channel": 2, "position": [4, 0], "layers": ["bed"]}]},
    {"name": "east", "outputs": [{"channel": 1, "position": [8, 0], "layers": ["bed"]}]},
]


@pytest.fixture(scope="module")
def sounds(probes):
    cut = [probe[: int(LENGTHS_S[index] * rig.RATE)] / 2 for index, probe in enumerate(probes)]
    for cue in (BELL, HORN, BIRD):
        cut[cue] *= signal.windows.tukey(len(cut[cue]), 0.01 / LENGTHS_S[cue])  # so that it has no click of its own
    return cut


@pytest.fixture(scope="module")
def garden(sounds, tmp_path_factory):
    files = {"calm/1 bed": BED, "calm/2 bee": BEE, "storm/1 bed": STORM, "cues/bell": BELL, "cues/horn": HORN,
             "cues/bird": BIRD}
    folder = rig.write_song(tmp_path_factory.mktemp("garden") / "Garden",
                            {f"{name}.wav": sounds[index] for name, index in files.items()})
    scatter = [{"cues": "bird", "every_s": [0.6, 1.4], "area": "everywhere"}]
    (folder / "song.json").write_text(json.dumps({"version": 1, "bpm": 120, "scatter": scatter}))
    return folder


def match(tape, part, start_s, end_s):
    """How loud the part is, if it starts on each frame between the two times."""
    heard = tape.samples[int(start_s * rig.RATE) : int(end_s * rig.RATE) + len(part)]
    return signal.correlate(heard, part, "valid", "fft") / np.dot(part, part)


def starts_s(tape, sound, start_s, end_s):
    levels = match(tape, sound[: rig.RATE // 4], start_s, end_s)
    return start_s + signal.find_peaks(levels, height=0.3, distance=rig.RATE // 10)[0] / rig.RATE


def level_and_place(tape, sound, time_s):
    """How loud a loop is for a fifth of a second, and the second of it that was playing at the start."""
    heard = tape.samples[round(time_s * rig.RATE) :][: rig.RATE // 5]
    looped = np.concatenate([sound, sound[: len(heard)]])
    first = signal.correlate(looped, heard, "valid", "fft").argmax()
    part = looped[first : first + len(heard)]
    return np.dot(part, heard) / np.dot(part, part), first / rig.RATE


def level(tape, sound, time_s):
    return level_and_place(tape, sound, time_s)[0]


def level_now(room, tape_of, sound):
    time_s = room.now_s()
    room.epoch.wait_until(time_s + 0.3)
    return level(tape_of(), sound, time_s)


def in_bed_s(tape, sounds, time_s):
    """A moment as a place in the music, which leaves out any latency that a browser does not report."""
    return level_and_place(tape, sounds[BED], time_s)[1]


@pytest.fixture
def phone(room):
    started = []

    def start(server):
        card = rig.VirtualCard(room.home("phone"), room.epoch, 120)
        env = environment(room.home("phone"), **card.environment(clock_ppm=0))
        started.append(Process([REPOSITORY / "tests/rig/phone", server.url], env, room.home("phone") / "log"))
        return card

    yield start
    for browser in started:
        browser.stop()


def test_boards_and_a_phone_play_cues_scatter_and_a_scene_together_with_the_server_dead(room, garden, sounds, phone):
    exhibit = Exhibit(room, garden, session={"mode": "build-up", "speakers": SPEAKERS})
    cards = [join(room, exhibit.server, name).card for name in ("west", "east")] + [phone(exhibit.server)]
    wait_for(lambda: [each["state"] for each in exhibit.server.speakers().values()] == ["ready"] * 3)

    def together(sound, start_s, end_s):
        """When each plays it, or None unless all do at the same places in the music."""
        room.epoch.wait_until(end_s + 0.7)
        tapes = [card.tape() for card in cards]
        found = [[in_bed_s(tape, sounds, s) for s in starts_s(tape, sounds[sound], start_s, end_s)] for tape in tapes]
        return found[0] if all(len(each) == len(found[0]) and np.allclose(each, found[0], atol=1e-4, rtol=0)
                               for each in found) else None

    def rings_once():
        start_s = room.now_s()
        answers = [exhibit.call("POST", "sessions/main/effects", {"effect": "bell", "on": "beat"}) for _ in range(3)]
        places_s = together(BELL, start_s, start_s + answers[-1]["in_seconds"] + 0.7)
        return places_s and len(places_s) == 1 and abs(places_s[0] * 2 - round(places_s[0] * 2)) < 2e-4

    # A busy machine can break up any moment of a browser's sound, so each check waits for one that is right.
    wait_for(rings_once)
    scene_s = exhibit.call("POST", "sessions/main/scene", {"scene": "storm", "seconds": 3, "fade_s": 0.5})["in_seconds"]
    scene_s += room.now_s()
    wait_for(lambda: room.now_s() > scene_s - 0.05)
    exhibit.server.kill()
    room.epoch.wait_until(scene_s + 4.5)
    for card in cards:
        during, after = ([max(level(card.tape(), sounds[sound], scene_s + after_s + s) for s in (0, 0.3, 0.6))
                          for sound in (BED, STORM)] for after_s in (1.1, 3.3))
        assert during[0] < 0.3 < during[1] and after[1] < 0.3 < after[0]
    assert wait_for(lambda: (birds := together(BIRD, room.now_s(), room.now_s() + 2.9)) and len(birds) >= 2)
    gaps_s = np.diff(starts_s(cards[0].tape(), sounds[BIRD], scene_s + 3.2, room.now_s() - 0.5))
    assert np.all((0.599 < gaps_s) & (gaps_s < 1.401)) and np.ptp(gaps_s) > 0


def test_a_cue_and_a_layer_cross_the_floor_at_a_steady_power_through_a_restart(room, garden, sounds):
    bee = {"name": "bee", "path": [[0, 1], [8, 1]], "seconds": 8}
    exhibit = Exhibit(room, garden, session={"speakers": SPEAKERS, "sounds": [bee]})
    west, east = (join(room, exhibit.server, name) for name in ("west", "east"))
    wait_for(lambda: len(starts_s(east.card.tape(), sounds[BIRD], 0, max(room.now_s() - 0.5, 0.1))))
    asked_s = room.now_s()
    in_s = exhibit.call("POST", "sessions/main/effects", {"effect": "horn", "path": [[0, 1], [8, 1]]})["in_seconds"]
    answered_s = room.now_s()
    room.epoch.wait_until(answered_s + 2)
    exhibit.server.kill()
    room.epoch.wait_until(answered_s + 3)
    exhibit.start(exhibit.server.port)
    room.epoch.wait_until(answered_s + 8.5)

    tapes = [west.card.tape(0), west.card.tape(1), east.card.tape(0)]
    (start_s,) = starts_s(tapes[0], sounds[HORN], asked_s, answered_s + 1.5)
    assert asked_s - 0.002 < start_s - in_s < answered_s + 0.002
    times_s = np.arange(0.2, 6.7, 0.4)
    horn, bee = (np.array([[level(tape, sounds[sound], start_s + s) for tape in tapes] for s in times_s])
                 for sound in (HORN, BEE))
    x_m = 8 * (times_s + 0.1) / LENGTHS_S[HORN]
    due = 1 / np.hypot(x_m[:, None] - np.array([0, 4, 8]), 1)
    due /= np.linalg.norm(due, axis=1, keepdims=True)
    full = np.median([level(tapes[0], sounds[BED], start_s + s) for s in times_s])
    assert np.sqrt(np.mean((horn / full - due)[due > 0.3] ** 2)) < 0.07  # the other noises alone make it 0.03
    assert np.abs(20 * np.log10(np.linalg.norm(bee, axis=1) / full)).max() < 1.5  # 1 dB, and the other noises
    assert set(bee.argmax(axis=1)) == {0, 1, 2}
    assert all(tape.glitches(start_s, start_s + 8).clicks == 0 for tape in tapes)


def test_adm_osc_moves_a_layer_and_osc_rings_a_cue_where_it_was_put(room, garden, sounds):
    port = room.free_port()
    exhibit = Exhibit(room, garden, osc={"port": port, "allow": ["127.0.0.1"]},
                      session={"speakers": SPEAKERS, "sounds": [{"name": "horn", "object": 9}]})
    west, east = (join(room, exhibit.server, name) for name in ("west", "east"))
    tapes = [lambda: west.card.tape(0), lambda: west.card.tape(1), east.card.tape]

    def send(words):
        subprocess.run(["oscsend", "127.0.0.1", str(port), *words.split()], check=True)

    def wait_to_hear_at(sound, output):
        wanted = [each == output for each in range(3)]
        wait_for(lambda: [level_now(room, tape, sounds[sound]) > 0.5 for tape in tapes] == wanted)

    for words, output in (("xyz fff 1 0 0", 2), ("aed fff 90 0 1", 0), ("x f 0", 1)):
        send(f"/adm/obj/2/{words}")
        wait_to_hear_at(BEE, output)
    send("/adm/obj/9/xyz fff 1 0 0")
    send("/tutti/main/effect/horn f 1")
    wait_to_hear_at(HORN, 2)
    send("/adm/obj/9/xyz fff -1 0 0")
    wait_to_hear_at(HORN, 0)
    moved = {each["name"]: each["moved_to"] for each in exhibit.call("GET", "sessions/main/sounds")["sounds"]}
    assert moved == {"horn": [0, 0], "2 bee": [4, 0]}
