"""Fixtures for tests that run the programs. This folder is on the path, so `rig` and `programs` can be imported."""

import tempfile
from pathlib import Path

import pytest

from programs import Room


@pytest.fixture
def room():
    """A place to start programs in. They must all end cleanly, which under the sanitizers means with no finding."""
    # In memory, because a busy disk would hold up the virtual sound cards.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        started = Room(Path(folder))
        yield started
        started.close()
