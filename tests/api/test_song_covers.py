"""A song's picture, from its file or from beside it."""

import json
import shutil
import subprocess
from pathlib import Path

from uploading import beep, edit, upload


def ffmpeg(*words):
    subprocess.run(["ffmpeg", "-v", "error", *words], check=True)
    return words[-1].read_bytes()


def picture(path):
    return ffmpeg("-f", "lavfi", "-i", "color=red:32x32", "-frames:v", "1", path)


def cover(server, song):
    response = server.request("GET", f"/songs/{song}/cover")
    assert bool(json.loads(server.request("GET", f"/songs/{song}/about").content)["cover"]) == (response.status == 200)
    return (response.getheader("Content-Type"), response.content) if response.status == 200 else None


def test_a_files_own_picture_is_its_cover(room):
    server, jpeg = room.server(), picture(room.folder / "a.jpg")
    (room.folder / "a.wav").write_bytes(beep())
    for name in ("a.mp3", "b.flac", "c.m4a"):
        content = ffmpeg("-i", room.folder / "a.wav", "-i", room.folder / "a.jpg", "-map", "0", "-map", "1",
                         "-c:v", "copy", "-disposition:v", "attached_pic", room.folder / name)
        assert cover(server, upload(server, name, {name: content})["song"]) == ("image/jpeg", jpeg)


def test_a_picture_beside_the_stems_outlasts_an_archive_an_edit_and_packing(room):
    folder = room.home("Set")
    png = picture(folder / "Folder.PNG")
    (folder / "a.wav").write_bytes(beep())
    assert room.run("tutti", "pack", folder, room.folder / "packed").returncode == 0
    server = room.server(room.folder / "packed")
    assert cover(server, server.status()["song_id"]) == ("image/png", png)
    (folder / "b.wav").write_bytes(beep(300))
    archive = Path(shutil.make_archive(room.folder / "Set", "zip", folder)).read_bytes()
    song = edit(server, upload(server, "Set.zip", {"Set.zip": archive})["song"], title="Live")["song"]
    assert cover(server, song) == ("image/png", png)
    song = upload(server, "Text", {"a.wav": beep(500), "cover.jpg": b"<html>no picture"})["song"]
    assert cover(server, song) is None
    assert any("cover.jpg is not shown" in guess for guess in server.api("GET", f"songs/{song}")[1]["guesses"])
