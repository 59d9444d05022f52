"""The console in a real browser, whose microphone hears real players through PipeWire, each behind a hidden delay."""

import json
import os
import subprocess

import pytest

from programs import BIN, REPOSITORY

HIDDEN_MS = [3, 120.5, 250]


def tune_and_measure_skew_us(folder):
    folder.mkdir()
    command = [REPOSITORY / "tests/rig/desk", "native", "native", "native", "--bin", BIN, "--keep", folder]
    command += ["--hidden-ms", *map(str, HIDDEN_MS), "--listen", "console", "--listen-at", "3", "--late"]
    run = subprocess.run([*command, "--settle", "1", "--seconds", "5"], capture_output=True, text=True, timeout=200)
    shown = (folder / "listener.log").read_text()
    print(shown, run.stdout, run.stderr)
    assert "error:" not in shown
    return json.loads(run.stdout)["skew_p50_us"]


@pytest.mark.skipif(os.geteuid() != 0, reason="the desk needs root")
def test_the_console_tunes_the_room_and_then_a_late_guest(tmp_path):
    """On a busy machine PipeWire may lose a cycle, and a player that is measured just then is a cycle late. Putting
    that right takes longer than a try lasts. A fault in tuning would spoil every try."""
    assert any(tune_and_measure_skew_us(tmp_path / str(attempt)) < 500 for attempt in range(3))
