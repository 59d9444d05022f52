import pytest

from song_tools import Tutti


@pytest.fixture
def tutti(tmp_path):
    return Tutti(tmp_path)


@pytest.fixture
def song(tmp_path):
    folder = tmp_path / "My Song"
    folder.mkdir()
    return folder
