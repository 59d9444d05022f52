"""A real speaker before a server that sends nonsense. The room fails a test in which a speaker crashes."""

import json
import random
import time

import numpy as np
import pytest

from hearing import usual_probes, wait_to_hear
from programs import REPOSITORY, wait_for
from programs.mock_server import EPOCH, MockServer

MB = 1 << 20
MAX_GROWTH_MB = 300  # the sanitizers' own bookkeeping is most of it
HUGE = 2**63 - 1
OUTPUT = {"channels": [0, 1], "gain": -1, "delay_ms": 500, "high_pass_hz": 2000}


@pytest.fixture
def mock(probe_song, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "quarantine_size_mb=8")  # or freed memory would count as growth
    with MockServer() as server:
        for segment in probe_song.glob("segments/*"):
            server.offer(segment.read_bytes())
        effects = REPOSITORY / "stems/effects"
        server.offer((effects / "effects.opus").read_bytes())
        server.files["effects.json"] = (effects / "effects.json").read_bytes()
        server.manifest = (probe_song / "song.json").read_bytes()
        server.song = server.offer(server.manifest)
        yield server


def entry(song, **changes):
    usual = {"start": 0, "playing": True, "arrangement": 0, "order_step": -1, "grid": 0, "origin_beat": 0}
    return {**usual, "song": song, **changes}


def place(**changes):
    return {"start": 0, "mode": "build-up", "seat": 1, "sharers": 0, **changes}


def state(*timeline, session=(), **own_part):
    return {"type": "state", "protocol": 1, "epoch": EPOCH,
            "session": {"name": "main", "timeline": timeline, **dict(session)},
            "speaker": {"seating": [place()], **own_part}}


def changed_song(mock, change):
    manifest = json.loads(mock.manifest)
    change(manifest)
    return mock.offer(json.dumps(manifest).encode())


def peak_mb(speaker):
    return speaker.memory_kb("VmHWM") / 1024


def behave(room, mock, speaker, probes, name="one", arrangement=1):
    mock.link(name).send(state(entry(mock.song, arrangement=arrangement)))
    wait_to_hear(room, speaker, probes, {3 * arrangement})


@pytest.fixture
def speaker(room, mock, probes):
    """It is playing, and must afterwards play again, having stayed within full scale and its memory."""
    playing = room.speaker(mock.url, "one")
    behave(room, mock, playing, probes, arrangement=0)
    before_mb = peak_mb(playing)
    yield playing
    behave(room, mock, playing, probes)
    assert peak_mb(playing) - before_mb < MAX_GROWTH_MB
    assert all(np.abs(playing.card.tape(channel).samples[: int(room.now_s() * 48000)]).max() <= 1 for channel in (0, 1))
    assert len(playing.log.splitlines()) < 50 and "\x1b" not in playing.log


def test_a_bad_message_gets_one_line_and_a_new_connection(room, mock, probes):
    good = entry(mock.song)
    refusals = {
        "not a JSON object": '{"type": "state", \udcff',
        "nested over the limit": "[" * 60000,
        "over the limit of 262144": state(good, name="x" * MB),
        "at most 32 entries": state(*(entry(mock.song, start=start) for start in range(33))),
        "entry 1 is malformed": state(entry(mock.song, grid="0")),
        "does not fit the song": state(entry(mock.song, arrangement=2)),
        "output 1 is malformed": state(good, outputs=[{**OUTPUT, "gain": 9}]),
        r"it said: \?\[2Jgone": {"type": "error", "error": "\x1b[2Jgone"},
    }
    # A speaker rests for seconds after each, so each has a speaker of its own.
    mock.greeting = [state(good)]
    speakers = [room.speaker(mock.url, str(number)) for number in range(len(refusals))]
    for number, (speaker, (cause, message)) in enumerate(zip(speakers, refusals.items())):
        link = mock.link(str(number))
        link.send(message)
        speaker.wait_for_log(cause)
        wait_for(lambda: not link.is_open)
    for number in range(len(speakers)):
        mock.link(str(number)).send(state(entry(mock.song, arrangement=1)))
    wait_for(lambda: all(usual_probes(track) == {3} for track in room.listen(speakers, probes, 0.5)))


def test_absurd_states_and_floods(room, mock, speaker):
    loud = changed_song(mock, lambda manifest: manifest["packed"].update(gain_db=96))
    now = mock.now_frame()
    path = {"start": now, "stops": [[0, -1000, 0], [1, 0, 0]], "rolloff_db": 18}
    cues = [{"bank": loud, "index": n % 3, "start": now, "end": now + (1, 2**50)[n // 8 % 2],
             **({"path": path} if n % 5 else {})} for n in range(64)]
    scenes = [entry(loud, start=now + n, grid=now, end=2**50, fall=5760000) for n in range(4)]
    shared = {"volume": 1e300, "levels": [1e300] * 64, "ceiling": 1e300, "cue_banks": [loud], "scenes": scenes}
    shared["floor"] = {"points": [[0, 0]] * 256, "paths": [path] * 64, "layers": {loud: [1, 64, 65]}}
    deafening = state(entry(loud), session=shared, seating=[place(mode="spread")], identify=now, sweep=now,
                      outputs=[OUTPUT] * 2, floor_points=[1, 256], cues=cues)
    behind = {"songs": [mock.song], "items": [[1, -1, 1], [0, 48000, 9]] * 128, "shuffled": True, "start": 1 - 2**50}
    absurd = [
        state(), state(entry(mock.song), seating=[]), {"type": 5}, {"type": "state" * 9000}, b"", b"\3" * 60000,
        state(*(entry(mock.song, start=now + n, arrangement=n % 2, fade=5760000) for n in range(32))),
        state(entry(mock.song, start=2**51 - 1, grid=1 - 2**51), identify=HUGE, sweep=-1e300, trim_ms=-1000),
        state(entry(mock.song), seating=[place(start=-HUGE - 1, seat=2**31 - 1, sharers=-1), place(start=HUGE)]),
        state(*(entry(f"{n:032x}", start=n) for n in range(32))),
        {**state(entry(mock.song)), "epoch": EPOCH + 1},
        state(entry(mock.song, start=-2**50, grid=-2**50), session={"playlist": behind}),
    ]
    link = mock.link("one")
    assert link.survives(deafening)
    wait_for(lambda: np.abs(speaker.card.tape().window(room.now_s() - 0.2, 0.1)).max() > 0.9)
    assert all(link.survives(message) for message in absurd)
    dice = random.Random(1)
    noise = [bytes([dice.randrange(6)]) + dice.randbytes(dice.choice([15, 40])) for _ in range(20000)]
    assert link.survives(*noise, *dice.choices([deafening, *absurd[6:]], k=1000))


def test_a_server_cannot_keep_a_speaker_downloading_or_writing(room, mock, speaker):
    link, started = mock.link("one"), time.monotonic()
    mock.asked.clear()
    for number in range(300):
        link.send({**state(entry("f" * 32)), "token": f"{number:032x}"})
        time.sleep(0.003)
    assert link.survives()
    assert mock.asked.count("f" * 32) < 10 + 5 * (time.monotonic() - started)
    assert speaker.log.count("now has its own") == 1


def test_manifests_that_are_never_played_do_not_fill_the_disk(room, mock):
    speaker = room.speaker(mock.url, "one", options=["--cache-limit", "10"])
    for number in range(8):
        song = mock.offer(b" " * (3 * MB + number))
        mock.link("one").send(state(entry(song)))
        wait_for(lambda: song in mock.asked)
    speaker.wait_for_log("--cache-limit")
    assert speaker.stop() == 0
    assert sum(file.stat().st_size for file in room.home("one").glob(".cache/**/*")) < 14 * MB


def test_a_clock_that_leaps_about(room, mock, speaker):
    honest, dice = mock.clock_ns, random.Random(1)
    for lie in (lambda: dice.randrange(2**64), lambda: HUGE - 10**12 + honest() % 10**12):
        mock.clock_ns = lie
        assert mock.link("one").survives({**state(entry(mock.song)), "epoch": dice.randrange(8, 999)})
        time.sleep(0.5)
    mock.clock_ns = honest


def test_bad_manifests_and_segments(room, mock, speaker):
    def with_segments(content):
        def change(manifest):
            stem = manifest["packed"]["arrangements"][0]["stems"][0]
            stem["segments"] = [name] * len(stem["segments"])
        name = mock.offer(content)
        return changed_song(mock, change), name

    def alone(content):
        return [mock.offer(content)] * 2

    segment = mock.files[json.loads(mock.manifest)["packed"]["arrangements"][0]["stems"][0]["segments"][0]]
    forged = with_segments(b"something else")
    mock.files[forged[1]] = segment
    cases = [
        alone(b""), alone(mock.manifest[:-9]), alone(b"[" * MB), alone(b" " * 17 * MB),
        alone(b'{"title": [' + b"{}," * 5 * MB + b"{}]}"),
        [changed_song(mock, lambda manifest: manifest["packed"]["arrangements"][0].update(segment_frames=0))] * 2,
        with_segments(b""), with_segments(segment[:-999]), with_segments(segment * 2), with_segments(bytes(2 * MB)),
        with_segments(mock.files[json.loads(mock.files["effects.json"])["audio"]]), forged,
    ]
    link = mock.link("one")
    for song, bad_file in cases:
        link.send(state(entry(song)))
        wait_for(lambda: bad_file in mock.asked)
    start_s = room.now_s()
    room.epoch.wait_until(start_s + 0.7)
    assert not speaker.card.tape().window(start_s + 0.4, 0.2).any()
    assert link.is_open and "cannot load the song" in speaker.log
