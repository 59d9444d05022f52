"""Archives, which are untrusted, and MP4 files."""
import io
import json
import struct
import subprocess
import tarfile
import zipfile

import pytest

from song_tools import contents, error_db, sweep, tone, write


@pytest.fixture
def wav(tmp_path):
    return write(tmp_path / "beep.wav", tone(440, 0.2)).read_bytes()


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_zip_with_wrappings_and_clutter(tutti, song, wav):
    path = write_zip(song / "download.zip", {
        "Été/Stems/drums.wav": wav, "Été/Stems/低音.wav": wav, "Été/Stems/drums.wav.asd": "", "Été/cover.jpg": "",
        "Été/Stems/.DS_Store": "", "__MACOSX/Été/Stems/._drums.wav": "x", "Été/Stems/read me.txt": "hello"})
    before = contents(song)
    report = tutti.check(path)
    assert (report["title"], report["layers"]) == ("Été", ["drums", "低音"])
    assert [each["file"] for each in report["skipped"]] == ["read me.txt"]
    assert tutti.run("check", path)[1] == "" and tutti.check(path) == report
    assert contents(song) == before and not list(tutti.cache.rglob("*.wav"))


def test_song_json_inside_gives_way_to_one_beside(tutti, song, wav):
    path = write_zip(song / "Set.zip", {"Set/a.wav": wav, "Set/song.json": '{"title": "Inside"}'})
    assert tutti.check(path)["title"] == "Inside"
    (song / "Set.song.json").write_text('{"title": "Beside"}')
    assert tutti.check(path)["title"] == "Beside"


def test_names_from_windows(tutti, song, wav):
    path = write_zip(song / "a.zip", {"verse\\flXte.wav": wav})
    path.write_bytes(path.read_bytes().replace(b"flXte", "flûte".encode("cp850")))
    report = tutti.check(path)
    assert (report["layers"], report["arrangements"][0]["name"]) == (["flûte"], "verse")


def test_a_packed_song_in_a_zip(tutti, song):
    packed = contents(tutti.pack(write(song / "a.wav", sweep(0.3))).folder)
    path = write_zip(song / "ready.zip", {f"ready/{name}": content for name, content in packed.items()})
    assert contents(tutti.pack(path, "again").folder) == packed


def test_nothing_lands_outside_the_archive(tutti, song, wav, tmp_path):
    for name in ("../" * 5 + "escaped.wav", str(tmp_path / "escaped.wav")):
        assert "outside" in tutti.refusal("check", write_zip(song / "bad.zip", {"a.wav": wav, name: wav}))
    with tarfile.open(song / "links.tar.gz", "w:gz") as archive:
        for name, target in (("verse", tmp_path), ("linked.wav", tmp_path / "beep.wav")):
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(link)
        file = tarfile.TarInfo("verse/escaped.wav")
        file.size = len(wav)
        archive.addfile(file, io.BytesIO(wav))
    report = tutti.check(song / "links.tar.gz")
    assert (report["title"], report["layers"], len(report["skipped"])) == ("links", ["escaped"], 2)
    assert not list(tmp_path.rglob("escaped.wav"))


def test_bad_archives_are_named_with_the_cause(tutti, song, wav):
    path = write_zip(song / "bad.zip", {"a.wav": wav})
    whole = path.read_bytes()
    locked = bytearray(whole)
    locked[6] |= 1
    locked[whole.index(b"PK\1\2") + 8] |= 1
    for content, cause in ((whole[:len(whole) // 2], "damaged"), (b"", "empty"), (b"text" * 99, "not an archive"),
                           (locked, "password"), (whole[:200] + b"\xff" * 9 + whole[209:], "a.wav: damaged")):
        path.write_bytes(content)
        line = tutti.refusal("check", path)
        assert "bad.zip" in line and cause in line
    assert "bad.zip/b.wav: cannot be read" in tutti.refusal("check", write_zip(path, {"b.wav": "text" * 99}))
    assert list(tutti.cache.iterdir()) == []


def test_limits_of_archives(tutti, song):
    huge = tarfile.TarInfo("a.wav")
    huge.size = 300 * 10 ** 9
    (song / "huge.tar").write_bytes(huge.tobuf(tarfile.GNU_FORMAT) + bytes(1024))
    assert "limit of 256 GB" in tutti.refusal("check", song / "huge.tar")
    assert "50000 files" in tutti.refusal("check", write_zip(song / "many.zip", {str(n): "" for n in range(50001)}))


def write_mp4(path, signals, tmp_path):
    words = ["ffmpeg", "-v", "error"]
    for index, samples in enumerate(signals):
        words += ["-i", write(tmp_path / f"{index}.wav", samples)]
    for index in range(len(signals)):
        words += ["-map", str(index)]
    subprocess.run([*words, "-b:a", "160k", "-f", "mp4", f"file:{path}"], check=True)
    return path


def add_stem_box(path, names):
    """ffmpeg writes `moov` last, and `udta` last within it."""
    text = json.dumps({"stems": [{"name": name} for name in names]}).encode()
    whole = bytearray(path.read_bytes())
    for box in (b"moov", b"udta"):
        start = whole.rindex(box) - 4
        whole[start:start + 4] = struct.pack(">I", len(whole) - start + 8 + len(text))
    path.write_bytes(whole + struct.pack(">I", 8 + len(text)) + b"stem" + text)


def test_a_stem_file_gives_its_stems_without_the_mix(tutti, song, tmp_path):
    stems = [sweep(0.5), tone(110, 0.5)]
    path = write_mp4(song / "-Hit; $(x).stem.mp4", [sum(stems), *stems], tmp_path)
    add_stem_box(path, ["Drums", "Bass"])
    packed = tutti.pack(path)
    assert packed.manifest["title"] == "-Hit; $(x)"
    assert [each["name"] for each in packed.manifest["layers"]] == ["Drums", "Bass"]
    assert all(error_db(packed.play(layer=index), stems[index]) < -18 for index in (0, 1))


def test_mp4_that_cannot_be_read(tutti, song, tmp_path):
    path = song / "a.m4a"
    path.write_text(f"ffconcat version 1.0\nfile {write(song / 'other.wav', sweep(0.2)).name}\n")
    assert "a.m4a: cannot be read as audio" in tutti.refusal("check", path)
    tutti.env["PATH"] = str(tmp_path)
    assert "install" in tutti.refusal("check", path)
