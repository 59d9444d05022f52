import pytest


@pytest.fixture
def server(room, probe_song):
    return room.server(probe_song)
