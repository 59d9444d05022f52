"""Uploads songs to a real server."""

import io
import math
import struct
import wave

from programs import wait_for


def beep(hertz=440, seconds=1, slowed=1):
    """A WAV file, which can be slowed to last long in few bytes."""
    content = io.BytesIO()
    second = struct.pack("<8000h", *(round(8000 * math.sin(2 * math.pi * hertz * n / 8000)) for n in range(8000)))
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, 8000 // slowed, 0, "NONE", ""))
        file.writeframes(second * seconds)
    return content.getvalue()


def send(server, path, content):
    return server.request("POST", f"/api/{path}", content, {"Authorization": f"Bearer {server.key}"})


def begin(server, name, files, **more):
    """Sends the files, each in two pieces, and returns the upload's id."""
    status, begun = server.api("POST", "uploads", {"name": name, "bytes": sum(map(len, files.values())), **more})
    assert status == 200, begun
    for path, content in files.items():
        assert server.api("POST", f"uploads/{begun['id']}/files", {"path": path})[0] == 200
        for piece in (content[:999], content[999:]):
            assert send(server, f"uploads/{begun['id']}/bytes", piece).status == 200
    return begun["id"]


def outcome(server):
    return wait_for(lambda: (status := server.api("GET", "import")[1])["state"] != "running" and status)


def upload(server, name, files, **more):
    assert server.api("POST", f"uploads/{begin(server, name, files, **more)}/import")[0] == 200
    return outcome(server)


def change(server, song, how, body=None):
    assert server.api("POST", f"songs/{song}/{how}", body)[0] == 200
    return outcome(server)


def edit(server, song, **edits):
    return change(server, song, "edits", {"edits": edits})
