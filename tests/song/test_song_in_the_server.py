"""Cues, free loops, weights and scatter through a server's uploads, edits and cache."""
import json

from programs import wait_for
from uploading import beep, edit, upload

TYPED = {"layers": ["keys", {"name": "wind", "free": True}], "order": {"verse": 3, "chorus": 1},
         "scatter": [{"cues": "bell", "every_s": 5}]}
FILES = {"verse/keys.wav": beep(300, 3), "chorus/keys.wav": beep(400, 3), "verse/wind.wav": beep(500),
         "CUES/bell.wav": beep(600)}


def manifest(server, song):
    return json.loads(server.request("GET", f"/songs/{song}/song.json").content)


def test_an_edit_keeps_what_song_json_leaves_to_chance(room):
    server = room.server()
    song = upload(server, "Garden", {**FILES, "song.json": json.dumps(TYPED).encode()})["song"]
    before, layout = manifest(server, song), server.api("GET", f"songs/{song}")[1]["layout"]
    layout["layers"].reverse()
    layout["arrangements"][0]["name"] = "calm"
    song = edit(server, song, **layout)["song"]
    after = manifest(server, song)
    assert after["order"] == {"calm": 3, "chorus": 1} and after["scatter"] == before["scatter"]
    assert after["packed"]["free_loops"] == [{"frames": 48000, "segment_frames": 48000}, None]
    assert after["packed"]["cue_bank"] == before["packed"]["cue_bank"]
    verse, chorus = server.api("GET", f"songs/{song}/waveforms/1")[1]["peaks"]
    assert min(verse) > 0.2 and max(chorus) == 0  # it repeats through the pass


def test_a_cue_that_is_damaged_in_the_cache_is_encoded_again(room):
    folder = room.home("library") / "Garden" / "cues"
    folder.mkdir(parents=True)
    (folder / "bell.wav").write_bytes(beep())
    server = room.server(folder.parent)
    segment, = server.home.glob(".cache/tutti/songs/*/cues/segments/*")
    bank, whole = json.loads((segment.parents[2] / "song.json").read_text())["packed"]["cue_bank"], segment.read_bytes()
    segment.write_bytes(whole[::-1])
    wait_for(lambda: server.request("GET", f"/songs/{bank}/{segment.name}").content == whole)
