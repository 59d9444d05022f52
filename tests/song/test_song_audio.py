"""What comes out of a packed song is what went in: in time, in level, and across every join."""
import numpy as np
import pytest

from song_tools import RATE, add_chunk, click_db, db, error_db, rms, sweep, times, tone, write, write_song_json

NO_CLICK_DB = -85


def lag_frames(played, expected):
    """To a fraction of a frame, from how much of the error looks like the signal's slope."""
    slope = np.gradient(expected)
    return -np.dot(played - expected, slope) / np.dot(slope, slope)


def kick(seconds):
    t = times(seconds)
    return 0.6 * np.exp(-t * 40) * np.sin(2 * np.pi * (50 * t + 12 * (1 - np.exp(-t * 60))))


def test_every_format_and_rate_keeps_its_time_and_level(tutti, song):
    rates = {"1.wav": 48000, "2.WAV": 44100, "3.Aiff": 96000, "4.flac": 22050, "5.ogg": 44100, "6.opus": 48000,
             "7.MP3": 44100, "8.wav": 44101, "9.wav": 8000}
    for index, (name, rate) in enumerate(rates.items()):
        write(song / name, sweep(1, rate) / (index + 2), rate)
    packed = tutti.pack(song)
    for index, name in enumerate(rates):
        played, expected = packed.play(layer=index), sweep(1) / (index + 2)
        assert error_db(played, expected) < -20, name
        assert abs(lag_frames(played, expected)) < 0.05, name
        assert abs(db(rms(played) / rms(expected))) < 0.15, name


def test_every_depth_and_container(tutti, song):
    codes = {"u8.wav": 0x010005, "s16.wav": 0x010002, "s32.wav": 0x010004, "double.wav": 0x010007,
             "extensible.wav": 0x130003, "large.wav": 0x220003, "apple.caf": 0x180003}
    for name, code in codes.items():
        write(song / name, sweep(0.3) / 2, code=code)
    add_chunk(song / "s16.wav", b"odd!", b"abc")
    packed = tutti.pack(song)
    assert all(error_db(packed.play(layer=layer), sweep(0.3) / 2) < -20 for layer in range(len(codes)))


def test_mp3_with_no_record_of_its_delay(tutti, song):
    path = write(song / "a.mp3", sweep(1, 44100), 44100)
    content = path.read_bytes()
    path.write_bytes(content[content.index(content[:2], 4):])  # without the first frame, which holds the record
    write(song / "b.wav", sweep(1))
    played = tutti.pack(song).play()
    assert len(played) == RATE
    assert error_db(played, sweep(1)) < -20
    assert "delay" in tutti.check(song)["guesses"][0]


def test_silence_is_kept_in_place_and_not_stored(tutti, song):
    late = np.concatenate([np.zeros(7 * RATE), sweep(2)])
    write(song / "early.wav", sweep(1, 44100), 44100)
    write(song / "late.wav", late)
    packed = tutti.pack(song)
    assert [name is None for name in packed.stem(layer=0)["segments"]] == [False, True, True]
    assert [name is None for name in packed.stem(layer=1)["segments"]] == [True, True, False]
    assert error_db(packed.play(layer=0), np.concatenate([sweep(1), np.zeros(8 * RATE)])) < -25
    assert error_db(packed.play(layer=1), late) < -25


def test_channels_stay_apart_unless_identical(tutti, song):
    write(song / "a.wav", np.stack([tone(440, 0.5), tone(660, 0.5)], 1))
    write(song / "b.wav", np.stack([tone(440, 0.5), tone(440, 0.5)], 1))
    packed = tutti.pack(song)
    assert [packed.stem(layer=layer)["channels"] for layer in (0, 1)] == [2, 1]
    assert error_db(packed.play(channel=0), tone(440, 0.5)) < -25
    assert error_db(packed.play(channel=1), tone(660, 0.5)) < -25
    assert error_db(packed.play(layer=1), tone(440, 0.5)) < -25


def test_loud_layers_that_never_coincide_keep_their_level(tutti, song):
    burst = tone(440, 0.2, level=0.9) * np.hanning(9600)
    write(song / "a.wav", burst)
    write(song / "b.wav", np.concatenate([0 * burst, burst]))
    assert tutti.pack(song).packed["gain_db"] == 0


def test_gain_covers_layers_that_clip_only_without_the_others(tutti, song):
    for name, level in (("a", 0.8), ("b", 0.8), ("c", -0.8)):
        write(song / f"{name}.wav", tone(440, 0.5, level=level))
    packed = tutti.pack(song)
    assert db(np.abs(packed.play(layer=0) + packed.play(layer=1)).max()) == pytest.approx(-1, abs=0.1)


@pytest.mark.parametrize("rate", [48000, 44100])
@pytest.mark.parametrize("hertz", [440, 440.37, 41.3])
def test_a_loop_never_clicks(tutti, song, hertz, rate):
    write(song / "a.wav", tone(hertz, 1, rate), rate)
    assert click_db(tutti.pack(song).play(0, 0), RATE) < NO_CLICK_DB


def test_segments_join_without_a_trace(tutti, song):
    write(song / "a.wav", sweep(8.5))
    packed = tutti.pack(song)
    played, step = packed.play(), packed.packed["arrangements"][0]["segment_frames"]
    assert step == 136000
    for join in (step, 2 * step):
        assert click_db(played, join) < NO_CLICK_DB
        assert error_db(played[join - 480:join + 480], sweep(8.5)[join - 480:join + 480]) < -30


def noise_below_3_khz(seconds):
    spectrum = np.fft.rfft(np.random.default_rng(1).normal(0, 0.3, round(seconds * RATE)))
    return np.fft.irfft(spectrum * (np.arange(len(spectrum)) < 3000 * seconds))


@pytest.mark.parametrize("signal, within_db", [(sweep(2), -30), (noise_below_3_khz(2), -20)], ids=["sweep", "noise"])
def test_a_signal_split_over_two_arrangements_comes_back_whole(tutti, song, signal, within_db):
    write(song / "a" / "x.wav", signal[:RATE])
    write(song / "b" / "x.wav", signal[RATE:])
    played = tutti.pack(song).play(0, 1, 1, 0, 0)
    assert error_db(played[RATE - 240:RATE + 240], signal[RATE - 240:RATE + 240]) < within_db
    for join in range(1, 5):
        assert click_db(played, join * RATE) < NO_CLICK_DB


def test_a_drum_on_the_downbeat_gets_no_pre_echo(tutti, song):
    write(song / "a" / "x.wav", kick(1))
    write(song / "b" / "x.wav", tone(300, 1))
    played = tutti.pack(song).play(0, 0)
    assert db(rms(played[RATE - 240:RATE]) / rms(kick(0.005))) < -35
    assert error_db(played[RATE:RATE + 480], kick(0.01)) < -25


def test_a_note_held_under_the_downbeat_is_kept(tutti, song):
    loop = kick(1) + tone(110, 1)
    write(song / "a.wav", loop)
    assert error_db(tutti.pack(song).play(0, 0)[RATE - 240:RATE], loop[-240:]) < -25


def test_a_note_cut_off_before_the_downbeat_is_faded(tutti, song):
    write(song / "a.wav", kick(1) + tone(110, 1) * times(1))
    assert abs(tutti.pack(song).play(0, 0)[RATE - 1]) < 0.02


def test_a_short_loop_repeats_on_a_fractional_grid(tutti, song):
    bar = 4 * 60 / 397
    write(song / "a.wav", sweep(bar, 44100), 44100)
    write_song_json(song, bpm=397, bars=8)
    played = tutti.pack(song).play()
    assert len(played) == round(8 * bar * RATE)
    for index in range(1, 8):
        start = round(index * bar * RATE)
        assert abs(lag_frames(played[start:start + 20000], sweep(bar)[:20000])) < 0.05
        assert click_db(played, start) < NO_CLICK_DB


@pytest.mark.parametrize("extra_frames", [-9, 9])
def test_rounding_in_a_stems_length_is_absorbed(tutti, song, extra_frames):
    write(song / "a.wav", tone(440, 1 + extra_frames / RATE))
    write_song_json(song, bpm=240, bars=1)
    played = tutti.pack(song).play(0, 0)
    assert error_db(played[RATE - 480:RATE + 480], tone(440, 2)[RATE - 480:RATE + 480]) < -30
    assert click_db(played, RATE) < NO_CLICK_DB
    assert tutti.check(song)["guesses"] == []
