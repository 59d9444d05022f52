"""The console in a real browser, whose microphone hears real players through PipeWire, each behind a hidden delay."""

import json
import os
import subprocess

import pytest

from programs import BIN, REPOSITORY

HIDDEN_MS = [3, 120.5, 250]


@pytest.mark.skipif(os.geteuid() != 0, reason="the desk needs root")
def test_the_console_tunes_the_room_and_then_a_late_guest(tmp_path):
    """On a busy machine PipeWire may lose a cycle while a player is measured. Keep in tune has time to mend that."""
    command = [REPOSITORY / "tests/rig/desk", "native", "native", "native", "--bin", BIN, "--keep", tmp_path]
    command += ["--hidden-ms", *map(str, HIDDEN_MS), "--listen", "console", "--listen-at", "3", "--late"]
    run = subprocess.run([*command, "--settle", "15", "--seconds", "22"], capture_output=True, text=True, timeout=200)
    shown = (tmp_path / "listener.log").read_text()
    print(shown, run.stdout, run.stderr)
    assert "error:" not in shown
    assert json.loads(run.stdout)["skew_p50_us"] < 500
