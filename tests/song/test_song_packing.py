"""The cache and `tutti pack` can be trusted with a user's files."""
import fcntl
import hashlib
import os
import pty
import re
import resource
import shutil
import signal
import time

import pytest

from song_tools import contents, error_db, sweep, tone, write, write_song_json


def encodes(tutti, song):
    return "encoding" in tutti.run("check", song)[1]


@pytest.fixture
def song(song):
    write(song / "a.wav", sweep(0.5))
    return song


def test_a_song_is_encoded_again_only_when_it_changes(tutti, song):
    first = tutti.check(song)
    assert not encodes(tutti, song) and tutti.check(song) == first
    before = (song / "a.wav").stat()
    write(song / "a.wav", tone(440, 0.5))
    os.utime(song / "a.wav", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert error_db(tutti.pack(song).play(), tone(440, 0.5)) < -25
    write_song_json(song, bitrate=64)
    assert encodes(tutti, song)
    assert len(list(tutti.cache.iterdir())) == 1


def test_an_entry_in_use_stays_and_one_whose_source_is_gone_does_not(tutti, song, tmp_path):
    tutti.check(song)
    [entry] = tutti.cache.iterdir()
    held = os.open(entry, os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_SH)
    moved = song.rename(tmp_path / "moved")
    tutti.check(moved)
    assert entry.exists()
    os.close(held)
    tutti.check(moved)
    assert not entry.exists()


def test_a_cache_that_lost_a_segment_mends_itself(tutti, song):
    tutti.check(song)
    next(tutti.cache.rglob("*.opus")).write_bytes(b"")
    assert error_db(tutti.pack(song).play(), sweep(0.5)) < -25


def test_killed_and_concurrent_imports_give_the_same_bytes_as_any(tutti, song, tmp_path):
    write(song / "b.wav", sweep(13))
    killed = tutti.start("check", song)
    while not any(tutti.cache.rglob("*.opus")) and killed.poll() is None:
        time.sleep(0.005)
    killed.kill()
    killed.communicate()
    for process in [tutti.start("pack", song, tmp_path / name) for name in ("one", "two")]:
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
    shutil.rmtree(tutti.cache)
    assert contents(tmp_path / "one") == contents(tmp_path / "two") == contents(tutti.pack(song).folder)


def test_packing_again_replaces_only_the_song(tutti, song):
    out = tutti.pack(song).folder
    for name in ("README.md", "segments/notes.txt"):
        (out / name).write_text("mine")
    write(song / "a.wav", tone(440, 0.5))
    source = contents(song)
    [name] = tutti.pack(song).stem()["segments"]
    assert set(contents(out)) == {"README.md", "segments/notes.txt", "song.json", f"segments/{name}.opus"}
    assert hashlib.sha256((out / "segments" / f"{name}.opus").read_bytes()).hexdigest()[:32] == name
    assert contents(song) == source


def test_packing_never_writes_over_a_users_song(tutti, song, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    write_song_json(other, bpm=120)
    before = contents(song), contents(other)
    assert "another folder" in tutti.refusal("pack", song, song)
    assert "another folder" in tutti.refusal("pack", song / "a.wav", song)
    assert "not packed" in tutti.refusal("pack", song, other)
    assert (contents(song), contents(other)) == before


def test_a_packed_song_stands_alone_and_is_checked(tutti, song):
    out = tutti.pack(song).folder
    shutil.rmtree(song)
    assert contents(tutti.pack(out, "copy").folder) == contents(out)
    [segment] = (out / "segments").iterdir()
    segment.write_bytes(b"other")
    assert "does not match" in tutti.refusal("pack", out, tutti.folder / "copy")
    segment.unlink()
    assert segment.name in tutti.refusal("check", out)


def test_a_packed_song_cannot_link_outside_its_folder(tutti, song, tmp_path):
    out = tutti.pack(song).folder
    [segment] = (out / "segments").iterdir()
    segment.symlink_to(segment.rename(tmp_path / "elsewhere"))
    assert segment.name in tutti.refusal("check", out)


def test_a_disk_that_takes_no_more_leaves_the_old_song(tutti, song):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    out = tutti.pack(song).folder
    before = contents(out), contents(tutti.cache)
    write(song / "a.wav", sweep(2))
    assert "cannot be written" in tutti.run("pack", song, out, status=1, preexec_fn=limit_files)[1]
    assert (contents(out), contents(tutti.cache)) == before


def test_progress_shows_on_a_terminal(tutti, song):
    write(song / "a.wav", tone(100, 3600, 1000), 1000)
    ours, theirs = pty.openpty()
    process = tutti.start("check", song, stderr=theirs)
    os.close(theirs)
    shown = b""
    while not re.search(rb"encoding: \d+%, \d+:\d\d left", shown):
        shown += os.read(ours, 1000)  # fails once the import has ended
    process.kill()
    process.communicate()
    os.close(ours)


@pytest.mark.parametrize("command", ["check", "pack"])
def test_usage(tutti, command):
    assert f"tutti {command} SONG" in tutti.run(command, "--help")[0]
    assert f"tutti {command} SONG" in tutti.run(command, status=2)[1]
    assert "--wrong" in tutti.run(command, "--wrong", status=2)[1]


def test_renaming_reordering_and_regrouping_encode_only_what_changed(tutti, song, tmp_path):
    write(song / "b.wav", tone(300, 0.5))
    write(song / "c.wav", tone(500, 0.5))
    archive = shutil.make_archive(tmp_path / "Set", "zip", song)
    tutti.check(archive)
    first = {path: path.stat().st_ino for path in tutti.cache.rglob("*.opus")}
    (tmp_path / "Set.song.json").write_text('{"layers": ["c", {"name": "top", "file": "a"}, "b"]}')
    assert not encodes(tutti, archive)
    (tmp_path / "Set.song.json").write_text('{"layers": [{"name": "both", "files": ["b", "c"]}, "a"]}')
    regrouped = contents(tutti.pack(archive).folder)
    assert all(path.stat().st_ino == inode for path, inode in first.items())
    assert len(list(tutti.cache.rglob("*.opus"))) == 4
    tutti.check(archive)
    assert len(list(tutti.cache.rglob("*.opus"))) == 2
    shutil.rmtree(tutti.cache)
    assert contents(tutti.pack(archive, "afresh").folder) == regrouped


def test_vorbis_packs_the_same_from_the_surveys_copy_as_from_the_file(tutti, song):
    write(song / "more.ogg", sweep(5, 44100), 44100)
    first = contents(tutti.pack(song, "first").folder)
    for layers in tutti.cache.glob("*/layers"):
        shutil.rmtree(layers)
    assert contents(tutti.pack(song, "second", "--title", song.name).folder) == first
