"""The songs that rooms upload, on a real server: who sees them, the quotas, and their end."""

import http.client
import io
import json
import random
import signal
import wave
import zipfile

import pytest

from programs import wait_for
from test_rooms import call, phone, start, state_folder
from uploading import beep, outcome, send, upload

MB = 1000000


class Host:
    """A room's host, in the shape of a server to the functions that upload."""

    def __init__(self, server, sender="192.0.2.1"):
        self.server = server
        self.code, self.key = start(server, sender)

    def request(self, *arguments):
        return self.server.request(*arguments)

    def api(self, method, path, body=None):
        return call(self.server, self.key, method, path, body)

    def ask(self, method, path="", body=None):
        return self.api(method, f"sessions/{self.code}{path}", body)

    def own(self):
        return {song["title"]: song["id"] for song in self.api("GET", "songs")[1]["songs"] if song.get("is_own")}

    def used(self):
        return self.api("GET", "songs")[1]["quota"]["used_bytes"]


def send_file(host, name, content):
    status, begun = host.api("POST", "uploads", {"name": name, "bytes": len(content)})
    assert status == 200, begun
    path = f"uploads/{begun['id']}"
    assert host.api("POST", f"{path}/files", {"path": name})[0] == 200
    assert send(host, f"{path}/bytes", content).status == 200
    return path


def add(host, name, content):
    assert host.api("POST", f"{send_file(host, name, content)}/import")[0] == 200
    return outcome(host)


def noise(seconds):
    """Few bytes for its length, and many once it is encoded."""
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 1, 1000, 0, "NONE", ""))
        file.writeframes(random.Random(seconds).randbytes(1000 * seconds))
    return content.getvalue()


def begin_long_import(host):
    assert host.api("POST", f"{send_file(host, 'long.wav', noise(3 * 3600 // 2))}/import")[0] == 200
    wait_for(lambda: host.api("GET", "import")[1].get("share"))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def stored_files(server):
    return [path for path in (state_folder(server) / "room-songs").rglob("*") if path.is_file()]


def wait_until_nothing_is_stored(server):
    store = state_folder(server) / "room-songs"
    wait_for(lambda: {path.name for path in store.rglob("*")} <= {"work"})


def with_quota(room, megabytes, *more):
    return room.server("--rooms", "open", "--room-quota", str(megabytes), *more)


def test_there_is_no_quota_by_default(room):
    host = Host(room.server("--rooms", "open"))
    status, answer = host.api("POST", "uploads", {"name": "a.wav", "bytes": 1})
    assert (status, answer["code"]) == (403, "uploads_off")
    assert host.api("GET", "songs")[1]["quota"] == {"bytes": 0, "used_bytes": 0}
    assert "needs --rooms open" in room.run("tutti-server", "--room-quota", "3").stderr
    assert "needs --room-quota" in room.run("tutti-server", "--rooms", "open", "--room-quota-total", "3").stderr


def test_two_rooms_and_the_library_each_have_their_own_copy_of_one_file(room):
    server = with_quota(room, 5)
    cache = sorted((server.home / ".cache").rglob("*"))
    first, second = Host(server), Host(server)
    paths = [send_file(host, "Secret.wav", beep()) for host in (first, second)]
    for stranger, path in ((second, paths[0]), (first, paths[1]), (server, paths[0])):
        for method, step, body in (("POST", "/files", {"path": "x"}), ("POST", "/bytes", 1), ("POST", "/import", None),
                                   ("DELETE", "", None)):
            assert stranger.api(method, path + step, body)[0] == 404
    assert [host.api("POST", f"{path}/import")[0] for host, path in zip((first, second), paths)] == [200, 200]
    one, two = outcome(first)["song"], outcome(second)["song"]
    assert (first.own(), second.own()) == ({"Secret": one}, {"Secret": two}) and one != two
    assert server.api("GET", "import")[1]["state"] == "none"
    assert "Secret" not in json.dumps(server.api("GET", "songs")) + server.log
    assert sorted((server.home / ".cache").rglob("*")) == cache

    for step in ("song", "queue"):
        assert second.ask("POST", f"/{step}", {"song": one})[1]["code"] == "unknown_song"
        for name in (one, "Secret"):
            assert server.api("POST", f"sessions/main/{step}", {"song": name})[1]["code"] == "unknown_song"
    assert server.api("GET", f"songs/{one}")[0] == 404
    listed = upload(server, "Secret.wav", {"Secret.wav": beep()})["song"]
    assert listed not in (one, two)
    assert [second.api("DELETE", f"songs/{song}")[0] for song in (one, listed, "0" * 32)] == [403] * 3
    assert second.api("POST", "uploads", {"name": "a", "bytes": 1, "replaces": listed})[0] == 400
    assert second.ask("POST", "/song", {"song": "Secret"})[1]["song_id"] == two

    assert first.api("DELETE", f"rooms/{first.code}")[0] == 200
    wait_for(lambda: server.request("GET", f"/songs/{one}/song.json").status == 404)
    stem = json.loads(server.request("GET", f"/songs/{two}/song.json").content)["packed"]["arrangements"][0]["stems"][0]
    assert server.request("GET", f"/songs/{two}/{stem['segments'][0]}.opus").content.startswith(b"OggS")
    assert second.api("DELETE", f"rooms/{second.code}")[0] == 200
    wait_until_nothing_is_stored(server)


def test_a_double_tap_adds_a_song_once_and_removing_it_frees_its_space(room):
    host = Host(with_quota(room, 5))
    path = send_file(host, "One.wav", beep())
    assert [host.api("POST", f"{path}/import")[0] for _ in range(2)] == [200, 404]
    song = outcome(host)["song"]
    assert add(host, "One.wav", beep())["cause"] == "the room has One already"
    assert host.used() >= sum(path.stat().st_size for path in stored_files(host.server)) > 0

    bundled = host.ask("GET")[1]["song_id"]
    host.ask("POST", "/song", {"song": song})
    assert host.api("DELETE", f"songs/{song}")[1]["code"] == "song_in_use"
    host.ask("POST", "/queue", {"song": [bundled, song]})
    host.ask("POST", "/song", {"song": bundled})
    assert [host.api("DELETE", f"songs/{song}")[0] for _ in range(2)] == [200, 403]
    assert (host.own(), host.used(), len(host.ask("GET", "/queue")[1]["queue"])) == ({}, 0, 1)
    wait_until_nothing_is_stored(host.server)


def test_separate_songs_in_one_upload_are_added_one_by_one(room):
    host = Host(with_quota(room, 5))
    album = zipped({"Morning.wav": noise(7), "Evening.wav": noise(9), "song.json": json.dumps({"songs": True})})
    assert add(host, "Album.zip", album)["left_out"] == []
    assert len(host.own()) == 2


def test_the_quota_bounds_the_upload_what_it_unpacks_to_and_its_encoded_copy(room):
    host = Host(with_quota(room, 1))
    status, answer = host.api("POST", "uploads", {"name": "big.wav", "bytes": MB + 1})
    assert (status, answer["code"]) == (413, "over_quota")
    path = f"uploads/{host.api('POST', 'uploads', {'name': 'empty files', 'bytes': 0})[1]['id']}"
    assert 413 in [host.api("POST", f"{path}/files", {"path": f"{n}/{'a/' * 50}b"})[0] for n in range(6)]
    assert "unpacks to more than the 1.0 MB" in add(host, "bomb.zip", zipped({"a.wav": beep(seconds=100)}))["cause"]
    assert "once it is encoded" in add(host, "noise.wav", noise(400))["cause"]
    cause = add(host, "text.wav", b"no audio")["cause"]
    assert "text.wav" in cause and str(host.server.home) not in cause
    assert (host.own(), host.used()) == ({}, 0)
    wait_until_nothing_is_stored(host.server)


def test_all_rooms_together_have_a_limit_that_an_ended_room_gives_back(room):
    server = with_quota(room, 2, "--room-quota-total", "3")
    first, second = Host(server), Host(server)
    wanted = {"name": "a.wav", "bytes": 2 * MB}
    assert [host.api("POST", "uploads", wanted)[0] for host in (first, first, second)] == [200, 200, 507]
    first.api("DELETE", f"rooms/{first.code}")
    wait_for(lambda: second.api("POST", "uploads", wanted)[0] == 200)


def test_a_long_import_holds_up_nobody_and_ends_with_its_room(room):
    server = with_quota(room, 200)
    slow, quick = Host(server), Host(server)
    begin_long_import(slow)
    assert slow.api("POST", "uploads", {"name": "a.wav", "bytes": 1})[1]["code"] == "import_under_way"
    assert [other.api("DELETE", "import")[0] for other in (quick, server)] == [200, 200]
    assert add(quick, "a.wav", beep())["state"] == upload(server, "a.wav", {"a.wav": beep()})["state"] == "done"
    assert slow.api("GET", "import")[1]["state"] == "running"
    slow.api("DELETE", "import")
    assert outcome(slow)["cause"] == "the import was cancelled"

    begin_long_import(slow)
    send_file(quick, "unfinished.wav", beep(660))
    for host in (slow, quick):
        assert host.api("DELETE", f"rooms/{host.code}")[0] == 200
    wait_until_nothing_is_stored(server)


def test_one_address_cannot_take_every_place_among_the_imports(room):
    server = with_quota(room, 200)
    first, second, third = (Host(server) for _ in range(3))
    for host in (first, second):
        begin_long_import(host)
    third.api("POST", f"{send_file(third, 'a.wav', beep())}/import")
    assert add(Host(server, "192.0.2.2"), "a.wav", beep())["state"] == "done"
    assert third.api("GET", "import")[1]["stage"] == "waiting"
    first.api("DELETE", "import")
    assert outcome(third)["state"] == "done"


def test_a_room_has_one_large_piece_on_its_way_at_a_time(room):
    host = Host(with_quota(room, 5))
    path = f"uploads/{host.api('POST', 'uploads', {'name': 'a.wav', 'bytes': MB})[1]['id']}"
    host.api("POST", f"{path}/files", {"path": "a.wav"})
    stalled = http.client.HTTPConnection(host.server.host, host.server.port, timeout=4)
    stalled.request("POST", f"/api/{path}/bytes", b"x", {"Authorization": f"Bearer {host.key}", "Content-Length": MB})
    host.used()  # so that the server has read that
    assert send(host, f"{path}/bytes", bytes(MB)).status == 200
    with pytest.raises(ConnectionError):
        stalled.getresponse()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_rooms_songs_and_queue_outlast_a_restart(room, how):
    server = with_quota(room, 200)
    host, journal = Host(server), state_folder(server) / "rooms.jsonl"
    songs = [add(host, name, beep(hertz))["song"] for name, hertz in (("B.wav", 440), ("A.wav", 660))]
    used, files = host.used(), sorted(stored_files(server))
    host.ask("POST", "/queue", {"song": songs[1]})
    host.ask("POST", "/song", {"song": songs[0]})
    host.ask("PATCH", "", {"volume": 37.5})
    wait_for(lambda: journal.exists() and '"volume":37.5' in journal.read_text())
    begin_long_import(host)
    server.kill() if how == signal.SIGKILL else server.stop()
    room.server().stop()  # with rooms off, it leaves them alone

    host.server = server = with_quota(room, 200)
    assert (list(host.own().values()), host.used(), sorted(stored_files(server))) == (songs, used, files)
    assert [item["title"] for item in host.ask("GET", "/queue")[1]["queue"] if not item["is_missing"]] == ["A"]
    assert host.ask("GET")[1]["song_id"] == songs[0]
    phone(server, "guest", host.code).joined()

    server.stop()
    for path in state_folder(server).glob("rooms.jsonl*"):
        path.unlink()
    wait_until_nothing_is_stored(with_quota(room, 200))
