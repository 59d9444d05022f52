"""Judges the built-in cue bank as a speaker gets it from a server."""
import hashlib
import json

import numpy as np

from test_bundled_song import RATE, STEMS, decode, level_db

BANK = STEMS / "effects"
NAMES = ["engine", "countdown", "start", "skid", "crash", "lap", "finish", "alarm"]


def test_the_server_serves_the_bank_as_a_song_whose_cues_are_the_effects(room):
    server, bank_id = room.server(), hashlib.sha256((BANK / "song.json").read_bytes()).hexdigest()[:32]

    def fetch(name):
        (room.folder / name).write_bytes(server.request("GET", f"/s/main/songs/{bank_id}/{name}").content)
        return room.folder / name

    manifest = json.loads(fetch("song.json").read_text())
    assert [each["name"] for each in manifest["arrangements"]] == NAMES and "bpm" not in manifest
    assert server.request("GET", f"/songs/{bank_id}/{'0' * 32}.opus").status == 404
    guard, effects = manifest["packed"]["guard_frames"], decode(BANK / "effects.opus")
    regions = json.loads((BANK / "effects.json").read_text())["regions"]
    regions["engine"] = {"start": regions["acceleration"]["start"] + 5 * RATE, "frames": 4 * RATE}
    for name, shape in zip(NAMES, manifest["packed"]["arrangements"]):
        segments = [decode(fetch(f"{each}.opus")) for each in shape["stems"][0]["segments"]]
        cue = np.concatenate([each[guard:-guard] for each in segments])
        region = effects[regions[name]["start"]:][:regions[name]["frames"]]
        assert level_db(cue - region) < level_db(region) - 8, name
        lead = segments[0][guard - 240:guard]
        if name == "engine":  # what a join fades into is the loop's own end
            assert level_db(lead - cue[-240:]) < level_db(cue) - 10
        else:
            assert level_db(lead) < level_db(cue) - 20, name
