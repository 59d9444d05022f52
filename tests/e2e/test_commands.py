"""`tutti render`, and what the programs say about mistakes."""

import json
import os

import numpy as np
import pytest
from scipy.io import wavfile

import rig
from exhibits import Exhibit
from programs import REPOSITORY, StandIn


def render(room, song, *arguments):
    result = room.run("tutti", "render", song, "--out", room.folder / "out", *arguments)
    assert result.returncode == 0, result.stderr
    files = [wavfile.read(path) for path in sorted((room.folder / "out").glob("speaker-*.wav"))]
    assert {rate for rate, _ in files} == {48000}
    return [samples[:, 0] / 32768 for _, samples in files]


def error_db(heard, wanted):
    """In the worst 10 ms."""
    return 20 * np.log10((heard - wanted).reshape(-1, 480).std(axis=1).max() / wanted.std())


CODEC_ERROR_DB = -15  # a shift of one sample is -11


def test_render_gives_each_seat_its_layer_from_song_time_zero_across_the_seam(room, probe_song, probes):
    speakers = render(room, probe_song, "--speakers", 4, "--seconds", 18)
    for heard, layer in zip(speakers, (0, 1, 2, 0), strict=True):
        assert error_db(heard, np.resize(probes[layer], 18 * rig.RATE)) < CODEC_ERROR_DB
        assert rig.Tape(heard, rig.RATE).glitches(0, 18) == (0, 0)


def test_a_signal_split_over_two_arrangements_comes_back(room):
    whole = np.random.default_rng(1).normal(0, 0.3, 32 * rig.RATE)
    spectrum = np.fft.rfft(whole)
    whole = np.fft.irfft(spectrum * (np.fft.rfftfreq(len(whole), 1 / rig.RATE) < 3000))
    song = rig.write_song(room.folder / "Split", dict(zip(("a/x.wav", "b/x.wav"), np.split(whole, 2))))
    (heard,) = render(room, song, "--speakers", 1, "--seconds", 31, "--switch", "15:b")
    assert error_db(heard, whole[: len(heard)]) < CODEC_ERROR_DB


@pytest.mark.parametrize("requests, b_from_s, b_until_s", [
    (["4.5:b", "5:a"], 0, 0),
    (["4.5:b", "5.9:a"], 6, 8),
    (["15:b", "15.5:a"], 0, 0),
    (["15:b", "15.9:a"], 16, 18),
])
def test_a_to_b_to_a_within_a_bar_leaves_all_speakers_agreeing(room, probe_song, probes, requests, b_from_s, b_until_s):
    speakers = render(room, probe_song, "--speakers", 3, "--seconds", 20, *(f"--switch={r}" for r in requests))
    in_b = slice(b_from_s * rig.RATE, b_until_s * rig.RATE)
    for layer, heard in enumerate(speakers):
        wanted = np.resize(probes[layer], len(heard))
        wanted[in_b] = np.resize(probes[layer + 3], len(heard))[in_b]
        for join in {in_b.start, in_b.stop} - {0}:
            wanted[join - 240 : join] = heard[join - 240 : join]
        assert error_db(heard, wanted) < CODEC_ERROR_DB
        assert rig.Tape(heard, rig.RATE).glitches(0, 20) == (0, 0)


def test_an_order_advances_by_itself_in_a_fractional_tempo_and_an_odd_metre(room, probes):
    pass_frames = 2 * 7 * 0.5 * 60 / 133.3 * rig.RATE
    stems = {f"{name}/x.wav": probes[n][: round(pass_frames)] for n, name in enumerate("ab")}
    song = rig.write_song(room.folder / "Odd", stems)
    (song / "song.json").write_text(json.dumps({"bpm": 133.3, "metre": "7/8", "bars": 2, "order": ["b", "b", "a"]}))
    (heard,) = render(room, song, "--speakers", 1, "--seconds", 64)
    for number in range(20):
        start = round(number * pass_frames)
        assert error_db(heard[start : start + 96000], probes[(1, 1, 0)[number % 3]][:96000]) < CODEC_ERROR_DB


def test_the_server_plays_the_bundled_song_by_default(room):
    server = room.server()
    guest = StandIn(server, "guest").joined()
    status = json.loads(server.ctl("status", "--json"))
    bundled = json.loads((REPOSITORY / "stems/song.json").read_text())
    assert (status["playing"], status["song"], status["arrangement"]) == (True, bundled["title"], "intro")
    assert [(s["name"], s["seat"], s["layers"]) for s in status["speakers"]] == [("guest", 1, ["groove"])]
    guest.send("report", ready=True, clock=[1234.5, 2500, 1200.5, 3, 40])
    server.wait_for_state("guest", "ready")
    assert server.ctl("status").split()[-5:] == ["1234.5", "2.50", "ms", "1200.5", "40.0"]


@pytest.mark.parametrize("layer_count, shown", [(3, "second violins 0, second violins 1"), (8, "8 layers")])
def test_the_columns_of_status_line_up_under_long_names_and_many_layers(room, probes, layer_count, shown):
    stems = {f"a/second violins {n}.wav": np.roll(probes[n % len(probes)], n) for n in range(layer_count)}
    session = {"speakers": [{"name": "pa", "layers": "all"}]}
    server = Exhibit(room, rig.write_song(room.folder / "Strings", stems), session=session).server
    guests = [StandIn(server, name).joined() for name in ("pa", "Zoë in the corner by the door")]
    heading, *rows = server.ctl("status").splitlines()[-1 - len(guests):]
    assert rows[0].index(shown) == heading.index("LAYERS")
    assert [row.index(" 100 ") + 4 for row in rows] == [heading.index("VOLUME") + len("VOLUME")] * 2


def assert_one_line(result, *parts):
    assert result.returncode in (1, 2) and len(result.stderr.splitlines()) == 1, result.stderr
    assert all(str(part) in result.stderr for part in parts), result.stderr


@pytest.mark.parametrize("command, parts", [
    ("tutti-server --port 70000", ["--port", "70000"]),
    ("tutti-server --port", ["--port", "needs a value"]),
    ("tutti-server --colour red", ["unknown option --colour"]),
    ("tutti-server /no/such/song", ["/no/such/song", "No such file"]),
    ("tutti-server --listen nowhere", ["nowhere", "not an IPv4 or IPv6 address"]),
    ("tutti-server --tls-cert /no/cert --tls-key /no/key", ["/no/cert", "No such file"]),
    ("tutti-server --public-url party", ["--public-url", "http://"]),
    ("tutti-speaker ftp://x", ["ftp://x", "http://"]),
    ("tutti-speaker --name \033[2J", ["--name", "plain text"]),
    ("tutti-speaker --session a/b", ["--session", "a/b"]),
    ("tutti-speaker --cache-limit 2GB", ["--cache-limit", "2GB"]),
    ("tutti dance", ["dance"]),
    ("tutti ctl switch", ["switch ARRANGEMENT"]),
    ("tutti ctl trim 1 soon", ["soon", "number"]),
    ("tutti ctl status", ["no host key", "TUTTI_HOST_KEY"]),
    ("tutti render x --speakers 0 --seconds 1 --out y", ["--speakers", "1 to"]),
    ("tutti render x --switch chorus", ["SECONDS:NAME"]),
])
def test_a_bad_option_gets_one_line_that_names_it(room, command, parts):
    assert_one_line(room.run(*command.split()), *parts)


def test_with_no_sound_card_the_speaker_says_how_to_list_them(room):
    card = rig.VirtualCard(room.folder, room.epoch, 1)
    assert "default" in room.run("tutti-speaker", "--list-devices", **card.environment()).stdout
    assert_one_line(room.run("tutti-speaker", "--list-devices", ALSA_CONFIG_PATH="/dev/null"), "no sound card")


def test_a_refusal_of_real_time_priority_is_reported(room, server):
    humbled = ["prlimit", "--rtprio=0", *(["setpriv", "--bounding-set=-sys_nice"] if os.geteuid() == 0 else [])]
    room.speaker(server.url, "humble", wrapper=humbled).wait_for_log("real-time priority was refused")


def test_what_a_running_server_refuses_is_one_line_too(room, server):
    assert_one_line(server.try_ctl("switch", "c"), '"c"', "a, b")
    assert_one_line(server.try_ctl("--session", "attic", "play"), "attic")
    assert_one_line(room.run("tutti", "ctl", "--server", server.url, "stop", TUTTI_HOST_KEY="guess"), "key is wrong")
    assert_one_line(room.run("tutti-server", "--listen", server.host, "--port", server.port), server.port, "in use")
    assert_one_line(room.run("tutti-server", "--listen", server.host, "--port", 0), "--state-dir")
    server.stop()
    assert_one_line(server.try_ctl("status"), "cannot reach", server.port)


def test_state_of_a_later_version_is_not_overwritten(room):
    text, cause = '{"version": 3}', "version is 3"
    (room.folder / "state.json").write_text(text)
    result = room.run("tutti-server", "--listen", "127.0.0.1", "--port", 0, "--state-dir", room.folder)
    assert_one_line(result, "state.json", cause)
    assert (room.folder / "state.json").read_text() == text
