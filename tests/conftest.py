"""Fixtures for tests that run the programs. This folder is on the path, so `rig` and `programs` can be imported."""

import tempfile
import time
from pathlib import Path

import pytest

import rig
from programs import Room


class FailedAfterUnderrun(Exception):
    """The machine held a speaker up. The test runs again, at most twice, and the summary says so."""


@pytest.hookimpl(hookwrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    outcome = yield
    started = pyfuncitem.funcargs.get("room")
    if started and outcome.excinfo and issubclass(outcome.excinfo[0], AssertionError):
        time.sleep(1.5)  # for a speaker to tell of it
        if any(hasattr(program, "card") and "underruns" in program.log for program in started.programs):
            raise FailedAfterUnderrun(outcome.excinfo[1]) from outcome.excinfo[1]


@pytest.fixture
def room():
    """A place to start programs in. They must all end cleanly, which under the sanitizers means with no finding."""
    # In memory, because a busy disk would hold up the virtual sound cards.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        started = Room(Path(folder))
        yield started
        started.close()


@pytest.fixture(scope="session")
def probes():
    """Arrangement a has probes 0, 1 and 2 as its layers, and b has 3, 4 and 5."""
    return [rig.make_probe(seed) for seed in range(6)]


@pytest.fixture(scope="session")
def probe_song(probes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("probes")
    names = [f"{arrangement}/{layer}.wav" for arrangement in "ab" for layer in ("1 low", "2 middle", "3 top")]
    source = rig.write_song(folder / "Probes", dict(zip(names, probes)))
    packing = Room(folder).run("tutti", "pack", source, folder / "packed")
    assert packing.returncode == 0, packing.stderr
    return folder / "packed"
