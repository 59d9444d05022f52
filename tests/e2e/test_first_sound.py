"""What saves a newcomer round trips."""

import json
import urllib.error
import urllib.request

import pytest


def get(url, byte_range=None):
    request = urllib.request.Request(url, headers={"Range": byte_range} if byte_range else {})
    try:
        answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as refusal:
        answer = refusal
    return answer.status, answer.headers["content-range"], answer.read()


@pytest.fixture
def manifest_url(room, probe_song):
    server = room.server(probe_song)
    return f"{server.url.rstrip('/')}/songs/{server.status()['song_id']}/song.json"


def test_a_songs_files_are_served_in_ranges(manifest_url):
    whole = get(manifest_url)[2]
    size = len(whole)
    assert json.loads(whole)
    assert get(manifest_url, "bytes=0-9") == (206, f"bytes 0-9/{size}", whole[:10])
    assert get(manifest_url, "bytes=10-") == (206, f"bytes 10-{size - 1}/{size}", whole[10:])
    assert get(manifest_url, "bytes=10-999999") == get(manifest_url, "bytes=10-")
    assert get(manifest_url, f"bytes={size}-") == (416, f"bytes */{size}", b"")
    for ignored in ("bytes=9-1", "bytes=-5", "bytes=0-1,4-5", "bytes=0", "lines=1-2", "bytes=0-" + "9" * 80):
        assert get(manifest_url, ignored) == (200, None, whole)
