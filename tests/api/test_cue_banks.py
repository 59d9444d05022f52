"""A song's cue bank in the library, where it is no part of the song's id."""

import hashlib
import json

from programs import wait_for
from test_room_songs import Host, add, with_quota, zipped
from uploading import beep


def pack(room, folder, hertz):
    source = folder.parent / f"{hertz}.wav"
    source.write_bytes(beep(hertz))
    packed = room.run("tutti", "pack", source, folder)
    assert packed.returncode == 0, packed.stderr
    source.unlink()


def give_cue(room, song, name, hertz):
    """Returns the bank's id."""
    pack(room, song / "cues", hertz)
    bank = hashlib.sha256((song / "cues/song.json").read_bytes()).hexdigest()[:32]
    manifest = json.loads((song / "song.json").read_text()) | {"cues": [{"name": name}]}
    manifest["packed"]["cue_bank"] = bank
    (song / "song.json").write_text(json.dumps(manifest))
    return bank


def first_segment(server, bank):
    manifest = json.loads(server.request("GET", f"/songs/{bank}/song.json").content)
    stem = manifest["packed"]["arrangements"][0]["stems"][0]
    return f"{stem['segments'][0]}.opus"


def test_an_import_that_changes_only_the_cues_puts_them_in_force(room, tmp_path):
    pack(room, song := tmp_path / "song", 220)
    old_bank = give_cue(room, song, "gong", 440)
    server = room.server(song)
    before = server.api("GET", "songs")[1]["songs"][0]
    assert before["cues"] == ["gong"]
    new_bank = give_cue(room, song, "bell", 880)
    server.ctl("reload")
    wait_for(lambda: server.api("GET", "songs")[1]["songs"] == [before | {"cues": ["bell"]}])
    assert server.request("GET", f"/songs/{new_bank}/{first_segment(server, new_bank)}").status == 200
    assert server.request("GET", f"/songs/{old_bank}/song.json").status == 404


def test_a_damaged_segment_of_a_cue_bank_is_repaired(room, tmp_path):
    (tmp_path / "song/cues").mkdir(parents=True)
    (tmp_path / "song/hum.wav").write_bytes(beep(220))
    (tmp_path / "song/cues/gong.wav").write_bytes(beep(440))
    server = room.server(tmp_path / "song")
    (manifest,) = (server.home / ".cache").rglob("cues/**/song.json")
    bank = hashlib.sha256(manifest.read_bytes()).hexdigest()[:32]
    name = first_segment(server, bank)
    whole = (manifest.parent / "segments" / name).read_bytes()
    (manifest.parent / "segments" / name).write_bytes(b"damaged")
    assert server.request("GET", f"/songs/{bank}/{name}").status == 404
    wait_for(lambda: server.request("GET", f"/songs/{bank}/{name}").content == whole)


def test_a_rooms_song_keeps_its_cues(room):
    host = Host(with_quota(room, 5))
    add(host, "Song.zip", zipped({"hum.wav": beep(220), "cues/gong.wav": beep(440)}))
    assert host.api("GET", "songs")[1]["songs"][0]["cues"] == ["gong"]
