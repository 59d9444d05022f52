"""`tutti render` with a config, a start and a seed, judged by the files that it writes."""

import json

import numpy as np
import pytest
from scipy import signal
from scipy.io import wavfile

import rig
from hearing import join
from programs import REPOSITORY, Room, wait_for
from rig import RATE

PIECE_HZ = {"Ash": 400, "Birch": 700, "Cedar": 1000}
PIECE_S = 1.5
LOOP_S = (7, 11, 13)
CORNERS = [[0, 0], [6, 0], [6, 4], [0, 4]]
SQUARE = {"name": "square", "outputs": [{"channel": n + 1, "position": at} for n, at in enumerate(CORNERS)]}


def tone(hz, seconds, level=0.2):
    return level * np.sin(2 * np.pi * hz * np.arange(round(seconds * RATE)) / RATE)


def write_song(folder, files, **keys):
    for name, samples in files.items():
        rig.write_probe(folder / f"{name}.wav", samples)
    (folder / "song.json").write_text(json.dumps({"bpm": None, "gain_db": 0, **keys}))


@pytest.fixture(scope="module")
def library(tmp_path_factory, probes):
    folder = tmp_path_factory.mktemp("songs")
    for title, hz in PIECE_HZ.items():
        write_song(folder / title, {"note": tone(hz, PIECE_S)})
    write_song(folder / "Trio", {name: probe[:RATE] for name, probe in zip(("1 wind", "2 rain", "3 bees"), probes)})
    clicks = {f"{s} s": np.pad(tone(1000, 0.02) * np.hanning(960), (4800, s * RATE - 5760)) for s in LOOP_S}
    write_song(folder / "Loops", clicks, free=True)
    garden = {"calm/bed": probes[3][:RATE // 2], "storm/bed": probes[4][:RATE // 2], "cues/bird": tone(6000, 0.2, 0.9),
              "calm/fly": probes[5][:35000], "storm/fly": probes[5][:35000]}
    write_song(folder / "Garden", garden, layers=["bed", {"name": "fly", "free": True}], order={"calm": 3, "storm": 1},
               scatter=[{"cues": "bird", "every_s": [0.4, 0.8], "gain_db": [-3, 0]}])
    packed, packing = folder / "packed", Room(folder)
    for title in (*PIECE_HZ, "Trio", "Loops", "Garden"):
        result = packing.run("tutti", "pack", folder / title, packed / title)
        assert result.returncode == 0, result.stderr
    return packed


def write_config(room, *sessions, **top):
    path = room.folder / "exhibit.json"
    path.write_text(json.dumps({"version": 1, "sessions": sessions, **top}))
    return path


def render(room, *arguments):
    """Each file's frames, as rows, by its name."""
    result = room.run("tutti", "render", *arguments, "--out", room.folder / "out")
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    files = {}
    for path in (room.folder / "out").iterdir():
        rate, samples = wavfile.read(path)
        assert rate == RATE
        files[path.stem] = samples.reshape(len(samples), -1) / 32767
        path.unlink()
    return files


def render_session(room, library, session, seconds, *options, **top):
    config = write_config(room, session, **top)
    return render(room, "--config", config, "--library", library, "--seconds", seconds, *options)


def levels(samples, hz, slice_s=0.01):
    """The amplitude at one frequency in each slice."""
    slices = samples.reshape(-1, round(slice_s * RATE))
    return 2 * np.abs(slices @ np.exp(2j * np.pi * hz * np.arange(slices.shape[1]) / RATE)) / slices.shape[1]


def runs(is_on):
    """The start and the end of each run of true slices, in seconds."""
    return np.flatnonzero(np.diff(is_on, prepend=False, append=False)).reshape(-1, 2) / 100


def pieces_heard(samples):
    """The start, the end and the title of each, in order."""
    return sorted((*run, title) for title, hz in PIECE_HZ.items() for run in runs(levels(samples, hz) > 0.03))


def test_each_output_has_its_channel_gain_delay_polarity_and_filters(room, library):
    outputs = [{"channel": 1}, {"channel": 2, "gain_db": -6, "polarity": "inverted", "delay_ms": 10},
               {"channel": 4, "high_pass_hz": 1000}, {"channel": [5, 6], "keep_awake": True}]
    speakers = [{"name": "rack", "outputs": [{**output, "layers": ["rain"]} for output in outputs]},
                {"name": "../hall/100%", "layers": ["rain"], "volume": 50, "trim_ms": -20}]
    files = render_session(room, library, {"playlist": [{"song": "Trio"}], "speakers": speakers}, 2, volume_ceiling=80)
    assert {name: file.shape for name, file in files.items()} == {"rack": (2 * RATE, 6),
                                                                  "%2E.%2Fhall%2F100%25": (2 * RATE, 2)}
    plain, changed, unused, filtered, left, right = files["rack"].T
    rain = render(room, library / "Trio", "--speakers", 2, "--seconds", 2)["speaker-2"][:, 0]
    assert rain.std() > 0.09 and plain == pytest.approx(0.64 * rain, abs=1e-4)
    assert np.abs(changed[480:] + 10 ** (-6 / 20) * plain[:-480]).max() < 1e-4
    assert not unused.any()
    wanted = signal.lfilter(*signal.butter(2, 1000, "high", fs=RATE), plain)
    assert np.abs(filtered - wanted)[480:].max() < 1e-4
    assert np.array_equal(left, right) and levels(left - plain, 15, 1) == pytest.approx(0.003, rel=0.02)
    assert np.abs(files["%2E.%2Fhall%2F100%25"][:-960, 0] - plain[960:] / 4).max() < 1e-4


@pytest.mark.parametrize("mode, layers", [("build-up", [{0}, {0, 1, 2}, {1}]), ("spread", [{0, 2}, {0, 1, 2}, {1}]),
                                          ("pinned", [set(), {0, 1, 2}, set()])])
def test_speakers_with_no_layers_take_seats_in_the_order_of_the_list(room, library, probes, mode, layers):
    speakers = [{"name": "a"}, {"name": "pa", "layers": "all"}, {"name": "b"}]
    files = render_session(room, library, {"mode": mode, "playlist": [{"song": "Trio"}], "speakers": speakers}, 1)
    shares = [[files[name][:, 0] @ probe[:RATE] / (0.01 * RATE) for probe in probes[:3]] for name in ("a", "pa", "b")]
    assert [set(np.flatnonzero(np.array(each) > 0.5)) for each in shares] == layers


def test_a_playlist_is_shuffled_by_its_weights_with_pauses_in_their_range(room, library):
    playlist = [item for title, weight in zip(PIECE_HZ, (2, 1, 1))
                for item in ({"song": title, "weight": weight}, {"pause_s": [1, 2]})]
    session = {"playlist": playlist, "seed": 5, "speakers": [{"name": "one", "outputs": [{"channel": 1}]}]}
    heard = pieces_heard(render_session(room, library, session, 42)["one"][:, 0])[:12]
    starts_s, ends_s, titles = zip(*heard)
    assert [sorted(titles[at : at + 4]) for at in (0, 4, 8)] == [["Ash", "Ash", "Birch", "Cedar"]] * 3
    assert all(title != following for title, following in zip(titles, titles[1:]))
    assert np.subtract(ends_s, starts_s) == pytest.approx(PIECE_S, abs=0.021)
    pauses_s = np.subtract(starts_s[1:], ends_s[:-1])
    assert 0.98 <= pauses_s.min() and pauses_s.max() <= 2.01 and np.ptp(pauses_s) > 0.3
    assert pieces_heard(render_session(room, library, session, 15, "--seed", 5)["one"][:, 0])[:4] == heard[:4]
    assert pieces_heard(render_session(room, library, session, 15, "--seed", 6)["one"][:, 0])[:4] != heard[:4]


def test_songs_cross_fade_at_equal_power_after_the_fade_of_the_opening(room, library):
    session = {"playlist": [{"song": "Ash"}, {"song": "Birch"}], "cross_fade_s": 0.4, "speakers": [{"name": "one"}],
               "hours": {"every_day": "10:00-18:00"}, "fade_s": 0.5}
    samples = render_session(room, library, session, 3)["one"][:, 0]
    ash, birch = (levels(samples, PIECE_HZ[title]) for title in ("Ash", "Birch"))
    assert ash[[0, 25, 50]] == pytest.approx([0, 0.1, 0.2], abs=0.005)
    assert np.hypot(ash, birch)[50:] == pytest.approx(0.2, rel=0.03)
    assert runs(ash > birch)[-2:, :].ravel()[1:3] == pytest.approx([1.3, 2.4], abs=0.011)


def test_a_moving_layer_passes_each_loudspeaker_and_keeps_its_total_power(room, library):
    speakers = [{"name": "rack", "outputs": SQUARE["outputs"][:3]}, {"name": "pair", "position": CORNERS[3]}]
    session = {"playlist": [{"song": "Ash"}], "mode": "pinned", "speakers": speakers,
               "sounds": [{"name": "note", "path": CORNERS, "seconds": 10}]}
    files = render_session(room, library, session, 11)
    assert np.array_equal(*files["pair"].T)
    powers = np.array([levels(each, PIECE_HZ["Ash"]) for each in np.hstack([files["rack"], files["pair"]]).T]) ** 2
    assert np.abs(10 * np.log10(powers.sum(axis=0) / 0.2**2)).max() < 1
    points = [*powers[:3], powers[3] + powers[4]]
    assert [np.argmax([point[100 * at_s] for point in points]) for at_s in (0, 3, 5, 8, 10)] == [0, 1, 2, 3, 0]
    assert np.abs(np.diff(np.sqrt(points))).max() < 0.005


@pytest.mark.parametrize("from_s", [0, 40 * 86400])
def test_loops_of_7_11_and_13_s_run_free(room, library, from_s):
    files = render(room, library / "Loops", "--speakers", 3, "--seconds", 28, "--from", from_s)
    heard_s = [runs(levels(file[:, 0], 1000) > 0.05)[:, 0] for file in files.values()]
    wanted_s = [np.arange(-from_s % loop_s, 28, loop_s) + 0.1 for loop_s in LOOP_S]
    assert sorted(each.round(2).tolist() for each in heard_s) == sorted(each.round(2).tolist() for each in wanted_s)


def test_a_song_alone_follows_its_weights_and_scatters_its_cues_by_the_seed(room, library, probes):
    first, again, other = (render(room, library / "Garden", "--speakers", 1, "--seconds", 8, "--seed", n)["speaker-1"]
                           for n in (3, 3, 4))
    assert np.array_equal(first, again)
    storms = [file[:, 0].reshape(4, 4, -1) @ probes[4][:RATE // 2] > 0.005 * RATE / 2 for file in (first, other)]
    assert all((each.sum(axis=1) == 1).all() for each in storms) and not np.array_equal(*storms)
    birds_s = [runs(levels(file[:, 0], 6000) > 0.3)[:, 0] for file in (first, other)]
    assert all(len(each) >= 13 and 0.39 <= np.diff(each).min() and np.diff(each).max() <= 0.81 for each in birds_s)
    assert not np.array_equal(*birds_s)


def garden_session(**more):
    """With all that has a memory or is left to chance."""
    outputs = [{**output, "layers": layers} for output, layers in zip(SQUARE["outputs"], (["bed"], [2], [3], [1]))]
    outputs[0] |= {"high_pass_hz": 20, "delay_ms": 3.3, "gain_db": -2}
    outputs[1] |= {"polarity": "inverted", "high_pass_hz": 500}
    return {"playlist": [{"song": "Garden", "weight": 2}, {"song": "Trio"}], "cross_fade_s": 0.3, "seed": 11,
            "sounds": [{"name": "fly", "path": CORNERS, "seconds": 3}],
            "speakers": [{"name": "square", "outputs": outputs}], **more}


def test_scattered_cues_fall_all_over_the_floor(room, library):
    session = {"playlist": [{"song": "Garden"}], "mode": "pinned", "speakers": [SQUARE]}
    powers = np.array([levels(each, 6000) for each in render_session(room, library, session, 15)["square"].T]) ** 2
    middles = (100 * runs(powers.sum(axis=0) > 0.1).mean(axis=1)).astype(int)
    assert set(powers[:, middles].argmax(axis=0)) == {0, 1, 2, 3}
    assert np.sqrt(powers.sum(axis=0)[middles]) == pytest.approx(0.77, abs=0.15)


@pytest.mark.parametrize("more, long_from, short_from", [
    ({}, "0", "9.5"),
    ({"playlist": [{"song": "Garden", "repeat": 5}, {"pause_s": [1, 2]}, {"song": "Trio"}]}, "26:00:00", "1d2h9.5s"),
    ({"playlist": [{"song": "Garden"}, {"song": "Trio"}]}, "300d", "7200h9.5s"),
])
def test_a_stretch_is_the_same_as_that_part_of_a_longer_one(room, library, more, long_from, short_from):
    session = garden_session(**more)
    session["speakers"].append({"name": "pa", "layers": "all", "trim_ms": 987.6, "delay_ms": 500, "keep_awake": True})
    long = render_session(room, library, session, 13, "--from", long_from)
    short = render_session(room, library, session, 3, "--from", short_from)
    for name, file in short.items():
        assert file.std() > 0.02
        assert np.abs(file - long[name][round(9.5 * RATE) :][: 3 * RATE]).max() <= 1.01 / 32767


def test_a_real_speaker_plays_what_is_rendered(room, library):
    playlist = [{"song": "Garden"}, {"song": "Trio"}, {"song": "Garden", "arrangement": "storm", "repeat": 3}]
    session, seconds = garden_session(playlist=playlist, shuffle=True, seed=3), 4  # it starts with Garden
    rendered = render_session(room, library, session, seconds)["square"]
    server = room.server("--library", library, "--config", write_config(room, session))
    server.ctl("stop")
    speaker = join(room, server, "square", channels=4)
    segments = {path.stem for path in (library / "Garden").rglob("*.opus")}
    wait_for(lambda: segments <= {path.stem for path in room.home("square").glob(".cache/tutti/stems/*")})
    server.ctl("play")
    wait_for(lambda: speaker.card.tape(3).first_sound_s() < room.now_s())
    start = round(speaker.card.tape(3).first_sound_s() * RATE) - RATE // 10
    room.epoch.wait_until(start / RATE + seconds + 0.2)
    heard = np.stack([speaker.card.tape(channel).samples[start:][: (seconds + 1) * RATE] for channel in range(4)], 1)
    lag = int(signal.correlate(heard[: RATE * 6 // 5, 3], rendered[:RATE, 3], "valid").argmax())
    # Its clock wanders by microseconds, so each tenth of a second is moved to its best fraction of a frame.
    for at in range(RATE // 10, seconds * RATE, RATE // 10):
        wanted, got = (np.fft.rfft(frames[:4800] * np.hanning(4800)[:, None], axis=0)
                       for frames in (rendered[at:], heard[at + lag :]))
        shift = np.fft.fftshift(np.fft.irfft((got * wanted.conj()).sum(axis=1), 100 * 4800)).argmax() / 100 - 2400
        error = got - wanted * np.exp(-2j * np.pi * shift * np.arange(len(got)) / 4800)[:, None]
        assert abs(shift) < RATE / 1000 and np.linalg.norm(error) < 0.05 * np.linalg.norm(wanted), at / RATE


def test_a_session_with_no_playlist_plays_the_first_song_or_the_bundled_one(room, library):
    config = write_config(room, {"name": "hall", "speakers": [{"name": "x"}]}, {"speakers": [{"name": "y"}]})
    given = render(room, library / "Birch", library / "Ash", "--config", config, "--session", "Hall", "--seconds", 1)
    assert pieces_heard(given["x"][:, 0]) == [(0, 1, "Birch")]
    bundled = render(room, "--config", config, "--seconds", 1)["y"]
    assert bundled.any()
    assert np.array_equal(bundled, render(room, REPOSITORY / "stems", "--speakers", 1, "--seconds", 1)["speaker-1"])


def test_more_speakers_than_are_played_at_once_keep_their_seats(room, library):
    files = render(room, library / "Trio", "--speakers", 258, "--seconds", 0.01)
    assert len(files) == 258 and files["speaker-1"].any()
    assert [np.array_equal(files["speaker-258"], files[f"speaker-{n}"]) for n in (1, 2, 3)] == [False, False, True]


ONE = {"speakers": [{"name": "one"}]}


@pytest.mark.parametrize("sessions, options, parts", [
    ([ONE], "--from 1:75", ["--from", "1:75", "1:30:00"]),
    ([ONE], "--from 5x", ["--from", "5x"]),
    ([ONE], "--from 367d", ["--from", "366d"]),
    ([ONE], "--seed 0", ["--seed", "1 to"]),
    ([ONE], "--speakers 2", ["--speakers", "--config"]),
    ([ONE], "--session attic", ["attic", "there are main"]),
    ([ONE], "--library /no/such/folder", ["/no/such/folder", "No such file"]),
    ([ONE], "/no/such/song", ["/no/such/song"]),
    ([{"name": "a"}, {"name": "b"}], "", ["--session", "a, b"]),
    ([], "", ["exhibit.json", '"sessions"']),
    ([{}], "", ["main", '"speakers"']),
    ([{**ONE, "mode": "pinned"}], "--mode spread", ["--mode", "pinned"]),
    ([{**ONE, "playlist": [{"song": "Oak"}]}], "", ["exhibit.json: line 1", "Oak", "the library has"]),
    ([{**ONE, "sede": 1}], "", ["exhibit.json: line 1", "sede"]),
])
def test_a_mistake_gets_one_line_and_no_files(room, sessions, options, parts):
    result = room.run("tutti", "render", "--config", write_config(room, *sessions), "--seconds", 1,
                      "--out", room.folder / "out", *options.split())
    assert result.returncode in (1, 2) and len(result.stderr.splitlines()) == 1, result.stderr
    assert all(part in result.stderr for part in parts), result.stderr
    assert not (room.folder / "out").exists()
